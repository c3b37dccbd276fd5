// The page on a server that needs a token, behind a proxy's sub-path.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { plantedStudy } from "./study.mjs";
import { assertAccessible, downloaded, pageTests, parseTsv } from "./support.mjs";

const TOKEN = "a-token-for-this-test-only";
const PREFIX = "/lab/oncostage";

const test = pageTests({ token: TOKEN });

async function startProxy(target) {
  const proxy = createServer((incoming, outgoing) => {
    if (!incoming.url.startsWith(`${PREFIX}/`)) return outgoing.writeHead(404).end();
    const { method, headers } = incoming;
    const relayed = request(target + incoming.url.slice(PREFIX.length), { method, headers });
    relayed.on("response", (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
    );
    relayed.on("error", () => outgoing.destroy());
    incoming.pipe(relayed);
  });
  await once(proxy.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${proxy.address().port}${PREFIX}/`;
}

test(
  "the token is asked for once, and downloads work",
  async ({ page, service }) => {
    const job = await service.runJob((await service.api("datasets", plantedStudy())).id, "bsm");
    await page.goto(`${await startProxy(service.url)}#/jobs/${job.id}/genes`);
    const answer = async (text) => {
      await page.getByLabel("Token", { exact: true }).fill(text);
      await page.keyboard.press("Enter");
    };
    await answer("wrong");
    await page.getByText("did not accept").waitFor();
    await answer(TOKEN);
    await page.locator(".finding").waitFor();

    await page.reload();
    await assertAccessible(page);
    const { text } = await downloaded(
      page,
      page.getByRole("button", { name: "Download TSV" }).last(),
    );
    assert.equal(parseTsv(text).length, 1 + job.summary.significant_switches);
    const report = await downloaded(page, page.getByRole("button", { name: "Download report" }));
    assert.match(report.text, /Bearer \$ONCOSTAGE_TOKEN/);
    assert.ok(!report.text.includes(TOKEN));

    await page.getByRole("button", { name: "Forget the token" }).click();
    await page.getByRole("dialog").waitFor();
  },
  { refusals: [401] },
);
