import { stringify } from "csv-stringify/browser/esm/sync";
import type { Table } from "./table.ts";

/** Each row carries its own caveats, so that they survive sorting and copying. */
export function csvOf({ columns, rows, notes }: Table): string {
  return stringify(
    [
      [...columns.map(({ heading }) => heading), "Notes"],
      ...rows.map(({ cells, caveats }) => [...cells, [...caveats, ...notes].join(" ")]),
    ],
    // Where a spreadsheet parts cells at semicolons or tabs, quotes keep what follows one from being a formula.
    { bom: true, escape_formulas: true, quoted_match: /[\r\n;\t]/ },
  );
}
