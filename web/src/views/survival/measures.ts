import type { Job } from "../../api/types";
import { number } from "../../format";
import { summaryNumber } from "../../job/describe";

export function predicts(job: Job): boolean {
  return summaryNumber(job, "logrank_p") <= 0.05;
}

/** Where no shuffle did as well, the p-value is only an upper bound. */
export function pText(job: Job): string {
  const p = summaryNumber(job, "logrank_p");
  const isBound = p * (summaryNumber(job, "shuffles") + 1) < 1.5;
  return `p ${isBound ? "≤" : "="} ${Number(p.toPrecision(2))}`;
}

/** There is no ratio where a group has no event. */
export function hazardText(job: Job): string {
  const ratio = job.summary?.hazard_ratio;
  return `hazard ratio ${typeof ratio === "number" ? number(ratio) : "not estimable"}`;
}

export function covariatesOf(job: Job): string[] {
  return (job.parameters.covariates as string[] | null) ?? [];
}
