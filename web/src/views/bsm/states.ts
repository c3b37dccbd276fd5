// BSM's states and classes: their names, order and colours.

import * as Plot from "@observablehq/plot";
import type { Job } from "../../api/types";
import { COOL, FAINT, MUTED, WARM } from "../../figures/colors";
import type { Key } from "../../figures/legend";
import { summaryNumber } from "../../job/describe";
import { statesOf } from "../../profiles";

export const CLASS_CAUTION =
  "A class describes a profile, not a function: liver genes look oncogene-like in liver metastases.";

const CLASSES = ["oncogene-like", "suppressor-like", "transient", "none"];

export function className(name: string): string {
  return name === "none" ? "no switch" : name;
}

export interface Profiled {
  profile: string;
  class: string;
}

export function byClass(a: Profiled, b: Profiled): number {
  return CLASSES.indexOf(a.class) - CLASSES.indexOf(b.class);
}

/** The first stage whose state is the opposite of an earlier one. */
function onset(states: number[]): number {
  const start = states.find(Boolean) ?? NaN;
  return states.indexOf(-start);
}

/** Within a class, the profiles that change early come first. */
export function byProfile(a: Profiled, b: Profiled): number {
  const [first, second] = [statesOf(a.profile), statesOf(b.profile)];
  const difference = first.map((state, index) => state - (second[index] ?? 0)).find(Boolean) ?? 0;
  const order = a.class === "oncogene-like" ? difference : -difference;
  return byClass(a, b) || onset(first) - onset(second) || order;
}

const UNCERTAIN = "#d5dae0";

export function stateColor(state: number): string {
  return state > 0 ? WARM : state < 0 ? COOL : UNCERTAIN;
}

export const STATE_KEYS: Key[] = [
  { label: "on", color: WARM, shape: "square" },
  { label: "uncertain", color: UNCERTAIN, shape: "square" },
  { label: "off", color: COOL, shape: "square" },
];

/** A sample is off below `low` and on above `high`. */
export interface Band {
  low: number;
  high: number;
}

export function bandOf(job: Job): Band {
  return { low: summaryNumber(job, "off_cutoff"), high: summaryNumber(job, "on_cutoff") };
}

/** The cut-off, and the band in which a sample is uncertain. */
export function bandMarks({ low, high }: Band) {
  return [
    Plot.rect([0], { y1: low, y2: high, fill: FAINT, fillOpacity: 0.4 }),
    Plot.ruleY([(low + high) / 2], { stroke: MUTED, strokeDasharray: "4 3" }),
  ];
}
