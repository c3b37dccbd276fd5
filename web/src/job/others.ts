// Finished jobs to choose from, in a form or in a view that sets one job beside another.

import { useList } from "../api/hooks";
import type { Job } from "../api/types";
import { describeJob } from "./describe";

/** Those of one data set or, with null, of all. The newest first. */
export function useFinishedJobs(dataset: string | null) {
  return useList<Job>("jobs", { dataset, status: "succeeded" });
}

export function isPairJob(job: Job): boolean {
  return job.summary?.pairs_tested !== undefined;
}

export function jobOption(job: Job, datasetName?: string): [string, string] {
  return [job.id, [`Job ${job.id}`, datasetName, describeJob(job)].filter(Boolean).join(" · ")];
}
