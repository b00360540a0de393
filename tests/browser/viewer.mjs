// What the tests do to a page, and what they read from it.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Fixture } from "./fixture.mjs";
import { launchBrowser, settled, startViewer } from "./harness.mjs";

export const crowfly = process.env.CROWFLY ?? assert.fail("Give the path of the program in CROWFLY");
const browser = await launchBrowser();
after(() => browser.close());

/** A test with a project, a server and a page of its own. It fails on any script error, dialog or outside request. */
export function viewing(name, { options = [], context = {} }, body) {
  test(name, async () => {
    const project = new Fixture();
    const server = await startViewer(crowfly, project.root, project.home, options);
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, ...context });
    const faults = [];
    page.setDefaultTimeout(15_000);
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("console", (it) => it.text().includes("Content Security Policy") && faults.push(it.text()));
    page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
    page.on("request", (it) => /^(http:\/\/127\.0\.0\.1:|file:)/.test(it.url()) || faults.push(it.url()));
    try {
      await page.goto(server.address);
      await settled(page);
      await body(new Viewer(page), { project, server, page });
      assert.deepEqual(faults, []);
    } finally {
      await page.close();
      await server.stop();
      project.remove();
    }
  });
}

class Viewer {
  constructor(page) {
    this.page = page;
  }

  box(title) {
    return this.page.locator(".node").filter({ has: this.page.locator(".title").getByText(title, { exact: true }) });
  }

  async click(locator) {
    await locator.click();
    await settled(this.page);
  }

  choose(title) {
    return this.click(this.box(title).locator(".box"));
  }

  toggle(title) {
    return this.click(this.box(title).locator(".handle"));
  }

  follow(name) {
    return this.click(this.page.getByRole("link", { name, exact: true }).first());
  }

  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await settled(this.page);
    }
  }

  async search(text, field = "Search") {
    await this.page.getByLabel(field, { exact: true }).fill(text);
    await this.press("Enter");
  }

  /** Back or forward. The page's own listener comes first, so it has asked by the time this one runs. */
  async travel(steps) {
    await this.page.evaluate(
      (it) => new Promise((done) => addEventListener("popstate", () => done()) ?? history.go(it)),
      steps,
    );
    await settled(this.page);
  }

  heading() {
    return this.page.locator("h1").textContent();
  }

  text(selector) {
    return this.page.locator(selector).innerText();
  }

  async boxes() {
    return (await this.page.locator(".node .title").allTextContents()).sort();
  }

  async left(title) {
    return (await this.box(title).boundingBox()).x;
  }

  /** Each as `from → to [kinds] label`. */
  arrows() {
    return this.page.$$eval(".drawing .edge:not(.tether)", (edges) => {
      const title = (key) => document.querySelector(`[data-key="${key}"] .title`).textContent;
      const describe = (edge) => {
        const kinds = ["possible", "link", "alarming"]
          .filter((it) => edge.classList.contains(it))
          .map((it) => `[${it}]`);
        const label = [...edge.querySelectorAll(".label text")].map((it) => it.textContent);
        return [title(edge.dataset.from), "→", title(edge.dataset.to), ...kinds, ...label].join(" ");
      };
      return edges.map(describe).sort();
    });
  }

  /** The words that stick out of their box or label, as the browser has set them. */
  overflowing() {
    return this.page.$$eval(".drawing text", (texts) => {
      const sticksOut = (text) => {
        const [own, room] = [text, text.parentNode.querySelector("rect")].map((it) => it.getBoundingClientRect());
        return own.left < room.left || own.right > room.right;
      };
      return texts.filter(sticksOut).map((it) => it.textContent);
    });
  }
}
