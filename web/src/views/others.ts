// The other jobs of a data set, for the views that set one job beside another.

import { ALL, withQuery } from "../api/client";
import { useApi } from "../api/hooks";
import type { Job, List } from "../api/types";
import type { Option } from "../components/controls";
import { describeJob } from "../job/describe";

/** The newest first. */
export function useFinishedJobs(dataset: string) {
  return useApi<List<Job>>(withQuery("jobs", { dataset, status: "succeeded", limit: ALL }));
}

export function isPairJob(job: Job): boolean {
  return job.summary?.pairs_tested !== undefined;
}

export function jobOption(job: Job): Option {
  return [job.id, `Job ${job.id} · ${describeJob(job)}`];
}
