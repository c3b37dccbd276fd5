// The views of the methods that follow BSM and SIG, on a study whose answers were planted.

import assert from "node:assert/strict";
import { MODULES, moduleStudy, ODD_SET } from "./study.mjs";
import {
  assertAccessible,
  assertFigureFiles,
  downloaded,
  downloadFigure,
  figureTexts,
  finding,
  pageTests,
  parseTsv,
  settled,
} from "./support.mjs";

const study = moduleStudy();
const { rising, falling, gained, lost, noise } = MODULES;
const pairsIn = (genes) => (genes.length * (genes.length - 1)) / 2;
const OUTCOME = { time_column: "months", event_column: "status", permutations: 200 };

const test = pageTests({
  async prepare(service) {
    const { id } = await service.upload("datasets", study.form);
    const gene_sets = (await service.upload("gene-sets", { file: study.sets })).id;
    const run = (method, parameters) => service.runJob(id, method, parameters);
    const ends = { stages: ["normal", "metastatic"], fdr: 0.01 };
    const [bsm, sig] = [await run("bsm", { fdr: 0.01 }), await run("sig", ends)];
    const differential = await run("differential", { test: "f", fdr: 0.001 });
    const lists = { Mine: [...rising.slice(0, 3), ...noise.slice(0, 2)] };
    const jobs = {
      bsm,
      sig,
      differential,
      fisher: await run("fisher", ends),
      ecf: await run("ecf", ends),
      daga: await run("daga", ends),
      overlap: await run("overlap", { jobs: [differential.id], lists }),
      enrichment: await run("enrichment", { job: bsm.id, gene_sets, by: "class" }),
      classify: await run("classify", { job: differential.id, top: 20 }),
      survival: await run("survival", { genes: noise.slice(0, 2), ...OUTCOME }),
      progression: await run("progression", { job: sig.id, permutations: 100 }),
      pathways: await run("pathways", { job: sig.id, gene_sets }),
    };
    return { ...jobs, run, gene_sets };
  },
});

const column = (page, place) => page.locator(`tbody td:nth-child(${place})`).allInnerTexts();
const sorted = (names) => [...names].sort();
const mark = (page, tip) => page.locator(`.drawing [data-tip^=${JSON.stringify(tip)}]`).first();
const assertHas = (texts, ...wanted) => {
  for (const text of wanted) assert.ok(texts.includes(text), `${text} is not in ${texts}`);
};

test("the volcano plot has the planted genes, and a point opens its gene", async (context) => {
  const { page, visit, differential } = context;
  await visit(`jobs/${differential.id}`);
  assert.match(await finding(page), /^19 genes of 178 differ/);
  assertHas(await figureTexts(page), "higher in metastatic (11)", "lower in metastatic (8)");
  await mark(page, falling[0]).dispatchEvent("click");
  await page.getByRole("heading", { name: `${falling[0]} by stage` }).waitFor();
  const [, ...points] = parseTsv((await downloadFigure(page, "TSV")).text);
  assert.deepEqual(
    points.map((point) => Number(point[2])),
    study.values.get(falling[0]),
  );
});

test("an overlap counts what is shared, and an UpSet bar lists it", async (context) => {
  const { page, visit, overlap, differential } = context;
  await visit(`jobs/${overlap.id}`);
  const name = `F-test (job ${differential.id})`;
  assert.match(await finding(page), /and Mine share 3 genes, where random lists would share 0.534/);
  assertHas(await figureTexts(page), name, "19", "5", "3", "0.534 by chance");
  await visit(`jobs/${overlap.id}/intersections`);
  assertHas(await figureTexts(page), name, "16", "3", "2");
  await page.locator('.drawing rect[data-tip$="3 genes"]').click();
  await settled(page);
  assert.deepEqual(sorted(await column(page, 1)), rising.slice(0, 3));
});

test("enrichment finds each class's set, and a dot opens its genes", async (context) => {
  const { page, visit, enrichment } = context;
  await visit(`jobs/${enrichment.id}`);
  assert.match(await finding(page), /^2 enrichments/);
  const names = ["oncogene-like", "suppressor-like", ODD_SET, "FALLING GENES"];
  assertHas(await figureTexts(page), ...names);
  await mark(page, ODD_SET).click();
  await page.getByRole("heading", { name: ODD_SET }).waitFor();
  assert.deepEqual(sorted((await page.locator(".copyable p").innerText()).split(", ")), rising);
  await visit(`jobs/${enrichment.id}/concepts`);
  assertHas(await figureTexts(page), ...names);
});

test(
  "“Copied” is said only of the genes that were copied",
  async ({ page, visit, enrichment }) => {
    await visit(`jobs/${enrichment.id}`);
    await mark(page, ODD_SET).click();
    await page.getByRole("button", { name: "Copy" }).click();
    await page.getByRole("button", { name: "Copied" }).waitFor();
    await mark(page, "HALLMARK_FALLING_GENES").click();
    await page.getByRole("heading", { name: "HALLMARK_FALLING_GENES" }).waitFor();
    assert.equal(await page.locator(".copyable button").innerText(), "Copy");
  },
  { permissions: ["clipboard-write"] },
);

