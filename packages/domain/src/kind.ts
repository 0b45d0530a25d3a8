import type { Question } from "./question.ts";

export const KINDS = ["binary", "choice", "open"] as const;
export type Kind = (typeof KINDS)[number];

export function kindOf(question: Pick<Question, "text" | "options">): Kind {
  if (question.options.length > 0) return "choice";
  return /^(?:is|are|do|does)\b/i.test(question.text) ? "binary" : "open";
}
