import type { Job } from "../../api/types";
import { jobLink } from "../../address";
import { both } from "../../api/hooks";
import { Loaded } from "../../components/Loaded";
import { FAINT } from "../../figures/colors";
import { count, counted, number, percent, sentences } from "../../format";
import { fdrOf, summaryNumber } from "../../job/describe";
import {
  aboutCount,
  chanceExplains,
  Headline,
  mergingAdvice,
  NothingFound,
} from "../../job/Headline";
import { useTable } from "../../job/results";
import { geneLink } from "../genes";
import type { MethodView, Result } from "../view";
import { Fit } from "./Fit";
import { Genes } from "./Genes";
import { HeatMap } from "./HeatMap";
import { Profiles } from "./Profiles";
import { switchFilters } from "./selection";
import { stateColor } from "./states";

/** Switches are some of the genes that pass `switch_q`, so `fdr` times their number would be too
 * low a bound. This takes the false discoveries among all genes as good as the weakest switch. */
function ChanceSwitches({ job, switches }: { job: Job; switches: number }) {
  const weakest = useTable<{ switch_q: number }>(job, "genes", {
    ...switchFilters(job),
    sort: "-switch_q",
    limit: 1,
  });
  const q = weakest.data?.items[0]?.switch_q ?? fdrOf(job);
  const asGood = useTable(job, "genes", { max_switch_q: q, limit: 1 });
  return (
    <Loaded from={both(weakest, asGood)}>
      {([, { total }]) => (
        <Headline
          finding={
            <>
              <strong>{counted(switches, "gene")}</strong> of{" "}
              {count(summaryNumber(job, "genes_tested"))} {switches === 1 ? "switches" : "switch"}{" "}
              on or off between the stages. {chanceExplains(Math.min(switches, q * total))}
            </>
          }
        >
          They were found by their switch score. {byProfile(job)}
        </Headline>
      )}
    </Loaded>
  );
}

function byProfile(job: Job): string {
  const genes = summaryNumber(job, "significant");
  return genes
    ? `By profile, ${counted(genes, "gene depends", "genes depend")} on the stage, with or without a full switch (${aboutCount(fdrOf(job) * genes)} by chance).`
    : "No gene's profile is significant by itself.";
}

function BsmHeadline({ job }: Result) {
  const switches = summaryNumber(job, "significant_switches");
  const finding = `No gene switches on or off at a false discovery rate of ${percent(fdrOf(job))}.`;
  if (switches) return <ChanceSwitches job={job} switches={switches} />;
  if (summaryNumber(job, "significant")) {
    return <Headline finding={finding}>{byProfile(job)}</Headline>;
  }
  const advice = [mergingAdvice(job), "Leaving out samples that fail the data set's sample check."];
  return <NothingFound job={job} finding={finding} advice={advice} />;
}

function procedure(job: Job): string {
  const value = (name: string) => summaryNumber(job, name);
  return sentences([
    `The binary state model was applied to ${counted(value("genes_tested"), "gene")}.`,
    job.parameters.uniformize ? "Each value was replaced by its quantile within its sample." : "",
    `A gene counted as on in a sample above t = ${value("t")} and as off below it, or as uncertain`,
    `within u = ${value("u")} standard deviations of t, and took a state in a stage when at least`,
    `mp = ${value("mp")} of that stage's samples agreed (NF = ${number(value("nf"))}).`,
    `Profiles and switch scores were tested against ${count(Number(job.parameters.permutations))}`,
    "permutations of the stage labels, with Benjamini–Hochberg adjustment of their tail",
    `probabilities. At a false discovery rate of ${fdrOf(job)},`,
    `${counted(value("significant"), "gene")} had a significant profile and`,
    `${count(value("significant_switches"))} switched state.`,
  ]);
}

function Emblem() {
  const states = [-1, -1, 1, 1];
  const place = (state: number, index: number) => [20 + 48 * index, 32 - 20 * state];
  return (
    <svg viewBox="0 0 184 64" class="emblem" aria-hidden="true">
      <polyline points={states.map(place).join(" ")} fill="none" stroke={FAINT} stroke-width="3" />
      {states.map((state, index) => {
        const [cx, cy] = place(state, index);
        return <circle cx={cx} cy={cy} r="8" fill={stateColor(state)} />;
      })}
    </svg>
  );
}

export const bsmView: MethodView = {
  Headline: BsmHeadline,
  tabs: [
    { name: "heatmap", title: "Heat map", View: HeatMap },
    { name: "profiles", title: "Profiles", View: Profiles },
    { name: "genes", title: "Genes", View: Genes },
    { name: "fit", title: "Parameter grid", View: Fit },
  ],
  outcome: (job) => counted(summaryNumber(job, "significant_switches"), "switching gene"),
  procedure,
  handover: (job) =>
    `These go by profile, not by switch score. Unless Top says otherwise, they take the ${counted(summaryNumber(job, "significant"), "gene")} with a significant profile.`,
  rowLinks: {
    genes: geneLink,
    profiles: (job, { profile }) =>
      jobLink(job, "genes", { by: "profile", "genes.profile": profile, "genes.show": "all" }),
  },
  Emblem,
};
