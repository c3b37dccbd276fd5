import { go, link, runLink } from "../address";
import { request } from "../api/client";
import { useApi } from "../api/hooks";
import type { Dataset } from "../api/types";
import { ActionButton } from "../components/buttons";
import { Card, PageHeading, StageList, Tabs } from "../components/layout";
import { Loaded } from "../components/Loaded";
import { MethodChoices } from "../components/MethodChoices";
import { SampleCheck } from "../dataset/SampleCheck";
import { StageStep } from "../dataset/StageStep";
import { WhatWasRead } from "../dataset/WhatWasRead";
import { FilePrefix } from "../figures/Figure";
import { JobList } from "../job/JobList";
import { useMethods } from "../methods";

function Analyses({ dataset }: { dataset: Dataset }) {
  const methods = useMethods().filter(
    (method) =>
      !method.parameters.some((one) => one.type === "job" && one.required && !one.any_dataset),
  );
  return (
    <>
      <Card title="Jobs">
        <JobList dataset={dataset.id} />
      </Card>
      <Card title="Start an analysis">
        <MethodChoices methods={methods} href={({ name }) => runLink(dataset.id, name)} />
      </Card>
    </>
  );
}

const STEPS = [
  { name: "data", title: "1. What was read", View: WhatWasRead, next: "stages" },
  { name: "stages", title: "2. Stages", View: StageStep },
  { name: "check", title: "3. Sample check", View: SampleCheck, next: "analyses" },
  { name: "analyses", title: "4. Analyses", View: Analyses },
] as const;

async function remove(dataset: Dataset) {
  await request(`datasets/${dataset.id}?with_jobs=true`, { method: "DELETE" });
  go(link([]));
}

export function DatasetPage({ id, tab }: { id: string; tab?: string }) {
  const loading = useApi<Dataset>(`datasets/${id}`);
  const href = (name: string) => link(["datasets", id, name]);
  return (
    <Loaded from={loading}>
      {(dataset) => {
        const step = STEPS.find(({ name }) => name === tab) ?? STEPS[dataset.stages.length ? 3 : 0];
        const question = `Delete "${dataset.name}" and all of its jobs? This cannot be undone.`;
        return (
          <FilePrefix value={dataset.name}>
            <div class="stack">
              <PageHeading
                title={dataset.name}
                actions={
                  <ActionButton kind="danger" confirm={question} action={() => remove(dataset)}>
                    Delete
                  </ActionButton>
                }
              >
                <StageList stages={dataset.stages} />
              </PageHeading>
              <Tabs label="Steps" tabs={[...STEPS]} current={step.name} href={href} />
              <step.View dataset={dataset} reload={loading.reload} />
              {"next" in step && (
                <a class="button primary" href={href(step.next)}>
                  Continue to the {step.next}
                </a>
              )}
            </div>
          </FilePrefix>
        );
      }}
    </Loaded>
  );
}
