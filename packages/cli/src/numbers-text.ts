export function fixed(value: number | undefined): string {
  return value?.toFixed(4) ?? "-";
}

export function rangeText({ low, high }: { low: number | undefined; high: number | undefined }): string {
  return low === undefined ? "" : `${fixed(low)} to ${fixed(high)}`;
}

export function pText(p: number | undefined): string {
  if (p === undefined) return "too few figures for a test";
  return p < 1e-4 ? "p < 0.0001" : `p = ${fixed(p)}`;
}
