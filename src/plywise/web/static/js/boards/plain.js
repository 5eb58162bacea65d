/** Any game at all: its diagram, and a button for each move. */

import { classes, fill, h } from "../dom.js";
import { button } from "../parts/controls.js";

const LONGEST_GRID_ROW = 26;
const NATURAL = new Intl.Collator("en", { numeric: true });

/**
 * The diagram as rows of single marks, if that is what it is.
 * @param {string[]} diagram
 */
function gridOf(diagram) {
  const spaced = diagram.every((line) => /^\S( \S)*$/u.test(line.trim()));
  const rows = diagram.map((line) => [...(spaced ? line.replaceAll(" ", "") : line)]);
  const width = rows[0]?.length;
  const even = rows.every((row) => row.length === width && !row.includes(" "));
  return even && rows.length > 1 && width <= LONGEST_GRID_ROW ? rows : null;
}

/** @param {string} mark */
const cell = (mark) =>
  h("span", { "data-mark": mark }, mark === "." ? h("span", { class: "unseen" }, "empty") : mark);

/** @type {BoardKind["create"]} */
export function create(host) {
  const element = h("div", { class: "board plain" });
  return {
    element,
    show({ view, active, arrows = [] }) {
      const grid = gridOf(view.diagram);
      /** @type {Step[]} */
      const moves = view.moves.toSorted((/** @type {Step} */ a, /** @type {Step} */ b) =>
        NATURAL.compare(a.label, b.label),
      );
      const buttons = new Map(
        moves.map(({ move, label }) => [
          label,
          button(label, () => active && host.play(move), {
            "data-spot": move,
            "aria-disabled": !active,
            class: classes(arrows.find((arrow) => arrow.move === move)?.tone),
          }),
        ]),
      );
      // Where the last row names the moves, as numbered columns do, its marks become their buttons.
      const footer = grid?.at(-1) ?? [];
      const keyed =
        new Set(footer).size === footer.length &&
        moves.every(({ label }) => footer.includes(label));
      const marks = grid?.map((row) =>
        row.map((mark) => (keyed && row === footer && buttons.get(mark)) || cell(mark)),
      );
      fill(
        element,
        grid
          ? h("div", { class: "grid", style: `--columns: ${footer.length}` }, marks)
          : h("pre", {}, view.diagram.join("\n")),
        !keyed &&
          h("div", { class: "tray", role: "group", "aria-label": "Moves" }, [...buttons.values()]),
      );
    },
  };
}
