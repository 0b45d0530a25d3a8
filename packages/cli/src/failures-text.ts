const CAUSES_SHOWN = 10;
const IDS_SHOWN = 7;

/** Failed items, gathered by their cause. */
export function failuresText(failures: { id: string; message: string }[]): string {
  const byCause = new Map<string, string[]>();
  for (const { id, message } of failures) {
    const ids = byCause.get(message) ?? [];
    ids.push(id);
    byCause.set(message, ids);
  }
  const lines = [...byCause].slice(0, CAUSES_SHOWN).map(([message, ids]) => {
    const rest = ids.length > IDS_SHOWN ? ` and ${ids.length - IDS_SHOWN} more` : "";
    return `${ids.length} failed: ${message}\n  ${ids.slice(0, IDS_SHOWN).join(", ")}${rest}`;
  });
  if (byCause.size > CAUSES_SHOWN)
    lines.push(`The run's record has ${byCause.size - CAUSES_SHOWN} more causes.`);
  return lines.join("\n");
}
