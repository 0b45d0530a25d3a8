import { resolve } from "node:path";
import { loadDataset, loadRun } from "@figqa/dataset";
import { badInput, checked, type Policy } from "@figqa/domain";
import { LABEL_CAVEAT } from "@figqa/evaluation";
import { type Fit, type FitOptions, fit as fitPolicy } from "@figqa/fitting";
import { z } from "zod";
import { type ConfigFile, readConfigFile } from "../config-file.ts";
import type { GlobalFlags } from "../flags.ts";
import { fixed, pText, rangeText } from "../numbers-text.ts";
import { writePolicy } from "../policy-file.ts";
import { questionVectors } from "../question-vectors.ts";
import { tableText } from "../table.ts";
import { printResult } from "../terminal.ts";

export interface FitFlags extends GlobalFlags, Pick<FitOptions, "method" | "first" | "maxRisk" | "missing"> {
  gold: string;
  out: string;
  exemplars?: string;
  prior: boolean;
  useAnswerabilityLabel?: boolean;
}

function poolPath({ exemplars }: FitFlags, { content, folder, file = "" }: ConfigFile): string | undefined {
  const configured = checked(z.object({ exemplars: z.string().optional() }), content, file).exemplars;
  return exemplars ?? (configured && resolve(folder, configured));
}

function policyText(policy: Policy): string {
  if (policy.method === "types") {
    const groups = policy.groups.map(({ figureType, kind, strategy }) => [
      [figureType, kind].filter(Boolean).join(", "),
      strategy,
    ]);
    return tableText([...groups, ["other", policy.otherwise]]);
  }
  if (policy.method !== "cascade") return "";
  const routes = Object.entries(policy.routes).map(([kind, strategy]) => [`else, ${kind}`, strategy]);
  return tableText([[`at confidence ${policy.threshold} or more`, policy.first], ...routes]);
}

function curveText({ curve, costUnit }: Fit): string {
  const rows = curve.map(({ threshold, score, cost, escalated }) => [
    threshold,
    fixed(score),
    cost.toFixed(2),
    `${(100 * escalated).toFixed(0)}%`,
  ]);
  return curve.length > 0 ? tableText([["Threshold", "ROUGE-1", costUnit, "Escalated"], ...rows]) : "";
}

const PRIOR_TEXTS = {
  kept: "The answerability prior won, and is part of the policy.",
  lost: "The answerability prior did not win, and is left out.",
  "not tried": "",
};

function fitText(result: Fit, { out, maxRisk, useAnswerabilityLabel }: FitFlags): string {
  const { policy, crossValidated, bestSingle, gain, cost, costUnit, questions } = result;
  if (policy === undefined) {
    return `No threshold can be certified at a risk of ${maxRisk} on these ${questions} questions, so no policy was written. Allow more risk, or fit on more figures.`;
  }
  const scores = tableText([
    [`On ${questions} questions`, "ROUGE-1", "95% interval", `${costUnit} a question`],
    [
      `${policy.method}, cross-validated`,
      fixed(crossValidated.mean),
      rangeText(crossValidated),
      cost.toFixed(2),
    ],
    [`best single run: ${bestSingle.name}`, fixed(bestSingle.score), "", bestSingle.cost.toFixed(2)],
    [`difference (${pText(gain.p)})`, fixed(gain.mean), rangeText(gain), ""],
  ]);
  const notes = [
    maxRisk !== undefined &&
      `With 95% probability, the answers that reach the threshold have a risk (1 - ROUGE-1) of at most ${maxRisk}.`,
    PRIOR_TEXTS[result.prior],
    useAnswerabilityLabel && LABEL_CAVEAT,
    `The policy is in ${out}`,
  ];
  return [policyText(policy), curveText(result), scores, notes.filter(Boolean).join("\n")]
    .filter(Boolean)
    .join("\n\n");
}

export async function fit(paths: string[], flags: FitFlags): Promise<void> {
  const useLabel = Boolean(flags.useAnswerabilityLabel);
  if (flags.method !== "cascade" && (flags.first ?? flags.maxRisk) !== undefined) {
    throw badInput("--first and --max-risk are for --method cascade.");
  }
  const config = (): Promise<ConfigFile> => readConfigFile(flags.config);
  const pool = flags.prior ? poolPath(flags, await config()) : undefined;
  const result = await fitPolicy(await Promise.all(paths.map(loadRun)), await loadDataset(flags.gold), {
    ...flags,
    useLabel,
    pool: pool === undefined ? undefined : await loadDataset(pool),
    embed: questionVectors(config),
  });

  const { policy, ...figures } = result;
  if (policy) await writePolicy(flags.out, policy);
  else process.exitCode = 1;
  const certified = flags.maxRisk === undefined ? undefined : policy !== undefined;
  printResult(
    flags,
    { method: flags.method, ...figures, certified, usedLabel: useLabel, out: policy && flags.out },
    fitText(result, flags),
  );
}
