import {
  embedderOf,
  FigqaError,
  type ImageEmbedder,
  parseStrategy,
  type Strategy,
  type Template,
} from "@figqa/domain";
import type { Client, DescribeModelResponse, InferenceService } from "@figqa/rpc";
import { LRUCache } from "lru-cache";

export interface StrategyOptions {
  /** The inference service that has a model. */
  inferenceFor(model: string): Client<typeof InferenceService>;
  templates: ReadonlyMap<string, Template>;
  /** The embedder of a plain `q_img`. */
  embedder: ImageEmbedder;
}

/** A strategy with all that its name refers to. */
export interface Resolved extends Strategy {
  facts: DescribeModelResponse;
  template: Template;
  /** Meaningless at 0 shots. */
  embedder: string;
}

export type ResolveStrategy = (name: string) => Promise<Resolved>;

export function strategyResolver(options: StrategyOptions): ResolveStrategy {
  const { inferenceFor, templates } = options;
  // An inference service may come back with other settings, so what it said is kept for a minute only.
  const models = new LRUCache<string, DescribeModelResponse>({
    max: 256,
    ttl: 60_000,
    fetchMethod: (model) => inferenceFor(model).describeModel({ model }),
    ignoreFetchAbort: true,
  });

  return async (name) => {
    const strategy = parseStrategy(name);
    const { retrieval, prompt, model } = strategy;
    const template = templates.get(prompt);
    if (template === undefined) {
      const known = [...templates.keys()].join(", ");
      throw new FigqaError("NOT_FOUND", `No prompt is named "${prompt}". There is: ${known}.`, {
        systemic: true,
      });
    }
    const facts = await models.forceFetch(model);
    if (retrieval && retrieval.shots > facts.maxShots) {
      const message = `"${name}" has ${retrieval.shots} shots, and ${model} takes at most ${facts.maxShots} (maxShots).`;
      throw new FigqaError("INVALID_ARGUMENT", message, { systemic: true });
    }
    const embedder = retrieval ? embedderOf(retrieval, options.embedder) : "";
    return { ...strategy, facts, template, embedder };
  };
}
