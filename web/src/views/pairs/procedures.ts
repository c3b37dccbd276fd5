// Each pair method's sentences of the methods paragraph.

import type { Job } from "../../api/types";
import { count, counted } from "../../format";
import { fdrOf, summaryNumber } from "../../job/describe";

/** `test` says what was measured of a pair, and when it was kept. */
function procedure(test: (job: Job, alpha: number) => string) {
  return (job: Job) =>
    [
      `For all ${count(summaryNumber(job, "pairs_tested"))} pairs of`,
      `${counted(summaryNumber(job, "genes_tested"), "gene")},`,
      test(job, Number(job.parameters.alpha)),
      `q-values were estimated from ${count(Number(job.parameters.controls))} control permutations;`,
      `${counted(summaryNumber(job, "significant"), "pair")} had q ≤ ${fdrOf(job)}.`,
    ].join(" ");
}

const correlationOf = (job: Job) =>
  `${job.parameters.correlation === "spearman" ? "Spearman" : "Pearson"}'s correlation`;

const adjustedP = (job: Job) =>
  `Westfall–Young adjusted p-value (${count(Number(job.parameters.permutations))} permutations of the stage labels)`;

export const sigProcedure = procedure((job, alpha) => {
  const floor = Number(job.parameters.floor);
  const least = floor ? `, with a denominator of at least ${counted(floor, "standard error")}` : "";
  const p =
    job.parameters.selection === "nominal"
      ? "nominal p-value under a random-walk null"
      : adjustedP(job);
  return `${correlationOf(job)} in each stage was Fisher-transformed, and gain and loss of co-expression were measured as the ratio of the two values${least}. A pair was kept when its ${p} was at most ${alpha} for both of its genes.`;
});

export const fisherProcedure = procedure(
  (job, alpha) =>
    `the difference between the stages in Fisher's z of ${correlationOf(job)} was divided by its standard error. A pair was kept when its ${adjustedP(job)} was at most ${alpha} for both of its genes.`,
);

export const ecfProcedure = procedure(
  (_, alpha) =>
    `the expected conditional F-statistic compared the two stages' regression lines of each gene on the other. A pair was kept when both statistics had p ≤ ${alpha} under a null simulated from independent normal values.`,
);

export const dagaProcedure = procedure(
  (job, alpha) =>
    `the ratio of late to early Fisher's z of ${correlationOf(job)} was set against one null for all pairs, the ratio of two independent normal distributions. A pair was kept when it lay in either tail, of ${alpha / 2} each.`,
);
