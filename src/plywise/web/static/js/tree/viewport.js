/** A window on a large drawing: drag or arrow keys to pan, wheel or pinch to zoom. */

import { s } from "../dom.js";

const [LEAST_SCALE, MOST_SCALE, FITTED_SCALE] = [0.04, 4, 1.35];
const PADDING = 44;
const DRAG_PIXELS = 4;
const KEY_PIXELS = 80;
/** @type {Record<string, Point>} */
const PANS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export class Viewport {
  content = s("g");
  element = s(
    "svg",
    { class: "viewport", tabindex: 0, role: "group", "aria-label": "The search tree" },
    this.content,
  );
  #x = 0;
  #y = 0;
  #scale = 1;
  /** @type {Map<number, Point>} */
  #pointers = new Map();

  constructor() {
    const { element } = this;
    element.onpointerdown = (event) => this.#pointers.set(event.pointerId, this.#locate(event));
    element.onpointermove = (event) => this.#drag(event);
    element.onpointerup =
      element.onpointercancel =
      element.onpointerleave =
        (event) => this.#pointers.delete(event.pointerId);
    element.onwheel = (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-Math.max(-100, Math.min(100, event.deltaY)) / 400), this.#locate(event));
    };
    element.onkeydown = (event) => {
      const pan = element.matches(":focus-visible") && PANS[event.key];
      if (!pan) return;
      event.preventDefault();
      this.#pan(pan[0] * KEY_PIXELS, pan[1] * KEY_PIXELS);
    };
    element.onmousedown = (event) => event.preventDefault();
  }

  /**
   * @param {MouseEvent} event
   * @returns {Point}
   */
  #locate(event) {
    const { left, top } = this.element.getBoundingClientRect();
    return [event.x - left, event.y - top];
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const [before, now] = [this.#pointers.get(event.pointerId), this.#locate(event)];
    if (!before) return;
    const [dx, dy] = [now[0] - before[0], now[1] - before[1]];
    if (!this.element.hasPointerCapture(event.pointerId)) {
      if (Math.hypot(dx, dy) < DRAG_PIXELS) return;
      // From here on the gesture is a drag, and no node takes it for a click.
      this.element.setPointerCapture(event.pointerId);
    }
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    this.#pointers.set(event.pointerId, now);
    if (!other) return this.#pan(dx, dy);
    const span = (/** @type {Point} */ [x, y]) => Math.hypot(x - other[0], y - other[1]) || 1;
    this.zoom(span(now) / span(before), other);
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  #pan(dx, dy) {
    this.#x += dx;
    this.#y += dy;
    this.content.setAttribute(
      "transform",
      `translate(${this.#x} ${this.#y}) scale(${this.#scale})`,
    );
  }

  /**
   * @param {number} factor
   * @param {Point} [fixed] The point of the window that stays where it is.
   */
  zoom(factor, [x, y] = [this.element.clientWidth / 2, this.element.clientHeight / 2]) {
    const scale = Math.max(LEAST_SCALE, Math.min(MOST_SCALE, this.#scale * factor));
    const change = 1 - scale / this.#scale;
    this.#scale = scale;
    this.#pan((x - this.#x) * change, (y - this.#y) * change);
  }

  /** @param {number} [least] A scale below which the drawing is cropped instead, about `middle`. */
  fit(least = LEAST_SCALE, middle = 0) {
    const { clientWidth, clientHeight } = this.element;
    const { x, y, width, height } = this.content.getBBox();
    const whole = Math.min((clientWidth - PADDING) / width, (clientHeight - 2 * PADDING) / height);
    this.#scale = Math.max(least, Math.min(FITTED_SCALE, whole));
    this.#x = clientWidth / 2 - this.#scale * (whole < least ? middle : x + width / 2);
    this.#y = Math.max(PADDING, (clientHeight - this.#scale * height) / 2) - this.#scale * y;
    this.#pan(0, 0);
  }

  /**
   * Pans by what a change of layout has moved something, so that it stays under the pointer.
   * @param {number} dx
   */
  follow(dx) {
    this.#pan(-dx * this.#scale, 0);
  }

  /** @param {TreeBox} box */
  reveal({ x, y, width, height }) {
    /** @type {(start: number, size: number, window: number) => number} */
    const shift = (start, size, window) =>
      start < 0 || start + size > window ? (window - size) / 2 - start : 0;
    const scale = this.#scale;
    this.#pan(
      shift(this.#x + scale * (x - width / 2), scale * width, this.element.clientWidth),
      shift(this.#y + scale * y, scale * height, this.element.clientHeight),
    );
  }
}
