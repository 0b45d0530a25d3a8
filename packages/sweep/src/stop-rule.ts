import { FigqaError } from "@figqa/domain";

const FIGURES_IN_A_ROW = 10;

/** Sees every outcome, and throws once going on would only waste calls. */
export type StopRule = (figure: string, fault: FigqaError | undefined) => void;

export function stopRule(): StopRule {
  const failing = new Set<string>();
  return (figure, fault) => {
    if (fault === undefined) return failing.clear();
    if (fault.systemic) throw fault;
    // A refused question costs nothing, and says nothing of the next.
    if (fault.code !== "INVALID_ARGUMENT") failing.add(figure);
    if (failing.size >= FIGURES_IN_A_ROW) {
      const message = `${FIGURES_IN_A_ROW} figures in a row failed, the last with: ${fault.message}`;
      throw new FigqaError(fault.code, message, { systemic: true });
    }
  };
}
