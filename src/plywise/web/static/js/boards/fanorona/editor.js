import { range } from "../../dom.js";
import { segments } from "../../parts/controls.js";
import { stone, swatch } from "../shapes.js";

const SIDES = ["White", "Black"];

/** @type {Editor} */
export const editor = {
  brushes: SIDES.map((name, side) => ({
    value: String(side),
    label: `${name} stone`,
    picture: () => swatch(40, stone([20, 20], 16, side)),
  })),

  paint(view, spot, brush) {
    if (!brush || view.stones[spot] === Number(brush)) delete view.stones[spot];
    else view.stones[spot] = Number(brush);
  },

  clear: (view) => Object.assign(view, { stones: {} }),

  fields: (view, changed) =>
    segments("To move", [...SIDES.entries()], view.turn, (side) => {
      view.turn = Number(side);
      changed();
    }),

  text(view) {
    const rows = range(view.rows).map((index) =>
      range(view.columns)
        .map((column) => view.stones[String.fromCharCode(97 + column) + (view.rows - index)])
        .map((side) => "WB"[side] ?? ".")
        .join(""),
    );
    return `${rows.join("/")} ${"wb"[view.turn]}`;
  },
};
