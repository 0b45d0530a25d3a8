import { loadDataset, loadRun, type MissingRule, pairWithGold, recordPathOf } from "@figqa/dataset";
import { canonicalAnswer } from "@figqa/domain";
import { meanScore, rouge, type Score } from "@figqa/scoring";
import type { GlobalFlags } from "../flags.ts";
import { tableText } from "../table.ts";
import { printResult, say } from "../terminal.ts";

export interface ScoreFlags extends GlobalFlags {
  gold: string;
  metrics: string[];
  canonical?: boolean;
  missing?: MissingRule;
}

function row(name: string, { f1, precision, recall }: Score): string[] {
  return [name, ...[f1, precision, recall].map((value) => value.toFixed(4))];
}

export async function score(path: string, flags: ScoreFlags): Promise<void> {
  const { canonical = false } = flags;
  const [run, gold] = await Promise.all([loadRun(path), loadDataset(flags.gold)]);
  if (run.edited) say(`Note: ${recordPathOf(path)} is the record of other answers, and is ignored.`);
  const { pairs, asked, missing } = pairWithGold(run, gold, flags.missing);

  const scores = pairs.map(({ item, gold, answer = "" }) =>
    rouge(canonical ? canonicalAnswer(answer, item.question) : answer, gold),
  );
  const rouge1 = meanScore(scores.map(({ rouge1 }) => rouge1));
  const rougeL = meanScore(scores.map(({ rougeL }) => rougeL));

  const notes = [
    `${pairs.length} questions`,
    asked < gold.items.length && `a sample of ${gold.items.length}`,
    missing > 0 && `${missing} unanswered ones ${flags.missing === "skip" ? "left out" : "scored 0"}`,
    canonical && "answers made canonical",
  ];
  printResult(
    flags,
    { run: run.name, items: pairs.length, missing, canonical, rouge1, rougeL },
    `${run.name}: ${notes.filter(Boolean).join(", ")}\n` +
      tableText([["", "F1", "Precision", "Recall"], row("ROUGE-1", rouge1), row("ROUGE-L", rougeL)]),
  );
}
