import { byFigure, figureOf, type Item } from "@figqa/dataset";
import { type Case, categoryOf, hashOf, type Policy } from "@figqa/domain";
import { meanOf } from "@figqa/evaluation";
import { rouge } from "@figqa/scoring";
import type { Member, Recorded } from "./members.ts";
import { replay } from "./replay.ts";

export interface Tried {
  strategy: string;
  answer: string;
  confidence?: number | undefined;
  /** ROUGE-1 F1. */
  score: number;
  cost: number;
}

/** One question, with what every member made of it. */
export interface Row extends Case {
  figure: string;
  category: string;
  /** In the members' order. */
  attempts: Tried[];
  scoreOf(answer: string): number;
}

/** Makes a policy from some rows alone. */
export type Learner = (rows: Row[]) => Policy;

export type CostUnit = "GPU seconds" | "tokens" | "calls";

export const FOLDS = 5;

const COSTS: [CostUnit, (attempt: Recorded) => number | undefined][] = [
  ["GPU seconds", ({ gpuSeconds }) => gpuSeconds],
  ["tokens", ({ tokens }) => tokens],
];

/** In an order that the data set's own does not affect. Costs are in the best unit that every run has. */
export function rowsOf(
  members: Member[],
  items: Item[],
  useLabel: boolean,
): { rows: Row[]; costUnit: CostUnit } {
  const table = byFigure(items)
    .flat()
    .map((item) => ({ item, recorded: members.flatMap((member) => member.attempt(item) ?? []) }));
  const [costUnit, costOf] = COSTS.find(([, of]) =>
    table.every(({ recorded }) => recorded.every((one) => of(one) !== undefined)),
  ) ?? ["calls" as const, () => 1];

  const rows = table.map(({ item, recorded }): Row => {
    const scores = new Map<string, number>();
    const scoreOf = (answer: string): number => {
      if (!scores.has(answer)) scores.set(answer, rouge(answer, item.answer ?? "").rouge1.f1);
      return scores.get(answer) ?? 0;
    };
    const asked = { question: item.question, label: useLabel ? item.label : undefined };
    const attempts = recorded.map((one) => {
      const { strategy, answer, confidence } = one;
      return { strategy, answer, confidence, score: scoreOf(answer), cost: costOf(one) ?? 0 };
    });
    return { ...asked, figure: figureOf(item), category: categoryOf({ useLabel }, asked), attempts, scoreOf };
  });
  return { rows, costUnit };
}

/** Deals whole figures into even parts, by a hash of their names. */
export function splitByFigure(rows: Row[], parts: number, seed: string): Row[][] {
  const figures = [...new Set(rows.map(({ figure }) => figure))].map((figure) => ({
    figure,
    key: hashOf(seed, figure),
  }));
  const partOf = new Map(
    figures.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ figure }, index) => [figure, index % parts]),
  );
  return Array.from({ length: parts }, (_, part) => rows.filter(({ figure }) => partOf.get(figure) === part));
}

export interface Outcome {
  row: Row;
  score: number;
  cost: number;
  /** How many strategies were asked. */
  asked: number;
}

export function outcomesOf(policy: Policy, rows: Row[]): Outcome[] {
  return rows.map((row) => {
    const { kept, used } = replay(policy, row, row.attempts);
    return {
      row,
      score: row.scoreOf(kept.answer),
      cost: used.reduce((sum, { cost }) => sum + cost, 0),
      asked: used.length,
    };
  });
}

/** Each row's outcome under a policy that was learnt without its figure. */
export function crossValidate(learn: Learner, rows: Row[], seed: string): Outcome[] {
  const folds = splitByFigure(rows, FOLDS, seed);
  return folds.flatMap((held) => outcomesOf(learn(folds.filter((fold) => fold !== held).flat()), held));
}

export function meanScoreOf(outcomes: Outcome[]): number {
  return meanOf(outcomes.map(({ score }) => score));
}

/** The first of the largest. */
export function indexOfMax(values: number[]): number {
  return values.indexOf(Math.max(...values));
}

/** Each member's summed score. */
export function totalsOf(rows: Row[], members: number): number[] {
  return Array.from({ length: members }, (_, member) =>
    rows.reduce((sum, { attempts }) => sum + (attempts[member]?.score ?? 0), 0),
  );
}
