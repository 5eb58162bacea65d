/** Any game at all: a board to click if the server has found one, and a button for each other move. */

import { classes, fill, h, stylesheet } from "../dom.js";
import { button } from "../parts/controls.js";
import { createGrid } from "./grid/index.js";

await stylesheet("grid");

export const flips = true;

const NATURAL = new Intl.Collator("en", { numeric: true });

/** @type {BoardKind["create"]} */
export function create(host) {
  const element = h("div", { class: "board" });
  const tray = h("div", { class: "tray move-buttons", role: "group", "aria-label": "Moves" });
  /** @type {Scene} */
  let scene = { view: {} };
  const grid = createGrid(host, offer);

  /** @param {Step[]} moves */
  const buttons = (moves) =>
    moves
      .toSorted((a, b) => NATURAL.compare(a.label, b.label))
      .map(({ move, label }) =>
        button(label, () => scene.active && host.play(move), {
          "data-spot": move,
          "aria-disabled": !scene.active,
          class: classes(scene.arrows?.find((arrow) => arrow.move === move)?.tone),
        }),
      );

  /** @param {Child} question What the board asks, in place of the other moves. */
  function offer(question) {
    const { moves, board } = scene.view;
    const captions = board.captions.join(" · ");
    fill(
      tray,
      question || [
        captions && h("span", { class: "aside" }, captions),
        buttons(moves.filter((/** @type {GridMove} */ move) => !move.path)),
      ],
    );
    if (question) tray.scrollIntoView({ block: "nearest" });
  }

  return {
    element,
    tray,
    show(next) {
      scene = next;
      const { board, diagram, moves } = scene.view;
      element.classList.toggle("plain", !board);
      if (!board) {
        fill(element, h("pre", {}, diagram.join("\n")));
        fill(tray, buttons(moves));
        return;
      }
      if (!element.contains(grid.element)) fill(element, grid.element);
      grid.show(scene);
    },
  };
}
