import { loadRun, type Run, recordPathOf } from "@figqa/dataset";
import { say } from "./terminal.ts";

export async function readRun(path: string): Promise<Run> {
  const run = await loadRun(path);
  if (run.edited)
    say(
      `Note: ${recordPathOf(path)} is the record of other answers, so its confidences and costs are ignored.`,
    );
  return run;
}
