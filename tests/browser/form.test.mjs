// The form that /v1/methods describes, and a job while it runs.

import assert from "node:assert/strict";
import { plantedStudy, SWITCH_OFF } from "./study.mjs";
import { assertAccessible, pageTests, settled } from "./support.mjs";

const test = pageTests({
  async prepare(service) {
    const dataset = await service.api("datasets", plantedStudy());
    return { dataset, bsm: await service.runJob(dataset.id, "bsm") };
  },
});

/** Submits the form, and gives the job that it made. */
async function run(page, service) {
  await settled(page);
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await page.waitForURL(/#\/jobs\//);
  return service.api(`jobs/${page.url().split("/").at(-1)}`);
}

test(
  "every method's form has every parameter",
  async ({ page, visit, service, dataset }) => {
    for (const method of (await service.api("methods")).items) {
      await visit(`datasets/${dataset.id}/run/${method.name}`);
      const fields = await page
        .locator("[data-field]:has(input, select, textarea, [role=group])")
        .evaluateAll((all) => all.map((field) => field.dataset.field));
      assert.deepEqual(fields.sort(), method.parameters.map(({ name }) => name).sort());
      await assertAccessible(page);
    }
  },
  { refusals: [422] },
);

test(
  "a wrong value is explained beside its field, and the form survives a reload",
  async ({ page, visit, service, dataset }) => {
    await visit(`datasets/${dataset.id}/run/bsm`);
    await page.getByText("More parameters").click();
    await page.getByLabel("Exclude samples").fill("s100, s101\ns124");
    await page.getByLabel("Uniformize").uncheck();
    await page.getByLabel("Uniformize").check();
    await page.getByLabel("Permutations").pressSequentially("many");
    await page.reload();
    assert.match(
      await page.locator('[data-field="permutations"] .problem').innerText(),
      /many|number/,
    );
    await page.getByLabel("Permutations").fill("200");
    await page.getByText("n = 22").waitFor();
    const { parameters } = await run(page, service);
    assert.equal(parameters.permutations, 200);
    assert.deepEqual(parameters.exclude_samples, ["s100", "s101", "s124"]);

    await page.getByRole("link", { name: "Change and rerun" }).click();
    assert.deepEqual((await run(page, service)).parameters, parameters);
  },
  { refusals: [422] },
);

test("a preset changes the defaults that the form shows", async ({ page, visit, dataset }) => {
  await visit(`datasets/${dataset.id}/run/sig`);
  await page.getByText("More parameters").click();
  await page.getByLabel("Preset").selectOption("paper");
  await settled(page);
  assert.equal(await page.getByLabel("Selection").inputValue(), "nominal");
  assert.equal(await page.getByLabel("Floor").getAttribute("placeholder"), "0");
});

test("a next step takes the job, and a GMT file", async ({ page, visit, service, bsm }) => {
  await visit(`jobs/${bsm.id}/next`);
  await page.locator('.choices a[href*="/enrichment"]').click();
  const noise = (from) => Array.from({ length: 60 }, (_, index) => `noise${from + index}`);
  const sets = [
    ["one", "", SWITCH_OFF, ...noise(0)],
    ["two", "", ...noise(60)],
  ];
  const buffer = Buffer.from(sets.map((set) => `${set.join("\t")}\n`).join(""));
  await page
    .getByLabel("GMT file")
    .setInputFiles({ name: "my.gmt", mimeType: "text/plain", buffer });
  await page.getByText("Estimated time").waitFor();
  const { parameters } = await run(page, service);
  assert.equal(parameters.job, bsm.id);
  assert.equal(parameters.gene_sets, (await service.api("gene-sets")).items[0].id);
  await page.locator(".tabs").waitFor();
  await assertAccessible(page);
});

test(
  "a next step takes pasted lists",
  async ({ page, visit, service, bsm }) => {
    await visit(`jobs/${bsm.id}/next`);
    await page.locator('.choices a[href*="/overlap"]').click();
    await page.getByLabel("Name of the list").fill("Mine");
    await page.getByLabel("Gene symbols").fill("noise1, noise2\nnoise3");
    await page.getByRole("button", { name: "Add this list" }).click();
    const { parameters } = await run(page, service);
    assert.deepEqual(parameters.jobs, [bsm.id]);
    assert.deepEqual(parameters.lists, { Mine: ["noise1", "noise2", "noise3"] });
  },
  { refusals: [422] },
);

test("a running job shows its progress, and can be cancelled and deleted", async (context) => {
  const { page, visit, service } = context;
  const { id } = await service.api("datasets/simulated", { model: "sig", gene_count: 5000 });
  const job = await service.api("jobs", {
    dataset: id,
    method: "sig",
    parameters: { controls: 100000 },
  });
  await visit(`jobs/${job.id}`);
  await page.waitForFunction(() => document.querySelector("progress").value > 0);
  await page.getByRole("button", { name: "Cancel" }).click();
  await page.getByText("The job was cancelled").waitFor();
  page.on("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Delete" }).click();
  await page.getByText("Nothing has been run yet").waitFor();
});
