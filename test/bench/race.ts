// Races the eight recorded runs with the figures in many orders, against the full grid's choice.
// Usage: tsx test/bench/race.ts [--seeds N]
import { parseArgs } from "node:util";
import { recordedScores, replayRaces } from "./parts/race-replay.ts";
import { SCIVQA } from "./parts/scivqa.ts";

const { values } = parseArgs({ options: { seeds: { type: "string", default: "200" } } });
const seeds = Number(values.seeds);
const figures = await recordedScores(SCIVQA);
console.table({
  "one winner": await replayRaces(figures, { perKind: false, seeds }),
  "a winner per kind": await replayRaces(figures, { perKind: true, seeds }),
});
