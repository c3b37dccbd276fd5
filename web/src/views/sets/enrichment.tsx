import type { Job } from "../../api/types";
import { Loaded } from "../../components/Loaded";
import { count, counted, number, percent } from "../../format";
import { fdrOf, summaryNumber } from "../../job/describe";
import { chanceExplains, Headline, NothingFound } from "../../job/Headline";
import { useTable } from "../../job/results";
import { takenRows } from "../../job/sources";
import type { MethodView, Result } from "../view";
import { ConceptMap } from "./ConceptMap";
import { DotPlot, setLink } from "./DotPlot";
import type { Enriched } from "./dotPlotDrawing";
import { groupName, setLabel } from "./names";

function EnrichmentHeadline({ job }: Result) {
  const best = useTable<Enriched>(job, "sets", { limit: 1 });
  const found = summaryNumber(job, "significant");
  const by = job.parameters.by as string;
  if (!found) {
    return (
      <NothingFound
        job={job}
        finding={`No gene set is enriched at a false discovery rate of ${percent(fdrOf(job))}.`}
        advice={[
          "A list of a few hundred genes: set Top.",
          by === "all"
            ? "Testing rising and falling genes apart: set By."
            : "Testing all the genes together: set By to all.",
          "A smaller collection, such as MSigDB's hallmarks.",
        ]}
      />
    );
  }
  const finding = (
    <>
      <strong>{counted(found, by === "all" ? "gene set" : "enrichment")}</strong>{" "}
      {by === "all"
        ? `of ${count(summaryNumber(job, "sets_tested"))} ${found === 1 ? "is" : "are"} enriched`
        : `${found === 1 ? "was" : "were"} found by ${by}, in ${counted(summaryNumber(job, "sets_tested"), "gene set")}`}
      . {chanceExplains(fdrOf(job) * found)}
    </>
  );
  return (
    <Loaded from={best}>
      {({ items: [set] }) => (
        <Headline finding={finding}>
          The genes come from {takenRows(job, "results")}.{" "}
          {set &&
            `The clearest set is ${setLabel(set.set)}${by === "all" ? "" : ` (${groupName(set.group)})`}, with ${count(set.hits)} of them where chance gives ${number(set.expected)}.`}
        </Headline>
      )}
    </Loaded>
  );
}

function procedure(job: Job): string {
  const { by, min_size, max_size } = job.parameters;
  return [
    `The genes in ${takenRows(job, "results")} were tested${by === "all" ? "" : `, apart by ${by as string},`}`,
    `for over-representation in the ${counted(summaryNumber(job, "sets_tested"), "gene set")} with`,
    `${count(Number(min_size))} to ${count(Number(max_size))} tested genes, by the hypergeometric tail.`,
    `The background was the ${counted(summaryNumber(job, "background"), "tested gene")} in the collection.`,
    `After Benjamini–Hochberg adjustment, ${count(summaryNumber(job, "significant"))} had q ≤ ${fdrOf(job)}.`,
  ].join(" ");
}

export const enrichmentView: MethodView = {
  Headline: EnrichmentHeadline,
  tabs: [
    { name: "sets", title: "Gene sets", View: DotPlot },
    { name: "concepts", title: "Concept map", View: ConceptMap },
  ],
  outcome: (job) => counted(summaryNumber(job, "significant"), "enrichment"),
  procedure,
  rowLinks: { sets: (job, row) => setLink(job, row) },
};
