// One gene's samples, side by side in their stages.

import * as Plot from "@observablehq/plot";
import { mean } from "d3-array";
import type { Stage, TestedValues } from "../api/types";
import { number } from "../format";
import { INK } from "./colors";
import { fitted, textWidth } from "./drawing";
import { stageSpans } from "./samples";

/** An axis with stage number k at k, whose names slant where they would touch. */
export function stageAxis(stages: Stage[], width: number) {
  const names = stages.map((stage) => fitted(stage.name, 100));
  const widths = names.map((name) => textWidth(name));
  const step = width / stages.length;
  const slants = widths.some((own, index) => (own + (widths[index + 1] ?? own)) / 2 + 4 > step);
  const scale: Plot.ScaleOptions = {
    type: "linear",
    domain: [-0.5, stages.length - 0.5],
    ticks: names.map((_, index) => index),
    tickFormat: (index: number) => names[index],
    tickRotate: slants ? -35 : 0,
    label: null,
  };
  return { scale, marginBottom: slants ? 24 + Math.ceil(Math.max(...widths) * 0.58) : 26 };
}

/** The first gene's values that are not missing; `place` is the stage's number. */
export function samplePoints({ stages, samples, genes }: TestedValues) {
  return stageSpans(stages).flatMap((span, place) =>
    samples.slice(span.start, span.start + span.count).flatMap((sample, index) => {
      const value = genes[0]?.values[span.start + index];
      return value == null ? [] : [{ sample, stage: span.name, place, value }];
    }),
  );
}

export type SamplePoint = ReturnType<typeof samplePoints>[number];

/** Steps of the golden ratio spread points of neighbouring values evenly, and alike every time. */
const spread = (rank: number) => 0.56 * (((0.5 + rank * 0.618034) % 1) - 0.5);

/** A dot for each sample and a bar at each stage's mean, along `stageAxis`. */
export function stripMarks(points: SamplePoint[], look: Plot.DotOptions) {
  const means = [...Map.groupBy(points, ({ place }) => place)].map(([place, own]) => ({
    mean: mean(own, ({ value }) => value),
    left: place - 0.36,
    right: place + 0.36,
  }));
  return [
    Plot.dot(
      points.toSorted((a, b) => a.place - b.place || a.value - b.value),
      {
        x: (point: SamplePoint, rank: number) => point.place + spread(rank),
        y: "value",
        r: points.length > 300 ? 2.5 : 4,
        fillOpacity: 0.85,
        stroke: "white",
        strokeWidth: 0.6,
        title: (point: SamplePoint) => `${point.sample}\n${number(point.value)}`,
        ...look,
      },
    ),
    Plot.ruleY(means, { y: "mean", x1: "left", x2: "right", stroke: INK, strokeWidth: 2 }),
  ];
}
