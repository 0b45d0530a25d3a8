import type { Item } from "@figqa/dataset";
import { FigqaError, type Reply, type StageReply, totalUsage } from "@figqa/domain";

/** For each item, in the data set's order: its answer, or why it has none. */
export type Outcomes = Map<Item, Reply | FigqaError>;

export const NOT_ASKED = new FigqaError("CANCELLED", "The work stopped before this was answered.");

export function replyOf({ answer, confidence, strategy }: StageReply, stages: StageReply[]): Reply {
  const usage = totalUsage(stages.map(({ completion }) => completion?.usage));
  return { answer, confidence, strategy, stages, usage, degraded: false };
}
