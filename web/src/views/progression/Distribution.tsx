import { sum } from "d3-array";
import type { Job } from "../../api/types";
import { Loaded } from "../../components/Loaded";
import { ACCENT, GREY } from "../../figures/colors";
import { gridOf } from "../../figures/export";
import { Figure } from "../../figures/Figure";
import { counted, number } from "../../format";
import { summaryNumber } from "../../job/describe";
import { useWholeTable } from "../../job/results";
import type { Result } from "../view";
import { ALL_ZERO, drawShapes, isSymmetric, PS_HELP, type Shape } from "./shapes";

interface Bin {
  low: number;
  high: number;
  pairs: number;
  shuffled: number;
}

function shapesOf(job: Job, bins: Bin[]): Shape[] {
  const value = (name: string) => summaryNumber(job, name);
  const scores = (column: "pairs" | "shuffled") =>
    bins.filter((bin) => bin[column]).map((bin) => ({ ps: bin.low, weight: bin[column] }));
  const warning = value("ps_p") <= 0.05 ? "" : ", not significant";
  const perShuffle = sum(bins, (bin) => bin.shuffled);
  return [
    {
      title: "The job's pairs",
      remark: `${counted(value("pairs"), "pair")}, mean ${number(value("ps_mean"))}${warning}`,
      color: ACCENT,
      scores: scores("pairs"),
    },
    {
      title: "Kept on shuffled labels",
      remark: `${number(perShuffle)} in a shuffle, on average`,
      color: GREY,
      scores: scores("shuffled"),
    },
  ].filter((shape) => shape.scores.length);
}

export function Distribution({ job }: Result) {
  return (
    <Loaded from={useWholeTable<Bin>(job, "distribution")}>
      {({ items }) => {
        const [first] = items;
        if (!first || isSymmetric(job)) return ALL_ZERO;
        const shapes = shapesOf(job, items);
        return (
          <Figure
            title="Progression scores against chance"
            caption={`${PS_HELP}${shapes.length > 1 ? "" : " No shuffle kept any pair."}`}
            draw={(width) => drawShapes(Math.min(width, 820), shapes, first.high - first.low)}
            data={() => gridOf(items)}
          />
        );
      }}
    </Loaded>
  );
}
