import { sum } from "d3-array";
import { Loaded } from "../../components/Loaded";
import { ACCENT, FAINT, GREY, WARM } from "../../figures/colors";
import { gridOf } from "../../figures/export";
import { Figure } from "../../figures/Figure";
import { shadedGrid } from "../../figures/grid";
import { shareBars } from "../../figures/rows";
import { count } from "../../format";
import { summaryNumber } from "../../job/describe";
import { useWholeTable } from "../../job/results";
import type { Result } from "../view";

interface Confusion {
  actual: string;
  predicted: string;
  count: number;
}

function drawConfusion(width: number, rows: Confusion[]) {
  const stages = [...new Set(rows.map(({ actual }) => actual))];
  const sizeOf = (stage: string) => sum(rows, (row) => (row.actual === stage ? row.count : 0));
  const cells = rows.map(({ actual, predicted, count: samples }) => ({
    row: stages.indexOf(actual),
    column: stages.indexOf(predicted),
    text: count(samples),
    remark: `${Math.round((100 * samples) / sizeOf(actual))}%`,
    shade: samples / sizeOf(actual),
    color: actual === predicted ? ACCENT : WARM,
    tip: `${count(samples)} of ${count(sizeOf(actual))} ${actual} samples\nwere called ${predicted}`,
  }));
  return shadedGrid(width, stages, cells, ["True stage", "Predicted stage"]);
}

const MEASURES = [
  { measure: "accuracy", name: "Accuracy: genes chosen without the sample", color: ACCENT },
  { measure: "balanced_accuracy", name: "The same, with each stage weighed alike", color: ACCENT },
  { measure: "apparent_accuracy", name: "Apparent: genes chosen on all samples", color: FAINT },
  { measure: "majority_rate", name: "Always naming the largest stage", color: GREY },
];

export function Accuracy({ job }: Result) {
  const bars = MEASURES.map((bar) => ({ ...bar, share: summaryNumber(job, bar.measure) }));
  return (
    <div class="side-by-side">
      <Loaded from={useWholeTable<Confusion>(job, "confusion")}>
        {({ items }) => (
          <Figure
            title="Confusion matrix"
            caption="Each sample was classified while it was held out, with genes chosen without it. The diagonal is right. Percentages are of the true stage."
            draw={(width) => drawConfusion(width, items)}
            data={() => gridOf(items)}
          />
        )}
      </Loaded>
      <Figure
        title="Accuracy"
        caption="Report the first. The apparent accuracy lets the held-out samples help choose the genes, and so comes out high even where the labels mean nothing; it is there to compare with studies that did the same."
        draw={(width) => shareBars(width, bars, "Samples classified rightly", 1)}
        data={() => gridOf(bars.map(({ measure, share }) => ({ measure, share })))}
      />
    </div>
  );
}
