import * as Plot from "@observablehq/plot";
import type { ReportData } from "../../data.ts";
import { counted, points } from "../format.ts";
import { marked } from "../table.ts";
import { type Grouping, slicesOf, typesOf } from "../tables.ts";
import { draw, MUTED, roomFor, widthWith } from "./look.ts";

export const MOST_TYPES = 11;
const WIDEST_CELL = 170;
const HEADING_SIZE = 12;

export function heatMap(data: ReportData, grouping: Grouping): Element {
  const types = typesOf(data, grouping).slice(0, MOST_TYPES);
  const names = types.map(({ name }) => name);
  const labels = data.runs.map(marked);
  const cells = data.runs.flatMap((run) =>
    slicesOf(run, grouping)
      .filter(({ name }) => names.includes(name))
      .map((slice) => ({ ...slice, label: marked(run) })),
  );
  const isBest = ({ name, mean }: (typeof cells)[number]): boolean =>
    labels.length > 1 && cells.every((other) => other.name !== name || other.mean <= mean);
  const numbers = (fontWeight: string, shown: typeof cells): Plot.Markish =>
    Plot.text(shown, {
      x: "name",
      y: "label",
      text: ({ mean }) => points(mean, 1),
      fontWeight,
      pointerEvents: "none",
    });

  const marginLeft = roomFor(labels);
  const cellWidth = Math.min(WIDEST_CELL, (widthWith(marginLeft) - marginLeft) / types.length);
  const headingLines = Math.min(5, Math.ceil((1.1 * roomFor(names)) / cellWidth));
  const marginTop = 28 + 14 * headingLines;
  const above = { x: "name", frameAnchor: "top", lineAnchor: "bottom", fontSize: HEADING_SIZE } as const;
  return draw({
    width: marginLeft + cellWidth * types.length,
    height: marginTop + 29 * labels.length + 4,
    marginTop,
    marginLeft,
    marginRight: 0,
    marginBottom: 4,
    padding: 0,
    x: { domain: names, axis: null },
    y: { domain: labels, label: null, tickSize: 0, tickPadding: 10 },
    color: { type: "linear", scheme: "blues", domain: [0, 1], range: [0, 0.66] },
    marks: [
      Plot.cell(cells, {
        x: "name",
        y: "label",
        fill: "mean",
        inset: 1,
        title: ({ items, low, high }) =>
          counted(items, "question") +
          (low === undefined ? "" : `; 95% interval ${points(low)} to ${points(high)}`),
      }),
      numbers(
        "normal",
        cells.filter((cell) => !isBest(cell)),
      ),
      numbers("bold", cells.filter(isBest)),
      Plot.text(types, {
        ...above,
        dy: -22,
        text: ({ name }) => name.replace(/,\s*/g, ", "),
        lineWidth: (cellWidth - 14) / HEADING_SIZE,
        lineHeight: 1.15,
      }),
      Plot.text(types, { ...above, dy: -6, text: ({ items }) => `n = ${items}`, fill: MUTED }),
    ],
  });
}
