/** The list of a game's moves, and the buttons and keys that step through it. */

import { classes, fill, h } from "../dom.js";
import { shortcuts } from "../shell.js";
import { tool } from "./controls.js";
import { CHANCE, rowsOf } from "./move-rows.js";

export { CHANCE };
export const GLYPHS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** @typedef {{player: number, label: string, verdict?: Verdict | null}} Listed */
/** @typedef {import("./move-rows.js").Entry<Child>} Entry */

/**
 * @typedef {object} ListOptions
 * @property {number | null} [first] Numbers the first row; null is for labels that bring their own.
 * @property {string} [empty]
 * @property {(played: number) => Entry[]} [between] What else stands after so many moves.
 * @property {{reached: number, count: number, visit(reached: number): unknown}} [branch] The line
 *   to step along, while the board shows one that leaves the listed moves.
 */

export class MoveList {
  element = h("div", { class: "moves" });
  buttons = h("div", { class: "stepper" });
  #line;
  #players;
  #visit;

  /**
   * @param {Game} game
   * @param {(reached: number) => unknown} visit Called with how many moves to show as played.
   * @param {AbortSignal} signal
   */
  constructor(game, visit, signal) {
    this.#players = game.players;
    this.#visit = visit;
    this.#line = { reached: 0, count: 0, visit };
    const resizing = new ResizeObserver(() => this.#reveal());
    resizing.observe(this.element);
    signal.addEventListener("abort", () => resizing.disconnect());
    shortcuts(
      {
        Home: () => this.#go(0),
        ArrowLeft: () => this.#step(-1),
        ArrowRight: () => this.#step(1),
        End: () => this.#step(Infinity),
      },
      signal,
    );
  }

  /** @param {number} by */
  #step(by) {
    return this.#go(Math.max(0, Math.min(this.#line.count, this.#line.reached + by)));
  }

  /** @param {number} reached */
  #go(reached) {
    if (reached === this.#line.reached) return;
    this.#line.reached = reached;
    return this.#line.visit(reached);
  }

  /**
   * @param {Listed[]} steps
   * @param {number} reached
   * @param {ListOptions} [options]
   */
  show(steps, reached, { first = 1, empty = "", between = () => [], branch } = {}) {
    this.#line = branch ?? { reached, count: steps.length, visit: this.#visit };
    /** @type {Entry[]} */
    const entries = [...between(0)];
    for (const [index, { label, verdict, player }] of steps.entries()) {
      const attributes = {
        type: "button",
        class: classes(verdict, player === CHANCE && "chance"),
        "data-key": `move ${index}`,
        "aria-current": !branch && index + 1 === reached,
        tabindex: index + 1 === Math.max(reached, 1) ? 0 : -1,
        onclick: () => this.#visit(index + 1),
      };
      const mark = verdict && h("b", { title: verdict }, GLYPHS[verdict]);
      entries.push({ player, item: h("button", attributes, label, mark) }, ...between(index + 1));
    }
    const rows = rowsOf(entries, this.#players, first ?? 1).map((row) =>
      "aside" in row
        ? h("li", { class: "interruption" }, row.aside)
        : h(
            "li",
            {},
            first !== null && h("span", { class: "number" }, row.number),
            row.cells.map((cell) => h("span", { class: "cell" }, cell)),
          ),
    );
    fill(this.element, rows.length ? h("ol", { "aria-label": "Moves" }, rows) : h("p", {}, empty));
    this.#reveal();
    const atStart = { disabled: this.#line.reached === 0 };
    const atEnd = { disabled: this.#line.reached === this.#line.count };
    fill(
      this.buttons,
      tool("first", "Start", () => this.#go(0), atStart),
      tool("back", "Previous move", () => this.#step(-1), atStart),
      tool("forward", "Next move", () => this.#step(1), atEnd),
      tool("last", "End", () => this.#step(Infinity), atEnd),
    );
  }

  /** Scrolls the list alone: `scrollIntoView` would pull a phone's page away from the board. */
  #reveal() {
    const list = this.element;
    const current = list.querySelector("[aria-current=true]");
    const top = current instanceof HTMLElement ? current.offsetTop : 0;
    if (top < list.scrollTop || top + 64 > list.scrollTop + list.clientHeight) {
      list.scrollTop = top - list.clientHeight / 3;
    }
  }
}
