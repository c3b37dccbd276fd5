import * as Plot from "@observablehq/plot";
import type { Job, TestedValues } from "../../api/types";
import { Loaded } from "../../components/Loaded";
import { FAINT, stageColors } from "../../figures/colors";
import { heading, plot, stacked } from "../../figures/drawing";
import { Figure } from "../../figures/Figure";
import { type SamplePoint, samplePoints, stageAxis, stripMarks } from "../../figures/strip";
import { geneName, number } from "../../format";
import { fdrOf } from "../../job/describe";
import { useFigure } from "../../job/results";
import { GeneBrowser } from "../genes";
import type { Result } from "../view";

export type TestedGene = {
  gene: string;
  symbol: string | null;
  statistic: number | null;
  change: number | null;
  p: number;
  q: number;
};

function drawGene(width: number, data: TestedValues) {
  const axis = stageAxis(data.stages, width - 72);
  const colors = stageColors(data.stages.length);
  return plot({
    width,
    height: 340 + axis.marginBottom,
    marginTop: 4,
    marginBottom: axis.marginBottom,
    x: axis.scale,
    y: { label: data.unit, inset: 10, ticks: 6 },
    marks: [
      Plot.frame({ stroke: FAINT }),
      ...stripMarks(samplePoints(data), { fill: ({ place }: SamplePoint) => colors[place] }),
    ],
  });
}

function GenePlot({ job, row }: { job: Job; row: TestedGene }) {
  const values = useFigure<TestedValues>(job, "values", { gene: row.gene });
  const remark = `q = ${number(row.q)}${row.q <= fdrOf(job) ? "" : ", not significant"}`;
  const id = geneName(row) === row.gene ? "" : `Row ${row.gene}. `;
  return (
    <Loaded from={values}>
      {(data) => (
        <Figure
          title={`${geneName(row)} by stage`}
          caption={`${id}Each point is a sample and each bar a stage's mean.`}
          draw={(width) => stacked(heading(width, geneName(row), remark), drawGene(width, data))}
          data={() => [
            ["sample", "stage", "value"],
            ...samplePoints(data).map(({ sample, stage, value }) => [sample, stage, value]),
          ]}
        />
      )}
    </Loaded>
  );
}

export function Genes(result: Result) {
  return (
    <GeneBrowser<TestedGene>
      {...result}
      plot={(row) => <GenePlot job={result.job} row={row} />}
      columns={["symbol", "rank", "statistic", "change", "p", "q"]}
    />
  );
}
