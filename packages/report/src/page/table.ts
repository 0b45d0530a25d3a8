export interface Column {
  heading: string;
  /** Set flush left. The others hold numbers. */
  text?: boolean;
}

export interface Row {
  /** The first names the run. */
  cells: string[];
  caveats: string[];
}

export interface Table {
  columns: Column[];
  rows: Row[];
  /** What holds for every row. */
  notes: string[];
}

interface Caveated {
  name: string;
  caveats: string[];
}

const MARK = "†";

export function marked({ name, caveats }: Caveated): string {
  return caveats.length > 0 ? `${name} ${MARK}` : name;
}

/** One footnote for each caveat, with the runs that it is about. */
export function footnotesOf(runs: Caveated[]): string[] {
  return [...new Set(runs.flatMap(({ caveats }) => caveats))].map((caveat) => {
    const names = new Set(runs.filter(({ caveats }) => caveats.includes(caveat)).map(({ name }) => name));
    return `${MARK} ${[...names].join(", ")}: ${caveat}`;
  });
}

/** The table as a reader sees it: caveats become marks and footnotes. */
export function annotated({ rows, notes }: Table): { lines: string[][]; footnotes: string[] } {
  const named = rows.map(({ cells: [name = "", ...rest], caveats }) => ({ name, rest, caveats }));
  return {
    lines: named.map((row) => [marked(row), ...row.rest]),
    footnotes: [...footnotesOf(named), ...notes],
  };
}
