// The page itself: its looks, its states, its safety and its saved form.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { MARKUP } from "./fixture.mjs";
import { isolated, settled } from "./harness.mjs";
import { crowfly, viewing } from "./viewer.mjs";

const TOUR = ["api/", "collect", "POST /hives/1/harvest", "weighs the honey"];

for (const [colorScheme, isBright] of [
  ["light", true],
  ["dark", false],
]) {
  viewing(
    `every view is accessible in ${colorScheme}`,
    { context: { colorScheme } },
    async (viewer, { page, project }) => {
      const ground = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      assert.equal(Number(ground.match(/\d+/)[0]) > 128, isBright);
      await page.evaluate(axe.source);
      project.replace("api/store/ledger.py", "def record(", "def write_down(");
      for (const step of [
        ...TOUR.map((it) => () => viewer.search(it)),
        () => viewer.follow("Change"),
        () => viewer.choose("write_down"),
      ]) {
        await step();
        const { violations } = await page.evaluate(() => window.axe.run());
        assert.deepEqual(
          violations.map((it) => `${it.id}: ${it.nodes[0].html}`),
          [],
        );
      }
    },
  );
}

viewing(
  "a narrow window scrolls only down",
  { context: { viewport: { width: 380, height: 720 } } },
  async (viewer, { page }) => {
    for (const text of TOUR) {
      await viewer.search(text);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 380, text);
    }
    await viewer.search("collect");
    const [subject, canvas, panel] = await Promise.all(
      [viewer.box("collect"), page.locator("#canvas"), page.locator("#panel")].map((it) => it.boundingBox()),
    );
    assert.ok(subject.x >= 0 && subject.x + subject.width <= 380 && subject.height >= 35, "the subject can be read");
    assert.ok(panel.y >= canvas.y + canvas.height);
  },
);

viewing("names and source stay text", { options: ["label"] }, async (viewer, { page, project }) => {
  assert.ok((await viewer.text(".source")).includes(MARKUP));
  await viewer.search(MARKUP);
  assert.equal(await viewer.heading(), MARKUP);
  project.replace("api/routes/hives.py", "/hives/{hive}/harvest", "/<b>bold</b>");
  await viewer.search("post_harvest");
  assert.ok((await viewer.boxes()).includes("POST /<b>bold</b>"));
  assert.equal(await page.locator("main :is(img, script, b)").count(), 0);
});

viewing("waiting and failing say what to do", {}, async (viewer, { page, server }) => {
  await viewer.follow("Change");
  await viewer.search("nowhere", "Against");
  assert.match(await viewer.text("[role=alert]"), /"nowhere" is no commit.*Give a branch/);

  const held = new Promise((resolve) => page.route("**/picture", resolve, { times: 1 }));
  await page.getByRole("link", { name: "Project", exact: true }).click();
  await page.getByRole("status").getByText("Reading the code").waitFor();
  await (await held).continue();
  await settled(page);
  assert.equal(await viewer.text("#status"), "");
  assert.equal(await viewer.heading(), "apiary");

  await server.stop();
  await viewer.choose("api/");
  assert.match(await viewer.text("#status"), /does not answer.*crowfly view/);
});

viewing("a saved picture needs no server", { options: ["collect"] }, async (viewer, { page, project, server }) => {
  const [fromCommand, fromPage] = ["command.html", "page.html"].map((it) => join(project.home, it));
  execFileSync(crowfly, ["--root", project.root, "view", "collect", "--output", fromCommand], {
    env: isolated(project.home),
  });
  const plain = await viewer.arrows();
  await viewer.toggle("post_harvest");
  const opened = await viewer.arrows();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Save" }).click(),
  ]);
  await download.saveAs(fromPage);
  await server.stop();

  for (const [path, arrows] of [
    [fromCommand, plain],
    [fromPage, opened],
  ]) {
    await page.goto(pathToFileURL(path).href);
    assert.deepEqual(await viewer.arrows(), arrows);
    assert.deepEqual(await viewer.overflowing(), []);
    assert.match(await viewer.text("#panel"), /Weighs the honey/);
    assert.equal(await page.locator("script, link, [href], [src]").count(), 0);
    const [text, token] = [readFileSync(path, "utf8"), new URL(server.address).pathname.split("/")[1]];
    assert.ok(!text.includes(token) && !text.includes(project.home));
  }
});
