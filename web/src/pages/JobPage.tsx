import { go, jobLink, link, runLink } from "../address";
import { request } from "../api/client";
import { both, useApi } from "../api/hooks";
import type { Dataset, Job } from "../api/types";
import { ActionButton } from "../components/buttons";
import { Card, Notes, PageHeading, StageList, Tabs } from "../components/layout";
import { Loaded } from "../components/Loaded";
import { FilePrefix } from "../figures/Figure";
import { duration } from "../format";
import { chosenParameters, isActive, jobTitle } from "../job/describe";
import { downloadReport } from "../job/report";
import { earlierJobs } from "../job/sources";
import { Repeat, Summary, TABLES, tabsOf } from "../job/tabs";
import { findMethod, useMethods } from "../methods";
import { viewOf } from "../views/registry";
import type { Result } from "../views/view";

function Progress({ job }: { job: Job }) {
  const { phase, fraction, eta_seconds } = job.progress;
  return (
    <Card
      title={job.status === "queued" ? "Waiting for its turn" : "Running"}
      help="You can close this page. The job goes on, and this address will show its result."
      actions={
        <ActionButton action={() => request(`jobs/${job.id}/cancel`, { method: "POST" })}>
          Cancel
        </ActionButton>
      }
    >
      <progress class="wide" aria-label="Progress" value={fraction} />
      <div class="spread">
        <span role="status">{phase}</span>
        <span>
          {Math.floor(fraction * 100)}%{eta_seconds !== null && `, ${duration(eta_seconds)} left`}
        </span>
      </div>
    </Card>
  );
}

function Unfinished({ job }: { job: Job }) {
  return (
    <>
      {isActive(job) ? (
        <Progress job={job} />
      ) : (
        <Card title={job.status === "failed" ? "The job failed" : "The job was cancelled"}>
          {job.status === "failed" && <p class="problem">{job.error}</p>}
        </Card>
      )}
      <Notes notes={job.notes} open />
      <Repeat job={job} />
    </>
  );
}

function Finished({ tab, ...result }: Result & { tab?: string }) {
  const { job, method, dataset } = result;
  const { Headline = Summary } = viewOf(method);
  const tabs = tabsOf(result, useMethods());
  const { name, View } = tabs.find((one) => one.name === tab) ?? tabs[0] ?? TABLES;
  return (
    <FilePrefix value={`${dataset.name} ${method.name}`}>
      <Headline {...result} />
      <Notes notes={job.notes} />
      <Tabs label="Views" tabs={tabs} current={name} href={(other) => jobLink(job, other)} />
      <View key={name} {...result} />
    </FilePrefix>
  );
}

async function remove(job: Job) {
  await request(`jobs/${job.id}`, { method: "DELETE" });
  go(link(["datasets", job.dataset]));
}

function Actions(result: Result) {
  const { job } = result;
  const methods = useMethods();
  if (isActive(job)) return null;
  return (
    <>
      {job.status === "succeeded" && (
        <ActionButton action={() => downloadReport(result, methods)}>Download report</ActionButton>
      )}
      <a
        class="button"
        href={runLink(job.dataset, job.method, chosenParameters(job, result.method))}
      >
        Change and rerun
      </a>
      <ActionButton
        kind="danger"
        confirm="Delete this job and its results?"
        action={() => remove(job)}
      >
        Delete
      </ActionButton>
    </>
  );
}

function EarlierJobs({ job, method }: Result) {
  const ids = earlierJobs(job, method);
  return ids.length ? (
    <p class="muted">
      Builds on{" "}
      {ids.map((id, index) => (
        <>
          {index > 0 && ", "}
          <a href={jobLink({ id })}>job {id}</a>
        </>
      ))}
    </p>
  ) : null;
}

export function JobPage({ id, tab }: { id: string; tab?: string }) {
  const methods = useMethods();
  const loadingJob = useApi<Job>(`jobs/${id}`, { repeatWhile: isActive });
  const owner = useApi<Dataset>(loadingJob.data ? `datasets/${loadingJob.data.dataset}` : null);
  return (
    <Loaded from={both(loadingJob, owner)}>
      {([job, dataset]) => {
        const result = { job, dataset, method: findMethod(methods, job.method) };
        return (
          <div class="stack">
            <PageHeading
              title={jobTitle(job, result.method)}
              trail={[{ text: dataset.name, href: link(["datasets", dataset.id]) }]}
              here={`Job ${job.id}`}
              actions={<Actions {...result} />}
            >
              <StageList stages={job.stages} />
              <EarlierJobs {...result} />
            </PageHeading>
            {job.status === "succeeded" ? (
              <Finished {...result} tab={tab} />
            ) : (
              <Unfinished job={job} />
            )}
          </div>
        );
      }}
    </Loaded>
  );
}
