// The exact search, to each query's best hit, against numpy's matrix product on the same cores.
// Usage: tsx test/bench/search.ts [--rounds N]
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { createShelf, stack } from "@figqa/retrieval";
import { execa } from "execa";

const QUERIES = 4200;
const ROWS = 15_120;
/** The threads of both sides spin for a while after their work. */
const PAUSE_MS = 300;

const { values } = parseArgs({ options: { rounds: { type: "string", default: "9" } } });
const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const median = (numbers: number[]) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

let seed = 1;
function unitVectors(count: number, dimensions: number): Float32Array[] {
  const uniform = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  return Array.from({ length: count }, () => {
    const vector = new Float32Array(dimensions).map(normal);
    const norm = Math.hypot(...vector);
    return vector.map((value) => value / norm);
  });
}

const folder = mkdtempSync(join(tmpdir(), "figqa-search-"));
// Where these are set, they hold OpenBLAS to an older, slower kernel.
const env = { OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined };
const python = execa(here("../../.tools/python/bin/python"), [here("search.py"), folder], {
  env,
  stderr: "inherit",
});
const replies = createInterface(python.stdout)[Symbol.asyncIterator]();

const table = [];
let kernel = "";
for (const dimensions of [384, 512, 768]) {
  const queries = unitVectors(QUERIES, dimensions);
  const pool = stack(unitVectors(ROWS, dimensions));
  writeFileSync(join(folder, "queries"), stack(queries).values);
  writeFileSync(join(folder, "pool"), pool.values);
  const shelf = createShelf(pool, [...Array(ROWS).keys()]);

  const rounds = [];
  while (rounds.length <= Number(values.rounds)) {
    await setTimeout(PAUSE_MS);
    const start = performance.now();
    const hits = await Promise.all(queries.map((query) => shelf(query).next()));
    const ours = (performance.now() - start) / 1000;
    await setTimeout(PAUSE_MS);
    python.stdin.write(`${dimensions}\n`);
    const numpy = JSON.parse((await replies.next()).value);
    kernel = numpy.kernel;
    rounds.push({
      ...numpy,
      ours,
      same: hits.filter(({ value }, query) => value.row === numpy.best[query]).length,
    });
  }
  const [first, ...warm] = rounds;
  const [ours, product, search, plain] = ["ours", "product", "search", "plain"].map((key) =>
    median(warm.map((round) => round[key])),
  );
  const rounded = (value: number) => Number(value.toFixed(3));
  table.push({
    dimensions,
    "first s": rounded(first.ours),
    "ours s": rounded(ours),
    "numpy product s": rounded(product),
    "with argmax s": rounded(search),
    "ours / product": rounded(ours / product),
    "ours / with argmax": rounded(ours / search),
    "ours / plain @": rounded(ours / plain),
    "same best": Math.min(...rounds.map(({ same }) => same)),
  });
}
python.stdin.end();
await python;
rmSync(folder, { recursive: true });

console.table(table);
console.log(
  `${QUERIES} queries, ${ROWS} vectors; medians of ${values.rounds} rounds after the first; ${kernel}.`,
);
console.log("The target is a ratio of at most 1.");
if (table.some((row) => row["ours / product"] > 1 || row["same best"] < QUERIES)) process.exitCode = 1;
