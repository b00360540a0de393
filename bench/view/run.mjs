// How long `crowfly view` takes on Django, as a browser sees it.
//
//     node bench/view/run.mjs CROWFLY DJANGO_CHECKOUT
//
// It works on a copy. Run `npm install` in tests/browser first.

import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { isolated, launchBrowser, settled, startViewer } from "../../tests/browser/harness.mjs";

/** @typedef {import("../../tests/browser/harness.mjs").Page} Page */

const STARTS = 5;
const CLICKS = 300;
const CLICKS_A_WALK = 10;
const START_LIMIT_MS = 2000;
const CLICK_LIMIT_MS = 300;
/** How long a person glances at a picture between two clicks, and looks at the first one. */
const GLANCE_MS = 500;
const LOOK_MS = 2000;
/** The index takes a file that changed in the last two seconds for one that may still be changing. */
const SETTLING_MS = 2500;
/** Among the most used names, and among the longest flows. */
const HEAVY = [
  "q=QuerySet.filter",
  "q=QuerySet.get",
  "q=Model",
  "q=Field.name",
  "flow=Model.save",
  "flow=Model.delete",
];
const WALKS = [
  "",
  "change=",
  "q=Model.save",
  "q=HttpResponse",
  "q=how+are+sessions+saved",
  "flow=LoginView.form_valid",
];
const EDITED = "django/utils/text.py";

const [program, checkout] = process.argv.slice(2);
if (!program || !checkout) throw new Error("Give the program and a checkout of Django");
const [crowfly, home] = [resolve(program), mkdtempSync(join(tmpdir(), "crowfly-view-"))];
const root = join(home, "django");

/**
 * @param {string} old
 * @param {string} text
 */
function edit(old, text) {
  writeFileSync(join(root, EDITED), readFileSync(join(root, EDITED), "utf8").replace(old, text));
}

/**
 * Clicks a link to a query, and gives the time until the browser has drawn the answer.
 * @param {Page} page
 * @param {string} query
 * @returns {Promise<number>}
 */
function click(page, query) {
  return page.evaluate(async (href) => {
    const [link, content] = [Object.assign(document.createElement("a"), { href }), document.querySelector("#content")];
    document.body.append(link);
    const start = performance.now();
    link.click();
    link.remove();
    while (content?.ariaBusy === "true") await new Promise(requestAnimationFrame);
    await new Promise((done) => setTimeout(done));
    return performance.now() - start;
  }, `?${query}`);
}

/**
 * @param {string} what
 * @param {{query: string, time: number}[]} clicks
 */
function report(what, clicks, limit = CLICK_LIMIT_MS) {
  const sorted = clicks.toSorted((left, right) => left.time - right.time);
  const [median, high, slowest] = [0.5, 0.95, 1].map((it) => sorted[Math.ceil(sorted.length * it) - 1]);
  const times = [median, high, slowest].map((it) => `${it?.time.toFixed(0)} ms`).join(" | ");
  const over = sorted.filter((it) => it.time > limit);
  console.log(`| ${what} | ${sorted.length} | ${times} | ${over.length} over ${limit} ms |`);
  for (const { query, time } of over) console.error(`  ${time.toFixed(0)} ms: ?${query}`);
}

/**
 * Follows the page's own links at random, with the same choices in every run.
 * @param {Page} page
 */
async function walk(page) {
  const clicks = [];
  let seed = 1;
  for (let count = 0; count < CLICKS; count++) {
    const area = count % 3 === 2 ? "#view" : ":is(#canvas, .lists, .choices)";
    const links = await page.$$eval(`${area} a[href^="?"]`, (all) =>
      all.map((it) => it.getAttribute("href")?.slice(1)),
    );
    seed = (seed * 48271) % 2147483647;
    const next =
      count % CLICKS_A_WALK === 0 ? WALKS[(count / CLICKS_A_WALK) % WALKS.length] : links[seed % links.length];
    const query = next ?? "";
    clicks.push({ query, time: await click(page, query) });
    await pause(GLANCE_MS);
  }
  return clicks;
}

cpSync(checkout, root, { recursive: true });
edit("def slugify(value,", "def slugify(value, separator,");
edit("def capfirst(", "def capitalize_first(");
await pause(SETTLING_MS);
// A copy's files are new to git, which would read them all for each question until it has noted them.
execFileSync("git", ["status"], { cwd: root, env: isolated(home), stdio: "ignore" });
execFileSync(crowfly, ["--root", root, "index"], { env: isolated(home), stdio: "ignore" });
const browser = await launchBrowser();
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  console.log("| What | Count | Median | 95th percentile | Slowest | Target |\n|---|---|---|---|---|---|");
  for (const options of [[], ["QuerySet.filter"], ["--flow", "Model.save"], ["--change"]]) {
    const starts = [];
    for (let count = 0; count < STARTS; count++) {
      const start = performance.now();
      const server = await startViewer(crowfly, root, home, options);
      await page.goto(server.address);
      await page.locator(".drawing").waitFor();
      starts.push({ query: "", time: performance.now() - start });
      await server.stop();
    }
    report(`From \`${["crowfly view", ...options].join(" ")}\` to the first picture`, starts, START_LIMIT_MS);
  }
  const server = await startViewer(crowfly, root, home);
  await page.goto(server.address);
  await settled(page);
  await pause(LOOK_MS);
  const heavy = [];
  for (const query of HEAVY) {
    heavy.push({ query, time: await click(page, query) });
    await pause(GLANCE_MS);
  }
  report("A heavy question, the first time", heavy);
  report("A click on a random walk", await walk(page));
  const afterEdits = [];
  for (const query of WALKS) {
    edit("def capitalize_first(", "# Edited.\ndef capitalize_first(");
    await pause(LOOK_MS + SETTLING_MS);
    afterEdits.push({ query, time: await click(page, query) });
  }
  report("The first click after an edit", afterEdits);
  await server.stop();
} finally {
  await browser.close();
  rmSync(home, { recursive: true });
}
