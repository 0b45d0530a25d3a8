import { completion, fakeModel, figure, gate, refusal } from "@figqa/harness";
import { createTelemetry, InferenceService, jsonLog, localClient, toWireMessages } from "@figqa/rpc";
import { expect, it, onTestFinished, vi } from "vitest";
import { createInference } from "./service.ts";
import { modelSettingsSchema } from "./settings.ts";

function open(settings) {
  const telemetry = createTelemetry(jsonLog("silent"));
  const models = new Map([["m", modelSettingsSchema.parse({ model: "fake", ...settings })]]);
  const inference = createInference({ models, telemetry, cacheDir: "unused" });
  onTestFinished(inference.close);
  const client = localClient(InferenceService, inference.handlers, telemetry);
  return (text, { images = [], affinityKey, signal } = {}) => {
    const parts = [...images.map((png) => ({ image: { png } })), ...[text].flat().map((text) => ({ text }))];
    return client.complete(
      { model: "m", messages: toWireMessages([{ role: "user", parts }]), affinityKey },
      { signal },
    );
  };
}

it("sends one greedy request, with the key, joined text and no special token", async () => {
  vi.stubEnv("TEST_KEY", "sk-secret");
  const server = await fakeModel();
  await open({ url: server.url, apiKeyEnv: "TEST_KEY" })(["Caption\n", "<image>?"], {
    images: [await figure(1)],
  });
  const [{ body, headers, images, asked }] = server.calls;
  expect(body).toMatchObject({ model: "fake", temperature: 0, max_tokens: 128, logprobs: true });
  expect([headers.authorization, images, asked]).toEqual([
    "Bearer sk-secret",
    [await figure(1)],
    "Caption\n< image>?",
  ]);
});

it("can leave out what a hosted reasoning model refuses", async () => {
  const server = await fakeModel(() => completion("Yes", null));
  const extraBody = { temperature: null, max_completion_tokens: 900 };
  const reply = await open({ url: server.url, logprobs: false, extraBody })("?");
  expect(Object.keys(server.calls[0].body).sort()).toEqual(["max_completion_tokens", "messages", "model"]);
  expect(reply.completion).toMatchObject({ text: "Yes", tokens: [] });
});

it("retries passing faults until one try works", async () => {
  const faults = [refusal(429, "Slow down", { "retry-after": "0" }), "cut", new Promise(() => {})];
  const server = await fakeModel((_call, count) => faults[count - 1] ?? completion("Yes"));
  expect((await open({ url: server.url, timeoutSeconds: 1 })("?")).completion.text).toBe("Yes");
  expect(server.calls).toHaveLength(4);
});

it.each([
  [refusal(500, "Oops"), 2, "UNAVAILABLE", false],
  [refusal(400, "Failed to load image"), 1, "INVALID_ARGUMENT", false],
  [refusal(401, "Incorrect API key: sk-secret"), 1, "FAILED_PRECONDITION", true],
])("gives up on %j after %i tries", async (reply, tries, code, systemic) => {
  vi.stubEnv("TEST_KEY", "sk-secret");
  const server = await fakeModel(() => reply);
  const fault = await open({ url: server.url, retries: 1, apiKeyEnv: "TEST_KEY" })("?").catch(
    (caught) => caught,
  );
  expect(fault).toMatchObject({ code, systemic, message: expect.not.stringContaining("sk-secret") });
  expect(server.calls).toHaveLength(tries);
});

it("keeps to its concurrency, and never sends a call that was cancelled while it waited", async () => {
  const { open: release, opened } = gate();
  const server = await fakeModel(() => opened);
  const ask = open({ url: server.url, concurrency: 2 });
  const controller = new AbortController();
  const calls = [ask("1"), ask("2"), ask("3"), ask("4")];
  const cancelled = ask("5", { signal: controller.signal });
  await vi.waitFor(() => expect(server.inFlight).toBe(2));
  controller.abort();
  await expect(cancelled).rejects.toMatchObject({ code: "CANCELLED" });
  release(completion("Yes"));
  await Promise.all(calls);
  expect([server.mostInFlight, server.calls.map(({ asked }) => asked).sort()]).toEqual([
    2,
    ["1", "2", "3", "4"],
  ]);
});

it("keeps a key on one replica, spreads keys, and moves off a replica that is down", async () => {
  const servers = [await fakeModel(), await fakeModel()];
  const ask = open({ url: servers.map(({ url }) => url) });
  for (const text of ["a1", "b1", "b2", "a2", "a3"]) await ask(text, { affinityKey: text[0] });
  servers[0].stop();
  await ask("a4", { affinityKey: "a" });
  expect(servers.map(({ calls }) => calls.map(({ asked }) => asked).join())).toEqual([
    "a1,a2,a3",
    "b1,b2,a4",
  ]);
});

it("refuses what cannot fit without sending it", async () => {
  const server = await fakeModel();
  const ask = open({ url: server.url, profile: "internvl", contextTokens: 4096 });
  const image = await figure(1, 64, 48);
  await expect(ask("?", { images: [image, image] })).rejects.toThrow("6660 tokens");
  await expect(ask("?", { images: [image, image, image] })).rejects.toThrow("maxImages is 2");
  expect(server.calls).toEqual([]);
});

it("asks the server for its model, but does not guess among several", async () => {
  const server = await fakeModel();
  await open({ url: server.url, model: undefined })("?");
  expect(server.calls[0].body.model).toBe("fake");
  server.models.push({ id: "other" });
  await expect(open({ url: server.url, model: undefined })("?")).rejects.toThrow("fake, other");
});

it("does not download a large model whose url was forgotten", async () => {
  await expect(open({ model: "OpenGVLab/InternVL3-78B" })("?")).rejects.toThrow("needs a `url`");
});
