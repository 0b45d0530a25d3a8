/** Each from 0 to 1. */
export interface Score {
  precision: number;
  recall: number;
  f1: number;
}

/** The score of a candidate that shares `shared` tokens with the gold answer. */
export function overlapScore(shared: number, candidateLength: number, goldLength: number): Score {
  if (shared === 0) return { precision: 0, recall: 0, f1: 0 };
  const precision = shared / candidateLength;
  const recall = shared / goldLength;
  return { precision, recall, f1: (2 * precision * recall) / (precision + recall) };
}

/** The mean of each field, as the task takes it: F1 is not derived again. No scores give zeros. */
export function meanScore(scores: Score[]): Score {
  const mean = (field: keyof Score): number =>
    scores.reduce((sum, score) => sum + score[field], 0) / Math.max(scores.length, 1);
  return { precision: mean("precision"), recall: mean("recall"), f1: mean("f1") };
}
