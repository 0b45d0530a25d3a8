import fc from "fast-check";
import { expect, it } from "vitest";
import { topDots } from "./top-dots.ts";

function bruteForce(queries, rows, k) {
  const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);
  return queries.flatMap((query) =>
    rows
      .map((vector, row) => ({ row, score: dot(query, vector) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, k),
  );
}

async function search(queries, rows, k) {
  const top = await topDots(Float32Array.from(queries.flat()), Float32Array.from(rows.flat()), 3, k);
  return Array.from(top.rows, (row, index) => ({ row, score: top.scores[index] + 0 }));
}

// Small whole numbers have exact products, and many ties.
const vector = fc.array(fc.integer({ min: -2, max: 2 }), { minLength: 3, maxLength: 3 });

it("equals a brute-force search, with ties to the earlier row", async () => {
  const pool = fc.array(vector, { maxLength: 200, size: "max" });
  const property = fc.asyncProperty(fc.array(vector), pool, fc.nat(), async (queries, rows, any) => {
    const k = any % (rows.length + 1);
    expect(await search(queries, rows, k)).toEqual(bruteForce(queries, rows, k));
  });
  await fc.assert(property, { seed: 1 });
});

it("answers more queries than one run takes", async () => {
  const rows = fc.sample(vector, { numRuns: 10_000, seed: 2 });
  const queries = fc.sample(vector, { numRuns: 900, seed: 3 });

  expect((await search(queries, rows, 2)).slice(-200)).toEqual(bruteForce(queries.slice(-100), rows, 2));
});

it("refuses sizes that do not fit", async () => {
  await expect(topDots(new Float32Array(4), new Float32Array(3), 3, 1)).rejects.toThrow("of 3 dimensions");
  await expect(topDots(new Float32Array(3), new Float32Array(3), 3, 2)).rejects.toThrow("2 of 1 rows");
});
