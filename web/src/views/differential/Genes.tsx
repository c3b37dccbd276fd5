import * as Plot from "@observablehq/plot";
import { useQuery } from "../../address";
import { withQuery } from "../../api/client";
import { useApi } from "../../api/hooks";
import type { Job, TestedValues } from "../../api/types";
import { Loaded } from "../../components/Loaded";
import { WithFigure } from "../../components/WithFigure";
import { FAINT, stageColors } from "../../figures/colors";
import { heading, plot, stacked } from "../../figures/drawing";
import { Figure } from "../../figures/Figure";
import { type SamplePoint, samplePoints, stageAxis, stripMarks } from "../../figures/strip";
import { geneName, number } from "../../format";
import { fdrOf } from "../../job/describe";
import { ResultTable } from "../../job/ResultTable";
import { useTable } from "../../job/useTable";
import { geneLink } from "../bsm/Genes";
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
    color: { type: "identity" },
    marks: [
      Plot.frame({ stroke: FAINT }),
      ...stripMarks(samplePoints(data), { fill: ({ place }: SamplePoint) => colors[place] }),
    ],
  });
}

function GenePlot({ job, row }: { job: Job; row: TestedGene }) {
  const values = useApi<TestedValues>(
    withQuery(`jobs/${job.id}/figures/values`, { gene: row.gene }),
  );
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
  const { job } = result;
  const query = useQuery();
  const wanted = query.gene ? { gene: query.gene } : { limit: 1 };
  const found = useTable<TestedGene>(job, "genes", { ...wanted, max_q: 1 });
  // An id may be another row's symbol too.
  const row = found.data?.items.find(({ gene }) => gene === query.gene) ?? found.data?.items[0];
  const absent = <p class="placeholder">This job did not test {query.gene}.</p>;
  return (
    <WithFigure
      subject={query.gene ?? ""}
      figure={
        <Loaded from={found}>{() => (row ? <GenePlot job={job} row={row} /> : absent)}</Loaded>
      }
    >
      <ResultTable
        {...result}
        table="genes"
        columns={["symbol", "rank", "statistic", "change", "p", "q"]}
        rowLink={(_, other) => geneLink(job, other, query)}
        isSelected={({ gene }) => gene === row?.gene}
      />
    </WithFigure>
  );
}
