import { extname } from "node:path";
import { badInput, FigqaError, hashOf } from "@figqa/domain";
import { refuseIfAny, repeatedIds } from "./faults.ts";
import { readAs } from "./files.ts";
import { type Item, parseItem } from "./item.ts";

export interface Dataset {
  path: string;
  items: Item[];
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** Keeps a number's spelling, since the answer 5.0 is not 5. Parsers that can do so take several times the memory. */
function parseJson(text: string): unknown {
  let hasNumbers = false;
  const parsed: unknown = JSON.parse(text, (_key, value: unknown) => {
    hasNumbers ||= typeof value === "number";
    return value;
  });
  return hasNumbers
    ? JSON.parse(text.replace(STRING_OR_NUMBER, (token) => (token.startsWith('"') ? token : `"${token}"`)))
    : parsed;
}

function jsonLines(text: string): unknown[] {
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    try {
      return line.trim() === "" ? [] : [parseJson(line)];
    } catch (caught) {
      throw FigqaError.from(caught, "INVALID_ARGUMENT").about(`line ${index + 1} is not JSON`);
    }
  });
}

function jsonArray(text: string): unknown[] {
  let rows: unknown;
  try {
    rows = parseJson(text);
  } catch (caught) {
    throw FigqaError.from(caught, "INVALID_ARGUMENT").about(
      "a data set is a JSON list, or JSON Lines in a .jsonl file, and this is not valid JSON",
    );
  }
  if (!Array.isArray(rows)) throw badInput("a data set is a JSON list of questions, and this is not a list.");
  return rows;
}

/** Reads questions under SciVQA's field names, from JSON or JSON Lines. */
export async function loadDataset(path: string): Promise<Dataset> {
  const isLines = [".jsonl", ".ndjson"].includes(extname(path).toLowerCase());
  const rows = await readAs(path, isLines ? jsonLines : jsonArray);
  if (rows.length === 0) throw badInput(`${path} has no questions.`);

  const faults: string[] = [];
  const items = rows.flatMap((row, index) => {
    try {
      return [parseItem(row, index + 1)];
    } catch (caught) {
      faults.push(FigqaError.from(caught).message);
      return [];
    }
  });
  refuseIfAny(`${path} has bad rows`, [...faults, ...repeatedIds(items, "row")]);
  return { path, items };
}

/** The hash of what a data set asks, whatever its rows' order, labels and gold answers. */
export function datasetHash({ items }: Dataset): string {
  return hashOf(
    items.map(({ id, imageFile, figureId, question }) => hashOf(id, imageFile, figureId, question)).sort(),
  );
}
