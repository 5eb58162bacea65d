/** The list of a game's moves, and the buttons and keys that step through it. */

import { classes, fill, h } from "../dom.js";
import { shortcuts } from "../shell.js";
import { tool } from "./controls.js";

export const CHANCE = -1;
export const GLYPHS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** @typedef {{player: number, label: string, verdict?: Verdict | null}} Listed */

/**
 * Rows of one cell for each player. A player's consecutive moves share a cell, and a chance event
 * goes with the move that it follows, or at the start with the first.
 * @param {Listed[]} steps
 * @param {number} players
 */
function rowsOf(steps, players) {
  /** @type {number[][][]} */
  const rows = [];
  let column = steps.find((step) => step.player !== CHANCE)?.player ?? 0;
  for (const [index, { player }] of steps.entries()) {
    const next = player === CHANCE ? column : player;
    if (!rows.length || next < column || players === 1) rows.push(players === 1 ? [[]] : [[], []]);
    rows[rows.length - 1][next].push(index);
    column = next;
  }
  return rows;
}

export class MoveList {
  element = h("div", { class: "moves" });
  buttons = h("div", { class: "stepper" });
  #reached = 0;
  #count = 0;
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
    const resizing = new ResizeObserver(() => this.#reveal());
    resizing.observe(this.element);
    signal.addEventListener("abort", () => resizing.disconnect());
    shortcuts(
      {
        Home: () => this.#go(0),
        ArrowLeft: () => this.#go(this.#reached - 1),
        ArrowRight: () => this.#go(this.#reached + 1),
        End: () => this.#go(this.#count),
      },
      signal,
    );
  }

  /** @param {number} reached */
  #go(reached) {
    if (reached < 0 || reached > this.#count || reached === this.#reached) return;
    this.#reached = reached;
    return this.#visit(reached);
  }

  /**
   * @param {Listed[]} steps
   * @param {number} reached
   * @param {{first?: number | null, empty?: string}} [options] `first` numbers the first row; null
   *   is for labels that bring their own numbers.
   */
  show(steps, reached, { first = 1, empty = "" } = {}) {
    this.#reached = reached;
    this.#count = steps.length;
    /** @param {number} index */
    const entry = (index) => {
      const { label, verdict, player } = steps[index];
      const attributes = {
        type: "button",
        class: classes(verdict, player === CHANCE && "chance"),
        "data-key": `move ${index}`,
        "aria-current": index + 1 === reached,
        tabindex: index + 1 === Math.max(reached, 1) ? 0 : -1,
        onclick: () => this.#go(index + 1),
      };
      return h("button", attributes, label, verdict && h("b", { title: verdict }, GLYPHS[verdict]));
    };
    const rows = rowsOf(steps, this.#players).map((cells, number) =>
      h(
        "li",
        {},
        first !== null && h("span", { class: "number" }, first + number),
        cells.map((cell) => h("span", { class: "cell" }, cell.map(entry))),
      ),
    );
    fill(this.element, rows.length ? h("ol", { "aria-label": "Moves" }, rows) : h("p", {}, empty));
    this.#reveal();
    const [atStart, atEnd] = [{ disabled: reached === 0 }, { disabled: reached === steps.length }];
    fill(
      this.buttons,
      tool("first", "Start", () => this.#go(0), atStart),
      tool("back", "Previous move", () => this.#go(this.#reached - 1), atStart),
      tool("forward", "Next move", () => this.#go(this.#reached + 1), atEnd),
      tool("last", "End", () => this.#go(this.#count), atEnd),
    );
  }

  /** Scrolls the list alone: `scrollIntoView` would pull a phone's page away from the board. */
  #reveal() {
    const list = this.element;
    const current = list.querySelector("[aria-current=true]");
    const top = current instanceof HTMLElement ? current.offsetTop : 0;
    if (top < list.scrollTop || top + 32 > list.scrollTop + list.clientHeight) {
      list.scrollTop = top - list.clientHeight / 2;
    }
  }
}
