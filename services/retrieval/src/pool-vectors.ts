import { readFile } from "node:fs/promises";
import { at, FigqaError, hashOf, type OnProgress, sha256 } from "@figqa/domain";
import type { Client, EmbeddingService } from "@figqa/rpc";
import { readIndex, writeIndex } from "./index-files.ts";
import { type Pool, poolFault } from "./pool.ts";
import { type Matrix, stack } from "./shelf.ts";

export interface IndexOptions {
  embedding: Client<typeof EmbeddingService>;
  cacheDir: string;
  onProgress?: OnProgress | undefined;
}

export interface EmbedderFacts {
  name: string;
  identity: string;
  readsImages: boolean;
}

const TEXT_BATCH = 256;
const IMAGE_BATCH = 28;

async function imageFileHashes({ rows }: Pool): Promise<string[]> {
  const hashes = new Map<string, string>();
  for (const path of new Set(rows.map((row) => row.imagePath))) {
    const bytes = await readFile(path).catch((caught: unknown) => {
      throw poolFault(FigqaError.from(caught).about(path), true);
    });
    hashes.set(path, sha256(bytes));
  }
  return rows.map((row) => hashes.get(row.imagePath) ?? "");
}

/** An index needs every figure, so one that is broken fails every question. */
function stopAll(caught: unknown): never {
  const { code, message } = FigqaError.from(caught);
  throw new FigqaError(code, message, { cause: caught, systemic: true });
}

async function embedPool(pool: Pool, embedder: EmbedderFacts, options: IndexOptions): Promise<Matrix> {
  const { name, identity, readsImages } = embedder;
  // A figure's questions go together, so that it is encoded once.
  const order = [...pool.rows.entries()].sort(([, a], [, b]) => a.imagePath.localeCompare(b.imagePath));
  const size = readsImages ? IMAGE_BATCH : TEXT_BATCH;
  const vectors: Float32Array[] = [];
  for (let start = 0; start < order.length; start += size) {
    const batch = order.slice(start, start + size);
    const images = readsImages
      ? await Promise.all(batch.map(([, row]) => pool.image(row))).catch(stopAll)
      : [];
    const response = await options.embedding.embed({
      embedder: name,
      inputs: batch.map(([, row], index) => ({
        text: row.item.question.text,
        imageKey: images[index]?.hash,
      })),
      images: Object.fromEntries(images.map(({ hash, png }) => [hash, png])),
    });
    if (response.identity !== identity) {
      throw new FigqaError("UNAVAILABLE", `The embedder "${name}" changed while the pool was being indexed.`);
    }
    for (const [index, [row]] of batch.entries())
      vectors[row] = Float32Array.from(at(response.vectors, index).values);
    const done = start + batch.length;
    options.onProgress?.({ task: `Indexing the pool (${name})`, done, total: order.length, unit: "items" });
  }
  return stack(vectors);
}

/** The pool's vectors, from disk unless the pool or the embedder has changed. */
export async function poolVectors(
  pool: Pool,
  embedder: EmbedderFacts,
  options: IndexOptions,
): Promise<Matrix> {
  const texts = pool.rows.map((row) => row.item.question.text);
  const key = hashOf(embedder.identity, texts, embedder.readsImages ? await imageFileHashes(pool) : []);
  const stored = await readIndex(options.cacheDir, key, pool.rows.length);
  if (stored) return stored;
  const vectors = await embedPool(pool, embedder, options);
  await writeIndex(options.cacheDir, key, embedder.identity, vectors);
  return vectors;
}
