import { setTimeout as sleep } from "node:timers/promises";
import { badSetUp, FigqaError } from "@figqa/domain";
import { LRUCache } from "lru-cache";
import pRetry from "p-retry";
import type { Backend } from "../backend.ts";
import type { ModelSettings } from "../settings.ts";
import { type BusyClock, busyClock } from "./busy-clock.ts";
import { PassingFault } from "./faults.ts";
import { routeOver } from "./replicas.ts";
import { parseReply } from "./reply.ts";
import { checkServer, listModels, reportOver } from "./report.ts";
import { requestBody, samplingOf } from "./request.ts";
import { openServer, type Server } from "./server.ts";

const MAX_RETRY_AFTER_MS = 120_000;

function apiKeyOf({ apiKeyEnv }: ModelSettings): string | undefined {
  if (apiKeyEnv === undefined) return undefined;
  const key = process.env[apiKeyEnv]?.trim();
  if (!key) throw badSetUp(`Its API key should be in the variable ${apiKeyEnv}, which is not set.`);
  return key;
}

interface Replica extends Server {
  clock: BusyClock;
  /** Those of its replies. A hosted model has several at once. */
  fingerprints: LRUCache<string, true>;
  /** It could not be reached, and has not answered since. */
  wasDown: boolean;
}

/** Runs `send`, and puts the server's name in its fault. */
async function on<Result>(server: Replica, send: (server: Server) => Promise<Result>): Promise<Result> {
  try {
    return await send(server);
  } catch (caught) {
    if (caught instanceof PassingFault && caught.systemic) server.wasDown = true;
    if (caught instanceof FigqaError) caught.message = `${server.name}: ${caught.message}`;
    throw caught;
  }
}

/** A server that is back, or that signs otherwise, may have other weights. */
function mayHaveChanged(server: Replica, fingerprint: string): boolean {
  const changed = server.wasDown || (server.fingerprints.size > 0 && !server.fingerprints.has(fingerprint));
  server.fingerprints.set(fingerprint, true);
  server.wasDown = false;
  return changed;
}

/** Any server that speaks OpenAI's chat completions. */
export function openAiBackend(
  urls: string[],
  settings: ModelSettings,
  onRetry: (fault: FigqaError) => void,
): Backend {
  const { concurrency, retries, gpus, model } = settings;
  const options = { apiKey: apiKeyOf(settings), timeoutMs: Math.ceil(settings.timeoutSeconds * 1000) };
  const servers = urls.map(
    (url): Replica => ({
      ...openServer(url, options),
      clock: busyClock(),
      fingerprints: new LRUCache({ max: 16 }),
      wasDown: false,
    }),
  );
  const closing = new AbortController();
  const route = routeOver(servers, concurrency);
  const sampling = samplingOf(settings);
  let doubts = 0;

  function retried<Result>(
    attempt: () => Promise<Result>,
    { signal, patient = true }: { signal?: AbortSignal; patient?: boolean },
  ): Promise<Result> {
    return pRetry(attempt, {
      retries: patient ? retries : Math.min(retries, 2),
      minTimeout: 250,
      maxTimeout: 30_000,
      randomize: true,
      signal,
      async shouldRetry({ error }) {
        if (!(error instanceof PassingFault) || (error.systemic && !patient)) return false;
        onRetry(error);
        await sleep(Math.min(error.retryAfterMs, MAX_RETRY_AFTER_MS), undefined, { signal });
        return true;
      },
    });
  }

  return {
    concurrency,
    sampling,
    get doubts() {
      return doubts;
    },
    report: (patient) =>
      reportOver(servers, model, (server) =>
        retried(() => on(server, listModels), { patient, signal: closing.signal }),
      ),

    async complete({ id, messages, affinityKey, signal }) {
      const body = requestBody(id, messages, sampling);
      const failed = new Set<Replica>();
      let seconds = 0;
      const attempt = (): ReturnType<Backend["complete"]> =>
        route(affinityKey, failed, async (server) => {
          const stop = server.clock();
          try {
            const completion = await on(server, async () =>
              parseReply(await server.send("/chat/completions", { body, signal })),
            );
            if (mayHaveChanged(server, completion.systemFingerprint)) doubts += 1;
            return completion;
          } finally {
            seconds += stop();
          }
        });
      const completion = await retried(attempt, { signal });
      return { ...completion, gpuSeconds: gpus && gpus * seconds };
    },

    check: async () => (await Promise.all(servers.map((server) => checkServer(server, model)))).join("; "),
    async close() {
      closing.abort();
      await Promise.all(servers.map((server) => server.close()));
    },
  };
}
