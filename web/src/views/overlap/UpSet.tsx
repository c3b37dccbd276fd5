import * as Plot from "@observablehq/plot";
import { both } from "../../api/hooks";
import { Loaded } from "../../components/Loaded";
import { ACCENT, FAINT, GREY, INK, MUTED } from "../../figures/colors";
import { arranged, onPick, plot } from "../../figures/drawing";
import { gridOf } from "../../figures/export";
import { Figure } from "../../figures/Figure";
import { barLabels, namesMargin, rowChart, rowNumber } from "../../figures/rows";
import { compact, count } from "../../format";
import { useTable, useTableSettings, useWholeTable } from "../../job/results";
import { ResultTable } from "../../job/ResultTable";
import type { Result } from "../view";
import { inUnit, listName, type NamedList } from "./lists";

interface Intersection {
  pattern: string;
  lists: string;
  count: number;
}

interface UpSet {
  lists: NamedList[];
  bars: Intersection[];
  unit: string;
  chosen?: string;
  choose: (bar: Intersection) => void;
}

const MOST_BARS = 24;
const [BARS_HEIGHT, SIZES_WIDTH, ROW_HEIGHT] = [260, 150, 24];

function drawUpSet(width: number, { lists, bars, unit, chosen, choose }: UpSet) {
  const names = lists.map(({ label }) => listName(label));
  const marginLeft = Math.max(64, namesMargin(names, width / 2));
  const step = Math.min(56, (width - marginLeft - SIZES_WIDTH) / bars.length);
  const columns = {
    width: Math.floor(marginLeft + step * bars.length),
    marginLeft,
    marginRight: 0,
  };
  const x: Plot.ScaleOptions = {
    type: "band",
    axis: null,
    paddingInner: 0.3,
    paddingOuter: 0.15,
    round: false,
  };
  const colorOf = ({ pattern }: Intersection) => (pattern === chosen ? ACCENT : INK);
  const noun = unit === "pairs" ? "Pairs" : "Genes";
  const largest = bars[0]?.count ?? 1;
  const top = plot({
    ...columns,
    height: BARS_HEIGHT,
    marginTop: 20,
    marginBottom: 6,
    x,
    y: {
      label: `${noun} in exactly these lists`,
      labelOffset: 60,
      ticks: Math.min(5, largest),
      tickFormat: compact,
    },
    marks: [
      Plot.barY(bars, {
        x: rowNumber,
        y: "count",
        fill: colorOf,
        title: (bar: Intersection) => `${bar.lists}\n${inUnit(bar.count, unit)}`,
        render: onPick(bars, choose),
      }),
      Plot.text(bars, {
        x: rowNumber,
        y: "count",
        text: (bar: Intersection) => count(bar.count),
        dy: -8,
        fontSize: Math.min(12, step / (0.58 * count(largest).length)),
        render: onPick(bars, choose),
      }),
      Plot.ruleY([0], { stroke: MUTED }),
    ],
  });
  const dots = bars.flatMap((bar, column) =>
    lists.map((_, row) => ({ bar, column, row, isIn: bar.pattern[row] === "y" })),
  );
  type Dot = (typeof dots)[number];
  const rows = { rowHeight: ROW_HEIGHT, marginTop: 0, marginBottom: 20 };
  const dotMarks = (isIn: boolean) => {
    const own = dots.filter((dot) => dot.isIn === isIn);
    return Plot.dot(own, {
      x: "column",
      y: "row",
      r: Math.min(6, step * 0.35),
      fill: ({ bar }: Dot) => (isIn ? colorOf(bar) : FAINT),
      fillOpacity: isIn ? 1 : 0.6,
      render: onPick(own, ({ bar }) => choose(bar)),
    });
  };
  const matrix = rowChart(names, {
    ...columns,
    ...rows,
    x,
    marks: [
      dotMarks(false),
      Plot.link(bars, {
        x: rowNumber,
        y1: ({ pattern }: Intersection) => pattern.indexOf("y"),
        y2: ({ pattern }: Intersection) => pattern.lastIndexOf("y"),
        stroke: colorOf,
        strokeWidth: 2,
      }),
      dotMarks(true),
    ],
  });
  const sizes = rowChart(names, {
    ...rows,
    width: SIZES_WIDTH,
    marginLeft: 12,
    marginRight: 60,
    x: { axis: null },
    y: { axis: null },
    marks: [
      Plot.barX(lists, { x: "size", y: rowNumber, fill: GREY }),
      barLabels(
        lists,
        ({ size }) => size,
        ({ size }) => count(size),
      ),
      Plot.text([`${noun} in the list`], { frameAnchor: "bottom-left", dy: 16, fill: MUTED }),
    ],
  });
  return arranged([
    { part: top, x: 0, y: 0 },
    { part: matrix, x: 0, y: BARS_HEIGHT },
    { part: sizes, x: columns.width, y: BARS_HEIGHT },
  ]);
}

export function Intersections(result: Result) {
  const { job } = result;
  const unit = String(job.summary?.unit);
  const [{ pattern: chosen }, change] = useTableSettings("members");
  const choose = ({ pattern }: Intersection) =>
    change({ pattern: pattern === chosen ? null : pattern });
  const loading = both(
    useWholeTable<NamedList>(job, "lists"),
    useTable<Intersection>(job, "intersections", { limit: MOST_BARS }),
  );
  const partner = unit === "pairs" ? ["partner_symbol"] : ["gene"];
  return (
    <div class="stack">
      <Loaded from={loading}>
        {([{ items: lists }, { items: bars, total }]) =>
          total ? (
            <Figure
              title="UpSet plot"
              caption={
                <>
                  A bar counts what is in all the lists that are marked below it, and in no other.{" "}
                  {total > bars.length &&
                    `These are the largest ${bars.length} of ${count(total)}. `}
                  <span class="screen-only">Click a bar for its members.</span>
                </>
              }
              draw={(width) => drawUpSet(width, { lists, bars, unit, chosen, choose })}
              data={() => gridOf(bars)}
            />
          ) : (
            <p class="placeholder">All the lists are empty.</p>
          )
        }
      </Loaded>
      <div class="screen-only">
        <ResultTable
          {...result}
          table="members"
          columns={["symbol", ...partner, "degree", "lists"]}
          pageSize={10}
        />
      </div>
    </div>
  );
}
