// The tab that a BSM job and a pair job on one data set share.

import { jobLink, runLink, setQuery, useQuery } from "../../address";
import type { Job } from "../../api/types";
import { Select } from "../../components/controls";
import { Card } from "../../components/layout";
import { Loaded } from "../../components/Loaded";
import { isPairJob, jobOption, useFinishedJobs } from "../../job/others";
import type { MethodView, Result } from "../view";
import { Joined } from "./Joined";

function Invitation({ job }: { job: Job }) {
  const other = job.method === "bsm" ? "sig" : "bsm";
  return (
    <div class="screen-only">
      <Card title="Genes that both switch and rewire">
        <p>
          This view colours the network of changed gene pairs by how each gene switches. It needs a
          finished {other.toUpperCase()} job on this data set too.
        </p>
        <div>
          <a class="button primary" href={runLink(job.dataset, other)}>
            Run {other.toUpperCase()}
          </a>
        </div>
      </Card>
    </div>
  );
}

function Joint({ job, dataset }: Result) {
  const wanted = useQuery().with;
  const jobs = useFinishedJobs(job.dataset);
  const isBsm = job.method === "bsm";
  return (
    <Loaded from={jobs}>
      {({ items }) => {
        const partners = items.filter((one) => (isBsm ? isPairJob(one) : one.method === "bsm"));
        const partner =
          partners.find(({ id }) => id === wanted) ??
          partners.find(({ method }) => method === "sig") ??
          partners[0];
        if (!partner) return <Invitation job={job} />;
        const choice = (
          <>
            <Select
              label={isBsm ? "Pairs of" : "Switches of"}
              value={partner.id}
              options={partners.map((one) => jobOption(one))}
              onChange={(id) => setQuery({ with: id, offset: null })}
            />
            <a class="button" href={jobLink(partner)}>
              Open that job
            </a>
          </>
        );
        const [bsm, pairJob] = isBsm ? [job, partner] : [partner, job];
        return <Joined {...{ bsm, pairJob, dataset, choice }} />;
      }}
    </Loaded>
  );
}

export function withJointTab(view: MethodView): MethodView {
  return {
    ...view,
    tabs: [...(view.tabs ?? []), { name: "joint", title: "Switch and rewire", View: Joint }],
  };
}
