// The earlier jobs and the gene sets that a job builds on.

import { both, type Loading, useList } from "../api/hooks";
import type { GeneSets, Job, Method } from "../api/types";
import { counted } from "../format";
import { describeJob } from "./describe";

function idsOf(job: Job, method: Method, types: string[]): string[] {
  return method.parameters
    .filter(({ type }) => types.includes(type))
    .flatMap(({ name }) => (job.parameters[name] as string | string[] | null) ?? []);
}

export function earlierJobs(job: Job, method: Method): string[] {
  return idsOf(job, method, ["job", "jobs"]);
}

/** Sentences that name them. Lists are asked for, since a source may have been deleted. */
export function useSources(job: Job, method: Method): Loading<string> {
  const [jobIds, collectionIds] = [earlierJobs(job, method), idsOf(job, method, ["gene_sets"])];
  const jobs = useList<Job>(jobIds.length ? "jobs" : null);
  const collections = useList<GeneSets>(collectionIds.length ? "gene-sets" : null);
  const parts = [
    ...(jobs.data?.items ?? [])
      .filter(({ id }) => jobIds.includes(id))
      .reverse()
      .map((one) => {
        const place = one.dataset === job.dataset ? "" : ", on another data set";
        return `Job ${one.id} was ${describeJob(one)}${place}.`;
      }),
    ...(collections.data?.items ?? [])
      .filter(({ id }) => collectionIds.includes(id))
      .map(
        ({ name, set_count, sha256 }) =>
          `The gene sets were ${name} (${counted(set_count, "set")}; SHA-256 ${sha256}).`,
      ),
  ];
  return { ...both(jobs, collections), data: parts.join(" ") };
}

/** "the 215 best genes of job 3", for a job with the parameters `job` and `top`. */
export function takenRows({ parameters: { job, top } }: Job, nouns: string): string {
  const which =
    typeof top === "number"
      ? counted(top, `best of the ${nouns}`, `best ${nouns}`)
      : `significant ${nouns}`;
  return `the ${which} of job ${job as string}`;
}
