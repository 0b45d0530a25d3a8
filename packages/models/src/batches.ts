const TOKENS_PER_BATCH = 1024;

/**
 * Only texts of one length share a batch, the shortest first. Padding would waste work, and by changing
 * the order of the sums make a vector depend on its neighbours.
 */
export function unpaddedBatches<Text extends { ids: number[] }>(texts: Text[]): Text[][] {
  const batches: Text[][] = [];
  for (const text of [...texts].sort((a, b) => a.ids.length - b.ids.length)) {
    const { length } = text.ids;
    const last = batches.at(-1);
    if (last?.[0]?.ids.length === length && (last.length + 1) * length <= TOKENS_PER_BATCH) last.push(text);
    else batches.push([text]);
  }
  return batches;
}
