// The sample check's principal components and box plots.

import * as Plot from "@observablehq/plot";
import { FAINT, INK, MUTED } from "../figures/colors";
import { fitted, plot, widest } from "../figures/drawing";
import { cell, compact, percent } from "../format";
import type { Point } from "./sampleColors";

const colorOf = (point: Point) => point.key.color;
const tipOf = (point: Point) => [point.name, point.group].filter(Boolean).join("\n");

export function drawComponents(width: number, points: Point[], shares: number[], axes: number[]) {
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

export function drawBoxes(width: number, points: Point[]) {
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
