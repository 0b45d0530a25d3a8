import { resolve } from "node:path";
import type { Item } from "@figqa/dataset";
import { at, FigqaError, type NormalImage, type StageReply, stageSchema } from "@figqa/domain";
import { loadImage } from "@figqa/images";
import {
  type AnswerStreamRequestSchema,
  type Client,
  type EnsembleService,
  fromFailure,
  type Init,
} from "@figqa/rpc";

export interface Asking {
  item: Item;
  strategy: string;
}

export interface AskOptions {
  ensemble: Client<typeof EnsembleService>;
  imageFolder: string;
  /** A token that makes the models answer again; empty to reuse stored replies. */
  fresh: string;
  signal: AbortSignal;
}

/** Streams questions to the coordinator, and tells `settle` of each outcome. If it throws, the stream ends. */
export async function askAll(
  askings: Asking[],
  { ensemble, imageFolder, fresh, signal }: AskOptions,
  settle: (asking: Asking, outcome: StageReply | FigqaError, reused?: boolean) => void,
): Promise<void> {
  async function* requests(): AsyncIterable<Init<typeof AnswerStreamRequestSchema>> {
    let last: { file: string; image: NormalImage | FigqaError } | undefined;
    for (const [index, asking] of askings.entries()) {
      const { imageFile: file, question, figureId } = asking.item;
      if (last?.file !== file) {
        last = { file, image: await loadImage(resolve(imageFolder, file)).catch(FigqaError.from) };
      }
      if (last.image instanceof FigqaError) settle(asking, last.image);
      else
        yield {
          id: String(index),
          request: { image: last.image.png, question, figureId, strategy: asking.strategy, fresh },
        };
    }
  }

  for await (const { id, outcome } of ensemble.answerStream(requests(), { signal })) {
    const asking = at(askings, Number(id));
    if (outcome.case === "response") {
      const stage = at(outcome.value.stages, 0);
      settle(asking, stageSchema.parse(stage), stage.reused);
    }
    if (outcome.case === "failure") settle(asking, fromFailure(outcome.value));
  }
}
