import { at } from "@figqa/domain";
import { unsafeUniformIntDistribution, xoroshiro128plus } from "pure-rand";

// A figure's questions are right or wrong together, so the figure is the unit that is resampled.

export interface Observation {
  figure: string;
  value: number;
}

export interface Interval {
  mean: number;
  /** The 95% interval. There is none from one figure. */
  low: number | undefined;
  high: number | undefined;
}

const RESAMPLES = 4000;
const PERMUTATIONS = 19_999;

/** A seeded source of whole numbers below a bound. */
export function seededDraws(seed: number): (below: number) => number {
  const generator = xoroshiro128plus(seed);
  // Neighbouring seeds start out alike.
  generator.unsafeJump?.();
  return (below) => unsafeUniformIntDistribution(0, below - 1, generator);
}

/** In the order of the figures' names, so that the rows' order changes nothing. */
function figureTotals(observations: Observation[]): { sum: number; count: number }[] {
  const totals = new Map<string, { sum: number; count: number }>();
  for (const { figure, value } of observations) {
    const { sum, count } = totals.get(figure) ?? { sum: 0, count: 0 };
    totals.set(figure, { sum: sum + value, count: count + 1 });
  }
  return [...totals].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, total]) => total);
}

export function meanOf(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** The mean over questions, with a percentile bootstrap over figures. */
export function intervalOf(observations: Observation[]): Interval {
  const mean = meanOf(observations.map(({ value }) => value));
  const figures = figureTotals(observations);
  if (figures.length < 2) return { mean, low: undefined, high: undefined };
  const draw = seededDraws(1);
  const means = Float64Array.from({ length: RESAMPLES }, () => {
    let [sum, count] = [0, 0];
    for (const _ of figures) {
      const drawn = at(figures, draw(figures.length));
      sum += drawn.sum;
      count += drawn.count;
    }
    return sum / count;
  }).sort();
  return { mean, low: at(means, 0.025 * RESAMPLES), high: at(means, 0.975 * RESAMPLES - 1) };
}

/** The two-sided p-value of paired differences, by flipping the sign of whole figures. */
export function permutationP(differences: Observation[]): number {
  const sums = figureTotals(differences).map(({ sum }) => sum);
  // Less a rounding error, so that a flip that changes nothing counts as just as extreme.
  const seen = Math.abs(sums.reduce((a, b) => a + b, 0)) - 1e-9;
  const draw = seededDraws(2);
  let extreme = 1;
  for (let round = 0; round < PERMUTATIONS; round++) {
    if (Math.abs(sums.reduce((total, sum) => total + (draw(2) ? sum : -sum), 0)) >= seen) extreme += 1;
  }
  return extreme / (PERMUTATIONS + 1);
}
