import { at } from "@figqa/domain";
import { pairedP } from "./student-t.ts";

export interface RaceRules {
  /** Figures before the first look, and between looks. */
  firstLook: number;
  step: number;
  /** A strategy is dropped when the leader is ahead of it with a one-sided p below this. */
  level: number;
}

export const RACE_RULES: RaceRules = { firstLook: 20, step: 10, level: 0.01 };

export interface Drop {
  strategy: string;
  afterFigures: number;
  behind: string;
  p: number;
}

/** One contest: over all questions, or over those of one kind. */
export interface Heat {
  /** The strategies that are still in, each with its summed score on each figure so far. */
  scores: Map<string, number[]>;
  dropped: Drop[];
}

export function newHeat(strategies: string[]): Heat {
  return { scores: new Map(strategies.map((strategy) => [strategy, []])), dropped: [] };
}

/** The best so far; among equals, the one that was listed first. */
export function leaderOf({ scores }: Heat): string {
  const totals = [...scores].map(([strategy, byFigure]) => ({
    strategy,
    total: byFigure.reduce((a, b) => a + b, 0),
  }));
  return totals.reduce((best, next) => (next.total > best.total ? next : best)).strategy;
}

function dropLosers(heat: Heat, afterFigures: number, { firstLook, level }: RaceRules): void {
  const behind = leaderOf(heat);
  const lead = heat.scores.get(behind) ?? [];
  if (lead.length < firstLook) return;
  for (const [strategy, scores] of heat.scores) {
    const p = pairedP(scores.map((score, figure) => at(lead, figure) - score));
    if (p >= level) continue;
    heat.scores.delete(strategy);
    heat.dropped.push({ strategy, afterFigures, behind, p });
  }
}

/**
 * Runs heats over the figures, a few at a time, until each has one strategy left or the figures run
 * out. `play` adds some figures' scores to the heats that are still open, and says whether to go on.
 */
export async function race<Figure, Entry extends Heat>(
  heats: Entry[],
  figures: Figure[],
  play: (open: Entry[], figures: Figure[]) => Promise<boolean>,
  rules: RaceRules = RACE_RULES,
): Promise<boolean> {
  for (let played = 0; played < figures.length; ) {
    const open = heats.filter(({ scores }) => scores.size > 1);
    if (open.length === 0) break;
    const round = figures.slice(played, played === 0 ? rules.firstLook : played + rules.step);
    if (!(await play(open, round))) return false;
    played += round.length;
    for (const heat of open) dropLosers(heat, played, rules);
  }
  return true;
}
