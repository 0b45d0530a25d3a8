import { at } from "@figqa/domain";
import { topDots } from "@figqa/models";
import DataLoader from "dataloader";

/** Unit vectors, one after another. */
export interface Matrix {
  values: Float32Array;
  dimensions: number;
}

export interface Hit {
  row: number;
  similarity: number;
}

/** Some of the pool's rows, which it gives out most similar first, and the earlier first among equals. */
export type Shelf = (query: Float32Array) => AsyncGenerator<Hit>;

const FIRST_LOOK = 16;
const BATCH = 512;

export function stack(vectors: ArrayLike<number>[]): Matrix {
  const dimensions = vectors[0]?.length ?? 0;
  const values = new Float32Array(vectors.length * dimensions);
  for (const [index, vector] of vectors.entries()) values.set(vector, index * dimensions);
  return { values, dimensions };
}

function vectorAt({ values, dimensions }: Matrix, row: number): Float32Array {
  return values.subarray(row * dimensions, (row + 1) * dimensions);
}

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] ?? 0) * (b[index] ?? 0);
  return sum;
}

/**
 * A float32 matrix product finds the candidates, but its rounding depends on where a vector lies
 * in the batch. So all that come within rounding of the best are scored again in float64.
 */
export function createShelf(pool: Matrix, rows: number[]): Shelf {
  const { dimensions } = pool;
  const whole = rows.length * dimensions === pool.values.length;
  const { values } = whole ? pool : stack(rows.map((row) => vectorAt(pool, row)));
  // Twice the most that float32 can be off in a dot product of unit vectors.
  const rounding = dimensions * 2 ** -23;

  async function roughTop(queries: readonly Float32Array[], count: number): Promise<Hit[][]> {
    const k = Math.min(count, rows.length);
    const top = await topDots(stack([...queries]).values, values, dimensions, k);
    return queries.map((_, query) =>
      Array.from({ length: k }, (_, rank) => ({
        row: at(rows, at(top.rows, query * k + rank)),
        similarity: at(top.scores, query * k + rank),
      })),
    );
  }
  const firstLook = new DataLoader<Float32Array, Hit[]>((queries) => roughTop(queries, FIRST_LOOK), {
    cache: false,
    maxBatchSize: BATCH,
  });

  return async function* (query) {
    let rough = rows.length > 0 ? await firstLook.load(query) : [];
    const given = new Set<number>();
    while (given.size < rows.length) {
      const left = rough.filter(({ row }) => !given.has(row));
      const close = left.filter(({ similarity }) => similarity >= at(left, 0).similarity - rounding);
      if (close.length === left.length && rough.length < rows.length) {
        rough = at(await roughTop([query], rough.length * 8), 0);
        continue;
      }
      const best = close
        .map(({ row }) => ({ row, similarity: dot(query, vectorAt(pool, row)) }))
        .reduce((a, b) => ((b.similarity - a.similarity || a.row - b.row) > 0 ? b : a));
      given.add(best.row);
      yield best;
    }
  };
}
