// Starting `crowfly view` and a browser, for the tests and the benchmark.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const BROWSERS = ["chromium", "chromium-browser", "google-chrome"];

/** The browser in CHROMIUM, or else one on the PATH. */
export function launchBrowser() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = BROWSERS.flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? candidates.find((it) => existsSync(it));
  if (!executablePath) throw new Error("No Chromium is on the PATH. Install it, or give its path in CHROMIUM");
  return chromium.launch({ executablePath });
}

/**
 * An environment with nothing of the user's.
 * @param {string} home
 */
export function isolated(home) {
  const { PATH, SYSTEMROOT } = process.env;
  return { PATH, SYSTEMROOT, HOME: home, USERPROFILE: home, CROWFLY_CACHE_DIR: join(home, "cache") };
}

/**
 * @param {string} crowfly
 * @param {string} root
 * @param {string} home
 * @param {string[]} options
 * @returns {Promise<{address: string, stop: () => Promise<unknown>}>}
 */
export async function startViewer(crowfly, root, home, options = []) {
  const server = spawn(crowfly, ["--root", root, "view", "--no-open", ...options], {
    env: isolated(home),
    stdio: ["ignore", "pipe", "ignore"],
  });
  const ended = once(server, "exit");
  for await (const address of createInterface(server.stdout)) {
    const stop = () => {
      server.kill();
      return ended;
    };
    return { address, stop };
  }
  throw new Error("crowfly view printed no address");
}

/**
 * Waits until the page shows the answer to its last question.
 * @param {Page} page
 */
export function settled(page) {
  return page.locator('#content[aria-busy="false"]').waitFor({ state: "attached" });
}
