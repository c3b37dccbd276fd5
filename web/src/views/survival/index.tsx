import type { Job } from "../../api/types";
import { count, counted, listed, number, sentences } from "../../format";
import { summaryNumber } from "../../job/describe";
import { Headline, NothingFound } from "../../job/Headline";
import { takenRows } from "../../job/sources";
import type { MethodView, Result } from "../view";
import { Coefficients } from "./Coefficients";
import { Curves } from "./Curves";
import { covariatesOf, hazardText, predicts, pText } from "./measures";

function SurvivalHeadline({ job }: Result) {
  const value = (name: string) => summaryNumber(job, name);
  const covariates = covariatesOf(job);
  const beyond = covariates.length ? ` beyond ${listed(covariates)}` : "";
  const signature = `The ${count(value("genes"))}-gene signature`;
  const detail = `${counted(value("patients"), "patient")}, ${count(value("events"))} with an event, were each scored by a model fitted without them. The concordance is ${value("concordance").toFixed(2)}, where 0.5 is chance.`;
  if (!predicts(job)) {
    return (
      <NothingFound
        job={job}
        finding={`${signature} does not clearly predict outcome${beyond}: chance could do as well (${pText(job)}).`}
        advice={[
          "More events: a larger cohort, or a longer follow-up.",
          "Fewer genes. Decide on them beforehand: trying signatures until one passes makes its p-value too small.",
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
          {signature} <strong>predicts outcome</strong>
          {beyond}: the half of the patients that it scores highest fares worse ({hazardText(job)},{" "}
          {pText(job)}).
        </>
      }
    >
      {detail}{" "}
      {!job.parameters.job &&
        "This holds only if the genes were chosen without these patients' data."}
    </Headline>
  );
}

function procedure(job: Job): string {
  const value = (name: string) => summaryNumber(job, name);
  const covariates = covariatesOf(job);
  return sentences([
    `A Cox model (Efron's ties${value("penalty") ? `; ridge penalty ${number(value("penalty"))}` : ""})`,
    `was fitted to ${counted(value("genes"), "gene")}${job.parameters.job ? `, from ${takenRows(job, "genes")},` : ""}`,
    `in ${counted(value("patients"), "patient")} with ${counted(value("events"), "event")}${covariates.length ? `, adjusted for ${listed(covariates)}` : ""}.`,
    "Each patient's risk score came from 10-fold cross-validation, and the scores were split at their median.",
    job.parameters.job
      ? "Where that job had used these patients, its genes were chosen anew without each fold."
      : "",
    "The groups were compared by a one-sided log-rank test, whose p-value came from repeating the",
    `cross-validation on ${counted(value("shuffles"), "permutation")} of the outcomes`,
    `(${pText(job)}; ${hazardText(job)}; concordance ${value("concordance").toFixed(2)}).`,
  ]);
}

export const survivalView: MethodView = {
  Headline: SurvivalHeadline,
  tabs: [
    { name: "curves", title: "Survival curves", View: Curves },
    { name: "coefficients", title: "Coefficients", View: Coefficients },
  ],
  outcome: (job) => `log-rank ${pText(job)}`,
  procedure,
};
