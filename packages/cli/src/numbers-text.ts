export function fixed(value: number | undefined): string {
  return value?.toFixed(4) ?? "-";
}

export function rangeText({ low, high }: { low: number | undefined; high: number | undefined }): string {
  return low === undefined ? "" : `${fixed(low)} to ${fixed(high)}`;
}

export function pText(p: number): string {
  return p < 1e-4 ? "p < 0.0001" : `p = ${fixed(p)}`;
}
