// From files to a downloaded figure, as a user goes.

import assert from "node:assert/strict";
import * as planted from "./study.mjs";
import {
  assertAccessible,
  downloadFigure,
  figureTexts,
  finding,
  pageTests,
  parseTsv,
  settled,
} from "./support.mjs";

const test = pageTests();
const study = planted.plantedStudy();
const files = planted.studyFiles(study);
const button = (page, name) => page.getByRole("button", { name, exact: true });
const link = (page, name) => page.getByRole("link", { name });

async function upload(page, { matrix, sheet }) {
  await page.getByLabel("Expression matrix").setInputFiles(matrix);
  await page.getByLabel("Sample sheet").setInputFiles(sheet);
  await button(page, "Upload").click();
}

async function uploadAndRun({ page, visit }, method) {
  await visit("");
  await link(page, "Upload your data").click();
  await upload(page, files);
  await page.getByText("154 genes × 72 samples").waitFor();
  await page.getByRole("cell", { name: String(study.values[0][0]), exact: true }).waitFor();
  await link(page, "Continue to the stages").click();
  await page.getByLabel("Column that holds the stages").selectOption("grade");
  for (const stage of planted.STAGES) await button(page, `Add ${stage} (24 samples)`).click();
  await button(page, "Save and check the samples").click();
  await page.getByRole("img", { name: "Principal components" }).waitFor();
  await link(page, "Continue to the analyses").click();
  await page.locator(`.choices a[href$="/${method}"]`).click();
  await page.getByText("Estimated time").waitFor();
  await button(page, "Run").click();
  await page.locator(".finding").waitFor();
  await settled(page);
}

test("BSM goes from upload to a downloaded heat map", async (context) => {
  const { page } = context;
  await uploadAndRun(context, "bsm");
  assert.match(await finding(page), /^2 genes of 154 switch/);

  const texts = await figureTexts(page);
  for (const text of ["oncogene-like", "primary (24)", planted.SWITCH_OFF]) {
    assert.ok(texts.includes(text), text);
  }

  const { bytes } = await downloadFigure(page, "PNG");
  assert.equal(bytes.toString("latin1", 1, 4), "PNG");
  assert.ok(bytes.readUInt32BE(16) > 4000, "wide enough for print");

  const [header, stages, on, off] = parseTsv((await downloadFigure(page, "TSV")).text);
  assert.deepEqual(header.slice(4), study.samples);
  assert.deepEqual(stages.slice(4), study.labels);
  assert.deepEqual(on.slice(2, 4), ["-1.1.1", "oncogene-like"]);
  assert.deepEqual(
    on.slice(4).map((value) => Number(value) > 0.5),
    study.labels.map((stage) => stage !== "normal"),
  );
  assert.equal(off[0], `'${planted.SWITCH_OFF}`, "a spreadsheet must not run it");

  await page
    .locator("figure image")
    .first()
    .click({ position: { x: 3, y: 3 } });
  await page.getByRole("heading", { name: `${planted.SWITCH_ON} by stage` }).waitFor();
  assert.equal(await page.locator("main img").count(), 0);
});

test("SIG goes from upload to a downloaded pair and network", async (context) => {
  const { page } = context;
  await uploadAndRun(context, "sig");
  assert.match(await finding(page), /from normal to metastatic/);

  const texts = await figureTexts(page);
  for (const text of planted.PAIR) assert.ok(texts.includes(text), text);
  assert.ok(texts.includes("metastatic r = 1.00, n = 24"));

  const [, ...points] = parseTsv((await downloadFigure(page, "TSV")).text);
  const uploaded = study.values[study.genes.indexOf(planted.PAIR[0])];
  assert.deepEqual(
    points.map((point) => Number(point[2])),
    uploaded.filter((_, index) => study.labels[index] !== "primary"),
  );

  await page.locator("figcaption").getByRole("link", { name: planted.PAIR[0] }).click();
  await page.reload();
  await page.getByRole("heading", { name: `Neighbourhood of ${planted.PAIR[0]}` }).waitFor();
  const labels = await figureTexts(page);
  for (const text of [...planted.PAIR, "gained in metastatic"]) assert.ok(labels.includes(text));

  const gene = page.locator(".targets circle").first();
  const drawn = (await downloadFigure(page, "SVG")).text;
  await gene.hover();
  const { x, y, width, height } = await gene.boundingBox();
  const tip = await page.locator(".tooltip").boundingBox();
  assert.ok(Math.abs(tip.y - y - height / 2) < 20, "the tooltip is at the pointer");
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + 40, y + height / 2 + 30, { steps: 3 });
  await page.mouse.up();
  await settled(page);
  const moved = await gene.boundingBox();
  assert.deepEqual([moved.x - x, moved.y - y].map(Math.round), [40, 30]);
  assert.notEqual((await downloadFigure(page, "SVG")).text, drawn);

  await page.getByRole("button", { name: "Zoom in" }).click();
  await settled(page);
  assert.ok((await gene.boundingBox()).width > 1.3 * width);
  await page.getByRole("button", { name: "Fit" }).click();
  await page.locator(".targets line").click();
  await page.getByRole("heading", { name: planted.PAIR.join(" and ") }).waitFor();
});

