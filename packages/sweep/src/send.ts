import { setMaxListeners } from "node:events";
import { figureOf } from "@figqa/dataset";
import { buildPrompt, FigqaError } from "@figqa/domain";
import { toWireMessages } from "@figqa/rpc";
import type { Call, ModelPlan } from "./plan.ts";
import { groupByPrefix, lanesOf } from "./schedule.ts";
import type { Sources } from "./sources.ts";
import { stopRule } from "./stop-rule.ts";
import { type StoreAccess, unanswered } from "./stored.ts";
import type { Tally } from "./tally.ts";

/** Once the work stops, calls in flight get this long to be answered and saved. */
const GRACE_MS = 10_000;

export interface SendOptions extends StoreAccess {
  sources: Sources;
  tally: Tally;
  /** Asks for no more calls to be started. */
  stop: AbortSignal;
}

/** Says whether the reply was reused. */
async function send(
  call: Call,
  affinityKey: string,
  options: SendOptions,
  signal: AbortSignal,
): Promise<boolean> {
  const { entrant, item, found } = call;
  const { sources, inferenceFor, fresh } = options;
  const image = await sources.figure(item);
  if (image.hash !== call.image.hash)
    throw new FigqaError("INVALID_ARGUMENT", `${item.imageFile} changed during the sweep.`);
  const exemplars = [];
  for (const exemplar of found.exemplars) {
    exemplars.push({ ...exemplar, image: await sources.exemplarImage(exemplar.image, entrant, item) });
  }
  const messages = toWireMessages(
    buildPrompt(entrant.template, { question: item.question, image }, exemplars),
  );
  const { model } = entrant;
  return (await inferenceFor(model).complete({ model, messages, affinityKey, fresh }, { signal })).reused;
}

/** Sends those of one model's calls that the store does not hold, in the order that computes least. */
export async function sendCalls(
  { facts, prefixes }: ModelPlan,
  wanted: Call[],
  options: SendOptions,
): Promise<void> {
  const { tally, stop } = options;
  const calls = await unanswered(facts.name, wanted, options);
  const count = tally.begin(facts.name, calls.length, wanted.length - calls.length);
  const lanes = lanesOf(
    groupByPrefix(calls, prefixes),
    Math.min(facts.replicas, facts.concurrency),
    prefixes,
  );

  const check = stopRule();
  const cancel = new AbortController();
  setMaxListeners(0, cancel.signal);
  let grace: NodeJS.Timeout | undefined;
  function halt(cause: unknown): void {
    if (grace) return;
    tally.stops.push(FigqaError.from(cause));
    grace = setTimeout(() => cancel.abort(), GRACE_MS);
  }
  const interrupt = (): void => halt(stop.reason);
  stop.addEventListener("abort", interrupt);

  async function work(lane: Generator<Call>, affinityKey: string): Promise<void> {
    for (let next = lane.next(); !next.done && !grace && !stop.aborted; next = lane.next()) {
      const call = next.value;
      try {
        count((await send(call, affinityKey, options, cancel.signal)) ? "reused" : "modelCalls");
      } catch (caught) {
        call.fault = FigqaError.from(caught);
        count("failed");
      }
      try {
        check(figureOf(call.item), call.fault);
      } catch (caught) {
        halt(caught);
      }
    }
  }

  // A lane's calls carry one key, which keeps them on one replica.
  const workers = lanes.flatMap((lane, index) => {
    const slots = Math.floor((facts.concurrency + index) / lanes.length);
    return Array.from({ length: slots }, () => work(lane, `lane ${index}`));
  });
  await Promise.all(workers);
  stop.removeEventListener("abort", interrupt);
  clearTimeout(grace);
}
