import * as Plot from "@observablehq/plot";
import { jobLink, useQuery } from "../../address";
import type { Job, TestedValues } from "../../api/types";
import { Loaded } from "../../components/Loaded";
import { WithFigure } from "../../components/WithFigure";
import { FAINT, INK, MUTED, stageColors } from "../../figures/colors";
import { drawing, fitted, flowed, heading, plot, stacked } from "../../figures/drawing";
import { Figure } from "../../figures/Figure";
import { stageOfSamples } from "../../figures/samples";
import { compact, number } from "../../format";
import { fdrOf } from "../../job/describe";
import { useFigure, useTable } from "../../job/results";
import { ResultTable } from "../../job/ResultTable";
import type { Result } from "../view";
import { distinctNames, genesOf, type Pair, pairLink, pairName } from "./pair";

function pointsOf({ stages, samples, genes: [a, b] }: TestedValues) {
  const stageOf = stageOfSamples(stages);
  return samples.map((sample, index) => ({
    sample,
    stage: stageOf[index],
    x: a?.values[index] ?? NaN,
    y: b?.values[index] ?? NaN,
  }));
}

/** Both stages get the same axes, so that a change of level or spread is seen for what it is. */
function drawPair(width: number, pair: Pair, data: TestedValues, isSignificant: boolean) {
  const points = pointsOf(data);
  const [a = "", b = ""] = distinctNames(pair);
  const side = Math.min(400, Math.floor(width / 2));
  const axis = (label: string, values: number[]) => ({
    label,
    domain: [Math.min(...values), Math.max(...values)],
    inset: 10,
    tickFormat: values.some((value) => Math.abs(value) >= 1000) ? compact : undefined,
    ticks: side < 320 ? 4 : 6,
  });
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const panels = data.stages.map(({ name, count }, index) => {
    const own = points.filter((point) => point.stage === name);
    const chart = plot({
      width: side,
      height: side,
      marginTop: 4,
      marginRight: 6,
      x: axis(fitted(a, side - 60), xs),
      y: axis(fitted(b, side - 60), ys),
      marks: [
        Plot.frame({ stroke: FAINT }),
        Plot.dot(own, {
          x: "x",
          y: "y",
          r: own.length > 200 ? 2.5 : 3.8,
          fill: stageColors(2)[index],
          fillOpacity: 0.85,
          stroke: "white",
          strokeWidth: 0.5,
          title: "sample",
        }),
        Plot.linearRegressionY(own, {
          x: "x",
          y: "y",
          ci: 0,
          clip: true,
          stroke: INK,
          strokeWidth: 1.2,
        }),
      ],
    });
    const r = (index ? pair.r_late : pair.r_early).toFixed(2).replace("-", "−");
    return stacked(heading(side, name, `r = ${r}, n = ${count}`), chart);
  });
  const footer = `${data.unit} on all axes.${isSignificant ? "" : " Not significant."}`;
  return stacked(
    flowed(panels),
    drawing(
      2 * side,
      26,
      <text x={56} y={20} fill={MUTED}>
        {footer}
      </text>,
    ),
  );
}

/** Only SIG tests for a gain or a loss. */
function changeOf(job: Job, pair: Pair): string {
  if (pair.direction) return `A ${pair.direction} of co-expression`;
  return job.method === "ecf" ? "A change of the regression lines" : "A change of correlation";
}

function PairPlot({ job, pair }: { job: Job; pair: Pair }) {
  const loading = useFigure<TestedValues>(job, "values", {
    gene: pair.gene_a,
    partner: pair.gene_b,
  });
  const isSignificant = pair.q <= fdrOf(job);
  const genes = genesOf(pair);
  return (
    <Loaded from={loading}>
      {(data) => (
        <Figure
          title={pairName(pair)}
          caption={
            <>
              {changeOf(job, pair)}, with score {number(pair.score)} and q = {number(pair.q)}
              {!isSignificant && <strong>, which is not significant</strong>}. Each point is a
              sample; the line is the least-squares fit.{" "}
              {job.parameters.correlation === "spearman" && "r is Spearman's correlation. "}
              <span class="screen-only">
                See the neighbourhood of{" "}
                {genes.map(({ id }, index) => (
                  <>
                    {index > 0 && " or "}
                    <a href={jobLink(job, "network", { gene: id })}>{distinctNames(pair)[index]}</a>
                  </>
                ))}
                .
              </span>
            </>
          }
          draw={(width) => drawPair(width, pair, data, isSignificant)}
          data={() => [
            ["sample", "stage", pair.gene_a, pair.gene_b],
            ...pointsOf(data).map(({ sample, stage, x, y }) => [sample, stage, x, y]),
          ]}
        />
      )}
    </Loaded>
  );
}

export function Pairs(result: Result) {
  const { job } = result;
  const query = useQuery();
  const found = useTable<Pair>(job, "pairs", {
    gene_a: query.a,
    gene_b: query.b,
    max_q: 1,
    limit: 1,
  });
  const pair = found.data?.items[0];
  return (
    <WithFigure
      subject={`${query.a} ${query.b}`}
      figure={
        <Loaded from={found}>
          {() =>
            pair ? (
              <PairPlot job={job} pair={pair} />
            ) : (
              <p class="placeholder">There is no pair to show.</p>
            )
          }
        </Loaded>
      }
    >
      <ResultTable
        {...result}
        table="pairs"
        columns={["symbol_a", "symbol_b", "direction", "r_early", "r_late", "score", "q"]}
        rowLink={(_, row) => pairLink(job, row, query)}
        isSelected={(row) => row.gene_a === pair?.gene_a && row.gene_b === pair?.gene_b}
      />
    </WithFigure>
  );
}
