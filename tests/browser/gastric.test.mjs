// Oh et al.'s gastric study, from its files to survival curves.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { assertAccessible, figureTexts, finding, pageTests, parseTsv } from "./support.mjs";

const folder = fileURLToPath(
  new URL("../../../shared/data/oh2018_gastric_gse26901/", import.meta.url),
);
const test = pageTests();

test(
  "Oh's study goes from upload to survival curves",
  async ({ page, visit }) => {
    const click = (role, name) => page.getByRole(role, { name }).click();
    async function run() {
      await page.getByText("Estimated time").waitFor();
      await click("button", /^Run$/);
      return finding(page);
    }
    page.setDefaultTimeout(120000);
    await visit("upload");
    await page.getByLabel("Expression matrix").setInputFiles(`${folder}expression.tsv.gz`);
    await page.getByLabel("Sample sheet").setInputFiles(`${folder}samples.tsv`);
    await click("button", /^Upload$/);
    await page.getByText("19,236 genes × 109 samples").waitFor();
    await click("link", "Continue to the stages");
    await page.getByLabel("Column that holds the stages").selectOption("stage");
    for (const stage of ["I", "II", "III", "IV"]) await click("button", `Add ${stage} (`);
    await click("button", "Save and check the samples");
    await click("link", "Continue to the analyses");
    await click("link", "(BSM)");
    assert.match(await run(), /of 19,236 switch/);

    await click("link", "Next steps");
    await click("link", "Survival");
    await page.getByLabel("Time column").selectOption("os_months");
    await page.getByLabel("Event column").selectOption("os_event");
    assert.match(await run(), /-gene signature/);
    await assertAccessible(page);

    const texts = await figureTexts(page);
    const groups = texts.flatMap((text) => text.match(/risk: (\d+) patients, (\d+) events/) ?? []);
    const [, low, lowEvents, , high, highEvents] = groups.map(Number);
    const [header, ...rows] = parseTsv(readFileSync(`${folder}samples.tsv`, "utf8"));
    const deaths = rows.filter((row) => row[header.indexOf("os_event")] === "1").length;
    assert.deepEqual([low, high, lowEvents + highEvents], [55, 54, deaths]);
    assert.ok(texts.includes("Number at risk"));
  },
  { skip: !existsSync(folder) && "../shared/data is absent" },
);
