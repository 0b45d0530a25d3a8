// An unknown number is an empty cell.

/** A share on the scale of 0 to 100, as the task's papers print scores. */
export function points(share: number | undefined, digits = 2): string {
  return share === undefined ? "" : (share * 100).toFixed(digits);
}

export function decimal(value: number | undefined): string {
  return value?.toFixed(3) ?? "";
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
