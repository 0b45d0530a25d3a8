import { existsSync } from "node:fs";
import { checkWritable, findImageFolder, loadDataset, sampleOf, writeRun } from "@figqa/dataset";
import { policySchema } from "@figqa/domain";
import { recordOf, runPolicy } from "@figqa/sweep";
import { failuresText } from "../failures-text.ts";
import type { ClientFlags } from "../flags.ts";
import { warnOfEmbedded, withCoordinator } from "../open.ts";
import { stopSignal } from "../stop-signal.ts";
import { endProgress, printResult, say, showProgress } from "../terminal.ts";
import { VERSION } from "../version.ts";

export interface RunFlags extends ClientFlags {
  out: string;
  limit?: number;
  images?: string;
}

export async function run(path: string, flags: RunFlags): Promise<void> {
  const { out, limit } = flags;
  const dataset = await loadDataset(path);
  const items = sampleOf(dataset.items, limit);
  const imageFolder = findImageFolder({ path, items }, flags.images);
  await checkWritable(out);

  const { outcomes, prepared } = await withCoordinator(flags, async (ensemble, policy) => {
    const prepared = await ensemble.preparePolicy({ policy });
    warnOfEmbedded(prepared.models);
    const options = { ensemble, imageFolder, onProgress: showProgress, signal: stopSignal() };
    return { prepared, outcomes: await runPolicy(policySchema.parse(prepared.policy), items, options) };
  });
  endProgress();

  const record = recordOf(outcomes, { version: VERSION, dataset, limit, prepared });
  const { answers, failures, usage } = record;
  // A run that got nothing must not wipe out an earlier one.
  const keepsEarlier = answers.length === 0 && existsSync(out);
  if (!keepsEarlier) await writeRun(out, record);

  if (failures.length > 0) say(failuresText(failures));
  if (outcomes.stopped) say(`The run stopped early. ${outcomes.stopped.message}`);
  process.exitCode = failures.length > 0 ? 1 : 0;

  const escalated = answers.filter(({ stages }) => stages.length > 1).length;
  const truncated = answers.filter(({ stages }) =>
    stages.some(({ completion }) => completion?.truncated),
  ).length;
  const tokens = usage ? ` ${usage.promptTokens} tokens read, ${usage.completionTokens} written.` : "";
  printResult(
    flags,
    { answered: answers.length, failed: failures.length, escalated, truncated, usage, out, failures },
    `${answers.length} answered (${escalated} escalated, ${truncated} cut at maxTokens), ${failures.length} failed.` +
      `${tokens}\n${keepsEarlier ? `${out} is left as it was.` : `Wrote ${out}`}`,
  );
}
