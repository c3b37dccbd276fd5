import * as Plot from "@observablehq/plot";
import { go } from "../../address";
import type { Job, Row } from "../../api/types";
import { Loaded } from "../../components/Loaded";
import { WithFigure } from "../../components/WithFigure";
import { ACCENT, MUTED } from "../../figures/colors";
import { onPick } from "../../figures/drawing";
import { gridOf } from "../../figures/export";
import { Figure } from "../../figures/Figure";
import { rowChart, rowNumber } from "../../figures/rows";
import { counted, geneName, percent } from "../../format";
import { useTable } from "../../job/results";
import { ResultTable } from "../../job/ResultTable";
import { geneLink } from "../genes";
import type { Result } from "../view";

type Member = { gene: string; symbol: string | null; stability: number };

const MOST_GENES = 30;

/** The job that chose the genes has their plots. */
const sourceLink = (job: Job, row: Row) => geneLink({ id: job.parameters.job as string }, row);

function drawStability(width: number, job: Job, genes: Member[]) {
  const pick = onPick(genes, (row) => go(sourceLink(job, row)));
  return rowChart(genes.map(geneName), {
    width,
    marginRight: 24,
    x: {
      label: "Folds that chose the gene too",
      domain: [0, 1],
      ticks: 5,
      tickFormat: percent,
      grid: true,
    },
    marks: [
      Plot.ruleX([0], { stroke: MUTED }),
      Plot.ruleY(genes, { y: rowNumber, x: "stability", stroke: ACCENT, strokeWidth: 1.5 }),
      Plot.dot(genes, {
        y: rowNumber,
        x: "stability",
        fill: ACCENT,
        r: 4.5,
        title: "gene",
        render: pick,
      }),
    ],
  });
}

export function Signature(result: Result) {
  const { job } = result;
  const genes = useTable<Member>(job, "signature", { sort: "-stability", limit: MOST_GENES });
  const figure = (
    <Loaded from={genes}>
      {({ items, total }) => (
        <Figure
          title="Stability of the signature"
          caption={`${total > items.length ? `The ${items.length} most stable of the` : "The"} ${counted(total, "gene")} chosen on all samples. One that few folds chose too could be replaced by another that does as well.`}
          draw={(width) => drawStability(width, job, items)}
          data={() => gridOf(items)}
        />
      )}
    </Loaded>
  );
  return (
    <WithFigure figure={figure}>
      <ResultTable
        {...result}
        table="signature"
        columns={["symbol", "gene", "stability"]}
        rowLink={sourceLink}
      />
    </WithFigure>
  );
}
