import { type Attempt, type BY_PRIOR, badInput, type Case, nextStep, type Policy } from "@figqa/domain";

/** Follows a policy over recorded attempts, as the coordinator would over live ones. */
export function replay<One extends Attempt>(
  policy: Policy,
  asked: Case,
  recorded: One[],
): { kept: One | typeof BY_PRIOR; used: One[] } {
  const used: One[] = [];
  for (;;) {
    const step = nextStep(policy, asked, used);
    if ("keep" in step) return { kept: step.keep, used };
    for (const strategy of step.ask) {
      const attempt = recorded.find((one) => one.strategy === strategy);
      if (attempt === undefined) throw badInput(`The policy needs a run of "${strategy}".`);
      used.push(attempt);
    }
  }
}
