// For each address on standard input, prints the seconds from opening it until its view is drawn.
// Each gets a browser context of its own, which has nothing cached.

import { createInterface } from "node:readline";
import { launchBrowser, settled } from "./support.mjs";

const browser = await launchBrowser();
for await (const address of createInterface(process.stdin)) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  await page.goto(address, { waitUntil: "commit" });
  await settled(page);
  const milliseconds = await page.evaluate(async () => {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const problem = document.querySelector(".problem, .placeholder");
    if (problem) throw new Error(`${location.hash}: ${problem.textContent}`);
    return performance.now();
  });
  await page.close();
  console.log(milliseconds / 1000);
}
await browser.close();
