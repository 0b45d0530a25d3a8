import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import {
  checkSolved,
  checkWritable,
  type Dataset,
  findImageFolder,
  type Item,
  loadDataset,
  sampleOf,
} from "@figqa/dataset";
import { badInput, parseStrategy } from "@figqa/domain";
import {
  createSources,
  createTally,
  type Entrant,
  estimate,
  PAPER_GRID,
  planSweep,
  prepareEntrants,
  type RaceResult,
  raceSweep,
  type Shard,
  select,
  selectShard,
  sendAll,
} from "@figqa/sweep";
import { reportFailures, reportStops } from "../failures.ts";
import { freshToken, type SetupFlags } from "../flags.ts";
import { warnOfEmbedded, withSystem } from "../open.ts";
import { writePolicy } from "../policy-file.ts";
import { inferenceRemotes } from "../remotes.ts";
import { loadSetupWithoutPolicy } from "../setup.ts";
import { stopSignal } from "../stop-signal.ts";
import { POLICY_FILE, printEstimates, printSweep } from "../sweep-output.ts";
import { runPath, saveSweep } from "../sweep-runs.ts";
import type { System } from "../system.ts";
import { endProgress, say, showProgress } from "../terminal.ts";
import { VERSION } from "../version.ts";

export interface SweepFlags extends SetupFlags {
  strategies?: string[];
  grid?: "paper";
  out?: string;
  limit?: number;
  images?: string;
  shard?: Shard;
  race?: boolean;
  perKind?: boolean;
  dryRun?: boolean;
  fresh?: boolean;
  inference?: string[];
}

function strategiesOf({ strategies = [], grid, race, perKind, out, dryRun }: SweepFlags): string[] {
  const names = [...new Set([...(grid ? PAPER_GRID : []), ...strategies])];
  if (names.length === 0) throw badInput("Say what to sweep, with --strategies or --grid.");
  if (out === undefined && !dryRun) throw badInput("Say where the runs go, with --out.");
  if (perKind && !race) throw badInput("--per-kind is for --race.");
  if (race && names.length < 2) throw badInput("A race needs two strategies or more.");
  return names;
}

function whyPartial({ name }: Entrant, shard: Shard | undefined, raced: RaceResult | undefined): string {
  if (shard) return `shard ${shard.index} of ${shard.count}`;
  const lost = raced?.heats.every(({ scores }) => !scores.has(name));
  return lost ? "dropped from a race" : "a race asked it only until there was a winner";
}

async function sweepOn(
  system: System,
  dataset: Dataset,
  asked: { items: Item[]; names: string[]; imageFolder: string },
  flags: SweepFlags,
): Promise<void> {
  const { out: folder = "", limit, shard } = flags;
  const { items } = asked;
  const entrants = await prepareEntrants(asked.names, system.coordinator);
  warnOfEmbedded([...new Map(entrants.map(({ model, facts }) => [model, facts])).values()]);
  const sources = createSources(system.retrieval, asked.imageFolder);
  const plan = await planSweep(entrants, items, { sources, onProgress: showProgress });
  const planned = shard ? selectShard(plan, items, shard) : select(plan, () => items);
  const access = { inferenceFor: system.inferenceFor, fresh: freshToken(flags) };
  if (flags.dryRun) return printEstimates(flags, await estimate(plan, planned, access), entrants);

  const tally = createTally(showProgress);
  const options = { ...access, sources, tally, stop: stopSignal() };
  const raced = flags.race
    ? await raceSweep(plan, { ...dataset, items }, Boolean(flags.perKind), options)
    : undefined;
  if (!raced) await sendAll(plan, planned, options);
  endProgress();
  reportStops(tally.stops);

  const { runs, failures } = await saveSweep(plan, raced?.selection ?? planned, {
    ...access,
    folder,
    version: VERSION,
    dataset,
    limit,
    partialNote: (entrant, questions) =>
      questions < items.length ? whyPartial(entrant, shard, raced) : undefined,
  });
  if (raced?.policy) await writePolicy(join(folder, POLICY_FILE), raced.policy);
  reportFailures(failures);
  if (raced && !raced.policy) {
    say(`The race has no winner yet, and no ${POLICY_FILE} was written. Run it again to go on.`);
    process.exitCode = 1;
  }
  printSweep(flags, { folder, runs, tally, raced });
}

export async function sweep(path: string, flags: SweepFlags): Promise<void> {
  // With memory to spare, V8 lets the heap grow to several times the plan before it collects.
  setFlagsFromString("--heap-growing-percent=15");
  const names = strategiesOf(flags);
  const models = names.map((name) => parseStrategy(name).model);
  const dataset = await loadDataset(path);
  const items = sampleOf(dataset.items, flags.limit);
  const imageFolder = findImageFolder({ path, items }, flags.images);
  if (flags.race) checkSolved({ path, items });
  if (!flags.dryRun) for (const name of names) await checkWritable(runPath(flags.out ?? "", name));
  const setup = await loadSetupWithoutPolicy(flags, models);
  await withSystem(
    setup,
    (system) => sweepOn(system, dataset, { items, names, imageFolder }, flags),
    inferenceRemotes(flags.inference),
  );
}
