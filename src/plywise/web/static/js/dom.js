/** Builds elements. Strings only ever become text nodes, so no name or comment can become markup. */

const SVG = "http://www.w3.org/2000/svg";
const PRESSABLE = "button, a, label, summary";
/** How long a click may follow the release of its press. */
const CLICK_DELAY_MS = 300;

/** @type {Element | null} The control that is between its press and its click. */
let pressed = null;
/** @type {Map<Element, Child[]>} */
const postponed = new Map();

/**
 * @template {Element} E
 * @param {E} element
 * @param {Json} attributes A function is a listener for the event that follows "on".
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, String(value));
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Json} attributes
 * @param {Child[]} children
 */
export const h = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Json} attributes
 * @param {Child[]} children
 */
export const s = (tag, attributes = {}, ...children) =>
  build(document.createElementNS(SVG, tag), attributes, children);

/**
 * Replaces an element's children. If that takes away the focus, the element with the same
 * `data-key` gets it back. While a control inside is being pressed, it waits for the click, which a
 * browser drops if the control is replaced.
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  postponed.delete(element);
  if (pressed && pressed !== element && element.contains(pressed)) {
    postponed.set(element, children);
    return element;
  }
  const focused = document.activeElement;
  const key = element.contains(focused) && focused?.getAttribute("data-key");
  const fragment = document.createDocumentFragment();
  /** @param {Child} child */
  const add = (child) => {
    if (Array.isArray(child)) child.forEach(add);
    else if (child instanceof Node) fragment.append(child);
    else if (child !== false && child != null) fragment.append(String(child));
  };
  add(children);
  element.replaceChildren(fragment);
  const heir = key && element.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
  return element;
}

/** Tells `fill` which control is being pressed. */
export function watchPresses() {
  /** @type {number | undefined} */
  let timer;
  const release = () => {
    pressed = null;
    for (const [element, children] of [...postponed]) fill(element, children);
  };
  /** @param {number} milliseconds */
  const releaseAfter = (milliseconds) => {
    clearTimeout(timer);
    timer = setTimeout(release, milliseconds);
  };
  const listeners = {
    /** @param {Event} event */
    pointerdown(event) {
      clearTimeout(timer);
      const { target, button } = /** @type {PointerEvent} */ (event);
      pressed = button === 0 && target instanceof Element ? target.closest(PRESSABLE) : null;
    },
    pointerup: () => releaseAfter(CLICK_DELAY_MS),
    pointercancel: () => releaseAfter(0),
    click() {
      pressed = null;
      releaseAfter(0);
    },
  };
  for (const [type, listener] of Object.entries(listeners)) addEventListener(type, listener, true);
}

/** @param {(string | false | null | undefined)[]} names */
export const classes = (...names) => names.filter(Boolean).join(" ");

/** @param {number} count */
export const range = (count) => Array.from({ length: count }, (_, index) => index);

/** @param {string} id An element of index.html. */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

export const mayAnimate = () => !matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * @param {string} name
 * @param {BlobPart} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/**
 * Loads css/NAME.css, once, for a page or a panel that brings its own styles.
 * @param {string} name
 */
export function stylesheet(name) {
  const href = `/static/css/${name}.css`;
  if (document.querySelector(`link[href="${href}"]`)) return Promise.resolve();
  return new Promise((onload) =>
    document.head.append(h("link", { rel: "stylesheet", href, onload, onerror: onload })),
  );
}