test("a signature shows its confusion matrix and its genes", async (context) => {
  const { page, visit, classify, differential } = context;
  await visit(`jobs/${classify.id}`);
  assert.match(await finding(page), /^20 genes tell the stage of 100% .* 33.3%/);
  const counts = (await figureTexts(page)).filter((text) => /^\d+$/.test(text));
  assert.equal(counts.join(" "), "40 0 0 0 40 0 0 0 40");
  await visit(`jobs/${classify.id}/signature`);
  assertHas(await figureTexts(page), ...rising, ...falling);
  await mark(page, rising[0]).click();
  await page.waitForURL(`**/jobs/${differential.id}/genes?gene=${rising[0]}`);
});

test("the numbers at risk are those of the sample sheet", async (context) => {
  const { page, visit, service, survival } = context;
  await visit(`jobs/${survival.id}`);
  assert.match(await finding(page), /^The 2-gene signature predicts outcome/);
  const { items } = await service.api(`jobs/${survival.id}/risks?limit=200`);
  const ticks = [0, 10, 20, 30, 40, 50, 60];
  const atRisk = (group, tick) =>
    items.filter((one) => one.group === group && study.months.get(one.sample) >= tick).length;
  const expected = ["low", "high"].flatMap((group) => ticks.map((tick) => atRisk(group, tick)));
  assert.deepEqual((await figureTexts(page)).slice(-expected.length).map(Number), expected);
  await visit(`jobs/${survival.id}/coefficients`);
  const [header, first] = parseTsv((await downloadFigure(page, "TSV")).text);
  assert.equal(first[0], noise[0]);
  assert.ok(Math.abs(first[header.indexOf("coefficient")] - 1) < 0.4, "1 was planted");
});

test("a rival starts from the job's samples, and shows the planted pairs", async (context) => {
  const { page, visit, service, sig } = context;
  await visit(`jobs/${sig.id}/next`);
  await page.getByRole("link", { name: "(Fisher)" }).click();
  await page.getByText("Estimated time").waitFor();
  await page.getByRole("button", { name: "Run", exact: true }).click();
  assert.match(await finding(page), /^2[56] gene pairs change .* from normal to metastatic/);
  const { id, parameters } = await service.api(`jobs/${page.url().split("/").at(-1)}`);
  assert.equal(parameters.fdr, 0.01);
  await visit(`jobs/${id}/network`);
  assertHas(await figureTexts(page), ...gained, ...lost);
});

test("progression scores stand beside chance and beside a rival's", async (context) => {
  const { page, visit, progression, ecf, fisher, gene_sets } = context;
  const pairs = pairsIn(gained) + pairsIn(lost);
  await visit(`jobs/${progression.id}`);
  assert.match(await finding(page), new RegExp(`^The ${pairs} pairs have a mean`));
  assert.match(
    (await figureTexts(page)).join("\n"),
    /The job's pairs 25 pairs[^]*Kept on shuffled/,
  );
  await visit(`jobs/${progression.id}/rivals`);
  assert.match((await figureTexts(page)).join("\n"), new RegExp(`ECF \\(job ${ecf.id}\\) only`));
  await page.getByLabel("Beside").selectOption(fisher.id);
  await page.getByLabel("Pairs").selectOption(gene_sets);
  await settled(page);
  const [, ...rows] = parseTsv((await downloadFigure(page, "TSV")).text);
  const both = rows.filter(([group]) => group === "both");
  assert.equal(both.length, pairsIn(gained.slice(0, 4)) + pairsIn(lost));
});

test("a click on a pathway opens its network, with its files", async (context) => {
  const { page, visit, pathways } = context;
  await visit(`jobs/${pathways.id}`);
  assertHas(await figureTexts(page), "The job's pairs (TPR)", "64%");
  await mark(page, "rewired").click();
  await page.getByRole("heading", { name: "rewired" }).waitFor();
  await settled(page);
  const svg = (await downloadFigure(page, "SVG")).text;
  const [edges] = svg.match(/<g [^>]*stroke-opacity.*?<\/g>/s);
  const lines = edges.match(/<line [^>]*>/g);
  assert.equal(lines.length, pairsIn(gained.slice(0, 4)) + pairsIn(lost));
  assert.equal(lines.filter((line) => line.includes("dasharray")).length, pairsIn(lost));
  const save = (format) =>
    downloaded(page, page.getByRole("button", { name: `Download ${format}` }));
  assert.equal((await save("GraphML")).text.match(/<edge /g).length, lines.length);
  assert.equal(JSON.parse((await save("Cytoscape JSON")).text).elements.nodes.length, 9);
});

