import { badInput } from "@figqa/domain";
import { Graph } from "./graph/graph.ts";
import { int64, openSession, type Session } from "./runtime.ts";

export interface TopDots {
  scores: Float32Array;
  rows: Int32Array;
}

/** Bounds the table of all products, which is held whole: 32 MB. */
const PRODUCTS_PER_RUN = 2 ** 23;

let session: Promise<Session<{ scores: Float32Array; indices: BigInt64Array }>> | undefined;

function searchGraph(): Uint8Array {
  const graph = new Graph();
  const queries = graph.input("queries", "FLOAT", ["queries", "dimensions"]);
  const rows = graph.input("rows", "FLOAT", ["rows", "dimensions"]);
  const products = graph.op("Gemm", [queries, rows], { transB: 1 });
  const top = graph.node("TopK", [products, graph.input("k", "INT64", [1])], {}, ["scores", "indices"]);
  graph.output("scores", top.scores);
  graph.output("indices", top.indices, "INT64");
  return graph.serialize();
}

/**
 * For each query, the `k` rows with the largest dot product: [queries x k], best first, the earlier of
 * equal scores first. Sums are float32, and their last bits depend on the shape of the call.
 */
export async function topDots(
  queries: Float32Array,
  rows: Float32Array,
  dimensions: number,
  k: number,
): Promise<TopDots> {
  const queryCount = queries.length / dimensions;
  const rowCount = rows.length / dimensions;
  if (!Number.isInteger(queryCount) || !Number.isInteger(rowCount)) {
    throw badInput(
      `${queries.length} and ${rows.length} numbers are not vectors of ${dimensions} dimensions.`,
    );
  }
  if (!Number.isInteger(k) || k < 0 || k > rowCount) throw badInput(`Cannot take ${k} of ${rowCount} rows.`);
  const top = { scores: new Float32Array(queryCount * k), rows: new Int32Array(queryCount * k) };
  if (k === 0) return top;

  session ??= openSession(searchGraph());
  const run = await session;
  const step = Math.ceil(PRODUCTS_PER_RUN / rowCount);
  for (let first = 0; first < queryCount; first += step) {
    const batch = queries.subarray(first * dimensions, (first + step) * dimensions);
    const { scores, indices } = await run({
      queries: { data: batch, dims: [batch.length / dimensions, dimensions] },
      rows: { data: rows, dims: [rowCount, dimensions] },
      k: int64([k]),
    });
    top.scores.set(scores, first * k);
    top.rows.set(Int32Array.from(indices, Number), first * k);
  }
  return top;
}
