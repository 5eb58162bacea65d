/** The SVG on which a board draws. It turns mouse, touch and keys into gestures on named spots. */

import { fill, s } from "../dom.js";
import { announce } from "../shell.js";

const LONG_PRESS_MS = 350;
const DRAG_PIXELS = 5;
const [MIDDLE_BUTTON, RIGHT_BUTTON] = [1, 2];
/** @type {Record<string, Point>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {Spot} spot
 * @returns {Point}
 */
export const centre = ({ x, y, width, height }) => [x + width / 2, y + height / 2];

export class Surface {
  #picture = s("g");
  #targets = s("g", { class: "spots" });
  #ring = s("rect", { class: "cursor", rx: 6 });
  /** @type {Map<string, Spot>} */
  #spots = new Map();
  #layout = "";
  /** @type {Spot | undefined} */
  #cursor;
  /** @type {{spot: Spot, event: PointerEvent, grabbed: boolean, timer?: number} | undefined} */
  #press;
  #gestures;
  /** Whether the last tap ended a drag, so that the piece is already where it is going. */
  dropped = false;

  /**
   * @param {BoardHost} host
   * @param {Gestures} gestures
   */
  constructor(host, gestures) {
    this.#gestures = host.paint ? { tap: host.paint, describe: gestures.describe } : gestures;
    this.element = s(
      "svg",
      {
        class: "surface",
        tabindex: 0,
        role: "application",
        "aria-label": `${host.game.title} board. Arrow keys move the cursor, and Enter chooses.`,
        onpointerdown: this.#down.bind(this),
        onpointermove: this.#move.bind(this),
        onpointerup: this.#up.bind(this),
        onpointercancel: this.#release.bind(this),
        // A tap's click would land on whatever the tap has just put there, such as a chooser.
        ontouchend: (/** @type {Event} */ event) => event.cancelable && event.preventDefault(),
        onkeydown: this.#key.bind(this),
        // A click must not take the focus, or the arrow keys would stop stepping through moves.
        onmousedown: (/** @type {Event} */ event) => event.preventDefault(),
        oncontextmenu: (/** @type {Event} */ event) => gestures.mark && event.preventDefault(),
      },
      this.#picture,
      this.#targets,
      this.#ring,
    );
  }

  /**
   * Sets the size and the spots, unless `key` says that they are as they were.
   * @param {string} key
   * @param {Point} size
   * @param {() => Spot[]} spots
   */
  layOut(key, [width, height], spots) {
    if (key === this.#layout) return;
    this.#layout = key;
    const all = spots();
    this.#spots = new Map(all.map((spot) => [spot.name, spot]));
    this.element.setAttribute("viewBox", `0 0 ${width} ${height}`);
    fill(
      this.#targets,
      all.map(({ name, ...box }) => s("rect", { ...box, "data-spot": name })),
    );
    this.#point(this.#spots.get(this.#cursor?.name ?? "") ?? all[Math.floor(all.length / 2)]);
  }

  /** @param {string} name */
  spot(name) {
    return /** @type {Spot} */ (this.#spots.get(name));
  }

  /** @param {string} name */
  centre(name) {
    return centre(this.spot(name));
  }

  /**
   * @param {string[]} usable The spots on which a press does something.
   * @param {Child[]} layers
   */
  draw(usable, ...layers) {
    fill(this.#picture, layers);
    const wanted = new Set(usable);
    for (const target of this.#targets.children) {
      target.classList.toggle("usable", wanted.has(target.getAttribute("data-spot") ?? ""));
    }
    this.element.classList.toggle("draggable", Boolean(this.#gestures.grab && usable.length));
  }

  /** @param {PointerEvent} event */
  #locate(event) {
    const point = new DOMPoint(event.clientX, event.clientY);
    return point.matrixTransform(this.element.getScreenCTM()?.inverse());
  }

  /** @param {PointerEvent} event */
  #spotAt(event) {
    const { x, y } = this.#locate(event);
    return [...this.#spots.values()].find(
      (spot) => x >= spot.x && x < spot.x + spot.width && y >= spot.y && y < spot.y + spot.height,
    );
  }

  /** @param {PointerEvent} event */
  #down(event) {
    const spot = this.#spotAt(event);
    const { grab, mark, chord } = this.#gestures;
    // A field that kept the focus would keep the arrow keys too.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    this.element.blur();
    if (!spot || !event.isPrimary) return;
    if (event.button === MIDDLE_BUTTON) return chord?.(spot.name);
    if (event.button === RIGHT_BUTTON) return mark?.(spot.name);
    if (event.button) return;
    this.#press = { spot, event, grabbed: Boolean(grab?.(spot.name)) };
    this.element.setPointerCapture(event.pointerId);
    if (mark && event.pointerType !== "mouse") {
      this.#press.timer = setTimeout(() => {
        this.#release();
        mark(spot.name);
      }, LONG_PRESS_MS);
    }
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const press = this.#press;
    const lifted = this.#picture.querySelector(".lifted");
    if (!press?.grabbed || !(lifted instanceof SVGElement)) return;
    const distance = Math.hypot(event.x - press.event.x, event.y - press.event.y);
    if (distance < DRAG_PIXELS && !lifted.style.translate) return;
    const [from, to] = [this.#locate(press.event), this.#locate(event)];
    lifted.style.translate = `${to.x - from.x}px ${to.y - from.y}px`;
    this.#picture.append(lifted);
  }

  /** @param {PointerEvent} event */
  #up(event) {
    const press = this.#press;
    const spot = this.#spotAt(event);
    this.#release();
    if (!press || !spot || (spot !== press.spot && !press.grabbed)) return;
    this.dropped = spot !== press.spot;
    this.#point(spot);
    this.#gestures.tap(spot.name);
  }

  #release() {
    clearTimeout(this.#press?.timer);
    this.#press = undefined;
    this.#picture.querySelector(".lifted")?.removeAttribute("style");
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const here = this.#cursor;
    const { grab, tap, mark, describe } = this.#gestures;
    if (!here || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in DIRECTIONS) {
      const next = this.#neighbour(here, DIRECTIONS[event.key]);
      this.#point(next);
      this.#ring.scrollIntoView({ block: "nearest", inline: "nearest" });
      announce(describe(next.name));
    } else if (event.key === "Enter" || event.key === " ") {
      this.dropped = false;
      grab?.(here.name);
      tap(here.name);
    } else if (event.key === "f" && mark) mark(here.name);
    else if (event.key === "Escape") this.element.blur();
    else return;
    event.preventDefault();
  }

  /**
   * The nearest spot in a direction, straying sideways as little as may be.
   * @param {Spot} from
   * @param {Point} direction
   */
  #neighbour(from, [dx, dy]) {
    const [x0, y0] = centre(from);
    let [best, least] = [from, Number.POSITIVE_INFINITY];
    for (const spot of this.#spots.values()) {
      const [x, y] = centre(spot);
      const ahead = (x - x0) * dx + (y - y0) * dy;
      const cost = ahead + 10 * Math.abs((x - x0) * dy + (y - y0) * dx);
      if (ahead > 1 && cost < least) [best, least] = [spot, cost];
    }
    return best;
  }

  /** @param {Spot} spot */
  #point(spot) {
    this.#cursor = spot;
    for (const key of /** @type {const} */ (["x", "y", "width", "height"])) {
      this.#ring.setAttribute(key, String(spot[key]));
    }
  }
}
