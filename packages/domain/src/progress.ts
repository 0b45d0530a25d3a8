/** Told how far a long task is. A task is finished once `done` reaches `total`. */
export type OnProgress = (progress: {
  task: string;
  done: number;
  total: number;
  unit: "bytes" | "items";
  /** Shown after the numbers. */
  note?: string;
}) => void;
