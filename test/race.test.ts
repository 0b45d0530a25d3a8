import { describeWith, outside } from "@figqa/harness";
import { expect, it } from "vitest";
import { recordedScores, replayRaces } from "./bench/parts/race-replay.ts";

describeWith(["scivqa"], "races of the eight shared runs, in 200 orders", () => {
  it.each([
    [false, 0.33],
    [true, 0.4],
  ])("lose next to nothing (per kind: %s) for at most %f of the calls", async (perKind, share) => {
    const { shareOfCalls, meanRegret, regretAt95 } = await replayRaces(await recordedScores(outside.scivqa), {
      perKind,
    });
    expect(shareOfCalls).toBeLessThanOrEqual(share);
    expect(meanRegret).toBeLessThanOrEqual(0.05);
    expect(regretAt95).toBeLessThanOrEqual(0.25);
  });
});
