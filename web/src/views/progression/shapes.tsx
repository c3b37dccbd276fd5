// Distributions of progression scores, one above the other on one axis.

import * as Plot from "@observablehq/plot";
import { range, sum } from "d3-array";
import type { Job } from "../../api/types";
import { FAINT, MUTED } from "../../figures/colors";
import { heading, plot, stacked } from "../../figures/drawing";
import { number, percent } from "../../format";
import { summaryNumber } from "../../job/describe";

export interface Shape {
  title: string;
  remark: string;
  color: string;
  /** Scores, each with the number of pairs that it stands for. */
  scores: { ps: number; weight: number }[];
}

/** Fisher's and ECF's statistics are the same when the stages swap. */
export function isSymmetric(job: Job): boolean {
  return summaryNumber(job, "rs") === 1 && summaryNumber(job, "ps_mean") === 0;
}

export const ALL_ZERO = <p class="placeholder">Every score is 0, so there is nothing to draw.</p>;

export const PS_HELP =
  "A pair's PS is log10 of its p-value with the stages swapped over its p-value; at 0, their order makes no difference.";

const MOST_BARS = 50;
/** The share of a distribution that may lie off each end of the axis: a few scores are huge. */
const TAIL = 0.02;

const weightOf = (scores: Shape["scores"]) => sum(scores, ({ weight }) => weight);

function quantile({ scores }: Shape, share: number): number {
  let left = share * weightOf(scores);
  return (
    scores.toSorted((a, b) => a.ps - b.ps).find(({ weight }) => (left -= weight) <= 0)?.ps ?? 0
  );
}

/** `finest` is the narrowest bar that the scores allow; the bars' width is a multiple of it. */
export function drawShapes(width: number, shapes: Shape[], finest: number) {
  const low = Math.min(0, ...shapes.map((shape) => quantile(shape, TAIL)));
  const high = Math.max(2, ...shapes.map((shape) => quantile(shape, 1 - TAIL)));
  const step = finest * Math.ceil((high - low) / finest / MOST_BARS);
  const [first, last] = [Math.floor(low / step) - 1, Math.floor(high / step) + 1];
  const panels = shapes.map(({ title, remark, color, scores }, index) => {
    const total = weightOf(scores);
    const byBar = Map.groupBy(scores, ({ ps }) => Math.floor(ps / step));
    const bars = range(first, last + 1).map((bar) => ({
      from: bar * step,
      to: (bar + 1) * step,
      share: weightOf(byBar.get(bar) ?? []) / total,
    }));
    const outside = 1 - sum(bars, ({ share }) => share);
    const isLast = index === shapes.length - 1;
    const marginBottom = isLast ? 44 : 10;
    const chart = plot({
      width,
      height: (shapes.length > 2 ? 100 : 160) + marginBottom,
      marginTop: 4,
      marginBottom,
      x: { label: "Progression score (PS)", ...(!isLast && { axis: null }) },
      y: { label: "Pairs", insetTop: 8, ticks: 3, tickFormat: percent },
      marks: [
        Plot.frame({ stroke: FAINT }),
        Plot.rectY(bars, {
          x1: "from",
          x2: "to",
          y: "share",
          fill: color,
          insetLeft: 0.5,
          title: (bar: (typeof bars)[number]) =>
            `${number(bar.from)} to ${number(bar.to)}: ${percent(bar.share)}`,
        }),
        Plot.ruleX([0], { stroke: MUTED, strokeDasharray: "4 3" }),
        Plot.text(outside > 1e-9 ? [`${percent(outside)} off the axis`] : [], {
          frameAnchor: "top-right",
          dx: -6,
          dy: 6,
          fill: MUTED,
        }),
      ],
    });
    return stacked(heading(width, title, remark), chart);
  });
  return stacked(...panels);
}
