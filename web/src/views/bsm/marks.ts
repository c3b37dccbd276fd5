import * as Plot from "@observablehq/plot";
import type { Stage } from "../../api/types";
import { FAINT, MUTED } from "../../figures/colors";
import { fitted, textWidth } from "../../figures/drawing";
import type { Band } from "./selection";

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

/** The cut-off, and the band in which a sample is uncertain. */
export function bandMarks({ low, high }: Band) {
  return [
    Plot.rect([0], { y1: low, y2: high, fill: FAINT, fillOpacity: 0.4 }),
    Plot.ruleY([(low + high) / 2], { stroke: MUTED, strokeDasharray: "4 3" }),
  ];
}
