import * as Plot from "@observablehq/plot";
import { FAINT, MUTED } from "../../figures/colors";
import type { Band } from "./selection";

/** The cut-off, and the band in which a sample is uncertain. */
export function bandMarks({ low, high }: Band) {
  return [
    Plot.rect([0], { y1: low, y2: high, fill: FAINT, fillOpacity: 0.4 }),
    Plot.ruleY([(low + high) / 2], { stroke: MUTED, strokeDasharray: "4 3" }),
  ];
}
