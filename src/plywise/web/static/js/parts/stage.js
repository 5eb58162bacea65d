/** The layout that every page with a board shares: the board, its players, and a panel beside it. */

import { fill, h } from "../dom.js";
import { amend, currentParams } from "../shell.js";
import { tool } from "./controls.js";

/** @type {Record<string, () => Promise<BoardKind>>} */
const KINDS = {
  backgammon: () => import("../boards/backgammon/index.js"),
  chess: () => import("../boards/chess/index.js"),
  fanorona: () => import("../boards/fanorona/index.js"),
  minesweeper: () => import("../boards/minesweeper/index.js"),
  mnk: () => import("../boards/mnk/index.js"),
  plain: () => import("../boards/plain.js"),
};

/** @param {Game} game */
export const boardKind = (game) => (KINDS[game.view] ?? KINDS.plain)();

/**
 * @typedef {object} Seating
 * @property {string[]} [names]
 * @property {number | null} [turn]
 * @property {Child[]} [clocks]
 */

export class Stage {
  #flipChanged;
  /** @type {[Scene, Seating] | undefined} */
  #shown;
  #strips = [h("div", { class: "strip" }), h("div", { class: "strip" })];
  #level = h("div");
  #bar = h("div", { class: "evaluation", role: "meter", "aria-label": "Evaluation" }, this.#level);

  /**
   * @param {BoardKind} kind
   * @param {BoardHost} host
   * @param {{bar?: boolean, flipped?: boolean, flipChanged?(): unknown}} [options] The address has
   *   the last word on `flipped`, so that the board stays turned through a reload.
   */
  constructor(kind, host, { bar = false, flipped = false, flipChanged } = {}) {
    const asked = currentParams().get("flipped");
    this.flipped = Boolean(kind.flips) && (asked === null ? flipped : asked === "1");
    if (this.flipped) amend(this.orientation);
    this.#flipChanged = flipChanged;
    this.kind = kind;
    this.game = host.game;
    this.board = kind.create(host);
    this.panel = h("aside", { class: "panel" });
    const two = host.game.opponent;
    const middle = h("div", { class: "middle" }, bar && two && this.#bar, this.board.element);
    this.table = h(
      "div",
      { class: "table" },
      this.#strips[0],
      middle,
      two && this.#strips[1],
      this.board.tray,
    );
    const attributes = { class: "stage", "data-view": host.game.view };
    this.element = h("section", attributes, this.table, this.panel);
  }

  /**
   * @param {Scene} scene
   * @param {Seating} [seating]
   */
  show(scene, seating = {}) {
    this.#shown = [scene, seating];
    this.board.show({ ...scene, flipped: this.flipped });
    const box = this.board.element.querySelector(".surface");
    if (box instanceof SVGSVGElement) {
      const { width, height } = box.viewBox.baseVal;
      this.element.style.setProperty("--aspect", String(width / height));
      this.element.style.setProperty("--widest", `${width}px`);
    }
    const sides = !this.game.opponent || this.flipped ? [0, 1] : [1, 0];
    for (const [place, side] of sides.slice(0, this.game.players).entries()) {
      this.#seat(this.#strips[place], side, scene.view, seating);
    }
    this.#bar.classList.toggle("flipped", this.flipped);
  }

  /**
   * @param {HTMLElement} strip
   * @param {number} side
   * @param {Json} view
   * @param {Seating} seating
   */
  #seat(strip, side, view, { names, turn, clocks }) {
    const colour = this.game.sides[side];
    const name = names?.[side] ?? colour;
    const label =
      turn != null && (this.kind.turnLabel?.(view, side) ?? (turn === side && "to move"));
    const player = [
      h("span", { class: `token side${side}`, title: colour }),
      h("strong", {}, name),
      name !== colour && h("small", {}, colour),
      label && h("span", { class: "to-move" }, label),
    ];
    const caption = h("span", { class: "caption" }, this.kind.caption?.(view, side));
    fill(
      strip,
      this.game.opponent && h("span", { class: "player" }, player),
      caption,
      clocks?.[side],
    );
  }

  /** The parameter with which a link keeps the board turned as it is. */
  get orientation() {
    return { flipped: this.flipped ? 1 : null };
  }

  flipButton() {
    return this.kind.flips && tool("flip", "Flip the board", () => this.flip());
  }

  flip() {
    if (!this.kind.flips || !this.#shown) return;
    this.flipped = !this.flipped;
    amend({ flipped: Number(this.flipped) });
    this.show(...this.#shown);
    this.#flipChanged?.();
  }

  /** @param {number} advantage From -1 to 1, as the first player sees it. */
  evaluate(advantage) {
    const share = Math.round(50 + 50 * advantage);
    this.#level.style.height = `${share}%`;
    this.#bar.ariaValueNow = String(share);
    this.#bar.ariaValueText = `${share}% for ${this.game.sides[0]}`;
  }
}
