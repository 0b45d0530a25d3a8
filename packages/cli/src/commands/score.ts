import { loadDataset, loadRun, type MissingRule, pairWithGold, recordPathOf } from "@figqa/dataset";
import { canonicalAnswer, FigqaError, type Question } from "@figqa/domain";
import { bertScore, exactMatch, meanScore, numericMatch, rouge, type Score } from "@figqa/scoring";
import { readConfigFile, runtimeOf } from "../config-file.ts";
import type { GlobalFlags } from "../flags.ts";
import { tableText } from "../table.ts";
import { printResult, say, showProgress } from "../terminal.ts";

export interface ScoreFlags extends GlobalFlags {
  gold: string;
  metrics: string[];
  canonical?: boolean;
  missing?: MissingRule;
}

interface Judged {
  candidate: string;
  gold: string;
  question: Question;
}

interface Scores {
  rouge1?: Score;
  rougeL?: Score;
  bertscore?: Score;
  /** The task's official figure: the mean of the three F1s. */
  mean?: number;
  exactMatch: number;
  /** Over the questions whose gold answer is a number. */
  numeric: { accuracy: number | undefined; items: number };
}

function shareOf(verdicts: boolean[]): number {
  return verdicts.filter(Boolean).length / verdicts.length;
}

async function meanBertScore(pairs: Judged[], { config }: ScoreFlags): Promise<Score> {
  try {
    return meanScore(
      await bertScore(pairs, { ...runtimeOf(await readConfigFile(config)), onProgress: showProgress }),
    );
  } catch (caught) {
    throw FigqaError.from(caught).about("BERTScore (which --metrics rouge leaves out)");
  }
}

async function scoresOf(pairs: Judged[], flags: ScoreFlags): Promise<Scores> {
  const numeric = pairs.flatMap(({ candidate, gold }) => numericMatch(candidate, gold) ?? []);
  const scores: Scores = {
    exactMatch: shareOf(pairs.map(({ candidate, gold, question }) => exactMatch(candidate, gold, question))),
    numeric: { accuracy: numeric.length > 0 ? shareOf(numeric) : undefined, items: numeric.length },
  };
  if (flags.metrics.includes("rouge")) {
    const byItem = pairs.map(({ candidate, gold }) => rouge(candidate, gold));
    scores.rouge1 = meanScore(byItem.map(({ rouge1 }) => rouge1));
    scores.rougeL = meanScore(byItem.map(({ rougeL }) => rougeL));
  }
  if (flags.metrics.includes("bertscore")) scores.bertscore = await meanBertScore(pairs, flags);
  const { rouge1, rougeL, bertscore } = scores;
  if (rouge1 && rougeL && bertscore) scores.mean = (rouge1.f1 + rougeL.f1 + bertscore.f1) / 3;
  return scores;
}

function scoresText({ rouge1, rougeL, bertscore, mean, exactMatch, numeric }: Scores): string {
  const rows: [string, ...(number | undefined)[]][] = [
    ["ROUGE-1", rouge1?.f1, rouge1?.precision, rouge1?.recall],
    ["ROUGE-L", rougeL?.f1, rougeL?.precision, rougeL?.recall],
    ["BERTScore", bertscore?.f1, bertscore?.precision, bertscore?.recall],
    ["Official mean", mean],
    ["Exact match", exactMatch],
    [`Numeric accuracy (${numeric.items})`, numeric.accuracy],
  ];
  const shown = rows
    .filter(([, first]) => first !== undefined)
    .map(([name, ...values]) => [name, ...[0, 1, 2].map((column) => values[column]?.toFixed(4) ?? "")]);
  return tableText([["", "Score", "Precision", "Recall"], ...shown]);
}

export async function score(path: string, flags: ScoreFlags): Promise<void> {
  const { canonical = false } = flags;
  const [run, gold] = await Promise.all([loadRun(path), loadDataset(flags.gold)]);
  if (run.edited) say(`Note: ${recordPathOf(path)} is the record of other answers, and is ignored.`);
  const { pairs, asked, missing } = pairWithGold(run, gold, flags.missing);
  const judged = pairs.map(({ item: { question }, gold, answer = "" }) => ({
    candidate: canonical ? canonicalAnswer(answer, question) : answer,
    gold,
    question,
  }));
  const scores = await scoresOf(judged, flags);

  const notes = [
    `${pairs.length} questions`,
    asked < gold.items.length && `a sample of ${gold.items.length}`,
    missing > 0 && `${missing} unanswered ones ${flags.missing === "skip" ? "left out" : "scored 0"}`,
    canonical && "answers made canonical",
  ];
  printResult(
    flags,
    { run: run.name, items: pairs.length, missing, canonical, ...scores },
    `${run.name}: ${notes.filter(Boolean).join(", ")}\n${scoresText(scores)}`,
  );
}
