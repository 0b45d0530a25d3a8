import { badSetUp } from "../error.ts";
import { hashOf } from "../hash.ts";
import { templateSchema } from "../template.ts";
import type { Policy, Source } from "./policy.ts";

export type Setting = Omit<Source, "run">;

export function templateHash(template: unknown): string {
  return hashOf(templateSchema.parse(template)).slice(0, 16);
}

const BINDING = ["model", "revision", "prompt", "embedder", "countEndToken"] as const;

/** A fitted policy's thresholds and weights hold only for the models and prompts that they were fitted on. */
export function checkSetting({ fitted }: Policy, member: string, now: Setting): void {
  const then = fitted?.members[member];
  for (const key of BINDING) {
    if (then?.[key] === undefined || now[key] === undefined || then[key] === now[key]) continue;
    throw badSetUp(
      `The policy was fitted with the ${key} "${then[key]}" for ${member}, and this is "${now[key]}". Fit it again.`,
    );
  }
}
