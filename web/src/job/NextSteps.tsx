// What can be run after a job: the methods that build on it, and those that ask the same question.

import { runLink } from "../address";
import type { Job, Method } from "../api/types";
import { Card } from "../components/layout";
import { MethodChoices } from "../components/MethodChoices";
import { acceptsJob } from "../form/references";
import { useMethods } from "../methods";
import { viewOf } from "../views/registry";
import type { Result } from "../views/view";
import { chosenParameters } from "./describe";

export function followingMethods(methods: Method[], job: Job): Method[] {
  return methods.filter((method) => method.parameters.some((one) => acceptsJob(one, job)));
}

function followingLink(job: Job, method: Method): string {
  const parameter = method.parameters.find((one) => acceptsJob(one, job));
  const value = parameter?.type === "jobs" ? [job.id] : job.id;
  return runLink(job.dataset, method.name, parameter && { [parameter.name]: value });
}

/** Runs `rival` with the job's samples and settings, as far as they mean the same to it. */
export function rivalLink(job: Job, method: Method, rival: Method): string {
  const helpIn = ({ parameters }: Method, name: string) =>
    parameters.find((parameter) => parameter.name === name)?.help;
  const shared = Object.entries(chosenParameters(job, method)).filter(
    ([name]) => helpIn(rival, name) === helpIn(method, name),
  );
  return runLink(job.dataset, rival.name, Object.fromEntries(shared));
}

export function NextSteps({ job, method }: Result) {
  const methods = useMethods();
  const rivals = methods.filter(
    (one) => one !== method && one.max_stages && one.tables[0]?.name === method.tables[0]?.name,
  );
  return (
    <>
      <Card title="Build on this result" help={viewOf(method).handover?.(job)}>
        <MethodChoices
          methods={followingMethods(methods, job)}
          href={(next) => followingLink(job, next)}
        />
      </Card>
      {rivals.length > 0 && (
        <Card
          title="Would another method find the same?"
          help="Each starts with this job's samples and stages. “Overlap of lists” then compares the results."
        >
          <MethodChoices methods={rivals} href={(rival) => rivalLink(job, method, rival)} />
        </Card>
      )}
    </>
  );
}
