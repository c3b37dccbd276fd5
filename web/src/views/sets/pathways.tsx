import type { Job } from "../../api/types";
import { count, counted, percent } from "../../format";
import { fdrOf, summaryNumber } from "../../job/describe";
import { chanceExplains, Headline, NothingFound } from "../../job/Headline";
import { takenRows } from "../../job/sources";
import type { MethodView, Result } from "../view";
import { PathwayNetwork, pathwayLink } from "./PathwayNetwork";
import { Scores } from "./Scores";

function rates(job: Job): string {
  const value = (name: string) => summaryNumber(job, name);
  const judged = value("tp") + value("fp");
  return judged
    ? `Among ${takenRows(job, "pairs")}, ${count(judged)} ${judged === 1 ? "has" : "have"} both genes in the collection, and ${percent(value("tpr"))} of those share a set. Among all pairs of the tested genes, ${percent(value("tpr_background"))} do.`
    : `None of ${takenRows(job, "pairs")} has both its genes in the collection.`;
}

function PathwaysHeadline({ job }: Result) {
  const found = summaryNumber(job, "significant");
  if (!found) {
    return (
      <NothingFound
        job={job}
        finding={`The pairs gather in no pathway at a false discovery rate of ${percent(fdrOf(job))}.`}
        advice={[
          "More pairs: set Top.",
          "A smaller collection of larger sets, such as MSigDB's hallmarks.",
        ]}
      >
        {rates(job)} The best candidates are shown, marked as not significant.
      </NothingFound>
    );
  }
  return (
    <Headline
      finding={
        <>
          The pairs gather in <strong>{counted(found, "pathway")}</strong>.{" "}
          {chanceExplains(fdrOf(job) * found)}
        </>
      }
    >
      {rates(job)}
    </Headline>
  );
}

function procedure(job: Job): string {
  return [
    `For ${takenRows(job, "pairs")}, the true positive rate (TPR) was the share of the pairs with`,
    "two annotated genes whose genes had a set in common, and was set beside the same share among",
    "all pairs of the tested genes. The pathway enrichment score (PES) of a set was the largest",
    "deviation of a running sum over the pairs, by falling score, that rose at each pair within the",
    `set. Its p-value came from ${count(Number(job.parameters.permutations))} permutations of the`,
    "gene names; after Benjamini–Hochberg adjustment,",
    `${counted(summaryNumber(job, "significant"), "set")} had q ≤ ${fdrOf(job)}.`,
  ].join(" ");
}

export const pathwaysView: MethodView = {
  Headline: PathwaysHeadline,
  tabs: [
    { name: "scores", title: "Scores", View: Scores },
    { name: "network", title: "A pathway's network", View: PathwayNetwork },
  ],
  outcome: (job) => counted(summaryNumber(job, "significant"), "significant pathway"),
  procedure,
  rowLinks: { sets: (job, row) => pathwayLink(job, row) },
};