test(
  "a failed upload says why beside its field, and keeps the other files",
  async ({ page, visit, service }) => {
    const before = (await service.api("datasets")).total;
    const broken = structuredClone(study);
    broken.values[3][5] = "high";
    await visit("upload");
    await upload(page, { ...files, matrix: planted.studyFiles(broken).matrix });
    assert.match(await page.locator('[data-field="matrix"] .problem').innerText(), /high/);
    assert.equal((await service.api("datasets")).total, before);
    await assertAccessible(page);

    await page.getByLabel("Expression matrix").setInputFiles(files.matrix);
    await button(page, "Upload").click();
    await page.getByRole("cell", { name: "grade", exact: true }).waitFor();
  },
  { refusals: [422] },
);

test("samples that the sheet lacks are named", async ({ page, visit }) => {
  const { sheet } = planted.studyFiles({ ...study, samples: study.samples.slice(0, -2) });
  await visit("upload");
  await upload(page, { ...files, sheet });
  await page.getByText("The sheet says nothing of 2 samples").waitFor();
  await page.getByText("s170, s171", { exact: true }).waitFor();
});

const shownStages = (page) => page.locator(".stage-editor li strong").allInnerTexts();

test("stages are ordered, merged and left out by keyboard", async ({ page, visit, service }) => {
  const { id } = await service.api("datasets", { ...study, stages: undefined });
  await visit(`datasets/${id}/stages`);
  assert.deepEqual(await shownStages(page), [], "no order is guessed");
  await button(page, "Add metastatic (24 samples)").press("Enter");
  for (let more = 0; more < 2; more++) await page.keyboard.press("Enter");
  await button(page, "Move later: metastatic").press("Enter");
  await page.keyboard.press("Enter");
  assert.deepEqual(await shownStages(page), planted.STAGES);
  await button(page, "Leave out: normal").press("Enter");
  assert.deepEqual(await shownStages(page), ["primary", "metastatic"]);
  await page.keyboard.press("Enter");
  await button(page, "Merge up: metastatic").press("Enter");
  await button(page, "Move earlier: normal").press("Enter");
  await button(page, "Save and check the samples").press("Enter");
  await page.waitForURL(/check$/);
  const { stages } = await service.api(`datasets/${id}`);
  assert.deepEqual(
    stages.map(({ name, count }) => `${name} ${count}`),
    ["normal 24", "primary+metastatic 48"],
  );
});

test("a stage is taken from another column", async ({ page, visit }) => {
  await visit("upload");
  await upload(page, files);
  await link(page, "Continue to the stages").click();
  await page.getByLabel("Column that holds the stages").selectOption("grade");
  await button(page, "Add primary (24 samples)").click();
  await page.getByText("Take a stage from another column").click();
  await page.getByLabel("Value").selectOption("b1");
  await button(page, "Add stage").click();
  await button(page, "Save and check the samples").click();
  await page.getByText("n = 36").waitFor();
  assert.deepEqual(await page.locator(".stages li").allTextContents(), [
    "b1 n = 36",
    "primary n = 12",
  ]);
});

test("stages are ordered, merged and left out by dragging", async ({ page, visit, service }) => {
  await visit(`datasets/${(await service.api("datasets", study)).id}/stages`);
  const stage = (name) => page.locator(".stage-editor li", { hasText: name });
  const drag = (from, to, y) =>
    from.dragTo(to, { sourcePosition: { x: 10, y: 10 }, targetPosition: { x: 200, y } });
  await drag(stage("metastatic"), stage("normal"), 4);
  assert.deepEqual(await shownStages(page), ["metastatic", "normal", "primary"]);
  await drag(stage("primary"), stage("metastatic"), 21);
  assert.deepEqual(await shownStages(page), ["metastatic+primary", "normal"]);
  await drag(stage("normal"), page.locator(".unused"), 10);
  assert.deepEqual(await shownStages(page), ["metastatic+primary"]);
});