test("the joined view has the gene that both switches and rewires", async (context) => {
  const { page, visit, bsm, sig } = context;
  for (const job of [bsm, sig]) {
    await visit(`jobs/${job.id}/joint`);
    assert.match(await page.locator(".opening").innerText(), /^1 gene both switches and rewires/);
    const cells = await page.locator("tbody td").allInnerTexts();
    assertHas(cells, gained[0], "oncogene-like", String(gained.length - 1));
    const svg = (await downloadFigure(page, "SVG")).text;
    assert.equal(svg.match(/<circle [^>]*fill="#e69f00"/g).length, 1);
  }
});

const OWN_TABS = {
  differential: ["volcano", "genes"],
  overlap: ["shared", "intersections"],
  enrichment: ["sets", "concepts"],
  classify: ["accuracy", "signature"],
  survival: ["curves", "coefficients"],
  progression: ["distribution", "rivals"],
  pathways: ["scores", "network"],
  fisher: ["joint"],
  ecf: ["pairs"],
  daga: ["shifts"],
};

for (const [method, tabs] of Object.entries(OWN_TABS)) {
  test(`the views of ${method} are accessible, and have their files and report`, async (context) => {
    const { page, visit } = context;
    for (const tab of tabs) {
      await visit(`jobs/${context[method].id}/${tab}`);
      await assertFigureFiles(page);
      for (const width of [768, 1280]) {
        await page.setViewportSize({ width, height: 900 });
        await assertAccessible(page);
      }
    }
    const { text } = await downloaded(page, page.getByRole("button", { name: "Download report" }));
    assert.doesNotMatch(text, /<script|<button|<select|<b>|Loading…|NaN|undefined/);
    assert.ok(text.match(/<figure/g).length >= tabs.length);
  });
}

test("finding nothing is a normal result of each", async (context) => {
  const { page, visit, service, run, gene_sets, fisher } = context;
  const flat = await run("differential", {
    test: "sam",
    stage_column: "batch",
    stages: ["b0", "b1"],
    fdr: 0.01,
  });
  const unrelated = (await service.upload("gene-sets", { file: study.unrelatedSets })).id;
  const cases = [
    [flat, /^No gene differs between b0 and b1/],
    [await run("overlap", { lists: { A: rising, B: falling } }), /^No two lists share/],
    [await run("enrichment", { job: flat.id, top: 20, gene_sets, fdr: 0.01 }), /^No gene set/],
    [await run("classify", { job: flat.id, top: 20 }), /does not clearly tell/],
    [await run("survival", { genes: noise.slice(5, 8), ...OUTCOME }), /does not clearly predict/],
    [await run("progression", { job: fisher.id }), /their method ignores it/],
    [await run("pathways", { job: fisher.id, gene_sets: unrelated }), /gather in no pathway/],
  ];
  for (const [job, sentence] of cases) {
    for (const tab of OWN_TABS[job.method]) {
      await visit(`jobs/${job.id}/${tab}`);
      assert.match(await page.locator(".headline.empty .finding").innerText(), sentence);
      assert.ok(await page.locator("figure, .placeholder").count(), page.url());
      assert.equal(await page.locator(".problem").count(), 0, page.url());
    }
  }
});

test("a sentence that does not apply leaves no gap in the methods paragraph", async (context) => {
  const { page, visit, service } = context;
  const { id } = await service.api("datasets/simulated", { model: "bsm", gene_count: 100 });
  await visit(`jobs/${(await service.runJob(id, "bsm", { uniformize: false })).id}/methods`);
  assert.match(await page.locator(".copyable p").innerText(), /100 genes\. A gene counted/);
});

test("a result outlives the job that it builds on", async (context) => {
  const { page, visit, service, run, sig, gene_sets } = context;
  const { id } = await run("sig", sig.parameters);
  const jobs = [
    await run("pathways", { job: id, gene_sets }),
    await run("progression", { job: id, permutations: 10 }),
  ];
  await fetch(`${service.url}/v1/jobs/${id}`, { method: "DELETE" });
  for (const job of jobs) {
    await visit(`jobs/${job.id}`);
    const { text } = await downloaded(page, page.getByRole("button", { name: "Download report" }));
    assert.match(text, new RegExp(`<figure[^]*needs job ${id}, which has been deleted`));
  }
});

test(
  "gene sets of other names are refused, with names from both sides",
  async ({ page, visit, bsm }) => {
    await visit(`jobs/${bsm.id}/next`);
    await page.getByRole("link", { name: "Enrichment" }).click();
    const buffer = Buffer.from("set\t\t7157\t672\t675\t1956\t2064\n");
    await page.getByLabel("GMT file").setInputFiles({ name: "ids.gmt", mimeType: "", buffer });
    assert.match(
      await page.getByRole("alert").innerText(),
      /(noise|rising)[^]*7157|7157[^]*(noise|rising)/,
    );
  },
  { refusals: [422] },
);
