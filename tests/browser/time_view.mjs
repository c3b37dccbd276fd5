// Prints the seconds from opening an address in a new browser until its view is drawn.

import { launchBrowser, settled } from "./support.mjs";

const browser = await launchBrowser();
const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
await page.goto(process.argv[2], { waitUntil: "commit" });
await settled(page);
const milliseconds = await page.evaluate(async () => {
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const problem = document.querySelector(".problem");
  if (problem) throw new Error(problem.textContent);
  return performance.now();
});
console.log(milliseconds / 1000);
await browser.close();
