import * as Plot from "@observablehq/plot";
import type { Job } from "../../api/types";
import { Loaded } from "../../components/Loaded";
import { ACCENT, FAINT, INK, MUTED } from "../../figures/colors";
import { plot, stacked } from "../../figures/drawing";
import { gridOf } from "../../figures/export";
import { Figure } from "../../figures/Figure";
import { type Key, legend } from "../../figures/legend";
import { count, counted, number } from "../../format";
import { summaryNumber } from "../../job/describe";
import { useWholeTable } from "../../job/useTable";
import type { Result } from "../view";

interface Bin {
  low: number;
  high: number;
  pairs: number;
  /** Null where no shuffles were needed. */
  shuffled: number | null;
}

export const PS_LABEL = "Progression score (PS)";

export function isSymmetric(job: Job): boolean {
  return summaryNumber(job, "rs") === 1 && summaryNumber(job, "ps_mean") === 0;
}

const MOST_BARS = 60;

/** Joins neighbouring bins, where there are too many to see a shape. */
function widened(bins: Bin[]): Bin[] {
  const span = Math.ceil(bins.length / MOST_BARS);
  return bins.flatMap((bin, index) => {
    if (index % span) return [];
    const run = bins.slice(index, index + span);
    const sum = (value: (one: Bin) => number) => run.reduce((total, one) => total + value(one), 0);
    return {
      low: bin.low,
      high: bin.low + span * (bin.high - bin.low),
      pairs: sum(({ pairs }) => pairs),
      shuffled: bin.shuffled === null ? null : sum(({ shuffled }) => shuffled ?? 0),
    };
  });
}

function drawDistribution(width: number, job: Job, bins: Bin[]) {
  const shuffled = bins.filter((bin) => bin.shuffled !== null);
  const [from, to] = [Math.min(-1, bins[0]?.low ?? 0), Math.max(1, bins.at(-1)?.high ?? 0)];
  const outline = shuffled.flatMap(({ low, high, shuffled: y }) => [
    [low, y],
    [high, y],
  ]);
  const chart = plot({
    width,
    height: 380,
    marginTop: 6,
    marginLeft: 64,
    x: { label: PS_LABEL, domain: [from, to], inset: 8 },
    y: {
      label: "Pairs",
      insetTop: 12,
      ticks: 5,
      tickFormat: (tick: number) => (tick % 1 ? "" : count(tick)),
    },
    marks: [
      Plot.frame({ stroke: FAINT }),
      Plot.rectY(bins, {
        x1: "low",
        x2: "high",
        y: "pairs",
        fill: ACCENT,
        fillOpacity: 0.6,
        insetLeft: 0.5,
        title: ({ low, high, pairs }: Bin) =>
          `${number(low)} to ${number(high)}: ${counted(pairs, "pair")}`,
      }),
      Plot.line(outline, { stroke: INK, strokeWidth: 1.6 }),
      Plot.ruleX([0], { stroke: MUTED, strokeDasharray: "4 3" }),
    ],
  });
  const keys: Key[] = [
    { label: "the job's pairs", color: ACCENT, shape: "square" },
    { label: "pairs kept on shuffled labels, mean of the shuffles", color: INK, shape: "line" },
  ];
  const warning = summaryNumber(job, "ps_p") <= 0.05 ? "" : "Not significant";
  return stacked(legend(width, shuffled.length ? keys : keys.slice(0, 1), warning, 64), chart);
}

export function Distribution({ job }: Result) {
  return (
    <Loaded from={useWholeTable<Bin>(job, "distribution")}>
      {({ items }) => (
        <Figure
          title="Progression scores"
          caption="A pair's PS is log10 of its p-value with the stages swapped, over its p-value. At 0 the order of the stages makes no difference; at 3, the true order fits a thousand times better."
          draw={(width) => drawDistribution(Math.min(width, 820), job, widened(items))}
          data={() => gridOf(items)}
        />
      )}
    </Loaded>
  );
}
