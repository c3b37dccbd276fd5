// The tabs that every finished job has, after its method's own.

import { useQuery } from "../address";
import { token } from "../api/token";
import type { Job, Method } from "../api/types";
import { Copyable } from "../components/buttons";
import { Setting } from "../components/controls";
import { Card, Facts } from "../components/layout";
import { Loaded } from "../components/Loaded";
import { cell, duration, label, sentences, time } from "../format";
import { viewOf } from "../views/registry";
import type { Result, ViewTab } from "../views/view";
import { curlCommand, givenParameters, methodsParagraph, parameterText } from "./describe";
import { followingMethods, NextSteps } from "./NextSteps";
import { ResultTable } from "./ResultTable";
import { useSources } from "./sources";

export function Summary({ job, method }: Result) {
  const facts = method.summary
    .filter(({ name }) => job.summary?.[name] != null)
    .map(({ name, help }) => ({ name: label(name), value: cell(job.summary?.[name]), help }));
  return facts.length ? (
    <Card title="Summary">
      <Facts facts={facts} />
    </Card>
  ) : null;
}

function Tables(result: Result) {
  const { tables } = result.method;
  const wanted = useQuery().table;
  const table = tables.find(({ name }) => name === wanted) ?? tables[0];
  if (!table) return null;
  return (
    <ResultTable
      key={table.name}
      {...result}
      table={table.name}
      pageSize={25}
      rowLink={viewOf(result.method).rowLinks?.[table.name]}
      controls={
        <Setting
          name="table"
          label="Table"
          value={table.name}
          options={tables.map(({ name }) => [name, label(name)])}
        />
      }
    />
  );
}

export function Repeat({ job }: { job: Job }) {
  return (
    <Card title="Repeat it" help="The same data, parameters and seed give the same result.">
      <Copyable code text={curlCommand(job, token.current() !== null)} />
    </Card>
  );
}

function Methods(result: Result) {
  const { job, method, dataset } = result;
  const { Headline, procedure } = viewOf(method);
  const sources = useSources(job, method);
  const given = givenParameters(job);
  const parameters = method.parameters
    .filter(({ name }) => name in given)
    .map(({ name, help }) => ({ name: label(name), value: parameterText(given[name]), help }));
  const seconds = (Date.parse(job.finished_at ?? "") - Date.parse(job.started_at ?? "")) / 1000;
  return (
    <>
      <Card title="Methods paragraph" help="A draft for your paper.">
        <Loaded from={sources}>
          {(text) => (
            <Copyable
              text={methodsParagraph(job, method, dataset, sentences([procedure?.(job), text]))}
            />
          )}
        </Loaded>
      </Card>
      {Headline && <Summary {...result} />}
      <Card
        title="Parameters"
        help={`Submitted on ${time(job.created_at)}. It took ${duration(seconds)}.`}
      >
        <Facts facts={parameters} />
      </Card>
      <Repeat job={job} />
    </>
  );
}

export const TABLES: ViewTab = { name: "tables", title: "Tables", View: Tables };
export const METHODS: ViewTab = { name: "methods", title: "For the paper", View: Methods };
const NEXT: ViewTab = { name: "next", title: "Next steps", View: NextSteps };

export function tabsOf({ job, method }: Result, methods: Method[]): ViewTab[] {
  const next = followingMethods(methods, job).length ? [NEXT] : [];
  return [...(viewOf(method).tabs ?? []), TABLES, METHODS, ...next];
}
