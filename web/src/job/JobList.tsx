import { jobLink, useQuery } from "../address";
import { withQuery } from "../api/client";
import { useApi, useList } from "../api/hooks";
import type { Dataset, Job, List } from "../api/types";
import { Loaded } from "../components/Loaded";
import { PagedTable, type PlainColumn } from "../components/PlainTable";
import { count, listed, time } from "../format";
import { findMethod, useMethods } from "../methods";
import { viewOf } from "../views/registry";
import { isActive, jobTitle, stageNames } from "./describe";
import { earlierJobs } from "./sources";

function Outcome({ job }: { job: Job }) {
  if (job.status === "running") {
    return <progress aria-label="Progress" value={job.progress.fraction} />;
  }
  if (job.status !== "succeeded") return <span class={`status ${job.status}`}>{job.status}</span>;
  const significant = job.summary?.significant;
  const plain = typeof significant === "number" ? `${count(significant)} significant` : "finished";
  return <>{viewOf({ name: job.method }).outcome?.(job) ?? plain}</>;
}

/** The jobs of one data set, or of all. */
export function JobList({ dataset }: { dataset?: string }) {
  const methods = useMethods();
  const jobs = useApi<List<Job>>(
    withQuery("jobs", { dataset, limit: 10, offset: useQuery().jobs }),
    { repeatWhile: (list) => list.items.some(isActive) },
  );
  const datasets = useList<Dataset>(dataset ? null : "datasets");
  const methodOf = (job: Job) => findMethod(methods, job.method);
  function basis(job: Job) {
    const earlier = earlierJobs(job, methodOf(job));
    if (!earlier.length) return stageNames(job).join(" → ");
    return `${earlier.length > 1 ? "jobs" : "job"} ${listed(earlier)}`;
  }
  const owner = (job: Job) => datasets.data?.items.find(({ id }) => id === job.dataset)?.name;
  const columns: PlainColumn<Job>[] = [
    { title: "Job", cell: (job) => job.id },
    { title: "Analysis", cell: (job) => <a href={jobLink(job)}>{jobTitle(job, methodOf(job))}</a> },
    ...(dataset ? [] : [{ title: "Data set", cell: owner }]),
    { title: "Based on", cell: basis },
    { title: "Result", cell: (job) => <Outcome job={job} /> },
    { title: "Submitted", cell: (job) => time(job.created_at) },
  ];
  return (
    <Loaded from={jobs}>
      {(list) =>
        list.total ? (
          <PagedTable label="Jobs" columns={columns} list={list} setting="jobs" />
        ) : (
          <p class="placeholder">Nothing has been run yet.</p>
        )
      }
    </Loaded>
  );
}
