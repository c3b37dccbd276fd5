import { jobLink, setQuery, useQuery } from "../address";
import { ALL, withQuery } from "../api/client";
import { useApi } from "../api/hooks";
import type { Dataset, Job, List } from "../api/types";
import { Loaded } from "../components/Loaded";
import { Pager } from "../components/Pager";
import { type PlainColumn, PlainTable } from "../components/PlainTable";
import { count, time } from "../format";
import { useMethods } from "../methods";
import { viewOf } from "../views/registry";
import { isActive, stageNames, withVariant } from "./describe";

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
    {
      repeatWhile: (list) => list.items.some(isActive),
    },
  );
  const datasets = useApi<List<Dataset>>(dataset ? null : withQuery("datasets", { limit: ALL }));
  const title = (job: Job) => methods.find(({ name }) => name === job.method)?.title ?? job.method;
  const owner = (job: Job) => datasets.data?.items.find(({ id }) => id === job.dataset)?.name;
  const columns: PlainColumn<Job>[] = [
    { title: "Job", cell: (job) => job.id },
    { title: "Analysis", cell: (job) => <a href={jobLink(job)}>{withVariant(title(job), job)}</a> },
    ...(dataset ? [] : [{ title: "Data set", cell: owner }]),
    { title: "Stages", cell: (job) => stageNames(job).join(" → ") },
    { title: "Result", cell: (job) => <Outcome job={job} /> },
    { title: "Submitted", cell: (job) => time(job.created_at) },
  ];
  return (
    <Loaded from={jobs}>
      {(list) =>
        list.total ? (
          <>
            <PlainTable label="Jobs" columns={columns} items={list.items} />
            <Pager list={list} onChange={(offset) => setQuery({ jobs: offset })} />
          </>
        ) : (
          <p class="placeholder">Nothing has been run yet.</p>
        )
      }
    </Loaded>
  );
}
