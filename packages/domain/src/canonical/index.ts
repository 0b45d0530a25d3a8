import { kindOf } from "../kind.ts";
import { ABSTENTION, type Question } from "../question.ts";

/** Puts a model's reply in SciVQA's form. */
export function canonicalAnswer(
  raw: string,
  question: Pick<Question, "text" | "options">,
  abstention: string = ABSTENTION,
): string {
  const text = raw.trim().replace(/^answer:\s*/i, "");
  if (text.includes(ABSTENTION)) return abstention;
  return (kindOf(question) === "binary" && /^(?:Yes|No)\b/.exec(text)?.[0]) || text;
}
