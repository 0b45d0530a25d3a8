import { at, badInput, FigqaError, hashOf, once } from "@figqa/domain";
import { normaliseImage } from "@figqa/images";
import type { EmbeddingService, EmbedRequest, Handlers, Telemetry } from "@figqa/rpc";
import PQueue from "p-queue";
import { Counter } from "prom-client";
import type { Embedder, Input } from "./embedder.ts";
import { openVectorCache, type VectorCache } from "./vector-cache.ts";

export interface EmbeddingOptions {
  embedders: ReadonlyMap<string, Embedder>;
  cacheDir: string;
  telemetry: Telemetry;
}

export interface Embedding {
  handlers: Handlers<typeof EmbeddingService>;
  close(): void;
}

function inputsOf({ inputs, images }: EmbedRequest, { readsImages }: Embedder): Promise<Input[]> {
  return Promise.all(
    inputs.map(async ({ text, imageKey }) => {
      if (!readsImages) return { text, image: undefined };
      const bytes = Object.hasOwn(images, imageKey) ? images[imageKey] : undefined;
      if (bytes === undefined) throw badInput(`The request has no image under the key "${imageKey}".`);
      return { text, image: await normaliseImage(bytes) };
    }),
  );
}

export function createEmbedding({ embedders, cacheDir, telemetry }: EmbeddingOptions): Embedding {
  let opened: VectorCache | undefined;
  const openCache = once(async () => {
    opened = await openVectorCache(cacheDir);
    return opened;
  });
  // One batch already uses every core, and the next may find its vectors cached by then.
  const queue = new PQueue({ concurrency: 1 });
  const counted = new Counter({
    name: "figqa_vectors_total",
    help: "Vectors given out, by whether they had to be computed.",
    labelNames: ["embedder", "source"],
    registers: [telemetry.registry],
  });

  function embedderNamed(name: string): Embedder {
    const embedder = embedders.get(name);
    if (embedder) return embedder;
    const known = [...embedders.keys()].join(", ");
    throw new FigqaError("NOT_FOUND", `No embedder is named "${name}". There is: ${known}.`, {
      systemic: true,
    });
  }

  async function vectorsOf(name: string, inputs: Input[]): Promise<Float32Array[]> {
    const embedder = embedderNamed(name);
    const cache = await openCache();
    const keys = inputs.map(({ text, image }) => hashOf(embedder.identity, text, image?.hash));
    const cached = cache.get(keys);
    const missing = new Map(keys.flatMap((key, index) => (cached[index] ? [] : [[key, at(inputs, index)]])));
    const computed = missing.size > 0 ? await embedder.embed([...missing.values()]) : [];
    const fresh = new Map([...missing.keys()].map((key, index) => [key, at(computed, index)]));
    if (fresh.size > 0) cache.put(fresh);
    counted.inc({ embedder: name, source: "model" }, fresh.size);
    counted.inc({ embedder: name, source: "cache" }, keys.length - fresh.size);
    return keys.map((key, index) => fresh.get(key) ?? at(cached as Float32Array[], index));
  }

  return {
    handlers: {
      async embed(request, { signal }) {
        const embedder = embedderNamed(request.embedder);
        const inputs = await inputsOf(request, embedder);
        const vectors = await queue.add(() => vectorsOf(request.embedder, inputs), { signal });
        return {
          identity: embedder.identity,
          vectors: vectors.map((vector) => ({ values: Array.from(vector) })),
        };
      },
      async describeEmbedder(request) {
        const { identity, readsImages } = embedderNamed(request.embedder);
        return { identity, readsImages };
      },
    },
    close: () => opened?.close(),
  };
}
