// Names that complete what is typed into the search box.

import { required } from "./dom.js";

const PAUSE_MS = 120;

export function offerNames() {
  const [search, names] = [required("#search", HTMLInputElement), required("#names", HTMLDataListElement)];
  let timer = 0;
  search.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(async () => {
      const typed = search.value;
      const offered = await namesFor(typed);
      if (typed === search.value) names.replaceChildren(...offered.map((name) => new Option(name)));
    }, PAUSE_MS);
  });
}

/**
 * @param {string} typed
 * @returns {Promise<string[]>} None if the server fails, which the search itself will report.
 */
async function namesFor(typed) {
  try {
    return await (await fetch(`names?${new URLSearchParams({ q: typed })}`)).json();
  } catch {
    return [];
  }
}
