import type { Job } from "../../api/types";
import { Loaded } from "../../components/Loaded";
import { count, counted, percent } from "../../format";
import { summaryNumber } from "../../job/describe";
import { Headline, NothingFound } from "../../job/Headline";
import { useTable } from "../../job/results";
import { takenRows } from "../../job/sources";
import type { MethodView, Result } from "../view";
import { Accuracy } from "./Accuracy";
import { Signature } from "./Signature";

/** Wilson's 95% confidence interval of a share among `size` samples. */
function wilson(share: number, size: number) {
  const z2 = 1.959964 ** 2 / size;
  const half = Math.sqrt(z2 * (share * (1 - share) + z2 / 4));
  return { low: (share + z2 / 2 - half) / (1 + z2), high: (share + z2 / 2 + half) / (1 + z2) };
}

function Finding({ job, samples }: { job: Job; samples: number }) {
  const share = (name: string) => percent(summaryNumber(job, name));
  const { low, high } = wilson(summaryNumber(job, "accuracy"), samples);
  const genes = summaryNumber(job, "genes");
  const detail = `With ${counted(samples, "sample")}, that accuracy could be anywhere from about ${Math.round(100 * Math.max(0, low))}% to ${Math.round(100 * high)}%. Choosing the genes on all samples first would claim ${share("apparent_accuracy")}, which is not a fair estimate.`;
  if (low <= summaryNumber(job, "majority_rate")) {
    return (
      <NothingFound
        job={job}
        finding={`The signature does not clearly tell the stages apart: it is right for ${share("accuracy")} of held-out samples, and always naming the largest stage for ${share("majority_rate")}.`}
        advice={[
          "More samples.",
          "Merging the stages that are confused, in the job that chose the genes.",
        ]}
      >
        {detail}
      </NothingFound>
    );
  }
  return (
    <Headline
      finding={
        <>
          {counted(genes, "gene tells", "genes tell")} the stage of{" "}
          <strong>{share("accuracy")} of held-out samples</strong>. Always naming the largest stage
          would be right for {share("majority_rate")}.
        </>
      }
    >
      {detail}
    </Headline>
  );
}

function ClassifyHeadline({ job }: Result) {
  return (
    <Loaded from={useTable(job, "predictions", { limit: 1 })}>
      {({ total }) => <Finding job={job} samples={total} />}
    </Loaded>
  );
}

function procedure(job: Job): string {
  const value = (name: string) => summaryNumber(job, name);
  const search = job.parameters.size
    ? `${counted(value("genes"), "gene")} that a genetic search chose among `
    : "";
  return [
    "Samples were assigned to the stage with the nearest centroid (Euclidean distance between",
    `within-sample quantiles), using ${search}${takenRows(job, "genes")}. In stratified`,
    `${count(value("folds"))}-fold cross-validation, with each patient's samples in one fold and the`,
    `genes chosen anew without each fold, the accuracy was ${percent(value("accuracy"))} (balanced,`,
    `${percent(value("balanced_accuracy"))}; majority rate, ${percent(value("majority_rate"))}).`,
    `With the genes chosen once on all samples, the apparent accuracy was ${percent(value("apparent_accuracy"))}.`,
  ].join(" ");
}

export const classifyView: MethodView = {
  Headline: ClassifyHeadline,
  tabs: [
    { name: "accuracy", title: "Accuracy", View: Accuracy },
    { name: "signature", title: "Signature", View: Signature },
  ],
  outcome: (job) => `${percent(summaryNumber(job, "accuracy"))} accuracy`,
  procedure,
};
