import { byFigure, figureOf, type Item } from "@figqa/dataset";
import {
  FigqaError,
  nextStep,
  type OnProgress,
  type Policy,
  parseStrategy,
  type Reply,
  type StageReply,
} from "@figqa/domain";
import { type Asking, type AskOptions, askAll } from "./ask-all.ts";
import { type Outcomes, replyOf } from "./outcomes.ts";
import { stopRule } from "./stop-rule.ts";
import { createTally, type Tally } from "./tally.ts";

const NOT_ASKED = new FigqaError("CANCELLED", "The run stopped before this was answered.");

/**
 * Answers a data set by a policy, one model at a time, so that only one needs GPUs. A failed call
 * fails its item and is not escalated: an outage must not become a score.
 */
export async function runPolicy(
  policy: Policy,
  items: Item[],
  options: AskOptions & { onProgress: OnProgress },
): Promise<{ outcomes: Outcomes; tally: Tally }> {
  const stages = new Map(items.map((item): [Item, StageReply[]] => [item, []]));
  const faults = new Map<Item, FigqaError>();
  const stagesOf = (item: Item): StageReply[] => stages.get(item) ?? [];
  const order = byFigure(items).flat();

  function waiting(): (Asking & { model: string })[] {
    return order.flatMap((item) => {
      const step = nextStep(policy, item.question, stagesOf(item));
      if (faults.has(item) || "keep" in step) return [];
      return [{ item, strategy: step.ask, model: parseStrategy(step.ask).model }];
    });
  }

  const tally = createTally(options.onProgress);
  async function askModel(model: string, askings: Asking[]): Promise<void> {
    const check = stopRule();
    const count = tally.begin(model, askings.length, 0);
    let left = askings.length;
    await askAll(askings, options, ({ item }, outcome, reused) => {
      const fault = outcome instanceof FigqaError ? outcome : undefined;
      if (outcome instanceof FigqaError) faults.set(item, outcome);
      else stagesOf(item).push(outcome);
      left -= 1;
      count(fault ? "failed" : reused ? "reused" : "modelCalls");
      check(figureOf(item), fault);
    });
    if (left > 0) throw new FigqaError("INTERNAL", "The coordinator left questions unanswered.");
  }

  try {
    let model = "";
    for (let left = waiting(); left[0]; left = waiting()) {
      if (!left.some((asking) => asking.model === model)) model = left[0].model;
      await askModel(
        model,
        left.filter((asking) => asking.model === model),
      );
    }
  } catch (caught) {
    tally.stops.push(FigqaError.from(caught));
  }

  const outcomeOf = (item: Item): Reply | FigqaError => {
    const step = nextStep(policy, item.question, stagesOf(item));
    if ("keep" in step) return replyOf(step.keep, stagesOf(item));
    return faults.get(item) ?? NOT_ASKED;
  };
  return { outcomes: new Map(items.map((item) => [item, outcomeOf(item)])), tally };
}
