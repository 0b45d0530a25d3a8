import { resolve } from "node:path";
import { figureOf, type Item } from "@figqa/dataset";
import { at, FigqaError, type NormalImage, type StageReply, stageSchema } from "@figqa/domain";
import { loadImage } from "@figqa/images";
import {
  type AnswerStreamRequestSchema,
  type Client,
  type EnsembleService,
  fromFailure,
  type Init,
} from "@figqa/rpc";
import { createBrake } from "./brake.ts";

export interface Asking {
  item: Item;
  strategy: string;
}

export interface AskOptions {
  ensemble: Client<typeof EnsembleService>;
  imageFolder: string;
  /** A token that makes the models answer again; empty to reuse stored replies. */
  fresh: string;
  /** Asks for no more calls to be started. */
  stop: AbortSignal;
}

/** Streams one model's questions to the coordinator, and tells `settle` of each. Fails if it ends early. */
export async function askAll(
  askings: Asking[],
  { ensemble, imageFolder, fresh, stop, concurrency }: AskOptions & { concurrency: number },
  settle: (asking: Asking, outcome: StageReply | FigqaError, reused?: boolean) => void,
): Promise<void> {
  const brake = createBrake(stop, { concurrency, hasAnswered: false });
  let open = 0;
  let wake = (): void => {};

  async function* requests(): AsyncIterable<Init<typeof AnswerStreamRequestSchema>> {
    let last: { file: string; image: NormalImage | FigqaError } | undefined;
    for (const [index, asking] of askings.entries()) {
      const { imageFile: file, question, figureId } = asking.item;
      if (last?.file !== file)
        last = { file, image: await loadImage(resolve(imageFolder, file)).catch(FigqaError.from) };
      // Enough to refill every slot at once, and few enough to finish when the work stops.
      while (open >= 2 * concurrency) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
      if (brake.cause) return;
      if (last.image instanceof FigqaError) {
        settle(asking, last.image);
        continue;
      }
      open += 1;
      yield {
        id: String(index),
        request: { image: last.image.png, question, figureId, strategy: asking.strategy, fresh },
      };
    }
  }

  try {
    for await (const { id, outcome } of ensemble.answerStream(requests(), { signal: brake.signal })) {
      const asking = at(askings, Number(id));
      const fault = outcome.case === "failure" ? fromFailure(outcome.value) : undefined;
      const stage = outcome.case === "response" ? at(outcome.value.stages, 0) : undefined;
      settle(asking, fault ?? stageSchema.parse(stage), stage?.reused);
      brake.observe(figureOf(asking.item), fault);
      open -= 1;
      wake();
    }
  } catch (caught) {
    throw brake.cause ?? caught;
  } finally {
    brake.release();
  }
  if (brake.cause) throw brake.cause;
  if (open > 0) throw new FigqaError("INTERNAL", "The coordinator left questions unanswered.");
}
