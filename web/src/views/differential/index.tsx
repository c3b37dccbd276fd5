import type { Job } from "../../api/types";
import { count, counted, listed, number, percent, sentences } from "../../format";
import { fdrOf, stageNames, summaryNumber } from "../../job/describe";
import { chanceExplains, Headline, mergingAdvice, NothingFound } from "../../job/Headline";
import { geneLink } from "../genes";
import type { MethodView, Result } from "../view";
import { Genes } from "./Genes";
import { Volcano } from "./Volcano";

const TESTS: Record<string, string> = {
  t: "Welch's t-test",
  wilcoxon: "the Wilcoxon rank-sum test",
  f: "the F-test of a one-way analysis of variance",
  sam: "the multiclass statistic of SAM",
  copa: "COPA",
  outlier_sum: "the outlier sum",
  barcode: "a barcode test of the share of samples that express it",
};

const testOf = (job: Job) => job.parameters.test as string;

function DifferentialHeadline({ job }: Result) {
  const genes = summaryNumber(job, "significant");
  const between = job.stages.length === 2 ? listed(stageNames(job)) : "the stages";
  if (!genes) {
    return (
      <NothingFound
        job={job}
        finding={`No gene differs between ${between} by ${TESTS[testOf(job)]}, at a false discovery rate of ${percent(fdrOf(job))}.`}
        advice={[
          mergingAdvice(job),
          ["copa", "outlier_sum", "barcode"].includes(testOf(job)) &&
            "For genes that change in most of a stage's samples: a test of means, such as SAM.",
          "For several samples from each patient: their column as Blocks.",
        ]}
      />
    );
  }
  return (
    <Headline
      finding={
        <>
          <strong>{counted(genes, "gene")}</strong> of {count(summaryNumber(job, "genes_tested"))}{" "}
          {genes === 1 ? "differs" : "differ"} between {between}.{" "}
          {chanceExplains(fdrOf(job) * genes)}
        </>
      }
    >
      Each gene was tested with {TESTS[testOf(job)]}. The significant genes are those with q ≤{" "}
      {fdrOf(job)}.
    </Headline>
  );
}

function procedure(job: Job): string {
  const { blocks, permutations } = job.parameters;
  const test = testOf(job);
  const isShuffled = Boolean(blocks) || !["t", "wilcoxon", "f"].includes(test);
  return sentences([
    `Each of ${counted(summaryNumber(job, "genes_tested"), "gene")} was tested with ${TESTS[test]}${test === "sam" ? ` (s0 = ${number(summaryNumber(job, "s0"))})` : ""}.`,
    ["t", "wilcoxon"].includes(test) &&
      job.stages.length > 2 &&
      `Each stage was set against all others, and the strongest result was taken${isShuffled ? "" : ", with Bonferroni's correction for the number of stages"}.`,
    isShuffled &&
      `p-values came from ${count(Number(permutations))} permutations of the stage labels${blocks ? " within blocks" : ""}, pooled over the genes.`,
    `After Benjamini–Hochberg adjustment, ${counted(summaryNumber(job, "significant"), "gene")} had q ≤ ${fdrOf(job)}.`,
  ]);
}

export const differentialView: MethodView = {
  Headline: DifferentialHeadline,
  tabs: [
    { name: "volcano", title: "Volcano", View: Volcano },
    { name: "genes", title: "Genes", View: Genes },
  ],
  outcome: (job) => counted(summaryNumber(job, "significant"), "significant gene"),
  procedure,
  rowLinks: { genes: geneLink },
};
