import * as Plot from "@observablehq/plot";
import { useQuery } from "../address";
import { both, useApi } from "../api/hooks";
import type { Dataset, Sample } from "../api/types";
import { Controls, Setting } from "../components/controls";
import { Loaded } from "../components/Loaded";
import { CATEGORIES, colorScale, FAINT, INK, MUTED, stageColors } from "../figures/colors";
import { arranged, type Drawing, fitted, plot, stacked, widest } from "../figures/drawing";
import { Figure } from "../figures/Figure";
import { type Key, legend, ramp } from "../figures/legend";
import { cell, compact, counted, number, percent } from "../format";
import { useSamples } from "./WhatWasRead";

interface Summary {
  name: string;
  minimum: number;
  q1: number;
  median: number;
  q3: number;
  maximum: number;
  missing_share: number;
  components: number[];
}

interface Overview {
  genes_used: number;
  variance_explained: number[];
  samples: Summary[];
}

type Point = Summary & { group: string | null; key: Key; rank: number };

const SHAPES = ["circle", "triangle", "square", "diamond", "cross", "star", "wye"] as const;
const UNKNOWN: Key = { label: "none", color: FAINT };

interface Coloring {
  keyOf: (group: string) => Key;
  rankOf: (group: string) => number;
  drawLegend: (width: number, hasUnknown: boolean) => Drawing;
}

/** Numbers with many values get a ramp; anything else gets a colour and a shape for each value. */
function coloring(title: string, groups: string[], colors = CATEGORIES): Coloring {
  const numbers = groups.map(Number);
  if (groups.length > colors.length && numbers.every(Number.isFinite)) {
    const [low, high] = [Math.min(...numbers), Math.max(...numbers)];
    const colorOf = colorScale({ scheme: "cividis", domain: [low, high] });
    const part = () =>
      ramp(title, (share) => colorOf(low + share * (high - low)), [number(low), number(high)]);
    return {
      keyOf: (label) => ({ label, color: colorOf(Number(label)) }),
      rankOf: Number,
      drawLegend: () => arranged([{ part: part(), x: 56, y: 0 }]),
    };
  }
  const ranks = new Map(groups.map((group, index) => [group, index]));
  const rankOf = (group: string) => ranks.get(group) ?? 0;
  const keyOf = (label: string) => ({
    label,
    color: colors[rankOf(label) % colors.length] ?? FAINT,
    shape: SHAPES[rankOf(label) % SHAPES.length],
  });
  const keys = groups.length <= colors.length * SHAPES.length ? groups.map(keyOf) : [];
  return {
    keyOf,
    rankOf,
    drawLegend: (width, hasUnknown) => legend(width, hasUnknown ? [...keys, UNKNOWN] : keys, title),
  };
}

function colorSamples(dataset: Dataset, overview: Overview, samples: Sample[], column: string) {
  const groupOf = new Map(
    samples.map((sample) => [sample.name, column ? sample.annotations[column] : sample.stage]),
  );
  const stages = dataset.stages.map((stage) => stage.name);
  const groups = [...new Set(groupOf.values())].filter((group) => group != null);
  const { keyOf, rankOf, drawLegend } = column
    ? coloring(
        column,
        groups.sort((a, b) => a.localeCompare(b, "en", { numeric: true })),
      )
    : coloring("Stage", stages, stageColors(stages.length));
  const points = overview.samples.map((summary): Point => {
    const group = groupOf.get(summary.name) ?? null;
    return group === null
      ? { ...summary, group, key: UNKNOWN, rank: Number.MAX_VALUE }
      : { ...summary, group, key: keyOf(group), rank: rankOf(group) };
  });
  const hasUnknown = points.some((point) => point.group === null);
  return {
    points: points.sort((a, b) => a.rank - b.rank),
    drawLegend: (width: number) => drawLegend(width, hasUnknown),
  };
}

const colorOf = (point: Point) => point.key.color;
const tipOf = (point: Point) => [point.name, point.group].filter(Boolean).join("\n");

function drawComponents(width: number, points: Point[], shares: number[], axes: number[]) {
  const [x, y] = axes.map((axis) => ({
    value: (point: Point) => point.components[axis],
    scale: {
      label: `Component ${axis + 1} (${percent(shares[axis] ?? 0)} of the variance)`,
      grid: true,
      inset: 14,
      ticks: 6,
    },
  }));
  return plot({
    width,
    height: 380,
    marginLeft: 72,
    x: x?.scale,
    y: y?.scale,
    marks: [
      Plot.frame({ stroke: FAINT }),
      Plot.dot(points, {
        x: x?.value,
        y: y?.value,
        fill: colorOf,
        symbol: (point: Point) => point.key.shape ?? "circle",
        r: points.length > 400 ? 3 : 5,
        stroke: "white",
        strokeWidth: 0.7,
        title: tipOf,
      }),
    ],
  });
}

