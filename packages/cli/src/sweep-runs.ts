import { join } from "node:path";
import { type Item, type Provenance, recordOf } from "@figqa/dataset";
import type { Usage } from "@figqa/domain";
import {
  type Entrant,
  madeWith,
  outcomesOf,
  type Plan,
  type Selection,
  type StoreAccess,
} from "@figqa/sweep";
import { saveRun } from "./save-run.ts";

export interface SavedRun {
  strategy: string;
  file: string;
  answered: number;
  failed: number;
  truncated: number;
  partial: string | undefined;
  usage: Usage | undefined;
  gpuHours: number | undefined;
}

export interface SweepOutput extends StoreAccess, Omit<Provenance, "made" | "partial"> {
  folder: string;
  /** Why a strategy with so many questions is partial, if it is. */
  partialNote(entrant: Entrant, questions: number): string | undefined;
}

export function runPath(folder: string, strategy: string): string {
  return join(folder, `${process.platform === "win32" ? strategy.replaceAll(":", "+") : strategy}.csv`);
}

/** Writes one run for each strategy, holding only one in memory at a time. */
export async function saveSweep(
  plan: Plan,
  selection: Selection,
  output: SweepOutput,
): Promise<{ runs: SavedRun[]; failures: { id: string; message: string }[] }> {
  const runs: SavedRun[] = [];
  const failures: { id: string; message: string }[] = [];
  async function save(entrant: Entrant, items: Item[]): Promise<void> {
    const { name: strategy, prepared } = entrant;
    const partial = output.partialNote(entrant, items.length);
    const record = recordOf(await outcomesOf(plan, entrant, items, output), {
      ...output,
      made: madeWith(prepared),
      partial,
    });
    const file = runPath(output.folder, strategy);
    await saveRun(file, record);

    const { answers, usage, gpuHours } = record;
    const truncated = answers.filter(({ stages }) => stages[0]?.completion?.truncated).length;
    runs.push({
      strategy,
      file,
      answered: answers.length,
      failed: record.failures.length,
      truncated,
      partial,
      usage,
      gpuHours,
    });
    for (const { id, message } of record.failures) failures.push({ id: `${id} (${strategy})`, message });
  }
  for (const [entrant, items] of selection) await save(entrant, items);
  return { runs, failures };
}
