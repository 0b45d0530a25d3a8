import type { Option, Question } from "../question.ts";
import { boldSpans, withoutMarkup } from "./markup.ts";
import { listedOptions } from "./option-list.ts";
import { conclusionOf, sentences } from "./prose.ts";
import { shortValue } from "./value.ts";

/** Where a choice ends and its grounds begin. */
const GROUNDS =
  /,? (?:because|since|as|which|(?:is|are) (?:the )?(?:correct|right|true|best))\b|, not\b| [-–—] /i;
/** A label that heads some text: "B: ...", "(B) ...", "Option B. ...". */
const HEADING = /^(?:[-*•] )?(?:option )?\(?(\w{1,4})(?:[:)]|\.(?!\d)| \(| [-–—] )/i;
const LABELS = "\\(?\\w{1,4}\\b\\)?(?:(?:,|,? and) (?:option )?\\(?[A-Z\\d]\\b\\)?){0,8}";
/** A label that is picked, unlike one that is merely talked about. */
const PICK = new RegExp(
  `(?<=(?:\\b(?:matches|corresponds to|is) |\\()[Oo]ptions? |\\b(?:choose|pick|select) (?:options? )?(?!option|a ))${LABELS}` +
    `|(?<=\\b[Oo]ptions? )${LABELS}(?= (?:is|are) (?:the )?(?:correct|right)\\b)`,
  "g",
);
const REJECTED = /^ ?(?:incorrect|wrong|false)\b|\b(?:is|are) (?:incorrect|wrong|false|not correct)\b/i;
const DOUBT =
  /\b(?:not|no|incorrect|wrong|false|neither|either|or|if|except|unlike|rules? out|ruled out|eliminat\w+)\b|n['’]t\b/i;

/** The labels that a reply chooses, in the options' order: `A,C`. */
export function readChoice(text: string, question: Pick<Question, "text" | "options">): string | undefined {
  const { options } = question;
  const plain = withoutMarkup(text);
  const chosen =
    listedOptions(text, options) ??
    listedOptions(plain, options) ??
    listedOptions(shortValue(plain, question.text), options) ??
    closingChoice(plain, options) ??
    openingChoice(plain, options) ??
    singledOut(text, options);
  return chosen && labelsOf(chosen, options);
}

function labelsOf(chosen: Option[], options: Option[]): string {
  return options.flatMap((option) => (chosen.includes(option) ? option.label : [])).join(",");
}

/** A choice at the start, with its grounds or a paraphrase of it after. */
function openingChoice(text: string, options: Option[]): Option[] | undefined {
  const [first = "", ...rest] = sentences(text);
  const headed = (part: string): Option | undefined => {
    const heading = HEADING.exec(part)?.[1];
    return options.find(({ label }) => label.toLowerCase() === heading?.toLowerCase());
  };
  const parts = text.split(/\n|[,;.] (?:and )?| and /).map((part) => part.trim());
  const headings = new Set(parts.flatMap((part) => headed(part) ?? []));
  const bare = listedOptions(first, options);
  const continued = rest.some((line) => listedOptions(line, options) !== undefined);
  // Several headings are a walk through the options, unless a bare choice stands before them.
  const walk = headings.size > 1 && (!bare || text.startsWith(`${first} `));
  if (continued || walk) return undefined;
  if (bare) return /^(?:incorrect|wrong|false)\b/i.test(rest[0] ?? "") ? undefined : bare;
  const [choice = ""] = first.split(GROUNDS, 1);
  const heading = headed(first);
  if (heading) return REJECTED.test(first.replace(HEADING, "")) ? undefined : [heading];
  return rest.some((line) => /\b(?:also|too|as well)\b/.test(line))
    ? undefined
    : listedOptions(choice, options);
}

/** A choice that ends a line of reasoning: "Therefore, B", or a label on the last line. */
function closingChoice(text: string, options: Option[]): Option[] | undefined {
  const [previous = "", last = ""] = sentences(text).slice(-2);
  const conclusion = conclusionOf(last || previous);
  if (conclusion !== undefined) return listedOptions(conclusion.split(GROUNDS, 1)[0] ?? "", options);
  const reasoned = previous.endsWith(".") && !HEADING.test(previous) && !listedOptions(previous, options);
  return reasoned ? listedOptions(last, options) : undefined;
}

/** The only choice that is set in bold, or else picked by its label, in a sentence that does not doubt it. */
function singledOut(text: string, options: Option[]): Option[] | undefined {
  const clauses = sentences(text).flatMap((sentence) => sentence.split(/[,;] (?:but|while|whereas) |; /));
  const affirmed = clauses.filter((clause) => !DOUBT.test(clause));
  const leading = /^\*\*[^*]+\*\*(?! (?:is|are|does|do|and|or)\b)/.exec(text)?.[0] ?? "";
  const stressed = [leading, ...affirmed].map((clause) => boldSpans(clause));
  const picked = affirmed.map((clause): string[] => clause.match(PICK) ?? []);
  for (const groups of [stressed, picked]) {
    const choices = groups
      .map((spans) => spans.flatMap((span) => listedOptions(span, options) ?? []))
      .filter((choice) => choice.length > 0);
    const distinct = new Set(choices.map((choice) => labelsOf(choice, options)));
    if (distinct.size > 0) return distinct.size === 1 ? choices[0] : undefined;
  }
  return undefined;
}
