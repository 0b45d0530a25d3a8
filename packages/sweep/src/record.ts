import { basename } from "node:path";
import { type Dataset, datasetHash, questionHash, type UnsavedRecord } from "@figqa/dataset";
import { FigqaError, policySchema, totalUsage } from "@figqa/domain";
import type { PreparePolicyResponse } from "@figqa/rpc";
import type { Outcomes } from "./run-policy.ts";

export interface Provenance {
  version: string;
  dataset: Dataset;
  limit: number | undefined;
  prepared: PreparePolicyResponse;
}

export function recordOf(
  { byItem }: Outcomes,
  { version, dataset, limit, prepared }: Provenance,
): UnsavedRecord {
  const answers: UnsavedRecord["answers"] = [];
  const failures: UnsavedRecord["failures"] = [];
  for (const [item, outcome] of byItem) {
    const asked = { id: item.id, questionHash: questionHash(item) };
    if (outcome instanceof FigqaError)
      failures.push({ ...asked, code: outcome.code, message: outcome.message });
    else answers.push({ ...asked, ...outcome });
  }
  return {
    version,
    dataset: { file: basename(dataset.path), hash: datasetHash(dataset), limit },
    policy: policySchema.parse(prepared.policy),
    models: prepared.models,
    indexes: prepared.indexes,
    prompts: prepared.prompts ?? {},
    countEndToken: prepared.countEndToken,
    usage: totalUsage(answers.map(({ usage }) => usage)),
    answers,
    failures,
  };
}
