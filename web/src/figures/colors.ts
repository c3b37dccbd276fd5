// Every palette here stays distinct under the common kinds of colour blindness.

import * as Plot from "@observablehq/plot";

export const INK = "#1d2733";
export const MUTED = "#5a6675";
export const FAINT = "#c9d0d8";
/** What is not significant, or only there to compare with. */
export const GREY = "#aab3bd";

/** A result that has no direction. */
export const ACCENT = "#0b7a75";

/** On, higher, gained. */
export const WARM = "#bb3a2c";
/** Off, lower, lost. */
export const COOL = "#2166ac";

/** Okabe and Ito's colours, for groups that have no order. */
export const CATEGORIES = [
  "#0072b2",
  "#e69f00",
  "#009e73",
  "#cc79a7",
  "#56b4e9",
  "#d55e00",
  "#000000",
  "#b8ad1f",
];

/** A continuous scale, by default linear from 0 to 1. */
export function colorScale(options: Plot.ScaleOptions): (value: number) => string {
  const scale = Plot.scale({ color: { type: "linear", domain: [0, 1], ...options } });
  return (value) => scale.apply(value) as string;
}

const viridis = colorScale({ scheme: "viridis" });

/** From dark for the earliest stage to light for the latest. */
export function stageColors(count: number): string[] {
  const last = Math.min(0.86, 0.46 + 0.14 * count);
  return Array.from({ length: count }, (_, index) =>
    viridis(0.1 + ((last - 0.1) * index) / Math.max(1, count - 1)),
  );
}
