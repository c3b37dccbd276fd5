// The views of finished jobs, on the example study.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { plantedStudy } from "./study.mjs";
import {
  assertAccessible,
  assertFigureFiles,
  downloaded,
  downloadFigure,
  pageTests,
  parseTsv,
  settled,
} from "./support.mjs";

const test = pageTests({
  async prepare(service) {
    const dataset = await service.api("datasets/example", {});
    const { items } = await service.api("jobs");
    const jobs = await Promise.all(items.map(service.finished));
    return { dataset, ...Object.fromEntries(jobs.map((job) => [job.method, job])) };
  },
});

async function eachTab(page, action) {
  const tabs = await page.locator(".tabs a").all();
  assert.ok(tabs.length >= 4);
  for (const tab of tabs) {
    await tab.click();
    await settled(page);
    assert.equal(await page.locator(".problem").count(), 0, page.url());
    await action();
  }
}

for (const [screen, width] of Object.entries({ desktop: 1280, tablet: 768 })) {
  test(
    `every view is accessible on a ${screen}`,
    async ({ page, visit, dataset, bsm, sig }) => {
      for (const address of ["", "upload", `datasets/${dataset.id}/run/sig`]) {
        await visit(address);
        for (const fold of await page.locator("summary").all()) {
          await fold.evaluate((summary) => (summary.parentElement.open = true));
        }
        await assertAccessible(page);
      }
      for (const address of [`datasets/${dataset.id}`, `jobs/${bsm.id}`, `jobs/${sig.id}`]) {
        await visit(address);
        await eachTab(page, () => assertAccessible(page));
      }
    },
    { viewport: { width, height: 1024 } },
  );
}

test("every figure has its three files", async ({ page, visit, dataset, bsm, sig }) => {
  let figures = 0;
  for (const address of [`datasets/${dataset.id}`, `jobs/${bsm.id}`, `jobs/${sig.id}`]) {
    await visit(address);
    await eachTab(page, async () => {
      if (!(await page.locator("figure").count())) return;
      figures++;
      await assertFigureFiles(page);
    });
  }
  assert.ok(figures >= 9);
});

test("the example is one click from the start", async ({ page, visit, bsm }) => {
  await visit("");
  await page.getByRole("button", { name: "Open the example" }).click();
  await page.waitForURL(/datasets/);
  await page.getByRole("table").getByRole("link", { name: "BSM" }).click();
  const finding = await page.locator(".finding").innerText();
  assert.match(finding, new RegExp(`^${bsm.summary.significant_switches} genes .* Chance`));
});

test("a table is sorted, filtered, searched and paged, and all of it survives a reload", async (context) => {
  const { page, visit, service, sig } = context;
  async function assertShows(query) {
    await settled(page);
    const { items } = await service.api(`jobs/${sig.id}/pairs?limit=25&${query}`);
    assert.ok(items.length > 0);
    assert.deepEqual(
      await page.locator("tbody td:nth-child(-n + 2)").allInnerTexts(),
      items.flatMap((pair) => [pair.gene_a, pair.gene_b]),
    );
    return items;
  }
  await visit(`jobs/${sig.id}/tables`);
  await assertShows("");
  await page.getByRole("button", { name: "r late" }).click();
  await page.getByRole("button", { name: "Filter" }).click();
  await page.getByLabel("Rows where").selectOption("direction");
  await page.getByLabel("Value").fill("gain");
  await page.keyboard.press("Enter");
  await assertShows("sort=r_late&direction=gain");
  await page.getByRole("button", { name: "Next" }).click();
  await page.reload();
  const [{ gene_a }] = await assertShows("sort=r_late&direction=gain&offset=25");

  await page.getByLabel("Search").fill(gene_a);
  await page.waitForURL(/search/);
  const found = await assertShows(`sort=r_late&direction=gain&search=${gene_a}`);
  const save = (format) =>
    downloaded(page, page.getByRole("button", { name: `Download ${format}` }));
  assert.equal(parseTsv((await save("TSV")).text).length, 1 + found.length);
  assert.match((await save("CSV")).text, /gene_a,gene_b/);
  assert.equal((await save("Excel")).bytes.toString("latin1", 0, 2), "PK");

  await page.locator("tbody tr").last().locator("td").last().click();
  await settled(page);
  const [header] = parseTsv((await downloadFigure(page, "TSV")).text);
  assert.deepEqual(header.slice(2), [found.at(-1).gene_a, found.at(-1).gene_b]);
});

test("the methods paragraph is complete, and the curl command repeats the job", async (context) => {
  const { page, visit, service, dataset, bsm } = context;
  await visit(`jobs/${bsm.id}/methods`);
  const paragraph = await page.locator(".copyable p").innerText();
  for (const part of [dataset.sha256, `oncostage ${bsm.version}`, "seed = 1", "Martinez"]) {
    assert.ok(paragraph.includes(part), part);
  }
  const command = `${await page.locator("pre").innerText()} --silent --noproxy '*'`;
  const again = await service.finished(JSON.parse(execSync(command)));
  assert.deepEqual([again.parameters, again.summary], [bsm.parameters, bsm.summary]);
});

test("a report stands alone", async ({ page, visit, service, bsm, sig }) => {
  for (const job of [bsm, sig]) {
    await visit(`jobs/${job.id}`);
    const finding = await page.locator(".finding").innerText();
    const { text } = await downloaded(page, page.getByRole("button", { name: "Download report" }));
    assert.doesNotMatch(text, /<script|<button|(src|href)="(?!data:)|Loading…/);
    const path = join(service.folder, `${job.method}.html`);
    await writeFile(path, text);
    const report = await page.context().newPage();
    await report.goto(`file://${path}`);
    assert.equal(await report.locator(".finding").innerText(), finding);
    assert.ok((await report.locator(".drawing > svg").count()) >= 4);
    assert.ok((await report.locator("tbody tr").count()) > 100);
    await report.getByText("Methods paragraph").waitFor();
  }
});

test("finding nothing is a normal result", async ({ page, visit, service }) => {
  const { id } = await service.api("datasets", plantedStudy({ planted: false }));
  const runs = { bsm: {}, sig: { stages: ["normal", "primary"], alpha: 0.5 } };
  for (const [method, parameters] of Object.entries(runs)) {
    const job = await service.runJob(id, method, { ...parameters, fdr: 0.01 });
    await visit(`jobs/${job.id}`);
    assert.match(await page.locator(".headline").innerText(), /^No gene[^]*More samples/);
    assert.match(await page.locator("figure").innerText(), /not significant/i);
    await eachTab(page, () => {});
    await visit(`jobs/${job.id}/tables`);
    const rows = await page.locator("tbody tr").count();
    assert.ok(rows > 0);
    assert.equal(await page.getByTitle("not significant").count(), rows);
  }
});

test(
  "an address that leads nowhere says so",
  async ({ page, visit, sig }) => {
    await visit("jobs/999999");
    assert.match(await page.getByRole("alert").innerText(), /999999/);
    await visit(`jobs/${sig.id}/null?gene=nonesuch`);
    assert.match(await page.getByRole("alert").innerText(), /nonesuch/);
    await visit(`jobs/${sig.id}/network?gene=nonesuch`);
    assert.match(await page.locator("figcaption").innerText(), /^0 significant pairs/);
  },
  { refusals: [404] },
);
