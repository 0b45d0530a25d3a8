import fc from "fast-check";
import { expect, it } from "vitest";
import { topDots } from "./top-dots.ts";

function bruteForce(queries, rows, groups) {
  const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);
  return queries.map((query) =>
    Array.from({ length: groups }, (_, group) =>
      Math.max(...rows.filter((_, row) => row % groups === group).map((row) => dot(query, row))),
    ),
  );
}

async function search(queries, rows, groups) {
  const tops = await topDots(Float32Array.from(queries.flat()), Float32Array.from(rows.flat()), 3, groups);
  return tops.map((top) => Array.from(top, (value) => value + 0));
}

// Whole numbers of this size have exact products.
const vector = fc.array(fc.integer({ min: -99, max: 99 }), { minLength: 3, maxLength: 3 });

it("gives each group's largest product, as brute force does", async () => {
  const count = fc.integer({ min: 1, max: 20 });
  const property = fc.asyncProperty(
    fc.array(vector),
    count,
    count,
    fc.nat(),
    async (queries, groups, size, seed) => {
      const rows = fc.sample(vector, { numRuns: groups * size, seed });
      expect(await search(queries, rows, groups)).toEqual(bruteForce(queries, rows, groups));
    },
  );
  await fc.assert(property, { seed: 1 });
});

it("answers more queries than one run takes", async () => {
  const rows = fc.sample(vector, { numRuns: 10_000, seed: 2 });
  const queries = fc.sample(vector, { numRuns: 1700, seed: 3 });

  expect((await search(queries, rows, 10)).slice(-50)).toEqual(bruteForce(queries.slice(-50), rows, 10));
});

it("refuses sizes that do not fit", async () => {
  await expect(topDots(new Float32Array(4), new Float32Array(3), 3, 1)).rejects.toThrow("of 3 dimensions");
  await expect(topDots(new Float32Array(3), new Float32Array(9), 3, 2)).rejects.toThrow(
    "2 equal groups of 3 rows",
  );
});
