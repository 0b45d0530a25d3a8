import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import type { ReportData, ShownRun } from "./data.ts";

// A sweep's answers and stages would outweigh its figures, so they are compressed. Both ends run this file.

type Packed = Omit<ReportData, "runs"> & { runs: (Omit<ShownRun, "answers"> & { answers: string })[] };

export function packed(data: ReportData): string {
  const runs = data.runs.map((run) => ({
    ...run,
    answers: btoa(strFromU8(deflateSync(strToU8(JSON.stringify(run.answers))), true)),
  }));
  return JSON.stringify({ ...data, runs } satisfies Packed);
}

export function unpacked(json: string): ReportData {
  const data: Packed = JSON.parse(json);
  const runs = data.runs.map((run) => ({
    ...run,
    answers: JSON.parse(strFromU8(inflateSync(strToU8(atob(run.answers), true)))),
  }));
  return { ...data, runs };
}