/** Counts and intensities span orders of magnitude, which would flatten the boxes. */
function valueAxis(points: Point[]): Plot.ScaleOptions {
  const low = Math.min(...points.map((point) => point.minimum));
  const high = Math.max(...points.map((point) => point.maximum));
  if (high <= 100) return { label: "Value as uploaded", grid: true, nice: true };
  const powers = Array.from({ length: 12 }, (_, power) => 10 ** (power + 1));
  return {
    label: "Value as uploaded (logarithmic)",
    grid: true,
    type: "symlog",
    ticks: [...powers.map((power) => -power), 0, ...powers].filter(
      (tick) => tick >= low && tick <= high,
    ),
    tickFormat: compact,
  };
}

function drawBoxes(width: number, points: Point[]) {
  const step = (width - 72) / points.length;
  const names = points.map((point) => point.name);
  const nameWidth = step < 10 ? 0 : widest(names, 130);
  const whisker = { x: "name", stroke: MUTED, strokeWidth: Math.min(0.8, step / 4) };
  const title = (point: Point) =>
    `${tipOf(point)}\nmedian ${cell(point.median)}, ${percent(point.missing_share)} missing`;
  return plot({
    width,
    height: 290 + nameWidth,
    marginBottom: 30 + nameWidth,
    x: { domain: names, padding: step > 4 ? 0.25 : 0, round: false },
    y: valueAxis(points),
    marks: [
      Plot.axisX({
        label: null,
        tickSize: 0,
        tickRotate: -90,
        fontSize: 10,
        tickFormat: (name: string) => fitted(name, nameWidth),
      }),
      Plot.text(["Samples"], { frameAnchor: "bottom", dy: 24 + nameWidth }),
      Plot.ruleX(points, { ...whisker, y1: "minimum", y2: "q1" }),
      Plot.ruleX(points, { ...whisker, y1: "q3", y2: "maximum" }),
      Plot.barY(points, { x: "name", y1: "q1", y2: "q3", fill: colorOf, fillOpacity: 0.6, title }),
      Plot.tickY(points, { x: "name", y: "median", stroke: INK, strokeWidth: 1.5 }),
    ],
  });
}

const AXES: [string, string][] = [
  ["0,1", "1 and 2"],
  ["0,2", "1 and 3"],
  ["1,2", "2 and 3"],
];

function Figures({ dataset, overview, samples }: CheckProps) {
  const query = useQuery();
  const names = dataset.columns.map((column) => column.name);
  const column = query.color ?? (dataset.stages.length ? "" : (names[0] ?? ""));
  const axes = query.axes ?? "0,1";
  const { points, drawLegend } = colorSamples(dataset, overview, samples, column);
  const shares = overview.variance_explained;
  const group = column || "stage";
  return (
    <div class="stack">
      <Figure
        title="Principal components"
        controls={
          <Controls>
            <Setting
              name="color"
              label="Colour by"
              value={column}
              options={dataset.stages.length ? [["", "the stages in order"], ...names] : names}
            />
            {shares.length > 2 && (
              <Setting name="axes" label="Components" value={axes} options={AXES} />
            )}
          </Controls>
        }
        caption={`Each point is a sample, placed by ${counted(overview.genes_used, "gene")}. A point far from all others, or among another stage, may be a failed or mislabelled sample. If the points group by batch, a difference between stages may be one between batches.`}
        draw={(width) =>
          stacked(
            drawLegend(width),
            drawComponents(width, points, shares, axes.split(",").map(Number)),
          )
        }
        data={() => [
          ["sample", group, ...shares.map((_, index) => `component_${index + 1}`)],
          ...points.map((point) => [point.name, point.group, ...point.components]),
        ]}
      />
      <Figure
        title="Each sample's values"
        caption="A box spans the middle half of a sample's values, with its median; the line spans them all. The boxes should look alike."
        draw={(width) => stacked(drawLegend(width), drawBoxes(width, points))}
        data={() => {
          const measures = ["minimum", "q1", "median", "q3", "maximum", "missing_share"] as const;
          return [
            ["sample", group, ...measures],
            ...points.map((point) => [point.name, point.group, ...measures.map((m) => point[m])]),
          ];
        }}
      />
    </div>
  );
}

interface CheckProps {
  dataset: Dataset;
  overview: Overview;
  samples: Sample[];
}

export function SampleCheck({ dataset }: { dataset: Dataset }) {
  const loading = both(useApi<Overview>(`datasets/${dataset.id}/overview`), useSamples(dataset));
  return (
    <Loaded from={loading}>
      {([overview, { items }]) => <Figures dataset={dataset} overview={overview} samples={items} />}
    </Loaded>
  );
}
