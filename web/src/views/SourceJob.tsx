import type { ComponentChildren } from "preact";
import type { Job } from "../api/types";
import { Loaded } from "../components/Loaded";
import { useFinishedJobs } from "../job/others";

interface Props {
  job: Job;
  /** Gets the job that `job` builds on, and all finished jobs of the data set. */
  children: (source: Job, jobs: Job[]) => ComponentChildren;
}

/** For a view that needs the earlier job's results, which may have been deleted. */
export function SourceJob({ job, children }: Props) {
  const id = job.parameters.job as string;
  const absent = <p class="placeholder">This view needs job {id}, which has been deleted.</p>;
  return (
    <Loaded from={useFinishedJobs(job.dataset)}>
      {({ items }) => {
        const source = items.find((one) => one.id === id);
        return source ? children(source, items) : absent;
      }}
    </Loaded>
  );
}
