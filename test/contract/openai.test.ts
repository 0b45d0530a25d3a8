// Runs against a llama-server of its own. To run it against vLLM, or another llama-server, set
// FIGQA_CONTRACT_URL, and FIGQA_CONTRACT_MODEL and FIGQA_CONTRACT_KEY as needed. That server must be
// otherwise idle and serve /metrics; vLLM needs --enable-prompt-tokens-details and three images a prompt.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { confidenceOf } from "@figqa/domain";
import { describeWith, scratchFolders } from "@figqa/harness";
import { createInference, modelSettingsSchema } from "@figqa/inference";
import { createTelemetry, InferenceService, jsonLog, localClient, toWireMessages } from "@figqa/rpc";
import { openStore } from "@figqa/store";
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from "vitest";
import { FORMS, plain } from "./figures.ts";
import { contractServer, needs } from "./server.ts";

const NAME = "served";
const QUESTION = "How many bars are there? Answer briefly.";
const RISING = [20, 50, 80, 110];
const FALLING = [110, 30];
/** A prompt that is read from the server's cache is rounded differently from a new one. */
const ROUNDING = 1e-3;

const newFolder = scratchFolders();
let server: Awaited<ReturnType<typeof contractServer>>;

function inferenceOptions(settings, telemetry) {
  const { url, model, key, brief } = server;
  const defaults = { url, model, apiKeyEnv: key && "CONTRACT_KEY", extraBody: brief };
  const models = new Map([[NAME, modelSettingsSchema.parse({ ...defaults, ...settings })]]);
  const cacheDir = newFolder();
  return { models, telemetry, cacheDir, openStore: () => openStore(join(cacheDir, "store.db")) };
}

/** A new inference service, which remembers no earlier call. A turn is `[role, ...texts and images]`. */
function open(settings = {}) {
  const telemetry = createTelemetry(jsonLog("silent"));
  const inference = createInference(inferenceOptions(settings, telemetry));
  onTestFinished(() => inference.close());
  const client = localClient(InferenceService, inference.handlers, telemetry);
  const partOf = (part) => (typeof part === "string" ? { text: part } : { image: { png: part } });
  return {
    check: () => inference.check(NAME),
    describe: () => client.describeModel({ model: NAME }),
    async complete(turns, options) {
      const messages = toWireMessages(turns.map(([role, ...parts]) => ({ role, parts: parts.map(partOf) })));
      return (await client.complete({ model: NAME, messages }, options)).completion;
    },
    async retries() {
      const { values } = await telemetry.registry.getSingleMetric("figqa_model_retries_total").get();
      return sum(values.map(({ value }) => value));
    },
  };
}

const sum = (values) => values.reduce((total, value) => total + value, 0);
const asking = (...parts) => [["user", ...parts]];
const about = async (heights) => asking(await plain(heights), QUESTION);
const logprobs = (entries) => entries.map(({ logprob }) => logprob);
const listed = ({ tokens, endToken }) => (endToken ? [...tokens, endToken] : tokens);

/** The largest difference in log-probability between two replies. */
function gap(ours, theirs) {
  if (ours.length === 0 || ours.length !== theirs.length) return Number.POSITIVE_INFINITY;
  return Math.max(...ours.map(({ logprob }, index) => Math.abs(logprob - theirs[index].logprob)));
}

function expectToMatch(completion, raw) {
  expect(raw.finish_reason).toBe("stop");
  expect(completion).toMatchObject({ text: raw.message.content, thinking: "", truncated: false });
  expect(completion.usage.promptTokens).toBe(raw.usage.prompt_tokens);
  expect(gap(listed(completion), raw.logprobs.content)).toBeLessThan(ROUNDING);
}

