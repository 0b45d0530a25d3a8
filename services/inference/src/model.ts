import { badInput, badSetUp, type Completion, FigqaError, imagesOf, once } from "@figqa/domain";
import type { ModelOptions } from "@figqa/models";
import type { Log } from "@figqa/rpc";
import PQueue from "p-queue";
import type { Backend, Call } from "./backend.ts";
import { embeddedBackend } from "./embedded.ts";
import type { InferenceMetrics } from "./metrics.ts";
import { openAiBackend } from "./openai/backend.ts";
import type { Profile } from "./profiles.ts";
import { type ModelSettings, profileOf } from "./settings.ts";

export interface ModelContext extends ModelOptions {
  log: Log;
  metrics: InferenceMetrics;
}

/** A configured model: its backend, behind its limits and its queue. */
export interface Model {
  backend: Backend;
  settings: ModelSettings;
  profile(): Promise<Profile>;
  complete(call: Call): Promise<Completion>;
}

/** Refuses what cannot fit before it is sent. The server has the last word, since it counts the text too. */
function checkFits({ messages }: Call, { maxImages, contextTokens, imageTokens }: Profile): void {
  const images = imagesOf(messages);
  if (images.length > maxImages) {
    throw badSetUp(`The prompt has ${images.length} images, and maxImages is ${maxImages}.`);
  }
  const tokens = images.reduce((sum, image) => sum + imageTokens(image), 0);
  if (tokens >= contextTokens) {
    throw badInput(
      `The prompt is too long: its images take ${tokens} tokens, of a context of ${contextTokens}.`,
    );
  }
}

export function openModel(name: string, settings: ModelSettings, context: ModelContext): Model {
  const { log, metrics, ...modelOptions } = context;
  const labels = { model: name };
  const backend = settings.url
    ? openAiBackend(settings.url, settings, (fault) => {
        metrics.retries.inc(labels);
        log.warn(labels, `${name}: ${fault.message} Trying again.`);
      })
    : embeddedBackend(settings, modelOptions);
  const queue = new PQueue({ concurrency: backend.concurrency });
  const profile = once(async () => profileOf(name, await backend.id(), settings));

  async function call(request: Call): Promise<Completion> {
    try {
      const completion = await backend.complete(request);
      const { usage, truncated } = completion;
      metrics.calls.inc({ ...labels, outcome: truncated ? "truncated" : "answered" });
      metrics.tokens.inc({ ...labels, kind: "prompt" }, usage?.promptTokens ?? 0);
      metrics.tokens.inc({ ...labels, kind: "cached" }, usage?.cachedTokens ?? 0);
      metrics.tokens.inc({ ...labels, kind: "completion" }, usage?.completionTokens ?? 0);
      return completion;
    } catch (caught) {
      metrics.calls.inc({ ...labels, outcome: request.signal.aborted ? "cancelled" : "failed" });
      throw FigqaError.from(caught);
    }
  }

  return {
    backend,
    settings,
    profile,
    async complete(request) {
      checkFits(request, await profile());
      metrics.pending.inc(labels);
      try {
        return await queue.add(() => call(request), { signal: request.signal });
      } finally {
        metrics.pending.dec(labels);
      }
    },
  };
}
