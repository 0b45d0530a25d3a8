import { kindOf } from "../kind.ts";
import { ABSTENTION, type Question } from "../question.ts";
import { abstains, sameSentence } from "./abstention.ts";
import { readChoice } from "./choice.ts";
import { withoutMarkup } from "./markup.ts";
import { statedAnswer } from "./prose.ts";
import { shortValue } from "./value.ts";
import { unwrap } from "./wrappers.ts";
import { readYesOrNo } from "./yes-no.ts";

type Asked = Pick<Question, "text" | "options">;

/** Wrappers nest, but no real reply nests them this deep. The bound keeps the time linear. */
const MAX_PASSES = 8;

/**
 * Puts a model's reply in SciVQA's form: `Yes`, `A,C`, a short value, or the `abstention` sentence.
 * What it cannot read stays as it is. With an empty `abstention`, a refusal keeps its own words.
 */
export function canonicalAnswer(raw: string, question: Asked, abstention: string = ABSTENTION): string {
  // Only text that one more pass leaves alone is returned, which makes the whole idempotent.
  let text = raw;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const next = simplify(text, question, abstention);
    if (next === text) return text;
    text = next;
  }
  return raw;
}

function simplify(raw: string, question: Asked, abstention: string): string {
  if (raw === abstention) return raw;
  const reply = unwrap(raw);
  if (reply !== raw) return reply;

  const stated = statedAnswer(reply) ?? reply;
  const plain = withoutMarkup(stated);
  // A prompt's own sentence may start like an answer: "No, the figure does not say."
  if (sameSentence(plain, abstention)) return abstention;
  const closed = readClosed(stated, question);
  if (closed !== undefined) return closed;
  if (abstains(plain, question, abstention)) return abstention || plain;
  // "Yes. The answer is in the legend" names an answer that is none.
  const opening = stated === reply ? undefined : readClosed(reply, question);
  return opening ?? (stated === reply ? shortValue(plain, question.text) : stated);
}

function readClosed(text: string, question: Asked): string | undefined {
  const kind = kindOf(question);
  if (kind === "open") return undefined;
  // Here a sentence marker is no answer, unless it is the text of an option.
  const reply = text.replace(/<\/?s>/g, "").trim();
  if (kind === "binary") return readYesOrNo(reply);
  return readChoice(text, question) ?? (reply === text ? undefined : readChoice(reply, question));
}
