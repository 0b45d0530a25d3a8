import { setTimeout as sleep } from "node:timers/promises";
import { badSetUp, FigqaError, once } from "@figqa/domain";
import pRetry from "p-retry";
import { z } from "zod";
import type { Backend } from "../backend.ts";
import type { ModelSettings } from "../settings.ts";
import { PassingFault } from "./faults.ts";
import { routeOver } from "./replicas.ts";
import { parseReply } from "./reply.ts";
import { requestBody } from "./request.ts";
import { openServer, type Server } from "./server.ts";

const MAX_RETRY_AFTER_MS = 120_000;
const CHECK_TIMEOUT_MS = 10_000;

const listSchema = z.object({
  data: z.array(z.object({ id: z.string(), owned_by: z.unknown().optional() })),
});

async function servedModels(server: Server, signal?: AbortSignal): Promise<string[]> {
  const list = listSchema.safeParse(await server.send("/models", { signal }));
  if (!list.success) throw badSetUp("Its /models is not a list of models. Check `url`.");
  // llama-server lists its models for anyone, and so would let a wrong key pass.
  if (list.data.data[0]?.owned_by === "llamacpp") await server.send("/../props", { signal });
  return list.data.data.map(({ id }) => id);
}

function apiKeyOf({ apiKeyEnv }: ModelSettings): string | undefined {
  if (apiKeyEnv === undefined) return undefined;
  const key = process.env[apiKeyEnv]?.trim();
  if (!key) throw badSetUp(`Its API key should be in the variable ${apiKeyEnv}, which is not set.`);
  return key;
}

/** Any server that speaks OpenAI's chat completions. */
export function openAiBackend(
  urls: string[],
  settings: ModelSettings,
  onRetry: (fault: FigqaError) => void,
): Backend {
  const options = { apiKey: apiKeyOf(settings), timeoutMs: settings.timeoutSeconds * 1000 };
  const servers = urls.map((url) => openServer(url, options));
  const route = routeOver(servers, settings.concurrency);

  async function withRetries<Result>(
    { affinityKey = "", signal }: { affinityKey?: string; signal?: AbortSignal },
    send: (server: Server) => Promise<Result>,
  ): Promise<Result> {
    const failed = new Set<Server>();
    let last = "";
    const attempt = (): Promise<Result> =>
      route(affinityKey, failed, (server) => {
        last = server.name;
        return send(server);
      });
    return pRetry(attempt, {
      retries: settings.retries,
      minTimeout: 250,
      maxTimeout: 30_000,
      randomize: true,
      signal,
      async shouldRetry({ error }) {
        if (!(error instanceof PassingFault)) return false;
        onRetry(error.about(last));
        await sleep(Math.min(error.retryAfterMs, MAX_RETRY_AFTER_MS), undefined, { signal });
        return true;
      },
    }).catch((caught: unknown) => {
      throw FigqaError.from(caught).about(last);
    });
  }

  const id = once(async () => {
    if (settings.model !== undefined) return settings.model;
    const [only, ...others] = await withRetries({}, servedModels);
    if (only !== undefined && others.length === 0) return only;
    const some = only === undefined ? "none" : [only, ...others].slice(0, 10).join(", ");
    throw badSetUp(`Say which model to ask, with --model or \`model\`. The server has ${some}.`);
  });

  async function checkServer(server: Server): Promise<string> {
    const served = await servedModels(server, AbortSignal.timeout(CHECK_TIMEOUT_MS)).catch(
      (caught: unknown) => {
        throw FigqaError.from(caught).about(server.name);
      },
    );
    const wanted = await id();
    if (served.includes(wanted)) return `${wanted} at ${server.name}`;
    throw badSetUp(`${server.name} does not list "${wanted}". It has ${served.slice(0, 10).join(", ")}.`);
  }

  return {
    concurrency: settings.concurrency,
    id,
    async complete(call) {
      const body = requestBody(await id(), call.messages, settings);
      return withRetries(call, async (server) =>
        parseReply(await server.send("/chat/completions", { body, signal: call.signal })),
      );
    },
    check: async () => (await Promise.all(servers.map(checkServer))).join("; "),
    close: async () => void (await Promise.all(servers.map((server) => server.close()))),
  };
}
