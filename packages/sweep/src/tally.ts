import type { FigqaError, OnProgress } from "@figqa/domain";

type Count = "modelCalls" | "reused" | "failed";

/** What a command has done so far. */
export interface Tally extends Record<Count, number> {
  /** What ended some work early. */
  stops: FigqaError[];
  /** Starts a model's share of the work, beside which `reused` prompts need no call. Gives its counter. */
  begin(model: string, total: number, reused: number): (outcome: Count) => void;
}

export function createTally(onProgress: OnProgress): Tally {
  const tally: Tally = {
    modelCalls: 0,
    reused: 0,
    failed: 0,
    stops: [],
    begin(model, total, reused) {
      let done = 0;
      const report = (): void => {
        const note = `${tally.reused} reused, ${tally.failed} failed`;
        onProgress({ task: `Asking ${model}`, done, total, unit: "items", note });
      };
      tally.reused += reused;
      if (total > 0) report();
      return (outcome) => {
        tally[outcome] += 1;
        done += 1;
        report();
      };
    },
  };
  return tally;
}
