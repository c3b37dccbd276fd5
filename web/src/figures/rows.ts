// Charts with one named row for each item, such as bars and dot plots.

import * as Plot from "@observablehq/plot";
import { percent } from "../format";
import { MUTED } from "./colors";
import { fitted, plot, widest } from "./drawing";

/** The left margin that `names` need, within a share of the figure's `width`. */
export function namesMargin(names: string[], width: number): number {
  return Math.min(Math.floor(width * 0.45), Math.max(40, widest(names))) + 10;
}

/** For a mark's `y`. Rows go by number, as two may have one name. */
export const rowNumber = (_: unknown, index: number) => index;

interface Options extends Plot.PlotOptions {
  width: number;
  rowHeight?: number;
}

export function rowChart(names: string[], { rowHeight = 20, ...options }: Options) {
  const {
    marginLeft = namesMargin(names, options.width),
    marginTop = 4,
    marginBottom = 44,
  } = options;
  return plot({
    height: names.length * rowHeight + marginTop + marginBottom,
    ...options,
    ...{ marginLeft, marginTop, marginBottom },
    y: {
      type: "band",
      domain: names.map(rowNumber),
      tickFormat: (index: number) => fitted(names[index] ?? "", marginLeft - 10),
      tickSize: 0,
      tickPadding: 8,
      paddingInner: 0.25,
      paddingOuter: 0.125,
      label: null,
      ...options.y,
    },
  });
}

/** Each value as text beside the end of its bar. */
export function barLabels<Item>(
  items: Item[],
  x: (item: Item) => number,
  text: (item: Item) => string,
) {
  return Plot.text(items, { x, y: rowNumber, text, textAnchor: "start", dx: 5 });
}

/** A few shares to compare, on an axis from 0. */
export function shareBars(
  width: number,
  bars: { name: string; share: number; color: string }[],
  label: string,
  most?: number,
) {
  return rowChart(
    bars.map(({ name }) => name),
    {
      width: Math.min(width, 720),
      marginRight: 56,
      rowHeight: 32,
      x: { label, domain: most ? [0, most] : undefined, ticks: 5, tickFormat: percent },
      marks: [
        Plot.barX(bars, { x: "share", y: rowNumber, fill: "color" }),
        barLabels(
          bars,
          ({ share }) => share,
          ({ share }) => percent(share),
        ),
        Plot.ruleX([0], { stroke: MUTED }),
      ],
    },
  );
}
