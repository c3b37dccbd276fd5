// The pair methods other than SIG.

import type { Job } from "../../api/types";
import { count, counted } from "../../format";
import { fdrOf, summaryNumber } from "../../job/describe";
import type { MethodView } from "../view";
import { pairView } from ".";

/** `test` says what was measured of a pair, and when it was kept. */
function rivalView(test: (job: Job, alpha: number) => string): MethodView {
  const procedure = (job: Job) =>
    [
      `For all ${count(summaryNumber(job, "pairs_tested"))} pairs of`,
      `${counted(summaryNumber(job, "genes_tested"), "gene")},`,
      test(job, Number(job.parameters.alpha)),
      `q-values were estimated from ${count(Number(job.parameters.controls))} control permutations;`,
      `${counted(summaryNumber(job, "significant"), "pair")} had q ≤ ${fdrOf(job)}.`,
    ].join(" ");
  return { ...pairView, procedure };
}

const correlationOf = (job: Job) =>
  `${job.parameters.correlation === "spearman" ? "Spearman" : "Pearson"}'s correlation`;

export const fisherView = rivalView(
  (job, alpha) =>
    `the difference between the stages in Fisher's z of ${correlationOf(job)} was divided by its standard error. A pair was kept when its Westfall–Young adjusted p-value (${count(Number(job.parameters.permutations))} permutations of the stage labels) was at most ${alpha} for both of its genes.`,
);

export const ecfView = rivalView(
  (_, alpha) =>
    `the expected conditional F-statistic compared the two stages' regression lines of each gene on the other. A pair was kept when both statistics had p ≤ ${alpha} under a null simulated from independent normal values.`,
);

export const dagaView = rivalView(
  (job, alpha) =>
    `the ratio of late to early Fisher's z of ${correlationOf(job)} was set against one null for all pairs, the ratio of two independent normal distributions. A pair was kept when it lay in either tail, of ${alpha / 2} each.`,
);
