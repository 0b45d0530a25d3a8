import { canonicalAnswer } from "./canonical/index.ts";
import { kindOf } from "./kind.ts";
import type { Message, Part } from "./message.ts";
import type { Question } from "./question.ts";
import { fill, type Template } from "./template.ts";

export interface Shown<Image> {
  question: Question;
  image: Image;
}

export interface Solved<Image> extends Shown<Image> {
  answer: string;
  answerable: boolean;
}

function texts(...candidates: string[]): { text: string }[] {
  return candidates.filter((text) => text !== "").map((text) => ({ text }));
}

/** What a figure's questions share comes first, so that a server can reuse it. */
function userParts<Image>(template: Template, { question, image }: Shown<Image>): Part<Image>[] {
  const { caption, figureType, subfigures } = question;
  const figureText = fill(template.figure, { caption, figureType, subfigures });
  const questionText = fill(template.question, {
    question: question.text,
    options: question.options.map(({ label, text }) => `${label}: ${text}`).join("\n"),
    instruction: template.instructions[kindOf(question)],
    abstention: template.abstention,
  });
  return [{ image }, ...texts(figureText, questionText)];
}

function shownAnswer(template: Template, { question, answer, answerable }: Solved<unknown>): string {
  return answerable ? canonicalAnswer(answer, question) : (template.abstention ?? answer);
}

export function buildPrompt<Image>(
  template: Template,
  asked: Shown<Image>,
  exemplars: Solved<Image>[],
): Message<Image>[] {
  const messages: Message<Image>[] = [
    { role: "system", parts: texts(fill(template.system, { abstention: template.abstention })) },
    ...exemplars.flatMap((exemplar): Message<Image>[] => [
      { role: "user", parts: userParts(template, exemplar) },
      { role: "assistant", parts: texts(shownAnswer(template, exemplar)) },
    ]),
    { role: "user", parts: userParts(template, asked) },
  ];
  return messages.filter((message) => message.parts.length > 0);
}

/** A prompt as a person reads it. */
export function promptText<Image>(messages: Message<Image>[], nameOf: (image: Image) => string): string {
  const partText = (part: Part<Image>): string =>
    "text" in part ? part.text : `[image ${nameOf(part.image)}]\n`;
  return messages.map(({ role, parts }) => `--- ${role}\n${parts.map(partText).join("")}`).join("\n");
}
