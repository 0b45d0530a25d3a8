import { once } from "node:events";
import { createServer } from "node:http";
import { finished } from "node:stream/promises";

export function replyOf(promptTokens, cachedTokens = 0) {
  const content = ["Yes", "</s>"].map((token) => ({
    token,
    logprob: -0.05,
    bytes: [...Buffer.from(token)],
    top_logprobs: [],
  }));
  return JSON.stringify({
    id: "reply",
    object: "chat.completion",
    created: 0,
    model: "m",
    choices: [
      {
        index: 0,
        message: { role: "assistant", content: "Yes" },
        logprobs: { content },
        finish_reason: "stop",
      },
    ],
    usage: {
      prompt_tokens: promptTokens,
      completion_tokens: 2,
      total_tokens: promptTokens + 2,
      prompt_tokens_details: { cached_tokens: cachedTokens },
    },
  });
}

/** A model server on loopback, for as long as the process runs. `respond` gives the reply to a POST. */
export async function modelServer(respond) {
  const server = createServer(async (request, response) => {
    const body = request.method === "GET" ? '{"data":[]}' : await respond(request);
    response.writeHead(200, { "content-type": "application/json" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}/v1`;
}

/** Answers as soon as it has a request, and times from the first to the last. */
export async function instantServer() {
  const reply = replyOf(1000);
  let seen = { requests: 0, first: 0, last: 0 };
  const url = await modelServer(async (request) => {
    await finished(request.resume());
    seen.last = performance.now();
    if (seen.requests++ === 0) seen.first = seen.last;
    return reply;
  });
  function takeRate() {
    const { requests, first, last } = seen;
    seen = { requests: 0, first: 0, last: 0 };
    return { requests, perSecond: (1000 * (requests - 1)) / (last - first) };
  }
  return { url, takeRate };
}
