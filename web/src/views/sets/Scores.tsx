import * as Plot from "@observablehq/plot";
import { go, useQuery } from "../../address";
import type { Job } from "../../api/types";
import { Controls } from "../../components/controls";
import { Loaded } from "../../components/Loaded";
import { ACCENT, GREY, MUTED } from "../../figures/colors";
import { onPick, stacked } from "../../figures/drawing";
import { gridOf } from "../../figures/export";
import { Figure } from "../../figures/Figure";
import { legend } from "../../figures/legend";
import { barLabels, namesMargin, rowChart, rowNumber, shareBars } from "../../figures/rows";
import { count, counted, number } from "../../format";
import { fdrOf, summaryNumber } from "../../job/describe";
import { useTable } from "../../job/results";
import { Best } from "../Best";
import type { Result } from "../view";
import { setLabel } from "./names";
import { type Pathway, pathwayLink } from "./PathwayNetwork";

function drawScores(width: number, job: Job, sets: Pathway[]) {
  const names = sets.map(({ set }) => setLabel(set));
  const marginLeft = namesMargin(names, width);
  const chart = rowChart(names, {
    width,
    marginLeft,
    marginRight: 150,
    rowHeight: 22,
    x: { label: "Pathway enrichment score (PES)", ticks: 5 },
    marks: [
      Plot.barX(sets, {
        x: "pes",
        y: rowNumber,
        fill: ({ q }: Pathway) => (q <= fdrOf(job) ? ACCENT : GREY),
        title: ({ set, pes, p }: Pathway) => `${set}\nPES ${number(pes)}, p = ${number(p)}`,
        render: onPick(sets, (row) => go(pathwayLink(job, row))),
      }),
      barLabels(
        sets,
        ({ pes }) => pes,
        ({ hits, q }) => `${counted(hits, "pair")}, q = ${number(q)}`,
      ),
      Plot.ruleX([0], { stroke: MUTED }),
    ],
  });
  const keys = [
    { label: `q ≤ ${fdrOf(job)}`, color: ACCENT, shape: "square" as const },
    { label: "not significant", color: GREY, shape: "square" as const },
  ];
  return stacked(legend(width, keys, "", marginLeft), chart);
}

function Rates({ job }: { job: Job }) {
  const value = (name: string) => summaryNumber(job, name);
  const bars = [
    { name: "The job's pairs (TPR)", share: value("tpr"), color: ACCENT },
    { name: "All pairs of the tested genes", share: value("tpr_background"), color: GREY },
  ];
  const { tp, fp, undetermined, tpr, tpr_background } = job.summary ?? {};
  return value("tp") + value("fp") ? (
    <Figure
      title="Pairs that share a pathway"
      caption={`${count(value("tp"))} of the job's pairs share a set and ${count(value("fp"))} share none; ${count(value("undetermined"))} more have a gene that is in no set, and are left out. Correlated genes share pathways more often than others, whether or not their correlation changes.`}
      draw={(width) =>
        shareBars(width, bars, "Share of the pairs with both genes in the collection")
      }
      data={() => gridOf([{ tp, fp, undetermined, tpr, tpr_background }])}
    />
  ) : null;
}

export function Scores({ job }: Result) {
  const { limit = "15" } = useQuery();
  const sets = useTable<Pathway>(job, "sets", { min_hits: 1, limit });
  return (
    <div class="stack">
      <Rates job={job} />
      <Loaded from={sets}>
        {({ items, total }) =>
          total ? (
            <Figure
              title="Pathway enrichment scores"
              controls={
                <Controls>
                  <Best value={limit} limits={[15, 30, 60]} />
                </Controls>
              }
              caption={
                <>
                  {items.length < total ? `The best ${count(items.length)} of the` : "The"}{" "}
                  {counted(total, "set")} with a pair inside, by rising p. PES is high where a set's
                  pairs lie unevenly among all, ranked by score.{" "}
                  <span class="screen-only">Click a bar for the pathway's network.</span>
                </>
              }
              draw={(width) => drawScores(Math.min(width, 900), job, items)}
              data={() => gridOf(items)}
            />
          ) : (
            <p class="placeholder">No pair has both its genes in one set.</p>
          )
        }
      </Loaded>
    </div>
  );
}
