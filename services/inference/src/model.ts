import {
  badInput,
  badSetUp,
  type Completion,
  defuse,
  FigqaError,
  hashOf,
  IMAGE_TOKENS,
  imagesOf,
  type Message,
  mapParts,
  type NormalImage,
  promptHash,
  withoutQuote,
} from "@figqa/domain";
import { thumbnailOf } from "@figqa/images";
import type { ModelOptions } from "@figqa/models";
import type { Log } from "@figqa/rpc";
import PQueue from "p-queue";
import type { Backend, Call } from "./backend.ts";
import { embeddedBackend } from "./embedded.ts";
import { type Identities, type Identity, trackIdentity } from "./identity.ts";
import type { Keeper } from "./keeper.ts";
import { countCall, type InferenceMetrics } from "./metrics.ts";
import { openAiBackend } from "./openai/backend.ts";
import { type Profile, profileOf } from "./profiles.ts";
import type { ModelSettings } from "./settings.ts";
import { sharedCalls } from "./shared-calls.ts";

export interface ModelContext extends ModelOptions {
  log: Log;
  metrics: InferenceMetrics;
  keeper: Keeper;
}

export interface Request extends Omit<Call, "id"> {
  fresh: string;
}

export interface Completed {
  completion: Completion;
  reused: boolean;
}

/** A configured model: its backend, behind the store, its limits and its queue. */
export interface Model {
  backend: Backend;
  settings: ModelSettings;
  identities: Identities;
  complete(request: Request): Promise<Completed>;
  lookup(promptHashes: string[], fresh: string): Promise<(Completion | undefined)[]>;
}

/** Refuses what cannot fit before it is sent. The server has the last word, since it counts the text too. */
function checkFits(messages: Message<NormalImage>[], { family, maxImages, contextTokens }: Profile): void {
  const images = imagesOf(messages);
  if (images.length > maxImages) {
    throw badSetUp(`The prompt has ${images.length} images, and maxImages is ${maxImages}.`);
  }
  const tokens = family ? images.reduce((sum, image) => sum + IMAGE_TOKENS[family](image), 0) : 0;
  if (tokens >= contextTokens) {
    throw badInput(
      `The prompt is too long: its images take ${tokens} tokens, of a context of ${contextTokens}.`,
    );
  }
}

function asShown(messages: Message<NormalImage>[]): Promise<Message<NormalImage>[]> {
  return mapParts<NormalImage, NormalImage>(messages, async (part) =>
    "text" in part
      ? { text: defuse(part.text) }
      : { image: part.thumbnail ? await thumbnailOf(part.image) : part.image },
  );
}

const keyOf = (identity: Identity, prompt: string): string => hashOf(identity.key, prompt);

export function openModel(name: string, settings: ModelSettings, context: ModelContext): Model {
  const { log, metrics, keeper, ...modelOptions } = context;
  const labels = { model: name };
  const backend = settings.url
    ? openAiBackend(settings.url, settings, (fault) => {
        metrics.retries.inc(labels);
        log.warn(labels, `${name}: ${withoutQuote(fault.message)} Trying again.`);
      })
    : embeddedBackend(settings, modelOptions);
  const identities = trackIdentity(name, settings, { backend, store: keeper.store, log });
  const queue = new PQueue({ concurrency: backend.concurrency });
  const share = sharedCalls<Completed>();

  /** Runs in a slot, which it holds until the reply is on disk: a crash loses no more than the slots. */
  async function pay(call: Call, prompt: string, fresh: string): Promise<Completion> {
    await keeper.ready();
    const completion = await backend.complete(call).catch((caught: unknown) => {
      metrics.calls.inc({ ...labels, outcome: call.signal.aborted ? "cancelled" : "failed" });
      throw FigqaError.from(caught);
    });
    countCall(metrics, name, completion);
    // The server may have come back with other weights while the call waited.
    const identity = identities.required();
    return keeper.save(async () => {
      const answering = await identity.catch(identities.required);
      return { key: keyOf(answering, prompt), model: answering.id, completion, fresh };
    });
  }

  async function storedOrPaid({ fresh, ...request }: Request, prompt: string): Promise<Completed> {
    await keeper.ready();
    const identity = await identities.required();
    const stored = await keeper.find(keyOf(identity, prompt), fresh);
    if (stored) return { completion: stored, reused: true };

    const call = { ...request, id: identity.id, messages: await asShown(request.messages) };
    checkFits(call.messages, profileOf(name, identity.id, settings));
    metrics.pending.inc(labels);
    try {
      return {
        completion: await queue.add(() => pay(call, prompt, fresh), { signal: call.signal }),
        reused: false,
      };
    } finally {
      metrics.pending.dec(labels);
    }
  }

  return {
    backend,
    settings,
    identities,
    async complete(request) {
      const prompt = promptHash(request.messages);
      const { result, joined } = await share(prompt + request.fresh, request.signal, (signal) =>
        storedOrPaid({ ...request, signal }, prompt),
      );
      const reused = result.reused || joined;
      if (reused) metrics.reused.inc(labels);
      return { completion: result.completion, reused };
    },
    async lookup(prompts, fresh) {
      const identity = await identities.known();
      return Promise.all(prompts.map((prompt) => identity && keeper.find(keyOf(identity, prompt), fresh)));
    },
  };
}
