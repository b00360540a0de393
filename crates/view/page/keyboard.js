// The keys. Each does what a click on something does.

import { centre, closest, find, required } from "./dom.js";
import { zoom } from "./viewport.js";

/** A step to the side costs this many steps ahead, and a box is not that way if it takes more than so many each. */
const ASIDE = 2.5;

/** @type {Record<string, () => void>} */
const COMMANDS = {
  "/": () => required("#search", HTMLInputElement).select(),
  "?": () => required("#help-button", HTMLButtonElement).click(),
  "+": () => zoom("in"),
  "=": () => zoom("in"),
  "-": () => zoom("out"),
  0: () => zoom("fit"),
  e: () => find("#panel .subject .place", HTMLAnchorElement)?.click(),
  p: () => (document.activeElement?.closest("#panel") ? firstBox() : find("#panel", HTMLElement))?.focus(),
  Escape: () => find("#close", HTMLAnchorElement)?.click(),
};

/** @type {Record<string, [number, number]>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function listenToKeys() {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (closest(event, "input")) {
      if (event.key === "Escape") firstBox()?.focus();
      return;
    }
    const action = actionOf(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
}

/**
 * @param {KeyboardEvent} event
 * @returns {(() => void) | undefined}
 */
function actionOf(event) {
  const [node, direction] = [closest(event, ".node"), DIRECTIONS[event.key]];
  if (event.key === "Escape" && find("#help:popover-open", HTMLElement)) return undefined;
  if (node && event.key === " ") {
    return () =>
      node.querySelector(".handle")?.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
  }
  if (node && direction) return () => nextBox(node, direction)?.focus();
  // In the panel and in lists the arrow keys scroll.
  if (direction && firstBox() && !closest(event, "#panel")) return () => firstBox()?.focus();
  return COMMANDS[event.key];
}

/** @returns {SVGAElement | undefined} */
function firstBox() {
  return find(".selected .box", SVGAElement) ?? find(".subject .box", SVGAElement) ?? find(".box[href]", SVGAElement);
}

/**
 * @param {Element} node
 * @param {[number, number]} direction
 * @returns {SVGAElement | undefined} The nearest box that way.
 */
function nextBox(node, [right, down]) {
  const from = centre(node.querySelector("rect") ?? node);
  const ways = [...document.querySelectorAll(".box[href]")].map((box) => {
    const { x, y } = centre(box);
    const ahead = (x - from.x) * right + (y - from.y) * down;
    const aside = Math.abs((x - from.x) * down + (y - from.y) * right);
    return { box, isAhead: ahead > 10 && aside <= ahead * ASIDE, cost: ahead + ASIDE * aside };
  });
  const [nearest] = ways.filter((it) => it.isAhead).sort((left, other) => left.cost - other.cost);
  return nearest?.box instanceof SVGAElement ? nearest.box : undefined;
}
