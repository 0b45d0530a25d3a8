import { basename } from "node:path";
import { type Dataset, datasetHash, questionHash, type UnsavedRecord } from "@figqa/dataset";
import { FigqaError, knownSum, policySchema, type StageReply, totalUsage } from "@figqa/domain";
import type { PreparePolicyResponse } from "@figqa/rpc";
import type { Outcomes } from "./outcomes.ts";

export interface Provenance {
  version: string;
  dataset: Dataset;
  limit: number | undefined;
  prepared: PreparePolicyResponse;
  partial?: string | undefined;
}

function fingerprintsOf(stages: StageReply[]): Record<string, string[]> {
  const byModel = new Map<string, Set<string>>();
  for (const { strategy, completion } of stages) {
    const model = strategy.slice(0, strategy.indexOf(":"));
    if (completion?.systemFingerprint)
      byModel.set(model, (byModel.get(model) ?? new Set<string>()).add(completion.systemFingerprint));
  }
  return Object.fromEntries([...byModel].map(([model, fingerprints]) => [model, [...fingerprints].sort()]));
}

/** It holds nothing of when or how the replies were fetched, so a resumed run's record is a clean one's. */
export function recordOf(
  outcomes: Outcomes,
  { version, dataset, limit, prepared, partial }: Provenance,
): UnsavedRecord {
  const answers: UnsavedRecord["answers"] = [];
  const failures: UnsavedRecord["failures"] = [];
  for (const [item, outcome] of outcomes) {
    const asked = { id: item.id, questionHash: questionHash(item) };
    if (outcome instanceof FigqaError)
      failures.push({ ...asked, code: outcome.code, message: outcome.message });
    else answers.push({ ...asked, ...outcome });
  }
  const stages = answers.flatMap((answer) => answer.stages);
  const gpuSeconds = knownSum(stages.map(({ completion }) => completion?.gpuSeconds));
  return {
    version,
    partial,
    dataset: { file: basename(dataset.path), hash: datasetHash(dataset), limit },
    policy: policySchema.parse(prepared.policy),
    models: prepared.models.map(({ name, id, revision, sampling }) => ({ name, id, revision, sampling })),
    systemFingerprints: fingerprintsOf(stages),
    indexes: Object.fromEntries(
      Object.entries(prepared.indexes).map(([embedder, { $typeName, ...index }]) => [embedder, index]),
    ),
    prompts: prepared.prompts ?? {},
    countEndToken: prepared.countEndToken,
    usage: totalUsage(answers.map(({ usage }) => usage)),
    gpuHours: gpuSeconds ? gpuSeconds / 3600 : undefined,
    answers,
    failures,
  };
}
