import { badInput } from "@figqa/domain";
import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { refuseIfAny, repeatedIds } from "./faults.ts";

/** Answers by instance id, in the file's order. */
export type Answers = Map<string, string>;

/** The task's submission format. */
export function formatRun(answers: Answers): string {
  return stringify([["instance_id", "answer_pred"], ...answers], { quoted_match: /[\r\n]/ });
}

const HEADER =
  /^.*\b(?:instance[ _]id|answer[ _]pred)["' ]*([,;\t|]).*\b(?:instance[ _]id|answer[ _]pred)\b.*$/im;

/** Reads the submission format, with or without a `confidence` column. Its header says where the table starts and what parts the cells. */
export function parseRun(text: string): { answers: Answers; confidences: Map<string, number> } {
  const header = HEADER.exec(text);
  if (!header) throw badInput("a run file needs a header with the columns instance_id and answer_pred.");

  const rows = parse<{ id: string; answer: string; confidence: string; row: number }, Record<string, string>>(
    text,
    {
      from_line: text.slice(0, header.index).split(/\r\n|\r|\n/).length,
      delimiter: header[1],
      record_delimiter: ["\r\n", "\n", "\r"],
      columns: (names: string[]) => names.map((name) => name.trim().toLowerCase().replace(" ", "_")),
      skip_empty_lines: true,
      // So that a line of spaces is passed over. Any other short line is refused below.
      relax_column_count_less: true,
      skip_records_with_empty_values: true,
      on_record: ({ instance_id: id, answer_pred: answer, confidence = "" }, { lines }) => {
        if (id === undefined || answer === undefined) throw badInput(`line ${lines} has too few cells.`);
        return { id: id.trim(), answer, confidence: confidence.trim(), row: lines };
      },
    },
  );
  const nameless = rows.filter(({ id }) => id === "").map(({ row }) => `line ${row}: no instance_id`);
  refuseIfAny("it has bad lines", nameless.length > 0 ? nameless : repeatedIds(rows, "line"));
  const rated = rows.filter(({ confidence }) => confidence !== "");
  refuseIfAny(
    "a confidence is empty, or a number from 0 to 1 such as 0.85",
    rated
      .filter(({ confidence }) => !(Number(confidence) >= 0 && Number(confidence) <= 1))
      .map(({ row, confidence }) => `line ${row}: "${confidence}"`),
  );
  return {
    answers: new Map(rows.map(({ id, answer }) => [id, answer])),
    confidences: new Map(rated.map(({ id, confidence }) => [id, Number(confidence)])),
  };
}
