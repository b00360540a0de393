// Each view shows what is true of the project.

import assert from "node:assert/strict";
import { viewing } from "./viewer.mjs";

viewing("the project goes from services down to symbols, with weights and cycles", {}, async (viewer, { page }) => {
  assert.deepEqual(await viewer.arrows(), ["web/ → api/ [link] POST /hives/{hive}/harvest"]);

  await viewer.choose("api/");
  assert.deepEqual(await viewer.arrows(), [
    "farm/ → store/ 4",
    "routes/ → farm/ 2",
    "store/ → farm/ [alarming] 2",
    "store/ → schema.sql 4",
  ]);
  assert.match(await viewer.text(".caveats"), /Left out: 1 file of tests/);

  await viewer.click(page.locator(".edge.alarming .label"));
  assert.match(await viewer.text("#panel"), /cycle store\/ → farm\/ → store\/.*is_full uses limit.*ledger\.py:17/s);

  await viewer.choose("farm/");
  assert.match(await viewer.text("#panel"), /Used from outside.*api\/routes\/ 2 places/s);
  await viewer.choose("scales.py");
  assert.deepEqual(await viewer.boxes(), ["Scale", "inspect", "tare"]);
  assert.deepEqual(await viewer.arrows(), ["Scale → tare"]);
  await viewer.choose("tare");
  assert.equal(await viewer.heading(), "tare");

  await viewer.follow("api");
  assert.equal(await viewer.heading(), "api");
});

viewing("a symbol has callers left and callees right, one step at a time", { options: ["collect"] }, async (viewer) => {
  const first = ["Scale", "collect", "post_harvest", "record", "test_collects", "total", "weigh"];
  assert.deepEqual(await viewer.boxes(), first);
  assert.ok((await viewer.left("post_harvest")) < (await viewer.left("collect")));
  assert.ok((await viewer.left("collect")) < (await viewer.left("record")));
  assert.match(
    await viewer.text("#panel"),
    /Weighs the honey.*Uses in code 2.*return collect\(hive\).*Uses in tests 2.*assert collect\(1\)/s,
  );

  await viewer.toggle("post_harvest");
  assert.ok((await viewer.arrows()).includes("harvest → post_harvest [link] POST /hives/{hive}/harvest"));
  assert.ok(!(await viewer.boxes()).includes("onClick"));
  await viewer.toggle("harvest");
  assert.ok((await viewer.arrows()).includes("onClick → harvest"));
  assert.deepEqual(await viewer.overflowing(), []);

  await viewer.choose("record");
  assert.match(await viewer.text("#panel"), /INSERT INTO harvest/);
  await viewer.toggle("post_harvest");
  assert.deepEqual(await viewer.boxes(), first);
  await viewer.follow("Callers and callees");
  assert.equal(await viewer.heading(), "record");
});

viewing("exact, possible and linked arrows look different", { options: ["Scale.weigh"] }, async (viewer, { page }) => {
  assert.deepEqual(await viewer.arrows(), ["collect → weigh", "inspect → weigh [possible]", "weigh → tare"]);
  await viewer.toggle("collect");
  await viewer.toggle("post_harvest");
  await page.mouse.move(0, 0);
  await viewer.press("/");
  const look = (selector) =>
    page.$eval(
      `.drawing ${selector} .line`,
      (it) => `${getComputedStyle(it).stroke} ${getComputedStyle(it).strokeDasharray}`,
    );
  const looks = await Promise.all([".edge:not(.possible, .link, .tether)", ".possible", ".link"].map(look));
  assert.equal(new Set(looks).size, 3);
  assert.match(await viewer.text(".legend"), /exact.*possible.*link/s);
});

viewing("a crowd is folded with its count, and any of it can be drawn", { options: ["label"] }, async (viewer) => {
  assert.equal((await viewer.boxes()).filter((it) => it.startsWith("jar_")).length, 8);
  await viewer.choose("32 more callers");
  assert.doesNotMatch(await viewer.text("#panel"), /jar_39/);
  await viewer.follow("and 2 more");
  await viewer.follow("jar_39");
  assert.ok((await viewer.arrows()).includes("jar_39 → label"));
  assert.ok((await viewer.boxes()).includes("31 more callers"));
});

viewing("a flow goes from a route down to the table", {}, async (viewer) => {
  await viewer.follow("Flows");
  await viewer.follow("POST /hives/{hive}/harvest");
  const arrows = await viewer.arrows();
  for (const arrow of [
    "POST /hives/{hive}/harvest → post_harvest [link]",
    "harvest → post_harvest [link] POST /hives/{hive}/harvest",
    "post_harvest → collect",
    "collect → record",
    "record → harvest writes",
  ]) {
    assert.ok(arrows.includes(arrow), `${arrow} in ${arrows}`);
  }
  assert.ok(!arrows.includes("collect → weigh"));
  await viewer.toggle("collect");
  assert.ok((await viewer.arrows()).includes("collect → weigh"));
  assert.deepEqual(await viewer.overflowing(), []);
});

viewing("a flow between two symbols crosses services", { options: ["onClick", "--to", "tare"] }, async (viewer) => {
  assert.deepEqual(await viewer.arrows(), [
    "collect → weigh",
    "harvest → post_harvest [link] POST /hives/{hive}/harvest",
    "onClick → harvest",
    "post_harvest → collect",
    "weigh → tare",
  ]);
  await viewer.search("record", "Paths to");
  assert.equal(await viewer.heading(), "onClick → record");
  await viewer.search("tare -> collect");
  assert.match(await viewer.text(".summary"), /No path from tare to collect.*other way round/);
});

viewing("the change has what was touched, what dangles and the tests", {}, async (viewer, { project }) => {
  await viewer.follow("Change");
  assert.match(await viewer.text(".summary"), /Nothing differs from HEAD.*give a base/);

  project.replace("api/store/ledger.py", "def record(", "def write_down(");
  project.replace("api/farm/scales.py", "return 12", "return 15");
  await viewer.follow("Change");
  assert.deepEqual(await viewer.arrows(), [
    "collect → write_down [alarming]",
    "harvest.py → write_down [alarming] import",
    "test_harvest.py → collect 2 steps",
    "weigh → tare",
  ]);
  assert.match(await viewer.text("#panel"), /Dangling 2.*call of record.*Tests that reach it.*test_harvest\.py/s);
  assert.match(await viewer.text(".summary"), /2 places dangling\. It is reached from 1 test file\./);
  await viewer.choose("tare");
  assert.match(await viewer.text(".source .removed"), /return 12/);
  assert.match(await viewer.text(".source .added"), /return 15/);

  project.commit();
  await viewer.follow("Change");
  assert.deepEqual(await viewer.boxes(), []);
  await viewer.search("HEAD~1", "Against");
  assert.ok((await viewer.boxes()).includes("write_down"));
});
