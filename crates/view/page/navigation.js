// Showing the picture at an address. Each one is asked for anew, so none is stale.

import { centre, closest, find, required } from "./dom.js";
import * as viewport from "./viewport.js";

/** How long an answer may take before the page says that it is waiting. */
const PATIENCE_MS = 400;
const WAITING = "Reading the code. A large project takes a while at first; another click cancels this.";
const UNREACHABLE = "crowfly does not answer. Run “crowfly view” again, and use the new address that it prints.";

const content = required("#content", HTMLElement);
const status = required("#status", HTMLElement);
let question = new AbortController();
let shown = "";

/** Shows the picture of the page's address, and from then on follows links, forms and history. */
export function navigate() {
  document.addEventListener("click", (event) => {
    const link = closest(event, 'a[href^="?"]');
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(link.getAttribute("href") ?? "", link);
  });
  document.addEventListener("submit", (event) => {
    if (!(event.target instanceof HTMLFormElement)) return;
    event.preventDefault();
    const fields = [...new FormData(event.target)].map(([name, value]) => [name, String(value)]);
    go(`?${new URLSearchParams(fields)}`);
  });
  addEventListener("popstate", () => show());
  // Whoever comes back from the editor may have changed something.
  addEventListener("focus", () => content.ariaBusy === "true" || show(undefined, true));
  show();
}

/**
 * @param {string} query
 * @param {Element} [link] What was clicked.
 */
function go(query, link) {
  if (query !== (location.search || "?")) history.pushState(null, "", query);
  show(link);
}

/**
 * @param {Element} [link] What was clicked.
 * @param {boolean} [isQuiet] Whether nobody asked, so that waiting need not show.
 */
async function show(link, isQuiet = false) {
  question.abort();
  question = new AbortController();
  const { signal } = question;
  content.ariaBusy = String(!isQuiet);
  const timer = setTimeout(() => isQuiet || signal.aborted || status.replaceChildren(WAITING), PATIENCE_MS);
  const markup = await ask(location.search, signal);
  clearTimeout(timer);
  if (signal.aborted) return;
  status.replaceChildren(markup === undefined && !isQuiet ? UNREACHABLE : "");
  if (markup !== undefined && markup !== shown) replace(markup, link);
  describe();
  content.ariaBusy = "false";
  // A flow is the slowest picture. The server keeps it, so it can be worked out while this one is read.
  const flow = find('#panel .choices a[href^="?flow="]', HTMLAnchorElement);
  if (flow) ask(flow.search, signal);
}

/**
 * @param {string} query
 * @param {AbortSignal} signal
 * @returns {Promise<string | undefined>} Nothing if the server is gone, or another has its port.
 */
async function ask(query, signal) {
  try {
    const response = await fetch(`picture${query}`, { signal });
    return response.headers.get("content-type")?.startsWith("text/html") ? await response.text() : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Within one scene, what was clicked keeps the focus and its place in the window.
 * @param {string} markup
 * @param {Element} [link]
 */
function replace(markup, link) {
  const before = find("#view", HTMLElement)?.dataset.scene;
  const panel = find("#panel", HTMLElement);
  const subject = panel?.querySelector("h2")?.textContent;
  const scrolled = panel?.scrollTop ?? find(".lists", HTMLElement)?.scrollTop ?? 0;
  const active = link ?? document.activeElement ?? document.body;
  const isInPanel = panel?.contains(active) && active.id !== "close";
  const isTyping = active.id === "search" && !document.hasFocus();
  const anchor =
    active.closest("[data-key]") ?? document.querySelector(".selected .box") ?? document.querySelector(".box");
  const key = anchor?.getAttribute("data-key");
  const place = anchor && centre(anchor);

  // The server's templates have escaped all names and source.
  content.innerHTML = markup;
  shown = markup;

  if (before === undefined || before !== find("#view", HTMLElement)?.dataset.scene) {
    viewport.fit();
    viewport.revealMark();
    scrollTo(0, 0);
    if (!isTyping) find("h1", HTMLElement)?.focus({ preventScroll: true });
    return;
  }
  const same = find(`[data-key="${key}"]`, SVGAElement);
  viewport.keep(same, place);
  if (subject === find("#panel h2", HTMLElement)?.textContent) {
    find("#panel, .lists", HTMLElement)?.scrollTo(0, scrolled);
  }
  viewport.revealMark();
  if (isInPanel) find("#panel", HTMLElement)?.focus({ preventScroll: true });
  else if (!active.isConnected) same?.focus({ preventScroll: true });
}

/** Has the address, the title and the bar say what is shown. */
function describe() {
  const view = find("#view", HTMLElement);
  if (!view || status.textContent) return;
  const query = `?${view.dataset.address}`;
  history.replaceState(null, "", query === "?" ? location.pathname : query);
  document.title = `${find("h1", HTMLElement)?.textContent} · crowfly`;
  required("#save", HTMLAnchorElement).search = query;
  for (const tab of document.querySelectorAll("header [data-view]")) {
    tab.ariaCurrent = tab.getAttribute("data-view") === view.dataset.view ? "page" : null;
  }
  const search = required("#search", HTMLInputElement);
  if (search !== document.activeElement) search.value = new URLSearchParams(query).get("q") ?? "";
}
