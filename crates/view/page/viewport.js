// Which part of a drawing is in the window, and how large.

import { centre, closest, find } from "./dom.js";

/** Smaller type is hard to read, so a larger drawing scrolls unless it is asked to fit. */
const LEAST_READABLE = 0.75;
const LEAST = 0.2;
const MOST = 2;
const STEP = 1.2;

let scale = 1;
let isFitted = true;

/** @returns {{canvas: HTMLElement, drawing: SVGSVGElement} | undefined} */
function parts() {
  const [canvas, drawing] = [find("#canvas", HTMLElement), find(".drawing", SVGSVGElement)];
  return canvas && drawing && { canvas, drawing };
}

/**
 * @param {number} wanted
 * @param {number} [least] If it is given, the drawing shrinks towards it until it fits.
 */
function resize(wanted, least) {
  const found = parts();
  if (!found) return;
  const { width, height } = found.drawing.viewBox.baseVal;
  const room = found.canvas.getBoundingClientRect();
  scale = Math.min(MOST, Math.max(LEAST, wanted));
  if (least) scale = Math.max(least, Math.min(scale, room.width / width, room.height / height));
  found.drawing.style.width = `${Math.floor(width * scale)}px`;
  found.drawing.style.height = `${Math.floor(height * scale)}px`;
}

/** Shows as much as can be read, around what the picture is about. */
export function fit(least = LEAST_READABLE) {
  isFitted = true;
  resize(1, least);
  const subject =
    find(".selected .box", SVGAElement) ?? find(":is(.subject, .changed, .removed, .added) .box", SVGAElement);
  const canvas = parts()?.canvas;
  if (canvas && subject) moveTo(subject, centre(canvas));
}

/**
 * After the drawing has changed, puts a box back where it was, and brings in what is selected.
 * @param {Element | undefined} element
 * @param {{x: number, y: number} | null} place
 */
export function keep(element, place) {
  if (isFitted) resize(Math.max(scale, LEAST_READABLE), Math.min(scale, LEAST_READABLE));
  else resize(scale);
  if (element && place) moveTo(element, place);
  const canvas = parts()?.canvas;
  if (!canvas) return;
  if (element?.matches('[aria-expanded="true"]')) {
    const key = element.getAttribute("data-key")?.slice(0, -1);
    for (const edge of canvas.querySelectorAll(`[data-from="${key}"], [data-to="${key}"]`)) {
      for (const end of ["data-from", "data-to"]) reveal(canvas, `[data-key="${edge.getAttribute(end)}"]`, element);
    }
  } else {
    reveal(canvas, ".selected .box, .selected .label");
  }
}

/**
 * Scrolls just so far that something can be seen.
 * @param {HTMLElement} canvas
 * @param {string} selector
 * @param {Element} [kept] What must stay in sight all the same.
 */
function reveal(canvas, selector, kept) {
  for (const element of [canvas.querySelector(selector), kept]) {
    if (!element) continue;
    const [room, own] = [canvas.getBoundingClientRect(), element.getBoundingClientRect()];
    const margin = 20;
    canvas.scrollBy(
      Math.min(0, own.left - room.left - margin) || Math.max(0, own.right - room.right + margin),
      Math.min(0, own.top - room.top - margin) || Math.max(0, own.bottom - room.bottom + margin),
    );
  }
}

/** Scrolls the panel's source to its first line that matters, if that is out of sight. */
export function revealMark() {
  const [source, line] = [find(".source", HTMLElement), find(".source :is(.marked, .added, .removed)", HTMLElement)];
  if (source && line && line.getBoundingClientRect().bottom > source.getBoundingClientRect().bottom) {
    source.scrollBy(0, centre(line).y - centre(source).y);
  }
}

/**
 * @param {Element} element
 * @param {{x: number, y: number}} place
 */
function moveTo(element, place) {
  const now = centre(element);
  parts()?.canvas.scrollBy(now.x - place.x, now.y - place.y);
}

/**
 * @param {string} how `in`, `out` or `fit`.
 * @param {{x: number, y: number}} [around] The point of the window that stays where it is.
 */
export function zoom(how, around) {
  const found = parts();
  if (!found) return;
  if (how === "fit") return fit(LEAST);
  const point = around ?? centre(found.canvas);
  const [before, old] = [found.drawing.getBoundingClientRect(), scale];
  isFitted = false;
  resize(how === "in" ? scale * STEP : scale / STEP);
  const after = found.drawing.getBoundingClientRect();
  found.canvas.scrollBy(
    after.x + ((point.x - before.x) * scale) / old - point.x,
    after.y + ((point.y - before.y) * scale) / old - point.y,
  );
}

/**
 * Has the arrows of one box stand out.
 * @param {Event} event
 */
function highlight(event) {
  const key = closest(event, ".node")?.querySelector(".box")?.getAttribute("data-key");
  for (const edge of document.querySelectorAll(".drawing .edge")) {
    edge.classList.toggle("touched", edge.getAttribute("data-from") === key || edge.getAttribute("data-to") === key);
  }
}

export function listenToPointer() {
  document.addEventListener("click", (event) => {
    const how = closest(event, "[data-zoom]")?.getAttribute("data-zoom");
    if (how) zoom(how);
  });
  document.addEventListener(
    "wheel",
    (event) => {
      if (!(event.ctrlKey && closest(event, "#canvas"))) return;
      event.preventDefault();
      zoom(event.deltaY < 0 ? "in" : "out", event);
    },
    { passive: false },
  );
  document.addEventListener("pointerdown", (event) => {
    const canvas = parts()?.canvas;
    // On the canvas itself is its scroll bar, and a finger scrolls it anyway.
    const isOnGround = closest(event, ".drawing") && !closest(event, "a[href]");
    if (canvas && isOnGround && event.pointerType === "mouse") canvas.setPointerCapture(event.pointerId);
  });
  document.addEventListener("pointermove", (event) => {
    const canvas = parts()?.canvas;
    if (canvas?.hasPointerCapture(event.pointerId)) canvas.scrollBy(-event.movementX, -event.movementY);
  });
  document.addEventListener("pointerover", highlight);
  document.addEventListener("focusin", highlight);
  addEventListener("resize", () => isFitted && fit());
}
