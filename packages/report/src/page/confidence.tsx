import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ReportData } from "../data.ts";
import { Notes, PlotExhibit, TableExhibit } from "./exhibit.tsx";
import { histogram, reliabilityPlot, riskCoveragePlot } from "./plots/calibration.ts";
import { Select } from "./select.tsx";
import { footnotesOf, marked } from "./table.ts";
import { calibrationTable, notesOf } from "./tables.ts";

export function Confidence({ data }: { data: ReportData }): JSX.Element {
  const [chosen, choose] = useState("");
  const rated = data.runs.filter(({ summary }) => summary.calibration.all);
  const run = rated.find(({ name }) => name === chosen) ?? rated[0];
  if (!run) {
    return (
      <p class="absent">
        No run has confidences. They come from figqa's record of a run, or from a <code>confidence</code>{" "}
        column in another tool's file.
      </p>
    );
  }
  const unrated = data.runs.filter((other) => !rated.includes(other)).map(({ name }) => name);
  const groups = run.summary.calibration;
  const notes = [
    `${marked(run)}: ${groups.all?.items} of ${run.answers.length} questions have a confidence.`,
    ...footnotesOf([run]),
    ...notesOf(data),
  ];
  const histogramOf = (group: "answers" | "abstentions"): JSX.Element =>
    groups[group] ? (
      <PlotExhibit title={`Confidence of ${group}`} plot={histogram(groups[group], group)} notes={notes} />
    ) : (
      <p class="absent">This run has no {group} with a confidence.</p>
    );
  return (
    <>
      <p class="lead">
        An answer is right if it matches exactly. Abstentions are shown apart: the long fixed sentence gets a
        high confidence even where its first token was a guess. A larger dot stands for more questions.
      </p>
      <div class="filters">
        <Select
          label="Run to plot"
          value={run.name}
          choices={rated.map(({ name }) => name)}
          onChoose={choose}
        />
      </div>
      <div class="pair">
        <PlotExhibit title="Reliability" plot={reliabilityPlot(groups)} notes={notes} />
        <PlotExhibit title="Risk against coverage" plot={riskCoveragePlot(groups)} notes={notes} />
        {histogramOf("answers")}
        {histogramOf("abstentions")}
      </div>
      <TableExhibit title="Calibration" table={calibrationTable(data, rated)} />
      <Notes notes={unrated.length > 0 ? [`Left out, with no confidences: ${unrated.join(", ")}.`] : []} />
    </>
  );
}
