import fc from "fast-check";
import { expect, it } from "vitest";
import { createShelf, stack } from "./shelf.ts";

const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);

/** Few directions, so that ties abound, and all products may be negative. */
const vector = fc.nat(40).map((turn) => Float32Array.of(Math.cos(turn / 6), 0, Math.sin(turn / 6)));

it("gives out all of its rows, and no others, in the order of a full sort", async () => {
  const pools = fc.array(fc.tuple(vector, fc.boolean()), { minLength: 1, maxLength: 200, size: "max" });
  const property = fc.asyncProperty(pools, vector, async (pool, query) => {
    const rows = pool.flatMap(([, shelved], row) => (shelved ? [row] : []));
    const hits = [];
    for await (const hit of createShelf(stack(pool.map(([vector]) => vector)), rows)(query)) hits.push(hit);

    const all = rows.map((row) => ({ row, similarity: dot(query, pool[row][0]) }));
    expect(hits).toEqual(all.sort((a, b) => b.similarity - a.similarity));
  });
  await fc.assert(property, { seed: 1 });
});
