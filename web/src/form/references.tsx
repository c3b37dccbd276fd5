// Inputs for parameters that name something stored: a finished job, or a collection of gene sets.

import { request } from "../api/client";
import { both, useAction, useList } from "../api/hooks";
import type { Dataset, GeneSets, Job, Parameter } from "../api/types";
import { Loaded, ProblemText } from "../components/Loaded";
import { counted } from "../format";
import { jobOption, useFinishedJobs } from "../job/others";
import { OneOf, SomeOf } from "./choices";
import type { InputProps } from "./Field";
import { FileDrop } from "./FileDrop";

export function acceptsJob(parameter: Parameter, job: Job): boolean {
  const isReference = parameter.type === "job" || parameter.type === "jobs";
  return isReference && (!parameter.choices?.length || parameter.choices.includes(job.method));
}

function useJobOptions(parameter: Parameter, own: Dataset) {
  const dataset = parameter.any_dataset ? null : own.id;
  const found = both(useFinishedJobs(dataset), useList<Dataset>("datasets"));
  const [jobs, datasets] = found.data ?? [];
  const data = jobs?.items
    .filter((job) => acceptsJob(parameter, job))
    .map((job) =>
      jobOption(job, datasets?.items.find(({ id }) => id === job.dataset && id !== own.id)?.name),
    );
  return { ...found, data };
}

export function JobInput(props: InputProps<string>) {
  const jobs = useJobOptions(props.parameter, props.dataset);
  return <Loaded from={jobs}>{(options) => <OneOf {...props} options={options} />}</Loaded>;
}

export function JobsInput(props: InputProps<string[]>) {
  const jobs = useJobOptions(props.parameter, props.dataset);
  return <Loaded from={jobs}>{(options) => <SomeOf {...props} options={options} />}</Loaded>;
}

export function GeneSetsInput(props: InputProps<string>) {
  const collections = useList<GeneSets>("gene-sets");
  const upload = useAction();
  async function add(file: File) {
    const body = new FormData();
    body.set("file", file);
    const { id } = await request<GeneSets>("gene-sets", { method: "POST", body });
    collections.reload();
    props.onChange(id);
  }
  const id = `${props.labelling.id}-file`;
  return (
    <div class="stack tight" aria-busy={upload.busy}>
      <Loaded from={collections}>
        {({ items }) => (
          <OneOf
            {...props}
            options={items.map((one) => [one.id, `${one.name} (${counted(one.set_count, "set")})`])}
          />
        )}
      </Loaded>
      <label id={`${id}-label`} for={id} class="help">
        Or add a GMT file, as MSigDB, Reactome and WikiPathways publish them
      </label>
      <FileDrop
        labelling={{ ...props.labelling, id, "aria-labelledby": `${id}-label` }}
        onChange={(file) => file && upload.start(() => add(file))}
      />
      <ProblemText problem={upload.problem} />
    </div>
  );
}
