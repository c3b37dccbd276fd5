import * as Plot from "@observablehq/plot";
import type { Job, TestedValues } from "../../api/types";
import { Loaded } from "../../components/Loaded";
import { FAINT, MUTED } from "../../figures/colors";
import { heading, plot, stacked } from "../../figures/drawing";
import { gridOf } from "../../figures/export";
import { Figure } from "../../figures/Figure";
import { legend } from "../../figures/legend";
import { samplePoints, stageAxis, stripMarks } from "../../figures/strip";
import { geneName, number, percent } from "../../format";
import { fdrOf, summaryNumber } from "../../job/describe";
import { useFigure } from "../../job/results";
import { STATE_NAMES, statesOf } from "../../profiles";
import { GeneBrowser } from "../genes";
import type { Result } from "../view";
import { useSelection } from "./selection";
import { type Band, bandMarks, bandOf, className, STATE_KEYS, stateColor } from "./states";

type GeneRow = {
  gene: string;
  symbol: string | null;
  profile: string;
  class: string;
  q: number;
  switch_q: number;
};

function pointsOf(data: TestedValues, { low, high }: Band) {
  return samplePoints(data).map((point) => ({
    ...point,
    state: point.value > high ? 1 : point.value < low ? -1 : 0,
  }));
}

type Point = ReturnType<typeof pointsOf>[number];

function drawGene(width: number, data: TestedValues, band: Band, row: GeneRow, remark: string) {
  const states = statesOf(row.profile);
  const axis = stageAxis(data.stages, width - 72);
  const chart = plot({
    width,
    height: 340 + axis.marginBottom,
    marginTop: 30,
    marginBottom: axis.marginBottom,
    x: axis.scale,
    y: { domain: [0, 1], label: data.unit, inset: 6, ticks: 5 },
    marks: [
      Plot.frame({ stroke: FAINT }),
      ...bandMarks(band),
      ...stripMarks(pointsOf(data, band), {
        fill: (point: Point) => stateColor(point.state),
        stroke: (point: Point) => (point.state ? "white" : MUTED),
      }),
      Plot.text(states, {
        x: (_, place: number) => place,
        frameAnchor: "top",
        dy: -17,
        text: (state: number) => (states.length > 6 && !state ? "?" : STATE_NAMES[state]),
        fill: (state: number) => (state ? stateColor(state) : MUTED),
        fontWeight: "bold",
      }),
    ],
  });
  const keys = STATE_KEYS.filter(
    ({ label }) => label !== STATE_NAMES[0] || band.high > band.low,
  ).map((key) => ({ ...key, shape: "circle" as const }));
  return stacked(heading(width, geneName(row), remark), chart, legend(width, keys, "Sample"));
}

function GenePlot({ job, row }: { job: Job; row: GeneRow }) {
  const values = useFigure<TestedValues>(job, "values", { gene: row.gene });
  const band = bandOf(job);
  const isSignificant = Math.min(row.q, row.switch_q) <= fdrOf(job);
  const remark = `${className(row.class)}${isSignificant ? "" : ", not significant"}`;
  const id = row.symbol && row.symbol !== row.gene ? `Row ${row.gene}: ` : "";
  return (
    <Loaded from={values}>
      {(data) => (
        <Figure
          title={`${geneName(row)} by stage`}
          caption={`${id}q = ${number(row.q)}, switch q = ${number(row.switch_q)}. Each point is a sample and each bar a stage's mean. The dashed line is the cut-off${band.high > band.low ? ", and a sample in the grey band is uncertain" : ""}. A stage is on or off when at least ${percent(summaryNumber(job, "mp"))} of its samples are.`}
          draw={(width) => drawGene(width, data, band, row, remark)}
          data={() =>
            gridOf(
              pointsOf(data, band).map(({ sample, stage, value, state }) => ({
                sample,
                stage,
                value,
                state: STATE_NAMES[state],
              })),
            )
          }
        />
      )}
    </Loaded>
  );
}

export function Genes(result: Result) {
  const { isEmpty, qColumn, control, sort, filters } = useSelection(result.job);
  return (
    <GeneBrowser<GeneRow>
      {...result}
      first={{ ...(!isEmpty && filters), sort }}
      plot={(row) => <GenePlot job={result.job} row={row} />}
      wideTable
      columns={["symbol", "profile", "class", "onset", "switch_score", qColumn]}
      defaults={{ sort }}
      significance={{ column: qColumn, filters, isEmpty }}
      controls={control}
    />
  );
}
