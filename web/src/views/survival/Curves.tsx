import * as Plot from "@observablehq/plot";
import { max, sum } from "d3-array";
import { useQuery } from "../../address";
import type { Job } from "../../api/types";
import { Controls, Setting } from "../../components/controls";
import { Loaded } from "../../components/Loaded";
import { COOL, FAINT, WARM } from "../../figures/colors";
import { heading, plot, stacked } from "../../figures/drawing";
import { gridOf } from "../../figures/export";
import { Figure } from "../../figures/Figure";
import { type Key, legend } from "../../figures/legend";
import { rowChart } from "../../figures/rows";
import { count, counted, listed, number, percent, sentences } from "../../format";
import { useWholeTable } from "../../job/results";
import type { Result } from "../view";
import { covariatesOf, hazardText, predicts, pText } from "./measures";

interface Step {
  group: string;
  time: number;
  survival: number;
  at_risk: number;
  events: number;
  censored: number;
  lower: number | null;
  upper: number | null;
}

const GROUPS = [
  { group: "low", name: "Low risk", color: COOL },
  { group: "high", name: "High risk", color: WARM },
];

/** Round times from 0, about one for each 60 pixels. */
function ticksTo(end: number, width: number): number[] {
  const rough = end / Math.floor(width / 60);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => size >= rough) ?? end;
  return Array.from({ length: Math.floor(end / step) + 1 }, (_, index) =>
    Number((index * step).toPrecision(12)),
  );
}

function drawCurves(width: number, job: Job, rows: Step[], withLimits: boolean) {
  const curves = GROUPS.map((one) => ({
    ...one,
    steps: rows.filter(({ group }) => group === one.group),
  }));
  const end = max(rows, ({ time }) => time) || 1;
  const frame = { width, marginLeft: 76, marginRight: 24 };
  const ticks = ticksTo(end, width - 100);
  const x = { domain: [0, end * 1.02], insetLeft: 14, ticks };
  const along = { x: "time", curve: "step-after" } as const;
  const chart = plot({
    ...frame,
    height: 400,
    marginTop: 6,
    x: {
      ...x,
      label: `Time (${job.parameters.time_column as string})`,
      tickFormat: (time: number) => time.toLocaleString("en-US"),
    },
    y: {
      label: "Patients without an event",
      labelOffset: 60,
      domain: [0, 1],
      insetTop: 10,
      ticks: 5,
      tickFormat: percent,
    },
    marks: [
      Plot.frame({ stroke: FAINT }),
      ...curves.map(({ steps, color }) =>
        Plot.areaY(withLimits ? steps : [], {
          ...along,
          y1: (step: Step) => step.lower ?? step.survival,
          y2: (step: Step) => step.upper ?? step.survival,
          fill: color,
          fillOpacity: 0.11,
        }),
      ),
      ...curves.flatMap(({ steps, color, name }) => [
        Plot.line(steps, { ...along, y: "survival", stroke: color, strokeWidth: 2 }),
        Plot.dot(
          steps.filter(({ censored }) => censored),
          {
            x: "time",
            y: "survival",
            symbol: "plus",
            r: 3.6,
            stroke: color,
            strokeWidth: 1.3,
            title: (step: Step) =>
              `${name}, at ${number(step.time)}\n${percent(step.survival)} without an event; ${count(step.censored)} censored`,
          },
        ),
      ]),
    ],
  });
  const atRisk = rowChart(
    curves.map(({ name }) => name),
    {
      ...frame,
      marginBottom: 4,
      x: { ...x, axis: null },
      marks: curves.map(({ steps, color }, row) =>
        Plot.text(ticks, {
          x: Plot.identity,
          y: () => row,
          text: (tick: number) => count(steps.find(({ time }) => time >= tick)?.at_risk ?? 0),
          fill: color,
        }),
      ),
    },
  );
  const keys = curves.map(({ name, color, steps }): Key => {
    const events = sum(steps, (step) => step.events);
    const label = `${name}: ${counted(steps[0]?.at_risk ?? 0, "patient")}, ${counted(events, "event")}`;
    return { label, color, shape: "line" };
  });
  const test = `One-sided log-rank ${pText(job)}${predicts(job) ? "" : ", not significant"}`;
  return stacked(
    heading(width, test, hazardText(job), frame.marginLeft),
    legend(width, keys, "", frame.marginLeft),
    chart,
    heading(width, "Number at risk", "", frame.marginLeft),
    atRisk,
  );
}

export function Curves({ job }: Result) {
  const { limits = "shown" } = useQuery();
  const covariates = covariatesOf(job);
  const caption = [
    "Patients are split at the median of their out-of-fold risk scores. A cross marks a patient who was last seen without an event.",
    limits === "shown" && "The bands are 95% confidence limits.",
    "The p-value is one-sided, from shuffled outcomes.",
    covariates.length > 0 &&
      `The scores hold only what the genes add to ${listed(covariates)}; the curves themselves are not adjusted.`,
  ];
  return (
    <Loaded from={useWholeTable<Step>(job, "curves")}>
      {({ items }) => (
        <Figure
          title="Kaplan–Meier curves"
          controls={
            <Controls>
              <Setting
                name="limits"
                label="Confidence limits"
                value={limits}
                options={["shown", "hidden"]}
              />
            </Controls>
          }
          caption={sentences(caption)}
          draw={(width) => drawCurves(Math.min(width, 760), job, items, limits === "shown")}
          data={() => gridOf(items)}
        />
      )}
    </Loaded>
  );
}
