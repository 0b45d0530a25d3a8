import { badInput } from "@figqa/domain";

const SHOWN = 10;

/** Refuses a file with all its faults at once, so that mending it takes one round. */
export function refuseIfAny(summary: string, faults: string[]): void {
  if (faults.length === 0) return;
  const rest = faults.length > SHOWN ? [`and ${faults.length - SHOWN} more`] : [];
  throw badInput([`${summary}:`, ...faults.slice(0, SHOWN), ...rest].join("\n  "));
}

/** One fault for each id that an earlier row has too. `unit` is "row" or "line". */
export function repeatedIds(rows: { id: string; row: number }[], unit: string): string[] {
  const first = new Map<string, number>();
  return rows.flatMap(({ id, row }) => {
    const earlier = first.get(id);
    if (earlier !== undefined) return [`${unit} ${row}: instance_id "${id}" is also in ${unit} ${earlier}`];
    first.set(id, row);
    return [];
  });
}
