import { scratchFolders } from "@figqa/harness";
import { createTelemetry, EmbeddingService, jsonLog, localClient } from "@figqa/rpc";
import { expect, it, onTestFinished } from "vitest";
import { createEmbedding } from "./service.ts";

const scratch = scratchFolders();

function open(cacheDir, identity) {
  const seen = [];
  const embed = async (inputs) => {
    seen.push(inputs.map(({ text }) => text));
    return inputs.map(({ text }) => Float32Array.of(text.length, 0.5));
  };
  const telemetry = createTelemetry(jsonLog("silent"));
  const embedders = new Map([["e", { identity: async () => identity, readsImages: false, embed }]]);
  const embedding = createEmbedding({ embedders, cacheDir, telemetry });
  onTestFinished(embedding.close);
  const client = localClient(EmbeddingService, embedding.handlers, telemetry);
  const vectors = async (...texts) =>
    (await client.embed({ embedder: "e", inputs: texts.map((text) => ({ text })) })).vectors.map(
      ({ values }) => values,
    );
  return { seen, vectors, client };
}

it("computes each text once for a model, in one batch, and across restarts", async () => {
  const folder = scratch();
  const first = open(folder, "v1");
  expect(await first.vectors("a", "bb", "a")).toEqual([
    [1, 0.5],
    [2, 0.5],
    [1, 0.5],
  ]);
  const second = open(folder, "v1");
  expect(await second.vectors("ccc", "bb")).toEqual([
    [3, 0.5],
    [2, 0.5],
  ]);
  const otherModel = open(folder, "v2");
  await otherModel.vectors("bb");
  expect([first.seen, second.seen, otherModel.seen]).toEqual([[["a", "bb"]], [["ccc"]], [["bb"]]]);
});

it("never takes another embedder for an unknown one", async () => {
  await expect(open(scratch(), "v1").client.embed({ embedder: "x" })).rejects.toMatchObject({
    code: "NOT_FOUND",
  });
});
