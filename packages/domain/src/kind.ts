import type { Question } from "./question.ts";

export const KINDS = ["binary", "choice", "open"] as const;
export type Kind = (typeof KINDS)[number];

const QUOTED = /"[^"]{0,120}"|“[^“”]{0,120}”|(?<!\w)['‘][^'‘’]{0,120}['’](?!\w)/g;
const NAMES_BOTH_ANSWERS = /\b(?:true ?(?:or|\/) ?false|yes ?(?:or|\/) ?no)\b/;
const AUXILIARY =
  /^(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|must)(?:n?['’]t)?\s/;
/** `When` and `where` ask only before a verb: "When k is 5, is ...?" does not. */
const ASKS_OPENLY =
  /^(?:(?:and|or|so|if so) )?(?:(?:in|at|on|for|by|of|to|from|between) )?(?:what|which|who|whose|why|how|(?:when|where) (?:is|are|was|were|do|does|did))\b/;
const RELATIVE_CLAUSE = /^(?:\w+ )?(?:which|who|whose)\b/;
const POLITE_REQUEST = /^\w+ you (?:please )?(?:tell|name|list|give|describe|explain|estimate|identify)\b/;
/** An `or` that offers no choice between answers. */
const INCLUSIVE_OR =
  /\bor (?:not|equal|exceeds?)\b|\b(?:at|equal to|equal) or\b|[\d%] or (?:more|less|fewer|higher|lower|greater|above|below)\b|\b(?:any|either|ever|there(?! more| fewer))\b.*/g;

/** Reads options and wording only: a data set's own type label would give away what is unanswerable. */
export function kindOf(question: Pick<Question, "text" | "options">): Kind {
  if (question.options.length > 0) return "choice";
  const text = question.text.toLowerCase().replace(/\s+/g, " ").replace(QUOTED, "x");
  return NAMES_BOTH_ANSWERS.test(text) || asksYesOrNo(text) ? "binary" : "open";
}

function asksYesOrNo(text: string): boolean {
  const clauses = text.split(/[,;:?]|[.)] /).map((clause) => clause.trim());
  const start = clauses.findIndex((clause) => AUXILIARY.test(clause));
  if (start < 0) return false;
  // After a comma, "which ..." may only describe something: "In plot (a), which shows loss, is ...?"
  const asksMore = clauses.some(
    (clause, index) => ASKS_OPENLY.test(clause) && !(index > 0 && RELATIVE_CLAUSE.test(clause)),
  );
  const asked = clauses.slice(start).join(" ");
  return !asksMore && !POLITE_REQUEST.test(asked) && !/ or /.test(asked.replace(INCLUSIVE_OR, ""));
}
