import { canonicalAnswer } from "./canonical/index.ts";
import { type Completion, confidenceOf } from "./completion.ts";
import type { Question } from "./question.ts";
import type { Template } from "./template.ts";

/** What a completion answers, and how sure it is. */
export function answerOf(
  completion: Completion,
  question: Question,
  { template, countEndToken }: { template: Template; countEndToken: boolean },
): { answer: string; confidence: number | undefined } {
  const answer = canonicalAnswer(completion.text, question, template.abstention ?? "");
  return { answer, confidence: answer === "" ? undefined : confidenceOf(completion, countEndToken) };
}
