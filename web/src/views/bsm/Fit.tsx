import * as Plot from "@observablehq/plot";
import type { Job } from "../../api/types";
import { Loaded } from "../../components/Loaded";
import { INK, WARM } from "../../figures/colors";
import { flowed, heading, plot, stacked } from "../../figures/drawing";
import { gridOf } from "../../figures/export";
import { Figure } from "../../figures/Figure";
import { count } from "../../format";
import { summaryNumber } from "../../job/describe";
import { useWholeTable } from "../../job/results";
import type { Result } from "../view";

interface Trial {
  t: number;
  u: number;
  mp: number;
  nf: number;
}

function drawGrid(width: number, job: Job, trials: Trial[]) {
  const best = Math.max(1, ...trials.map((trial) => trial.nf));
  const isChosen = (trial: Trial) =>
    (["t", "u", "mp"] as const).every((name) => trial[name] === summaryNumber(job, name));
  const panelWidth = Math.floor(width / (width >= 1100 ? 4 : 2));
  const position = { x: "t", y: "u" };
  const panels = [...Map.groupBy(trials, (trial) => trial.mp)].map(([mp, own]) => {
    const chart = plot({
      width: panelWidth,
      height: 250,
      marginTop: 6,
      marginRight: 4,
      padding: 0.03,
      x: { label: "Cut-off (t)", tickFormat: String, tickSize: 0 },
      y: { label: "Uncertainty (u)", tickFormat: String, tickSize: 0, reverse: true },
      color: { type: "linear", scheme: "Blues", domain: [0, best], range: [0.03, 0.95] },
      marks: [
        Plot.cell(own, { ...position, fill: "nf" }),
        Plot.cell(own.filter(isChosen), { ...position, stroke: WARM, strokeWidth: 3 }),
        Plot.text(own, {
          ...position,
          text: (trial: Trial) => count(trial.nf),
          fill: (trial: Trial) => (trial.nf > 0.62 * best ? "white" : INK),
          fontSize: 11,
        }),
      ],
    });
    return stacked(heading(panelWidth, `Majority (mp) ${mp}`), chart);
  });
  return flowed(panels, width);
}

export function Fit({ job }: Result) {
  return (
    <Loaded from={useWholeTable<Trial>(job, "grid")}>
      {({ items }) => (
        <Figure
          title="Parameter grid"
          caption="Each cell is one setting of the cut-off between off and on (t), the width of the uncertain band around it (u), and the share of a stage's samples that must agree (mp). Its number, NF, counts the genes with a definite state in some stage, less the share that random values would give. The job used the outlined setting."
          draw={(width) => drawGrid(width, job, items)}
          data={() => gridOf(items)}
        />
      )}
    </Loaded>
  );
}
