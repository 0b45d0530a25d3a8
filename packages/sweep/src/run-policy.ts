import { byFigure, figureOf, type Item } from "@figqa/dataset";
import {
  FigqaError,
  nextStep,
  type OnProgress,
  type Policy,
  parseStrategy,
  type Reply,
  type StageReply,
  totalUsage,
} from "@figqa/domain";
import { type Asking, type AskOptions, askAll } from "./ask-all.ts";
import { stopRule } from "./stop-rule.ts";

export interface Outcomes {
  /** For each item, in the order given: its answer, or why it has none. */
  byItem: Map<Item, Reply | FigqaError>;
  /** What ended the work early, if anything did. */
  stopped: FigqaError | undefined;
}

function replyOf({ answer, confidence, strategy }: StageReply, stages: StageReply[]): Reply {
  const usage = totalUsage(stages.map(({ completion }) => completion?.usage));
  return { answer, confidence, strategy, stages, usage, degraded: false };
}

/**
 * Answers a data set by a policy, one model at a time, so that only one needs GPUs. A failed call
 * fails its item and is not escalated: an outage must not become a score.
 */
export async function runPolicy(
  policy: Policy,
  items: Item[],
  options: AskOptions & { onProgress: OnProgress },
): Promise<Outcomes> {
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

  async function askModel(model: string, askings: Asking[]): Promise<void> {
    const check = stopRule();
    let done = 0;
    const report = (): void => {
      const note = faults.size > 0 ? `${faults.size} failed` : undefined;
      options.onProgress({ task: `Asking ${model}`, done, total: askings.length, unit: "items", note });
    };
    report();
    await askAll(askings, options, ({ item }, outcome) => {
      const fault = outcome instanceof FigqaError ? outcome : undefined;
      if (outcome instanceof FigqaError) faults.set(item, outcome);
      else stagesOf(item).push(outcome);
      done += 1;
      report();
      check(figureOf(item), fault);
    });
    if (done < askings.length) throw new FigqaError("INTERNAL", "The coordinator left questions unanswered.");
  }

  let stopped: FigqaError | undefined;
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
    stopped = FigqaError.from(caught);
  }

  const outcomeOf = (item: Item): Reply | FigqaError => {
    const step = nextStep(policy, item.question, stagesOf(item));
    if ("keep" in step) return replyOf(step.keep, stagesOf(item));
    return faults.get(item) ?? new FigqaError("CANCELLED", "The run stopped before this was answered.");
  };
  return { byItem: new Map(items.map((item) => [item, outcomeOf(item)])), stopped };
}
