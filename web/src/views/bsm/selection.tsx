// Which genes BSM's views show: those found by switch score, or those found by profile.

import { setQuery, useQuery } from "../../address";
import type { Job } from "../../api/types";
import { Select } from "../../components/controls";
import { count, counted } from "../../format";
import { fdrOf, summaryNumber } from "../../job/describe";

const CANDIDATES = 40;

/** The filters that leave the significant switches. */
export function switchFilters(job: Job) {
  return { max_switch_q: fdrOf(job), min_transitions: 1 };
}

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
