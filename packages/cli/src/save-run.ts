import { existsSync } from "node:fs";
import { type UnsavedRecord, writeRun } from "@figqa/dataset";
import { say } from "./terminal.ts";

/** Writes a run, unless it got nothing and would wipe out an earlier one. */
export async function saveRun(path: string, record: UnsavedRecord): Promise<void> {
  if (record.answers.length === 0 && record.failures.length > 0 && existsSync(path)) {
    return say(`Nothing was answered, so ${path} is left as it was.`);
  }
  await writeRun(path, record);
  for (const [model, { length }] of Object.entries(record.systemFingerprints)) {
    if (length > 1)
      say(`Note: ${path} has replies from ${length} builds of ${model}'s server; its record lists them.`);
  }
}
