import type { JSX } from "preact";
import type { ShownAnswer } from "../data.ts";

export function Verdict({ answer }: { answer: ShownAnswer }): JSX.Element {
  const verdict = answer.right ? "right" : "wrong";
  return <span class={`tag ${verdict}`}>{verdict}</span>;
}

export function AnswerText({ text }: { text: string | undefined }): JSX.Element {
  if (text?.trim()) return <span class="verbatim">{text}</span>;
  return <i>{text === undefined ? "no answer" : "empty"}</i>;
}
