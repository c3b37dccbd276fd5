import { go, jobLink, link, setQuery, useQuery } from "../address";
import { request } from "../api/client";
import { useAction, useApi } from "../api/hooks";
import type { Dataset, Job, Method, Parameter, Parameters, Plan } from "../api/types";
import { Card, Notes, PageHeading, StageList } from "../components/layout";
import { Loaded } from "../components/Loaded";
import { Field, OtherProblem } from "../form/Field";
import { ParameterInput } from "../form/inputs";
import { toRequest, toRule } from "../form/stages";
import { bytes, duration, label } from "../format";
import { findMethod, useMethods } from "../methods";

/** A method that takes fewer stages than the data set has starts with the first and the last. */
function initialParameters(method: Method, dataset: Dataset): Parameters {
  if (method.max_stages !== 2 || dataset.stages.length <= 2) return {};
  const ends = [...dataset.stages.slice(0, 1), ...dataset.stages.slice(-1)];
  return { stages: ends.map(toRule).map(toRequest) };
}

const isWide = ({ type }: Parameter) => ["stages", "where", "jobs", "job", "lists"].includes(type);

function helpOf({ type, help, minimum, maximum }: Parameter): string {
  if (type === "stages")
    return "Earliest first. Drag a stage to move it, or onto another to merge the two.";
  const isNarrow = minimum != null && maximum != null && maximum <= 100;
  return isNarrow ? `${help} From ${minimum} to ${maximum}.` : help;
}

function RunForm({ dataset, method }: { dataset: Dataset; method: Method }) {
  const given: Parameters = {
    ...initialParameters(method, dataset),
    ...(JSON.parse(useQuery().parameters ?? "{}") as Parameters),
  };
  const body = { dataset: dataset.id, method: method.name, parameters: given };
  const missing = method.parameters.filter(({ name, required }) => required && !given[name]);
  const plan = useApi<Plan>(missing.length ? null : "jobs?dry_run=true", { body, delay: 200 });
  const submission = useAction();
  const problem = plan.problem ?? submission.problem;
  const preset = typeof given.preset === "string" ? method.presets?.[given.preset] : undefined;
  const stageColumn = method.max_stages
    ? ((given.stage_column as string | undefined) ?? dataset.stage_column)
    : null;

  function change(name: string, value: unknown) {
    // Another column has other labels.
    const stale = name === "stage_column" ? { stages: [] } : {};
    submission.reset();
    setQuery({ parameters: JSON.stringify({ ...given, ...stale, [name]: value }) });
  }

  const fields = (parameters: Parameter[]) => (
    <div class="fields">
      {parameters.map((parameter) => {
        const { name } = parameter;
        const fallback = name === "stage_column" ? dataset.stage_column : parameter.default;
        return (
          <div key={name} class={isWide(parameter) ? "wide" : undefined}>
            <Field name={name} label={label(name)} help={helpOf(parameter)} problem={problem}>
              {(labelling) => (
                <ParameterInput
                  {...{ parameter, dataset, stageColumn, labelling }}
                  value={given[name]}
                  fallback={preset?.[name] ?? fallback ?? undefined}
                  onChange={(value) => change(name, value)}
                />
              )}
            </Field>
          </div>
        );
      })}
    </div>
  );
  const isBasic = (parameter: Parameter) => parameter.basic || parameter.required;
  const rare = method.parameters.filter((parameter) => !isBasic(parameter));

  async function submit() {
    go(jobLink(await request<Job>("jobs", { method: "POST", body })));
  }
  return (
    <form
      class="with-aside"
      onSubmit={(event) => {
        event.preventDefault();
        if (!submission.busy) submission.start(submit);
      }}
    >
      <Card>
        {fields(method.parameters.filter(isBasic))}
        {rare.length > 0 && (
          <details>
            <summary>More parameters</summary>
            {fields(rare)}
          </details>
        )}
      </Card>
      <Card title="Before it starts">
        <div class="loaded stack" aria-busy={plan.busy} aria-live="polite">
          {missing.length > 0 && (
            <p>Choose: {missing.map(({ name }) => label(name)).join(", ")}.</p>
          )}
          {plan.data && (
            <>
              <StageList stages={plan.data.stages} />
              <Notes notes={plan.data.notes} open />
              <p>
                Estimated time: <strong>{duration(plan.data.estimate.seconds)}</strong>, with{" "}
                {bytes(plan.data.estimate.memory_bytes)} of memory.
              </p>
            </>
          )}
          <OtherProblem problem={problem} fields={method.parameters.map(({ name }) => name)} />
          {method.parameters.some(({ name }) => name === problem?.field) && (
            <p>Mend the field “{label(problem?.field ?? "")}” first.</p>
          )}
        </div>
        <button class="primary" aria-disabled={submission.busy}>
          Run
        </button>
      </Card>
    </form>
  );
}

export function RunPage({ datasetId, methodName }: { datasetId: string; methodName: string }) {
  const method = findMethod(useMethods(), methodName);
  return (
    <Loaded from={useApi<Dataset>(`datasets/${datasetId}`)}>
      {(dataset) => (
        <div class="stack">
          <PageHeading
            title={method.title}
            trail={[{ text: dataset.name, href: link(["datasets", dataset.id]) }]}
          >
            <p class="muted">{method.help}</p>
          </PageHeading>
          <RunForm dataset={dataset} method={method} />
        </div>
      )}
    </Loaded>
  );
}
