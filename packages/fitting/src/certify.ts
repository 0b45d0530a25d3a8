import { at, type PolicyOf } from "@figqa/domain";
import { meanOf } from "@figqa/evaluation";
import { type CascadeChoices, cascadesFrom, THRESHOLDS } from "./cascade.ts";
import { indexOfMax, type Row, splitByFigure } from "./rows.ts";

/** The promise may be broken this often. */
const DELTA = 0.05;
/** Enough standard errors of room, on the choosing figures, that a threshold is likely to pass. */
const LIKELY = 2.5;

function byFigure(rows: Row[]): Row[][] {
  const figures = new Map<string, Row[]>();
  for (const row of rows) figures.set(row.figure, [...(figures.get(row.figure) ?? []), row]);
  return [...figures.values()];
}

/**
 * Learn-then-Test. A quarter of the figures choose the first stage, the routes, and the threshold to
 * start from. The others only test thresholds, downwards from there until one fails, so no correction
 * for many tests is needed. Undefined where not even the first passes.
 */
export function certifiedCascade(
  rows: Row[],
  maxRisk: number,
  choices: CascadeChoices,
): PolicyOf<"cascade"> | undefined {
  const [choosingRows = [], ...others] = splitByFigure(rows, 4, "certify");
  const [choosing, testing] = [byFigure(choosingRows), byFigure(others.flat())];
  const most = Math.max(...[...choosing, ...testing].map(({ length }) => length));

  /** One value for each figure, of at least -(1 - maxRisk). Their mean is above 0 just when the risk is below maxRisk. */
  const margins = (figures: Row[][], first: number, threshold: number): number[] =>
    figures.map((questions) => {
      let sum = 0;
      for (const { attempts } of questions) {
        const { confidence = -1, score } = at(attempts, first);
        if (confidence >= threshold) sum += maxRisk - (1 - score);
      }
      return sum / most;
    });
  const spreadOf = (values: number[]): number => Math.sqrt(meanOf(values.map((value) => value ** 2)) + 1e-6);

  /** A bet against "the risk is above maxRisk". By Ville's inequality, a false one wins 1 / DELTA at most DELTA of the time. */
  function passes(first: number, threshold: number): boolean {
    const ideal =
      Math.sqrt((2 * Math.log(1 / DELTA)) / testing.length) / spreadOf(margins(choosing, first, threshold));
    const stake = Math.min(ideal, 0.99 / (1 - maxRisk));
    let capital = 1;
    for (const margin of margins(testing, first, threshold)) {
      capital *= 1 + stake * margin;
      if (capital >= 1 / DELTA) return true;
    }
    return false;
  }

  const outlooks = choices.firsts.map((first) => {
    const byThreshold = THRESHOLDS.map((threshold) => margins(choosing, first, threshold));
    const room = byThreshold.map((values) => (meanOf(values) / spreadOf(values)) * Math.sqrt(testing.length));
    const lowest = THRESHOLDS[room.findIndex((errors) => errors >= LIKELY)] ?? Number.POSITIVE_INFINITY;
    const kept = choosingRows.filter(
      ({ attempts }) => (at(attempts, first).confidence ?? -1) >= lowest,
    ).length;
    return { first, kept, room: Math.max(...room), start: indexOfMax(byThreshold.map(meanOf)) };
  });
  const { first, start } = outlooks.reduce((a, b) => ((b.kept - a.kept || b.room - a.room) > 0 ? b : a));

  let threshold: number | undefined;
  for (let step = start; step >= 0 && passes(first, at(THRESHOLDS, step)); step--)
    threshold = at(THRESHOLDS, step);
  return threshold === undefined
    ? undefined
    : at(cascadesFrom(choosingRows, first, [threshold], choices), 0).policy;
}
