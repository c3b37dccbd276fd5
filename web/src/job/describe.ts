// A job in words.

import type { Dataset, Job, Method, Parameters } from "../api/types";
import { count, counted, listed, properName, sentences } from "../format";

export function isActive(job: Job): boolean {
  return job.status === "queued" || job.status === "running";
}

export function stageNames(job: Job): string[] {
  return job.stages.map((stage) => stage.name);
}

const withPreset = (name: string, { parameters: { preset } }: Job) =>
  typeof preset === "string" ? `${name}, ${preset} preset` : name;

/** The name of the job's test, or else of its method. */
export function analysisName(job: Job): string {
  return properName((job.parameters.test as string | undefined) ?? job.method);
}

/** The method's title, with the choice that makes it another analysis. */
export function jobTitle(job: Job, { title }: Method): string {
  return withPreset(job.parameters.test ? `${title} (${analysisName(job)})` : title, job);
}

/** What tells a job from the others of its data set. */
export function describeJob(job: Job): string {
  const name = withPreset(analysisName(job), job);
  return job.stages.length ? `${name}: ${stageNames(job).join(" → ")}` : name;
}

export function summaryNumber(job: Job, name: string): number {
  return Number(job.summary?.[name] ?? 0);
}

export function foundNothing(job: Job): boolean {
  return job.summary?.significant === 0;
}

export function fdrOf(job: Job): number {
  return Number(job.parameters.fdr ?? 1);
}

/** The parameters that have a value. */
export function givenParameters(job: Job): Parameters {
  return Object.fromEntries(Object.entries(job.parameters).filter(([, value]) => value !== null));
}

/** The parameters that differ from their defaults, which a form can then go on filling in. */
export function chosenParameters(job: Job, method: Method): Parameters {
  const preset = method.presets?.[job.parameters.preset as string];
  const chosen = method.parameters.filter(
    ({ name, default: fallback }) => job.parameters[name] !== (preset?.[name] ?? fallback ?? null),
  );
  return Object.fromEntries(chosen.map(({ name }) => [name, job.parameters[name]]));
}

export function parameterText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

const shellWord = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

export function curlCommand(job: Job, needsToken: boolean): string {
  const body = { dataset: job.dataset, method: job.method, parameters: givenParameters(job) };
  return [
    `curl ${shellWord(new URL("v1/jobs", document.baseURI).href)}`,
    ...(needsToken ? ['-H "Authorization: Bearer $ONCOSTAGE_TOKEN"'] : []),
    "-H 'Content-Type: application/json'",
    `-d ${shellWord(JSON.stringify(body))}`,
  ].join(" \\\n  ");
}

/** `procedure` holds the method's own sentences. */
export function methodsParagraph(job: Job, method: Method, dataset: Dataset, procedure: string) {
  const stages = job.stages.map((stage) => `${stage.name} (n = ${count(stage.count)})`);
  const parameters = Object.entries(givenParameters(job)).map(([name, value]) =>
    value === "auto" && job.summary?.[name]
      ? `${name} = ${job.summary[name]} (chosen automatically)`
      : `${name} = ${parameterText(value)}`,
  );
  return sentences([
    `The expression matrix (${counted(dataset.gene_count, "row")},`,
    `${counted(dataset.sample_count, "sample")}; SHA-256 ${dataset.sha256}) was analysed with`,
    `oncostage ${job.version}, method ${properName(method.name)}.`,
    stages.length > 0 && `The stages were, in order, ${listed(stages)}.`,
    procedure,
    `The parameters were: ${parameters.join("; ")}.`,
    method.citation && `Reference: ${method.citation.replace(/\.?$/, ".")}`,
  ]);
}
