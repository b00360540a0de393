// Finding elements with their types.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T | undefined}
 */
export function find(selector, type) {
  const element = document.querySelector(selector);
  return element instanceof type ? element : undefined;
}

/**
 * One that every page has.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function required(selector, type) {
  const element = find(selector, type);
  if (!element) throw new Error(`The page lacks ${selector}`);
  return element;
}

/**
 * The element that an event is for, or the nearest around it that fits.
 * @param {Event} event
 * @param {string} selector
 * @returns {Element | undefined}
 */
export function closest(event, selector) {
  return (event.target instanceof Element && event.target.closest(selector)) || undefined;
}

/**
 * @param {Element} element
 * @returns {{x: number, y: number}} In the window.
 */
export function centre(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}
