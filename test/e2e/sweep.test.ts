import { readdirSync } from "node:fs";
import { join } from "node:path";
import { ABSTAINS, byPrompt, completion, fakeModel, figqa, refusal, serveFigqa } from "@figqa/harness";
import sharp from "sharp";
import { expect, it } from "vitest";
import { cascadeOn, GRID, projects, SWEEP } from "./project.ts";

const project = projects();
const distinct = (calls) => new Set(calls.map(({ raw }) => raw)).size;

it("sends each distinct prompt once, model by model, as its dry run said, and then replays with the server off", async () => {
  const server = await fakeModel();
  const { folder, files, read } = await project(cascadeOn(server, { gpus: 4 }), 6);
  const { plan } = (await figqa(folder, [...SWEEP, "--dry-run"])).json;
  expect([server.calls, plan.prompts, readdirSync(folder).includes("runs")]).toEqual([
    [],
    24 * GRID.length,
    false,
  ]);

  const { json } = await figqa(folder, SWEEP);
  expect(json).toMatchObject({
    answered: plan.prompts,
    failed: 0,
    modelCalls: plan.calls,
    reused: plan.prompts - plan.calls,
  });
  expect([server.calls.length, distinct(server.calls), plan.calls < plan.prompts]).toEqual([
    plan.calls,
    plan.calls,
    true,
  ]);
  expect(server.calls.map(({ body }) => body.model[0]).join("")).toMatch(/^s+l+$/);
  const first = files("runs");
  expect(
    Object.keys(first)
      .filter((name) => name.endsWith(".csv"))
      .sort(),
  ).toEqual(GRID.map((name) => `${name}.csv`).sort());
  expect(JSON.parse(read("runs/small:0s.figqa.json"))).toMatchObject({
    systemFingerprints: { small: ["fake-1"] },
    gpuHours: expect.toSatisfy((hours) => hours > 0),
    usage: { promptTokens: 2400 },
  });

  server.stop();
  expect(await figqa(folder, SWEEP)).toMatchObject({
    exitCode: 0,
    json: { modelCalls: 0, answered: plan.prompts },
  });
  expect(files("runs")).toEqual(first);
  expect((await figqa(folder, [...SWEEP, "--dry-run"])).json.plan).toMatchObject({
    calls: 0,
    uncachedTokens: 0,
  });
  await figqa(folder, [...SWEEP, "--shard", "1/3"]);
  expect(files("runs")).toEqual(first);
  // `run` builds the very same prompts, so it finds them stored.
  const run = await figqa(folder, ["run", "asked.json", "--strategy", "large:2s_q_f", "--out", "one.csv"]);
  expect([run.json.modelCalls, read("one.figqa.json")]).toEqual([0, read("runs/large:2s_q_f.figqa.json")]);
});

it("gives the same runs through an inference service in another process", async () => {
  const server = await fakeModel();
  const [near, far] = [await project(cascadeOn(server)), await project(cascadeOn(server))];
  const { grpc } = await serveFigqa(far.folder, ["inference"]);
  await Promise.all([figqa(near.folder, SWEEP), figqa(far.folder, [...SWEEP, "--inference", grpc])]);
  expect(far.files("runs")).toEqual(near.files("runs"));
});

it("keeps the calls that start with one image on one replica, and uses every replica", async () => {
  const servers = [await fakeModel(), await fakeModel(), await fakeModel()];
  const { folder } = await project(
    { models: { m: { url: servers.map(({ url }) => url), concurrency: 6 } } },
    12,
  );
  await figqa(folder, [
    "sweep",
    "asked.json",
    "--out",
    "runs",
    "--strategies",
    "m:0s,m:1s_q_f@text,m:2s_q_nf@thumb",
  ]);
  const firstImages = servers.map(
    ({ calls }) => new Set(calls.map(({ images }) => images[0].toString("hex"))),
  );
  expect(firstImages.reduce((sum, { size }) => sum + size, 0)).toBe(12);
  expect(firstImages.map(({ size }) => size > 0)).toEqual([true, true, true]);

  const { images } = servers[0].calls.find(({ images }) => images.length === 3);
  expect(await Promise.all(images.map(async (image) => (await sharp(image).metadata()).height))).toEqual([
    24, 448, 448,
  ]);
});

