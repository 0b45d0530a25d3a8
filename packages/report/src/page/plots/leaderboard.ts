import * as Plot from "@observablehq/plot";
import type { ShownRun } from "../../data.ts";
import { points } from "../format.ts";
import { marked } from "../table.ts";
import { axis, BLUE, draw, MUTED, roomFor, widthWith } from "./look.ts";

export interface Estimate {
  label: string;
  score: number;
  low: number;
  high: number;
}

/** ROUGE-1 in points. Where there is no interval, it has no length. */
export function estimateOf(run: ShownRun): Estimate {
  const { f1, low = f1, high = f1 } = run.summary.rouge1;
  return { label: marked(run), score: f1 * 100, low: low * 100, high: high * 100 };
}

/** It always has some length: on an axis of one value, an interval would be drawn from end to end. */
export function scoreAxis(estimates: Estimate[]): Plot.ScaleOptions {
  const least = Math.max(0, Math.min(...estimates.map(({ low }) => low)) - 1);
  const most = Math.min(100, Math.max(...estimates.map(({ high }) => high)) + 1);
  return axis("ROUGE-1 F1, with its 95% interval", {
    domain: [least, most],
    nice: true,
    ticks: 7,
    inset: 10,
  });
}

export function leaderboardPlot(runs: ShownRun[]): Element {
  const rows = runs.map((run) => ({ ...estimateOf(run), rouge1: run.summary.rouge1 }));
  const labels = rows.map(({ label }) => label);
  const beside = { y: "label", frameAnchor: "right", textAnchor: "end" } as const;
  return draw({
    width: widthWith(roomFor(labels)),
    height: 60 + 27 * rows.length,
    marginTop: 8,
    marginLeft: roomFor(labels),
    marginRight: 168,
    x: scoreAxis(rows),
    y: { domain: labels, label: null, tickSize: 0, tickPadding: 10, grid: true, padding: 0.6 },
    marks: [
      Plot.frame({ anchor: "bottom" }),
      Plot.ruleY(rows, { y: "label", x1: "low", x2: "high", stroke: BLUE, strokeWidth: 2, marker: "tick" }),
      Plot.dot(rows, { y: "label", x: "score", r: 5, fill: BLUE, stroke: "white" }),
      Plot.text(rows, { ...beside, dx: 56, fontWeight: "bold", text: ({ rouge1 }) => points(rouge1.f1) }),
      Plot.text(
        rows.filter(({ rouge1 }) => rouge1.low !== undefined),
        {
          ...beside,
          dx: 160,
          fill: MUTED,
          text: ({ rouge1 }) => `[${points(rouge1.low)}, ${points(rouge1.high)}]`,
        },
      ),
    ],
  });
}
