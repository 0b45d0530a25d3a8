import { kindOf } from "../kind.ts";
import { ABSTENTION, type Question } from "../question.ts";
import { conclusionOf, sentences } from "./prose.ts";
import { restatedValue } from "./restatement.ts";

const SOURCE =
  "(?:figure|image|graph|chart|plot|diagram|table|caption|text|context|data|information|legend|picture)s?";
const THE_SOURCE = `(?:the|this|these|either the) (?:(?:provided|given|available) (?:\\w+ )?)?${SOURCE}\\b`;
const ADVERB = "(?:\\w{1,20}ly )?";
const CANNOT =
  "(?:cannot|can not|can't|(?:could|can) ?n[o']t|(?:not possible|impossible|unable|not able|no way) to)";
const STATED = "(?:specified|provided|mentioned|stated|given|indicated|detailed|described|defined|listed)";
const FACTS = "(?:information|data|details?|context)";

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join("|"), "i");

/** Says that the question has no answer. */
const REFUSAL = anyOf(
  `\\b${CANNOT} ${ADVERB}(?:answer|be ${ADVERB}answered|(?:provide|give) an? (?:\\w+ )?answer)\\b`,
  "\\b(?:question|answer|it|this) is (?:unanswerable|not answerable)\\b",
  "^(?:unanswerable|not answerable|i (?:do not|don't) know)\\.?$",
);
/** Says that something is missing, which may be the answer or only a detail of it. */
const GAP = anyOf(
  `\\b${CANNOT} ${ADVERB}(?:determine|tell|say|infer|identify|calculate|provide|know)\\b`,
  `\\b${CANNOT} be ${ADVERB}(?:determined|inferred|identified|calculated|derived|deduced|ascertained|known)\\b`,
  `(?:^|\\b(?:is|are|was|were) )not ${ADVERB}${STATED}(?:\\.?$| or | (?:in|by|within) ${THE_SOURCE})`,
  `(?:\\bnot|n't) ${ADVERB}(?:${STATED}|shown|available|visible|included|clear|labell?ed) (?:in|from|on) ${THE_SOURCE}`,
  `(?:^|^it |${THE_SOURCE}(?:,? \\w+){0,4} )do(?:es)? ?n[o']t ${ADVERB}(?:specify|mention|state|say|provide)\\b`,
  `${THE_SOURCE}(?:,? \\w+){0,4} do(?:es)? ?n[o']t (?:contain|include|give|show) (?:the |any )?(?:exact|specific)\\b`,
  `\\b(?:information|answer) is (?:not (?:available|present|shown)|unavailable|unknown)\\b`,
  `\\bdo(?:es)? ?n[o']t (?:contain|include|give|offer|show) (?:\\w+ ){0,2}${FACTS} (?:about|on|regarding|to|for)\\b`,
  `(?:^|\\bthere is |\\bthere's )(?:insufficient|not enough) (?:\\w+ )?${FACTS}\\b`,
  `(?:^|\\bthere is |\\bprovides |\\bgives )no (?:\\w+ )?information (?:is|about|on|regarding|provided|given|available|in)\\b`,
  `\\b${FACTS} (?:\\w+ )?is (?:insufficient|not sufficient|not enough)(?: to\\b|\\.?$)`,
);
/** A gap, except after a yes/no question, where it may mean no. */
const NOT_SHOWN = anyOf(`${THE_SOURCE} do(?:es)? ?n[o']t (?:show|include|contain) (?:the|this|that)\\b`);
/** Leads up to a refusal and answers nothing. */
const PREAMBLE = anyOf(
  `^${THE_SOURCE}(?: \\w+){0,2} (?:shows?|is|displays|presents|provides?|depicts|illustrates|compares)\\b(?! that)`,
  "^(?:to (?:determine|answer|find|calculate)|(?:i'm |i am )?sorry|i apologi[sz]e|unfortunately)\\b",
);
/** An answer given in spite of the gap. */
const GUESS = anyOf(
  "\\b(?:approximately|about|around|roughly|close to|between) [-~]?\\d",
  "\\b(?:appears|seems|looks) (?:to be|like)\\b|\\b(?:best guess|i estimate|(?:it is|it's|most) (?:likely|probably))\\b",
);
const CONTRAST = /(?:,? (?:but|although|though)|;|\bhowever,) | \((?=[^()]{0,80}\bnot\b)/i;

/** Whether a reply says that the figure cannot answer, and gives no answer all the same. */
export function abstains(
  text: string,
  question: Pick<Question, "text" | "options">,
  abstention: string,
): boolean {
  const plain = text.replaceAll("’", "'");
  const all = sentences(plain);
  if ([ABSTENTION, abstention].some((fixed) => sameSentence(all[0] ?? "", fixed))) return true;

  const answers = (sentence: string): boolean =>
    !GAP.test(sentence) &&
    !REFUSAL.test(sentence) &&
    /^[-−]?\d/.test(restatedValue(sentence, question.text) ?? "");
  if (all.some(answers)) return false;

  const clauses = all.flatMap((sentence) => sentence.split(CONTRAST)).filter((clause) => clause.trim());
  const refusal = clauses.findLastIndex(
    (clause) => REFUSAL.test(clause) || GAP.test(conclusionOf(clause) ?? ""),
  );
  if (refusal >= 0) return !clauses.slice(refusal).some(guesses) && !answersAnyway(all.at(-1) ?? "");
  // A gap that is admitted after an answer is only a caveat.
  const binary = kindOf(question) === "binary";
  const isGap = (clause: string): boolean => GAP.test(clause) || (!binary && NOT_SHOWN.test(clause));
  const opening = clauses.find((clause) => isGap(clause) || !PREAMBLE.test(clause)) ?? "";
  return isGap(opening) && !clauses.some(guesses) && !all.some(answersAnyway);
}

function guesses(clause: string): boolean {
  return GUESS.test(clause);
}

/** "The value is not stated, but the bar ends at 40." */
function answersAnyway(sentence: string): boolean {
  const rest = sentence.split(/, but |^however, |^(?:although|while|though) [^,]{0,200}, /i)[1];
  return rest !== undefined && !GAP.test(rest) && !REFUSAL.test(rest);
}

/** But for case and a final full stop. */
export function sameSentence(text: string, fixed: string): boolean {
  const bare = (sentence: string): string => sentence.toLowerCase().replaceAll("’", "'").replace(/\.$/, "");
  return fixed !== "" && bare(text) === bare(fixed);
}
