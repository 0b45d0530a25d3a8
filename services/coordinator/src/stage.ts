import {
  buildPrompt,
  canonicalAnswer,
  confidenceOf,
  FigqaError,
  imagesOf,
  promptText,
  type Solved,
} from "@figqa/domain";
import { type Completion, type Exemplar, toWireMessages } from "@figqa/rpc";
import type { Asked, FindExemplars, Found } from "./exemplars.ts";
import type { Resolved, StrategyOptions } from "./strategies.ts";

export interface StageOptions extends Pick<StrategyOptions, "inferenceFor"> {
  findExemplars: FindExemplars;
  countEndToken: boolean;
}

export interface Answered {
  strategy: string;
  answer: string;
  confidence: number | undefined;
  exemplars: Exemplar[];
  fellBack: boolean;
  completion: Completion;
  prompt: string;
}

type Image = { hash: string; png: Uint8Array };

function solved({ exemplar, png }: Found["exemplars"][number]): Solved<Image> {
  const { id, question, answer, answerable, imageHash } = exemplar;
  if (question === undefined) throw new FigqaError("INTERNAL", `Exemplar ${id} came without its question.`);
  return { question, answer, answerable, image: { hash: imageHash, png } };
}

/** Puts one question to one strategy. */
export async function runStage(
  { name, model, retrieval, embedder, template }: Resolved,
  asked: Asked,
  options: StageOptions & { showPrompt: boolean; signal: AbortSignal },
): Promise<Answered> {
  const { exemplars, fellBack } = retrieval
    ? await options.findExemplars(asked, retrieval, embedder)
    : { exemplars: [], fellBack: false };
  const messages = buildPrompt<Image>(template, asked, exemplars.map(solved));
  const { completion } = await options.inferenceFor(model).complete(
    // Prompts that start with the same image share the costly part of their prefix.
    { model, messages: toWireMessages(messages), affinityKey: imagesOf(messages)[0]?.hash },
    { signal: options.signal },
  );
  if (completion === undefined) throw new FigqaError("INTERNAL", `${model} gave no completion.`);

  const answer = canonicalAnswer(completion.text, asked.question, template.abstention ?? "");
  return {
    strategy: name,
    answer,
    confidence: answer === "" ? undefined : confidenceOf(completion, options.countEndToken),
    exemplars: exemplars.map(({ exemplar }) => exemplar),
    fellBack,
    completion,
    prompt: options.showPrompt ? promptText(messages, ({ hash }) => hash.slice(0, 12)) : "",
  };
}
