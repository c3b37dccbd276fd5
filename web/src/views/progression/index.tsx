import type { Job } from "../../api/types";
import { count, counted, number, percent } from "../../format";
import { summaryNumber } from "../../job/describe";
import { Headline } from "../../job/Headline";
import { takenRows } from "../../job/sources";
import type { MethodView, Result } from "../view";
import { Distribution } from "./Distribution";
import { Rivals } from "./Rivals";
import { isSymmetric } from "./shapes";

function ProgressionHeadline({ job }: Result) {
  if (isSymmetric(job)) {
    return (
      <Headline
        isEmpty
        finding="These pairs do not depend on the order of the stages, because their method ignores it."
      >
        Its statistic is the same when the stages swap, so RS is 1 and every PS is 0 for any data.
        That says nothing against the pairs. Progression scores are for SIG and DAGA jobs.
      </Headline>
    );
  }
  const value = (name: string) => summaryNumber(job, name);
  const score = `a mean progression score of ${number(value("ps_mean"))}`;
  const pairs = `The ${counted(value("pairs"), "pair has", "pairs have")}`;
  const swapped = `When the stages swap, ${percent(value("rs"))} of them are kept again (RS; p = ${number(value("rs_p"))}). Any ratio inverts in a swap, so these measures show that a method has a direction, not that its pairs are right.`;
  if (value("ps_p") <= 0.05) {
    return (
      <Headline
        finding={
          <>
            {pairs} <strong>{score}</strong>, higher than shuffled labels give (p ={" "}
            {number(value("ps_p"))}).
          </>
        }
      >
        {swapped}
      </Headline>
    );
  }
  const finding = `${pairs} ${score}, which shuffled labels could give too (p = ${number(value("ps_p"))}).`;
  return (
    <Headline isEmpty finding={finding}>
      {swapped} Nor does this result speak against the pairs: go by their q-values.
    </Headline>
  );
}

function procedure(job: Job): string {
  const value = (name: string) => number(summaryNumber(job, name));
  return [
    `For ${takenRows(job, "pairs")}, the test was repeated with the two stages swapped.`,
    "The re-identification scale (RS) was the share of the pairs that were kept again in the same",
    "direction, and a pair's progression score (PS) was log10 of its nominal p-value after the swap",
    "over that before.",
    isSymmetric(job)
      ? "The statistic is symmetric in the stages, so RS was 1 and PS was 0."
      : `RS was ${value("rs")} (p = ${value("rs_p")}) and the mean PS ${value("ps_mean")} (p = ${value("ps_p")}), with one-sided p-values from those of ${count(Number(job.parameters.permutations))} permutations of the stage labels that kept any pair.`,
  ].join(" ");
}

export const progressionView: MethodView = {
  Headline: ProgressionHeadline,
  tabs: [
    { name: "distribution", title: "Against chance", View: Distribution },
    { name: "rivals", title: "Against another method", View: Rivals },
  ],
  outcome: (job) => `mean PS ${number(summaryNumber(job, "ps_mean"))}`,
  procedure,
};
