// Enriched sets as dots, in a panel for each group of genes.

import * as Plot from "@observablehq/plot";
import type { Job } from "../../api/types";
import { colorScale, FAINT, GREY, INK, MUTED } from "../../figures/colors";
import { arranged, drawing, flowed, heading, onPick, stacked } from "../../figures/drawing";
import { ramp } from "../../figures/legend";
import { namesMargin, rowChart, rowNumber } from "../../figures/rows";
import { count, counted, number } from "../../format";
import { fdrOf, foundNothing } from "../../job/describe";
import { describeProfile, PROFILE } from "../../profiles";
import { groupName, setLabel } from "./names";

export type Enriched = {
  group: string;
  set: string;
  size: number;
  hits: number;
  expected: number;
  p: number;
  q: number;
  genes: string;
};

const LARGEST_DOT = 9;

const statesText = (group: string) => (PROFILE.test(group) ? describeProfile(group) : "");

function sizeKey(most: number) {
  const sizes = [...new Set([0.1, 0.4, 1].map((share) => Math.ceil(share * most)))];
  return drawing(
    50 + 56 * sizes.length,
    22,
    <>
      <text y={15} font-weight="bold">
        Genes
      </text>
      {sizes.map((size, index) => (
        <g transform={`translate(${56 + 56 * index},11)`}>
          <circle r={LARGEST_DOT * Math.sqrt(size / most)} fill="none" stroke={INK} />
          <text x={LARGEST_DOT * Math.sqrt(size / most) + 4} y={4}>
            {count(size)}
          </text>
        </g>
      ))}
    </>,
  );
}

export function drawDots(
  width: number,
  job: Job,
  panels: Enriched[][],
  pick: (row: Enriched) => void,
) {
  const rows = panels.flat();
  const fold = ({ hits, expected }: Enriched) => hits / expected;
  const strength = (q: number) => -Math.log10(q);
  const qs = rows.map(({ q }) => q);
  const [weakest, strongest] = [fdrOf(job), Math.min(...qs, fdrOf(job) / 10)];
  const colorAt = colorScale({ scheme: "YlGnBu", range: [0.35, 1] });
  const colorOf = ({ q }: Enriched) =>
    q > weakest
      ? GREY
      : colorAt((strength(q) - strength(weakest)) / (strength(strongest) - strength(weakest)));
  const most = Math.max(...rows.map(({ hits }) => hits));
  const marginLeft = namesMargin(
    rows.map(({ set }) => setLabel(set)),
    width,
  );
  const charts = panels.map((own, index) => {
    const isLast = index === panels.length - 1;
    const chart = rowChart(
      own.map(({ set }) => setLabel(set)),
      {
        width,
        marginLeft,
        marginBottom: isLast ? 44 : 8,
        rowHeight: 22,
        x: {
          domain: [0, 1.08 * Math.max(1, ...rows.map(fold))],
          label: "Genes in the set, as a multiple of chance",
          ticks: 6,
          ...(!isLast && { axis: null }),
        },
        r: { domain: [0, most], range: [0, LARGEST_DOT] },
        marks: [
          Plot.frame({ stroke: FAINT }),
          Plot.ruleY(own, { y: rowNumber, x1: 0, x2: fold, stroke: FAINT }),
          Plot.ruleX([1], { stroke: MUTED, strokeDasharray: "4 3" }),
          Plot.dot(own, {
            x: fold,
            y: rowNumber,
            r: "hits",
            fill: colorOf,
            stroke: INK,
            strokeWidth: 0.5,
            title: (row: Enriched) =>
              `${row.set}\n${count(row.hits)} of ${counted(row.size, "gene")}, q = ${number(row.q)}`,
            render: onPick(own, pick),
          }),
        ],
      },
    );
    const group = own[0]?.group ?? "all";
    return group === "all"
      ? chart
      : stacked(heading(width, groupName(group), statesText(group), marginLeft), chart);
  });
  const colorKey = foundNothing(job)
    ? heading(130, "Not significant", "", 0)
    : ramp("q", colorAt, [String(weakest), number(strongest)]);
  const key = flowed([colorKey, sizeKey(most)], width - marginLeft);
  return stacked(arranged([{ part: key, x: marginLeft, y: 0 }]), ...charts);
}
