import { expect, it } from "vitest";
import { intervalOf, permutationP, seededDraws } from "./by-figure.ts";

/** Seven questions a figure, which are mostly right or wrong together. The true mean is 0.5. */
function clustered(draw, figures = 60) {
  return Array.from({ length: figures }, (_, figure) => {
    const ease = draw(2) ? 90 : 10;
    return Array.from({ length: 7 }, () => ({ figure: `f${figure}`, value: Number(draw(100) < ease) }));
  }).flat();
}

it("covers the true mean 95 times in 100, though errors go together by figure", () => {
  const draw = seededDraws(7);
  const intervals = Array.from({ length: 200 }, () => intervalOf(clustered(draw)));
  const covered = intervals.filter(({ low, high }) => low <= 0.5 && 0.5 <= high).length;
  expect(covered).toSatisfy((count) => count >= 182 && count <= 198);
});

it("does not depend on the rows' order, and gives no interval for one figure", () => {
  const observations = clustered(seededDraws(1));
  expect(intervalOf(observations.toReversed())).toEqual(intervalOf(observations));
  expect(intervalOf(observations.slice(0, 7)).low).toBeUndefined();
});

it("takes a figure, and not a question, for one piece of evidence", () => {
  const ahead = (figures) =>
    Array.from({ length: 28 }, (_, index) => ({ figure: `f${index % figures}`, value: 1 }));
  expect(permutationP(ahead(4))).toBeCloseTo(2 / 2 ** 4, 1.9);
  expect(permutationP(ahead(28))).toBeLessThan(1e-4);
  expect(permutationP(ahead(28).map((one) => ({ ...one, value: 0 })))).toBe(1);
});
