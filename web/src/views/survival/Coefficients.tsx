import * as Plot from "@observablehq/plot";
import { Loaded } from "../../components/Loaded";
import { WithFigure } from "../../components/WithFigure";
import { COOL, MUTED, WARM } from "../../figures/colors";
import { stacked } from "../../figures/drawing";
import { gridOf } from "../../figures/export";
import { Figure } from "../../figures/Figure";
import { type Key, legend } from "../../figures/legend";
import { rowChart, rowNumber } from "../../figures/rows";
import { counted, geneName, number } from "../../format";
import { summaryNumber } from "../../job/describe";
import { useWholeTable } from "../../job/results";
import { ResultTable } from "../../job/ResultTable";
import type { Result } from "../view";
import { predicts } from "./measures";

interface Term {
  gene: string;
  symbol: string | null;
  coefficient: number;
}

const MOST_GENES = 30;

const KEYS: Key[] = [
  { label: "lowers the risk score", color: COOL, shape: "square" },
  { label: "raises it", color: WARM, shape: "square" },
];

function largest(terms: Term[]): Term[] {
  return terms
    .toSorted((a, b) => Math.abs(b.coefficient) - Math.abs(a.coefficient))
    .slice(0, MOST_GENES)
    .sort((a, b) => b.coefficient - a.coefficient);
}

function drawTerms(width: number, terms: Term[], warning: string) {
  const reach = Math.max(...terms.map(({ coefficient }) => Math.abs(coefficient))) || 1;
  const chart = rowChart(terms.map(geneName), {
    width,
    marginRight: 28,
    rowHeight: terms.length > 15 ? 17 : 24,
    x: {
      label: "Log hazard ratio for one unit of expression",
      domain: [-reach, reach],
      nice: true,
      ticks: 5,
      grid: true,
    },
    marks: [
      Plot.barX(terms, {
        x: "coefficient",
        y: rowNumber,
        fill: ({ coefficient }: Term) => (coefficient > 0 ? WARM : COOL),
        title: ({ gene, coefficient }: Term) => `${gene}\n${number(coefficient)}`,
      }),
      Plot.ruleX([0], { stroke: MUTED }),
    ],
  });
  return stacked(legend(width, KEYS, warning), chart);
}

export function Coefficients(result: Result) {
  const { job } = result;
  const shrunk = summaryNumber(job, "penalty") ? " The ridge penalty has shrunk them all." : "";
  const figure = (
    <Loaded from={useWholeTable<Term>(job, "coefficients")}>
      {({ items, total }) => (
        <Figure
          title="Cox coefficients"
          caption={`${total > MOST_GENES ? `The ${MOST_GENES} largest of the` : "The"} ${counted(total, "coefficient")} of the model fitted on all patients. Each is a gene's weight beside the others, not a test of that gene.${shrunk}`}
          draw={(width) => drawTerms(width, largest(items), predicts(job) ? "" : "Not significant")}
          data={() => gridOf(largest(items))}
        />
      )}
    </Loaded>
  );
  return (
    <WithFigure figure={figure}>
      <ResultTable {...result} table="coefficients" columns={["symbol", "gene", "coefficient"]} />
    </WithFigure>
  );
}
