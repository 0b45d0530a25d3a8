import type { JSX } from "preact";
import type { ReportData } from "../data.ts";
import { PlotExhibit, TableExhibit } from "./exhibit.tsx";
import { costPlot, costsOf } from "./plots/cost.ts";
import { heatMap, MOST_TYPES } from "./plots/heat-map.ts";
import { leaderboardPlot } from "./plots/leaderboard.ts";
import { footnotesOf } from "./table.ts";
import { type Grouping, leaderboardTable, notesOf, typesOf, typeTable } from "./tables.ts";

export function Leaderboard({ data }: { data: ReportData }): JSX.Element {
  return (
    <>
      <p class="lead">
        Scores run from 0 to 100. Intervals count whole figures, whose questions are right or wrong together.
        To test a difference between two runs, use <code>figqa score --against</code>. A number that is
        unknown, such as the cost of another tool's run, is left out.
      </p>
      <PlotExhibit
        title="ROUGE-1 by run"
        plot={leaderboardPlot(data.runs)}
        notes={[...footnotesOf(data.runs), ...notesOf(data)]}
      />
      <TableExhibit title="Scores" table={leaderboardTable(data)} />
    </>
  );
}

export function Types({ data }: { data: ReportData }): JSX.Element {
  const exhibit = (title: string, grouping: Grouping): JSX.Element => {
    const count = typesOf(data, grouping).length;
    const cut = count > MOST_TYPES ? [`These are the ${MOST_TYPES} commonest of ${count} types.`] : [];
    return (
      <PlotExhibit
        title={title}
        plot={heatMap(data, grouping)}
        table={typeTable(data, grouping)}
        notes={[...cut, ...footnotesOf(data.runs), ...notesOf(data)]}
      />
    );
  };
  return (
    <>
      <p class="lead">
        Darker is better, and each type's best is bold. A type with few questions says little: point at a cell
        for its interval. The exported tables hold every type.
      </p>
      {exhibit("ROUGE-1 by question type", "questionType")}
      {exhibit("ROUGE-1 by figure type", "figureType")}
    </>
  );
}

export function Cost({ data }: { data: ReportData }): JSX.Element {
  const costs = costsOf(data.runs);
  if (costs.runs.length === 0) {
    return (
      <p class="absent">
        No run has a cost. It comes from the record that figqa writes beside a run, which other tools' runs
        lack.
      </p>
    );
  }
  const unknown = data.runs.filter((run) => !costs.runs.includes(run)).map(({ name }) => name);
  const left = unknown.length > 0 ? [`Left out, with no cost on record: ${unknown.join(", ")}.`] : [];
  return (
    <>
      <p class="lead">
        What each whole run cost when its answers were first asked. The dashed line is the best score to be
        had at each cost.
      </p>
      <PlotExhibit
        title="Score against cost"
        plot={costPlot(costs)}
        notes={[...left, ...footnotesOf(costs.runs), ...notesOf(data)]}
      />
    </>
  );
}