it("sweeps a user's own prompt, and asks again for --fresh", async () => {
  const server = await fakeModel(({ body }) =>
    completion(body.messages[0].content === "Be brief." ? "unknown." : "Yes"),
  );
  const prompts = { brief: { system: "Be brief.", question: "Q: {{question}}", abstention: "Unknown" } };
  const { folder, answers } = await project({ models: { m: { url: server.url } }, prompts }, 1);
  const sweep = ["sweep", "asked.json", "--out", "runs", "--strategies", "m:0s,m:0s@brief"];
  await figqa(folder, sweep);
  expect([answers("runs/m:0s.csv")[0][1], answers("runs/m:0s@brief.csv")[0][1]]).toEqual(["Yes", "Unknown"]);
  server.respond = () => completion("No");
  expect((await figqa(folder, [...sweep, "--fresh"])).json.modelCalls).toBe(8);
  expect([(await figqa(folder, sweep)).json.modelCalls, answers("runs/m:0s.csv")[0][1]]).toEqual([0, "No"]);
});

it("lists failures, leaves them out, goes on to the next model, and asks only for them again", async () => {
  const server = await fakeModel((call) => {
    if (call.body.model === "small") return refusal(401, "Bad key");
    return call.asked.includes("Who ran experiment 2") ? refusal(400, "Too odd") : byPrompt(call);
  });
  const { folder, answers } = await project(cascadeOn(server, { concurrency: 2 }));
  const sweep = ["sweep", "asked.json", "--out", "runs", "--strategies", "small:0s,large:0s"];
  const { exitCode, json, stderr } = await figqa(folder, sweep);
  expect([exitCode, json.answered, json.failed, server.calls.length]).toEqual([1, 11, 13, 2 + 12]);
  expect(stderr).toMatch(/Bad key.*Too odd\n {2}asked2-3 \(large:0s\)/s);
  expect(answers("runs/large:0s.csv")).toHaveLength(11);
  server.respond = byPrompt;
  expect(await figqa(folder, sweep)).toMatchObject({ exitCode: 0, json: { modelCalls: 13 } });
});

it.each([
  [[], { method: "single", strategy: "m:0s@fair" }],
  [
    ["--per-kind"],
    {
      method: "types",
      groups: [
        { kind: "binary", strategy: "m:0s@fair" },
        { kind: "choice", strategy: "m:0s@fair" },
        { kind: "open", strategy: "m:0s@shy" },
      ],
    },
  ],
])("races to a policy that can be served, and marks its runs partial (%j)", async (flags, policy) => {
  const server = await fakeModel(({ body, asked }) => {
    if (body.messages[0].content === "fair") return completion(asked.includes("Options") ? "A,C" : "Yes");
    return completion(body.messages[0].content === "shy" ? ABSTAINS : "No");
  });
  const prompts = { fair: { system: "fair" }, shy: { system: "shy" } };
  const { folder } = await project({ models: { m: { url: server.url } }, prompts }, 50);
  const strategies = "m:0s,m:0s@shy,m:0s@fair";
  const { json } = await figqa(folder, [
    "sweep",
    "asked.json",
    "--out",
    "runs",
    "--strategies",
    strategies,
    "--race",
    ...flags,
  ]);
  expect(json.policy).toMatchObject(policy);
  expect(json.race[0].dropped).toMatchObject([
    { strategy: "m:0s", behind: "m:0s@fair" },
    { strategy: "m:0s@shy" },
  ]);
  expect(server.calls.length).toBe(3 * 4 * json.race[0].dropped[0].afterFigures);

  const score = await figqa(folder, ["score", "runs/m:0s.csv", "--gold", "asked.json", "--metrics", "rouge"]);
  expect(score).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("dropped from a race") });
  const asked = await figqa(folder, [
    "ask",
    "images_asked/asked1.png",
    "Is it?",
    "--policy",
    join("runs", "policy.yaml"),
  ]);
  expect(asked.json.strategy).toBe("m:0s@fair");
});

it("counts and prunes the store, but deletes nothing unless told what", async () => {
  const server = await fakeModel();
  const { folder } = await project(cascadeOn(server), 1);
  await figqa(folder, ["sweep", "asked.json", "--out", "runs", "--strategies", "small:0s,large:0s"]);
  const prune = (...flags) => figqa(folder, ["store", "prune", ...flags]);
  expect((await prune()).exitCode).toBe(2);
  for (const flags of [
    ["--all", "--dry-run"],
    ["--older-than", "1"],
  ])
    expect((await prune(...flags)).json.deleted).toBe(0);
  expect((await prune("--model", "small")).json.deleted).toBe(4);
  expect((await figqa(folder, ["store", "stats"])).json).toMatchObject({
    completions: 4,
    models: [{ model: "large", promptTokens: 400 }],
  });
});
