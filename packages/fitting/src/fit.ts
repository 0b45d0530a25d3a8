import {
  checkSolved,
  type Dataset,
  datasetHash,
  figureOf,
  fittedOn,
  type Item,
  pairWithGold,
  type Run,
  withProvenance,
} from "@figqa/dataset";
import { at, badInput, type Policy, type Prior, priorsOf } from "@figqa/domain";
import { type Difference, differenceOf, type Interval, intervalOf, meanOf } from "@figqa/evaluation";
import { cascadeChoices, cascadeLearner } from "./cascade.ts";
import { certifiedCascade } from "./certify.ts";
import { consensusLearner } from "./consensus.ts";
import { checkBlind, membersOf } from "./members.ts";
import { abstainingBy, type Embed, ifItWins, learnPrior, poolWithout } from "./prior.ts";
import {
  type CostUnit,
  crossValidate,
  FOLDS,
  indexOfMax,
  type Learner,
  meanScoreOf,
  type Outcome,
  type Row,
  rowsOf,
  totalsOf,
} from "./rows.ts";
import { typesLearner } from "./types.ts";

export interface FitOptions {
  method: "types" | "cascade" | "consensus";
  useLabel: boolean;
  first?: string | undefined;
  maxRisk?: number | undefined;
  missing?: "skip" | undefined;
  /** With a pool, the answerability prior is tried. */
  pool?: Dataset | undefined;
  embed: Embed;
}

export interface Fit {
  policy: Policy;
  questions: number;
  /** ROUGE-1 F1, with every choice made inside the folds. */
  crossValidated: Interval;
  /** The best run on all these questions, and the policy's lead over it. */
  bestSingle: { name: string; score: number; cost: number };
  gain: Difference;
  /** For each question. */
  cost: number;
  costUnit: CostUnit;
  prior: "kept" | "lost" | "not tried";
  /** For a certified cascade: its threshold, and the share of these questions that reach it. */
  certificate: { threshold: number; coverage: number } | undefined;
  /** For a cascade: cross-validated, with the threshold fixed. */
  curve: { threshold: number; score: number; cost: number; escalated: number }[];
}

const CURVE = [0, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.99, 1];
const MIN_FIGURES = 2 * FOLDS;

const meanCostOf = (outcomes: Outcome[]): number => meanOf(outcomes.map(({ cost }) => cost));

function learnerOf(
  rows: Row[],
  { method, useLabel, first, maxRisk }: FitOptions,
  prior: Prior | undefined,
): Learner {
  if (method === "consensus") {
    const plain = consensusLearner(useLabel, undefined);
    return prior ? ifItWins(plain, consensusLearner(useLabel, prior)) : plain;
  }
  const choices = method === "cascade" ? cascadeChoices(rows, useLabel, first) : undefined;
  if (choices && maxRisk !== undefined) {
    // A fold that can certify nothing trusts no first answer.
    return (some) => certifiedCascade(some, maxRisk, choices) ?? cascadeLearner(choices, [1])(some);
  }
  const plain = choices ? cascadeLearner(choices) : typesLearner(useLabel);
  return prior ? ifItWins(plain, abstainingBy(prior, plain)) : plain;
}

function curveOf(rows: Row[], { method, useLabel, first }: FitOptions): Fit["curve"] {
  if (method !== "cascade") return [];
  const choices = cascadeChoices(rows, useLabel, first);
  return CURVE.map((threshold) => {
    const outcomes = crossValidate(cascadeLearner(choices, [threshold]), rows, "outer");
    const escalated = meanOf(outcomes.map(({ asked }) => Number(asked > 1)));
    return { threshold, score: meanScoreOf(outcomes), cost: meanCostOf(outcomes), escalated };
  });
}

/** It is learnt from other figures than any here, so one serves every fold. It would change what a certificate is about. */
async function priorFor(
  rows: Row[],
  items: Item[],
  { pool, embed, maxRisk }: FitOptions,
): Promise<Prior | undefined> {
  if (pool === undefined || maxRisk !== undefined) return undefined;
  checkSolved(pool);
  const prior = await learnPrior(poolWithout(pool.items, items), embed);
  const questions = rows.map(({ question }) => question);
  const chances = prior ? priorsOf(prior, questions, await embed(questions)) : [];
  for (const [index, chance] of chances.entries()) at(rows, index).prior = chance;
  return prior;
}

function certificateOf(policy: Policy, rows: Row[]): Fit["certificate"] {
  if (policy.method !== "cascade") return undefined;
  const { first, threshold } = policy;
  const reach = rows.map(({ attempts }) =>
    attempts.some(({ strategy, confidence = -1 }) => strategy === first && confidence >= threshold),
  );
  return { threshold, coverage: meanOf(reach.map(Number)) };
}

function checkFittable(runs: Run[], items: Item[], useLabel: boolean): void {
  const figures = new Set(items.map(figureOf)).size;
  if (figures < MIN_FIGURES)
    throw badInput(`A fit needs ${MIN_FIGURES} figures or more, and these runs have ${figures}.`);
  for (const run of runs) {
    checkBlind(run, useLabel);
    if (fittedOn(run.record?.policy, items) > 0)
      throw badInput(`${run.name} comes from a policy that was fitted on these questions. Leave it out.`);
  }
}

/** Undefined where a threshold was to be certified, and none can be. */
export async function fit(runs: Run[], gold: Dataset, given: FitOptions): Promise<Fit | undefined> {
  const members = membersOf(runs, gold);
  const options = {
    ...given,
    first: members.find(({ run }) => run.name === given.first)?.name ?? given.first,
  };
  const { useLabel, maxRisk, first, pool } = options;
  const items = pairWithGold(at(runs, 0), gold, options.missing).pairs.map(({ item }) => item);
  checkFittable(runs, items, useLabel);
  const { rows, costUnit } = rowsOf(members, items, useLabel);

  const prior = await priorFor(rows, items, options);
  const learn = learnerOf(rows, options, prior);
  const policy =
    maxRisk === undefined
      ? learn(rows)
      : certifiedCascade(rows, maxRisk, cascadeChoices(rows, useLabel, first));
  if (policy === undefined) return undefined;

  const outcomes = crossValidate(learn, rows, "outer");
  const crossValidated = intervalOf(outcomes.map(({ row, score }) => ({ figure: row.figure, value: score })));
  const totals = totalsOf(rows, members.length);
  const best = indexOfMax(totals);
  const gains = outcomes.map(({ row, score }) => ({
    figure: row.figure,
    value: score - at(row.attempts, best).score,
  }));
  const sources = new Map(members.map(({ name, source }) => [name, source]));
  const results = {
    crossValidated: crossValidated.mean,
    certifiedRisk: maxRisk,
    priorPool: policy.prior && pool && datasetHash(pool),
  };
  return {
    policy: withProvenance(policy, { ...gold, items }, sources, results),
    questions: items.length,
    crossValidated,
    bestSingle: {
      name: at(members, best).name,
      score: at(totals, best) / rows.length,
      cost: meanOf(rows.map(({ attempts }) => at(attempts, best).cost)),
    },
    gain: differenceOf(gains),
    cost: meanCostOf(outcomes),
    costUnit,
    prior: prior ? (policy.prior ? "kept" : "lost") : "not tried",
    certificate: maxRisk === undefined ? undefined : certificateOf(policy, rows),
    curve: curveOf(rows, options),
  };
}
