// Which genes BSM's views show: those found by switch score, or those found by profile.

import { setQuery, useQuery } from "../../address";
import type { Job } from "../../api/types";
import { Select } from "../../components/controls";
import { statesOf } from "../../components/ProfileBadge";
import { COOL, WARM } from "../../figures/colors";
import type { Key } from "../../figures/legend";
import { count, counted } from "../../format";
import { fdrOf, summaryNumber } from "../../job/describe";

const CANDIDATES = 40;

export function useSelection(job: Job) {
  const counts = {
    switch: summaryNumber(job, "significant_switches"),
    profile: summaryNumber(job, "significant"),
  };
  const wanted = useQuery().by ?? (counts.switch || !counts.profile ? "switch" : "profile");
  const by = wanted === "profile" ? "profile" : "switch";
  const isEmpty = counts[by] === 0;
  const name = by === "switch" ? "switch score" : "profile";
  const qColumn = by === "switch" ? "switch_q" : "q";
  const sort = by === "switch" ? "-switch_score" : undefined;
  const filters = by === "switch" ? { min_transitions: 1 } : {};
  return {
    by,
    isEmpty,
    qColumn,
    sort,
    filters,
    /** For the figure endpoints, which take the table's filters. */
    query: isEmpty
      ? { sort, max_q: 1, limit: CANDIDATES }
      : { sort, ...filters, [`max_${qColumn}`]: fdrOf(job) },
    describe: (genes: number) =>
      isEmpty
        ? `Not significant: the ${counted(genes, "best candidate")} by ${name}`
        : `${counted(genes, "gene")} found by ${name}, ${qColumn.replace("_", " ")} ≤ ${fdrOf(job)}`,
    control: (
      <Select
        label="Found by"
        value={by}
        options={[
          ["switch", `switch score (${count(counts.switch)})`],
          ["profile", `profile (${count(counts.profile)})`],
        ]}
        onChange={(value) => setQuery({ by: value, profile: null, "genes.offset": null })}
      />
    ),
  } as const;
}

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
