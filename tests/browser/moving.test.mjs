// Getting about: search, addresses, history, the keyboard, and edits in between.

import assert from "node:assert/strict";
import { settled } from "./harness.mjs";
import { viewing } from "./viewer.mjs";

viewing("the search box takes any selector, or words", {}, async (viewer, { page }) => {
  for (const [text, heading] of [
    ["Scale.weigh", "Scale.weigh"],
    ["scales.py:7", "Scale.weigh"],
    ["ledger.py", "ledger.py"],
    ["api/store", "store"],
    ["POST /hives/7/harvest", "POST /hives/{hive}/harvest"],
    ["web/a & b #1.ts", "a & b #1.ts"],
  ]) {
    await viewer.search(text);
    assert.equal(await viewer.heading(), heading);
    assert.notDeepEqual(await viewer.boxes(), [], text);
  }
  await viewer.search("harvest");
  assert.match(await viewer.text(".summary"), /2 symbols match/);
  await viewer.search("who weighs the honey");
  await viewer.follow("collect");
  assert.equal(await viewer.heading(), "collect");
  await viewer.search("colect");
  assert.match(await viewer.text(".lists"), /Similar names.*collect/s);
  await viewer.search("zzzz");
  assert.match(await viewer.text(".summary"), /No symbol zzzz.*Try a name/);

  await page.getByLabel("Search").fill("post_h");
  await page.locator("#names option", { hasText: "post_harvest" }).waitFor({ state: "attached" });
});

viewing("every picture has an address, and back and forward lead to each", {}, async (viewer, { page }) => {
  const seen = [];
  const note = async () => seen.push([page.url(), await viewer.boxes(), await viewer.text("#panel h2")]);
  await note();
  for (const step of [
    () => viewer.choose("api/"),
    () => viewer.search("collect"),
    () => viewer.toggle("post_harvest"),
    () => viewer.choose("harvest"),
    () => viewer.follow("Flow from here"),
  ]) {
    await step();
    await note();
  }
  const first = seen.splice(0);
  assert.equal(new Set(first.map(([address]) => address)).size, first.length);

  for (const _ of first.slice(1)) {
    await viewer.travel(-1);
    await note();
  }
  assert.deepEqual(seen.splice(0), first.slice(0, -1).reverse());
  await viewer.travel(2);
  await note();
  assert.deepEqual(seen.splice(0), [first[2]]);

  for (const [address] of first) {
    await page.goto(address);
    await settled(page);
    await note();
  }
  assert.deepEqual(seen, first);
});

viewing("an edit shows on the next question", { options: ["collect"] }, async (viewer, { project, page }) => {
  await viewer.toggle("weigh");
  project.replace("api/farm/harvest.py", "def collect(", "def gather():\n    collect(2)\n\n\ndef collect(");
  project.replace("api/farm/scales.py", "def tare", "# Moves every line.\ndef tare");
  await viewer.choose("record");
  assert.ok((await viewer.arrows()).includes("gather → collect"));
  assert.ok((await viewer.arrows()).includes("weigh → tare"), "what was open stays so");

  await viewer.search("api/");
  assert.ok((await viewer.arrows()).includes("store/ → farm/ [alarming] 2"));
  project.replace(
    "api/store/ledger.py",
    "    from farm.harvest import limit\n\n    return total() > limit()",
    "    pass",
  );
  await viewer.choose("farm/");
  await viewer.travel(-1);
  assert.ok((await viewer.arrows()).every((it) => !it.includes("alarming")));

  project.write("api/extra/more.py", "def more():\n    pass\n");
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await viewer.box("extra/").waitFor();

  project.replace("api/farm/harvest.py", "def collect(hive)", "def reap(hive)");
  await viewer.travel(-1);
  assert.match(await viewer.text(".summary"), /No symbol .*collect is defined/);
});

viewing("the keyboard does all of it", {}, async (viewer, { page }) => {
  const focused = () =>
    page.evaluate(() => document.activeElement.querySelector(".title")?.textContent ?? document.activeElement.id);
  await viewer.press("/");
  await page.keyboard.type("collect");
  await viewer.press("Enter", "ArrowRight");
  assert.equal(await focused(), "collect");
  await viewer.press("ArrowLeft", "ArrowUp");
  assert.equal(await focused(), "post_harvest");
  await viewer.press("Space");
  assert.ok((await viewer.boxes()).includes("harvest"));
  await viewer.press("ArrowRight");
  assert.equal(await focused(), "collect");
  await viewer.press("ArrowLeft", "ArrowUp", "Enter");
  assert.equal(await viewer.text("#panel h2"), "post_harvest");
  assert.equal(await focused(), "post_harvest");
  await viewer.press("p");
  assert.equal(await focused(), "panel");
  await viewer.press("Escape");
  assert.equal(await viewer.text("#panel h2"), "collect");

  const width = async () => (await page.locator(".drawing").boundingBox()).width;
  const before = await width();
  await viewer.press("+");
  assert.ok((await width()) > before);
  await viewer.press("?");
  assert.ok(await page.locator("#help").isVisible());
});

viewing("a place opens in the editor", { options: ["first", "--editor", "zed"] }, async (_, { page, project }) => {
  const address = await page.getByRole("link", { name: "Open in editor" }).getAttribute("href");
  assert.match(address, /^zed:\/\/file\/.*\/apiary\/web\/a%20%26%20b%20%231\.ts:3:14$/);
  assert.ok(address.includes(project.home.split(/[\\/]/).pop()));
});
