// One HTML file with all of a job's views. They are drawn by the page's own components, outside the
// document, and then frozen.

import { render } from "preact";
import type { Method } from "../api/types";
import { Notes, StageList } from "../components/layout";
import { fileName, saveFile } from "../files";
import { MethodsContext } from "../methods";
import { viewOf } from "../views/registry";
import type { Result } from "../views/view";
import { jobTitle } from "./describe";
import { ResultTable } from "./ResultTable";
import { METHODS, Summary } from "./tabs";

const TABLE_ROWS = 100;

function Report(result: Result) {
  const { job, method, dataset } = result;
  const { Headline = Summary, tabs = [] } = viewOf(method);
  return (
    <main class="stack report">
      <h1>
        {jobTitle(job, method)}: {dataset.name}
      </h1>
      <StageList stages={job.stages} />
      <Headline {...result} />
      <Notes notes={[...job.notes, ...dataset.notes]} open />
      {tabs.map(({ name, View }) => (
        <View key={name} {...result} />
      ))}
      {method.tables.map(({ name }) => (
        <ResultTable key={name} {...result} table={name} pageSize={TABLE_ROWS} />
      ))}
      <METHODS.View {...result} />
    </main>
  );
}

function whenLoaded(root: Element): Promise<void> {
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (root.querySelector('[aria-busy="true"]')) return;
      observer.disconnect();
      resolve();
    });
    observer.observe(root, { subtree: true, childList: true, attributes: true });
  });
}

async function frozenReport(result: Result, methods: Method[]): Promise<HTMLElement> {
  const root = document.createElement("body");
  const loaded = whenLoaded(root);
  render(
    <MethodsContext value={methods}>
      <Report {...result} />
    </MethodsContext>,
    root,
  );
  await loaded;
  const body = root.cloneNode(true) as HTMLElement;
  render(null, root);
  const problem = body.querySelector(".problem");
  if (problem) throw new Error(`The report could not be made. ${problem.textContent}`);
  for (const element of body.querySelectorAll(".screen-only")) element.remove();
  for (const element of body.querySelectorAll('a[href^="#/"], button')) {
    element.replaceWith(...element.childNodes);
  }
  return body;
}

export async function downloadReport(result: Result, methods: Method[]): Promise<void> {
  const body = await frozenReport(result, methods);
  const title = document.createElement("title");
  title.textContent = `${jobTitle(result.job, result.method)}: ${result.dataset.name}`;
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
  const page = `<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
${title.outerHTML}<style>${rules.map((rule) => rule.cssText).join("\n")}</style></head>
${body.outerHTML}</html>`;
  const name = fileName(result.dataset.name, result.method.name, "report");
  saveFile(`${name}.html`, new Blob([page], { type: "text/html" }));
}
