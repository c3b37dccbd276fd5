import * as Plot from "@observablehq/plot";
import { go } from "../../address";
import { both } from "../../api/hooks";
import type { Job } from "../../api/types";
import { Loaded } from "../../components/Loaded";
import { FAINT, GREY, MUTED } from "../../figures/colors";
import { flowed, onPick, plot } from "../../figures/drawing";
import { Figure } from "../../figures/Figure";
import { legend } from "../../figures/legend";
import { count, counted } from "../../format";
import { foundNothing, stageNames } from "../../job/describe";
import { useFigure, useTable } from "../../job/results";
import type { Result } from "../view";
import * as pairs from "./pair";

interface Background {
  r_early: number[];
  r_late: number[];
}

const MOST_PAIRS = 2000;

function drawShifts(width: number, job: Job, found: pairs.Pair[], background: Background) {
  const side = Math.min(width, 580);
  const [x, y] = stageNames(job).map((name) => ({
    label: `Correlation in ${name}`,
    domain: [-1, 1],
    ticks: 5,
    inset: 6,
  }));
  const chart = plot({
    width: side,
    height: side - 16,
    x,
    y,
    marks: [
      Plot.frame({ stroke: FAINT }),
      Plot.ruleX([0], { stroke: FAINT }),
      Plot.ruleY([0], { stroke: FAINT }),
      Plot.line([-1, 1], { x: Plot.identity, y: Plot.identity, stroke: MUTED, strokeWidth: 0.6 }),
      Plot.dot(background.r_early, {
        x: Plot.identity,
        y: background.r_late,
        r: 1.5,
        fill: GREY,
        fillOpacity: 0.6,
      }),
      Plot.dot(found, {
        x: "r_early",
        y: "r_late",
        r: found.length > 500 ? 2.4 : 3.4,
        fill: (pair: pairs.Pair) => pairs.DIRECTION_COLORS[pairs.directionOf(pair)],
        fillOpacity: 0.65,
        symbol: (pair: pairs.Pair) => (pairs.directionOf(pair) === "gain" ? "triangle" : "circle"),
        title: pairs.pairTip,
        render: onPick(found, (pair) => go(pairs.pairLink(job, pair))),
      }),
    ],
  });
  const keys = [
    ...pairs.directionKeys(job, "triangle", "circle"),
    { label: "drawn at random", color: GREY },
  ];
  const title = foundNothing(job) ? "Not significant" : "";
  return flowed([legend(side, keys, title), chart], side);
}

function gridOfShifts(found: pairs.Pair[], { r_early, r_late }: Background) {
  return [
    ["kind", "gene_a", "gene_b", "r_early", "r_late", "q"],
    ...found.map((p) => [pairs.directionOf(p), p.gene_a, p.gene_b, p.r_early, p.r_late, p.q]),
    ...r_early.map((r, index) => ["random", null, null, r, r_late[index], null]),
  ];
}

export function Shifts({ job }: Result) {
  const loading = both(
    useTable<pairs.Pair>(job, "pairs", pairs.bestPairs(job, MOST_PAIRS)),
    useFigure<Background>(job, "background"),
  );
  return (
    <Loaded from={loading}>
      {([{ items, total }, background]) => {
        const part = items.length < total ? `the best ${count(items.length)} of ` : "the ";
        const shown = foundNothing(job)
          ? `the ${counted(items.length, "best candidate")}`
          : part + counted(total, "significant pair");
        return (
          <Figure
            title="Correlation, early against late"
            caption={`In colour, ${shown}; in grey, ${counted(background.r_early.length, "pair")} drawn at random from all that were tested. A pair on the diagonal has not changed.`}
            draw={(width) => drawShifts(width, job, items, background)}
            data={() => gridOfShifts(items, background)}
          />
        );
      }}
    </Loaded>
  );
}