describeWith(needs, "the OpenAI-compatible backend, on a real server", () => {
  beforeAll(async () => {
    server = await contractServer(newFolder);
    vi.stubEnv("CONTRACT_KEY", server.key);
    vi.stubEnv("CONTRACT_WRONG_KEY", "not-the-key");
  });
  afterAll(async () => {
    vi.unstubAllEnvs();
    await server?.stop?.();
  });

  it.for([
    ["text", async () => asking("What is the capital of France? Answer briefly.")],
    ["an image", () => about(RISING)],
  ])("gives the server's log-probabilities, and their confidence, for %s", async ([, prompt]) => {
    const turns = await prompt();
    const raw = await server.chat(turns);
    const completion = await open().complete(turns);
    expectToMatch(completion, raw);
    const answer = logprobs(raw.logprobs.content.slice(0, -1));
    const mean = sum(answer) / answer.length;
    expect(mean).toBeLessThan(0);
    expect(Math.abs(Math.log(confidenceOf(completion, false)) - mean)).toBeLessThan(ROUNDING);
  });

  it("gets log-probabilities from a request for no alternatives", async () => {
    const raw = await server.chat(await about(RISING), { top_logprobs: 0 });
    expect(raw.logprobs?.content).toHaveLength(raw.usage.completion_tokens);
  });

  it("gives no confidence with `logprobs: false`", async () => {
    const completion = await open({ logprobs: false }).complete(await about(RISING));
    expect(completion.text).not.toBe("");
    expect(listed(completion)).toEqual([]);
    expect(confidenceOf(completion, false)).toBeUndefined();
  });

  it("gives other log-probabilities for another image", async () => {
    const rising = await open().complete(await about(RISING));
    const falling = await open().complete(await about(FALLING));
    const shared = Math.min(rising.tokens.length, falling.tokens.length);
    expect(shared).toBeGreaterThan(0);
    expect(gap(rising.tokens.slice(0, shared), falling.tokens.slice(0, shared))).toBeGreaterThan(
      10 * ROUNDING,
    );
  });

  it.for(Object.keys(FORMS))("shows the model %s as the plain PNG", async (form) => {
    const completion = await open().complete(asking(await FORMS[form](RISING), QUESTION));
    expectToMatch(completion, await server.chat(await about(RISING)));
  });

  it("sends a system turn and two exemplars in their order", async () => {
    const turns = [
      ["system", "You answer questions about charts."],
      ["user", await plain(FALLING), QUESTION],
      ["assistant", "2"],
      ["user", await plain([60]), QUESTION],
      ["assistant", "1"],
      ["user", await plain(RISING), QUESTION],
    ];
    expectToMatch(await open().complete(turns), await server.chat(turns));
  });

  it("keeps the end token apart from the answer's tokens", async () => {
    const turns = await about(RISING);
    const { text, tokens, endToken } = await open().complete(turns);
    const end = (await server.chat(turns)).logprobs.content.at(-1);
    expect(endToken?.text).toBe(end.token);
    expect(gap([endToken], [end])).toBeLessThan(ROUNDING);
    expect(tokens.map((token) => token.text).join("")).toBe(text);
  });

  it("flags a reply that is cut at maxTokens, and gives it no confidence", async () => {
    const completion = await open({ maxTokens: 3, extraBody: server.endless }).complete(await about(RISING));
    expect(completion.truncated).toBe(true);
    expect(completion.tokens).toHaveLength(3);
    expect(completion.endToken).toBeUndefined();
    expect(confidenceOf(completion, false)).toBeUndefined();
  });

  async function expectToStayText(token) {
    const copies = 8;
    const image = await plain(RISING);
    const promptTokens = async (lead) =>
      (await open({ maxTokens: 1 }).complete(asking(`Read:${lead}`, image, QUESTION))).usage.promptTokens;
    // A special token would count as one.
    const added = (await promptTokens(token.repeat(copies))) - (await promptTokens(""));
    expect(added).toBeGreaterThanOrEqual(2 * copies);
  }

  it.for(["<image>", "<end_of_utterance>", "<|im_end|>", "</s>", "[INST]"])(
    "keeps %s in a question as text",
    (token) => expectToStayText(token),
  );

  it("keeps the media marker that llama-server draws at its start as text", async ({ skip }) => {
    skip(server.kind !== "llamacpp", "llama-server only");
    await expectToStayText(server.mediaMarker);
  });

  it("counts tokens as the server does, the cached ones too", async () => {
    // New to the server, and longer than one block of vLLM's cache.
    const turns = asking(`${randomUUID()} ${"Look closely. ".repeat(50)}`, await plain(RISING), QUESTION);
    const settings = { maxTokens: 2, extraBody: server.endless };
    const { usage: first } = await open(settings).complete(turns);
    const { usage: second } = await open(settings).complete(turns);
    const { usage: raw } = await server.chat(turns, { max_tokens: 2, ...server.endless });
    expect(second).toMatchObject({
      promptTokens: raw.prompt_tokens,
      completionTokens: raw.completion_tokens,
      cachedTokens: raw.prompt_tokens_details.cached_tokens,
    });
    expect(first.cachedTokens).toBeLessThan(second.cachedTokens);
  });

  it("fails a prompt that is too long at once, and answers the next", async () => {
    const service = open();
    const image = await plain([40, 90, 40, 90, 40]);
    await expect(service.complete(asking(image, "1 ".repeat(server.contextTokens)))).rejects.toMatchObject({
      code: "INVALID_ARGUMENT",
      systemic: false,
      message: expect.stringContaining("too long for the model"),
    });
    expect(await service.retries()).toBe(0);
    expect((await service.complete(asking(image, QUESTION))).text).not.toBe("");
  });

  it("fails a wrong key at once, as a fault of the set-up", async ({ skip }) => {
    skip(!server.key, "the server has no key");
    const service = open({ apiKeyEnv: "CONTRACT_WRONG_KEY" });
    await expect(service.complete(asking(QUESTION))).rejects.toMatchObject({
      code: "FAILED_PRECONDITION",
      systemic: true,
      message: expect.stringMatching(/401.*API key/),
    });
    expect(await service.retries()).toBe(0);
  });

  it("fails an unknown model at once, as a fault of the set-up", async ({ skip }) => {
    skip(server.kind !== "vllm", "llama-server answers to any name");
    const service = open({ model: "no-such-model" });
    await expect(service.complete(asking(QUESTION))).rejects.toMatchObject({
      code: "FAILED_PRECONDITION",
      systemic: true,
      message: expect.stringContaining("no-such-model"),
    });
    expect(await service.retries()).toBe(0);
  });

  it("finds the model's id where none is configured", async ({ skip }) => {
    skip(server.modelCount > 1, "the server has several models");
    const service = open({ model: undefined });
    expect(await service.describe()).toMatchObject({ name: NAME, id: server.model, embedded: false });
    expect((await service.complete(await about(RISING))).text).not.toBe("");
  });

  it("checks a server without making it generate", async () => {
    const before = await server.metric("generated");
    expect(await open().check()).toContain(`${server.model} at ${new URL(server.url).origin}`);
    expect(await server.metric("generated")).toBe(before);
  });

  it("fails the check of an unlisted model, and names the listed one", async () => {
    await expect(open({ model: "no-such-model" }).check()).rejects.toMatchObject({
      systemic: true,
      message: expect.stringContaining(server.model),
    });
  });

  it("fails the check of a wrong key", async ({ skip }) => {
    skip(!server.key, "the server has no key");
    await expect(open({ apiKeyEnv: "CONTRACT_WRONG_KEY" }).check()).rejects.toMatchObject({
      systemic: true,
      message: expect.stringContaining("API key"),
    });
  });

  it("frees the server when a call is cancelled", async () => {
    const running = () => expect.poll(() => server.metric("running"), { timeout: 60_000, interval: 100 });
    const maxTokens = server.contextTokens - 200;
    const service = open({ maxTokens, extraBody: server.endless });
    const before = await server.metric("generated");
    const caller = new AbortController();
    const outcome = service.complete(asking("Count upwards."), { signal: caller.signal }).catch((e) => e);
    await running().toBe(1);
    caller.abort();
    expect(await outcome).toMatchObject({ code: "CANCELLED" });
    // llama-server looks at its sockets only after a second in which no result, even a scrape's, came in.
    await expect.poll(() => server.metric("running"), { timeout: 60_000, interval: 1500 }).toBe(0);
    expect((await server.metric("generated")) - before).toBeLessThan(maxTokens);
    expect(await service.retries()).toBe(0);
  });
});
