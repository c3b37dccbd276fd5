// The real program and a real Chromium, for the browser tests and the page's benchmark.

import assert from "node:assert/strict";
import { File } from "node:buffer";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";

const require = createRequire(new URL("../../web/", import.meta.url));

export function launchBrowser() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  return require("playwright-core").chromium.launch({ executablePath });
}

/** Waits until the page has drawn all that it asked for. */
export async function settled(page) {
  await page.evaluate(
    () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))),
  );
  await page.waitForFunction(
    () => document.querySelector("h1, .problem") && !document.querySelector('[aria-busy="true"]'),
  );
}

async function startService(token) {
  const folder = await mkdtemp(join(tmpdir(), "oncostage-page-"));
  const options = ["serve", "--listen", "127.0.0.1:0", "--data-dir", join(folder, "data")];
  const program = spawn(process.env.ONCOSTAGE_PROGRAM, options, {
    env: { ...process.env, ...(token && { ONCOSTAGE_TOKEN: token }) },
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exited = once(program, "exit");
  const [line] = await Promise.race([once(createInterface(program.stdout), "line"), exited]);
  assert.match(String(line), /^listening on /, "the program did not start");
  const url = line.split(" ").at(-1);

  async function api(path, body) {
    const isForm = body instanceof FormData;
    const reply = await fetch(`${url}/v1/${path}`, {
      method: body ? "POST" : "GET",
      body: isForm ? body : JSON.stringify(body),
      headers: {
        ...(!isForm && { "Content-Type": "application/json" }),
        ...(token && { Authorization: `Bearer ${token}` }),
      },
    });
    const text = await reply.text();
    assert.ok(reply.ok, `${path}: ${text}`);
    return JSON.parse(text);
  }
  /** Each field is a text, or a file as textFile gives it. */
  function upload(path, fields) {
    const form = new FormData();
    for (const [name, value] of Object.entries(fields)) {
      form.set(name, value.buffer ? new File([value.buffer], value.name) : value);
    }
    return api(path, form);
  }
  async function finished(job) {
    while (!job.finished_at) job = await api(`jobs/${job.id}?wait=60`);
    assert.equal(job.status, "succeeded", job.error);
    return job;
  }
  return {
    url,
    folder,
    api,
    upload,
    finished,
    runJob: async (dataset, method, parameters = {}) =>
      finished(await api("jobs", { dataset, method, parameters })),
    async stop() {
      program.kill();
      await exited;
      await rm(folder, { recursive: true });
    },
  };
}

/** Chromium logs each refused request, whether or not the page expects it. */
const REFUSAL = /^Failed to load resource: the server responded with a status of (\d+)/;

/**
 * Starts one service and one browser for a file of tests, and gives its `test`. Each test gets a
 * fresh page, and fails on any error in the console (a breach of the security policy is one) but
 * the refusals whose statuses it lists.
 */
export function pageTests({ token, prepare } = {}) {
  let service, browser, prepared;
  before(async () => {
    [service, browser] = await Promise.all([startService(token), launchBrowser()]);
    prepared = await prepare?.(service);
  });
  after(() => Promise.all([browser?.close(), service?.stop()]));

  return (name, body, { refusals = [], skip, ...options } = {}) =>
    test(name, { skip }, async () => {
      const context = await browser.newContext({
        viewport: { width: 1280, height: 900 },
        ...options,
      });
      const errors = [];
      context.on("weberror", (error) => errors.push(error.error().stack));
      context.on("console", (message) => {
        const isExpected = refusals.includes(Number(message.text().match(REFUSAL)?.[1]));
        if (message.type() === "error" && !isExpected) errors.push(message.text());
      });
      const page = await context.newPage();
      async function visit(address) {
        await page.goto(`${service.url}/#/${address}`);
        await settled(page);
      }
      try {
        await body({ page, service, visit, ...prepared });
      } finally {
        await context.close();
        assert.deepEqual(errors, []);
      }
    });
}

/** Clicks, and gives the file that the click downloads. */
export async function downloaded(page, locator) {
  const [download] = await Promise.all([page.waitForEvent("download"), locator.click()]);
  const bytes = await readFile(await download.path());
  return { name: download.suggestedFilename(), bytes, text: bytes.toString() };
}

export function downloadFigure(page, format) {
  const figure = page.locator("figure").first();
  return downloaded(page, figure.getByRole("button", { name: `Download ${format}` }));
}

export function parseTsv(text) {
  return text
    .trimEnd()
    .split("\n")
    .map((line) => line.split("\t"));
}

export function finding(page) {
  return page.locator(".finding").innerText();
}

/** The texts in the first figure's SVG file, which must be well formed. */
export async function figureTexts(page) {
  return page.evaluate(
    (text) => {
      const file = new DOMParser().parseFromString(text, "image/svg+xml");
      if (file.querySelector("parsererror")) throw new Error("not XML");
      return [...file.querySelectorAll("text")].map((element) => element.textContent);
    },
    (await downloadFigure(page, "SVG")).text,
  );
}

export async function assertFigureFiles(page) {
  const { name, text } = await downloadFigure(page, "SVG");
  assert.match(name, /^[\w-]+\.svg$/);
  assert.match(text, /<text/);
  assert.doesNotMatch(text, /NaN|undefined|var\(--|<style/, page.url());
  assert.ok((await downloadFigure(page, "PNG")).bytes.length > 30000, page.url());
  const [header, ...rows] = parseTsv((await downloadFigure(page, "TSV")).text);
  assert.ok(rows.length > 0 && rows.every((row) => row.length === header.length), page.url());
}

/** Fails on a serious or critical finding of axe-core, or on a page wider than the window. */
export async function assertAccessible(page) {
  await settled(page);
  await page.evaluate(require("axe-core").source);
  const findings = await page.evaluate(async () =>
    (await window.axe.run({ preload: false, resultTypes: ["violations"] })).violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`),
  );
  assert.deepEqual(findings, [], page.url());
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  assert.ok(overflow <= 0, `${page.url()} is ${overflow} px too wide`);
}
