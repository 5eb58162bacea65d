import { range } from "../../dom.js";
import { numberField, row } from "../../parts/controls.js";
import { placeOf } from "./cells.js";

const MAX_SIDE = 255;

/** @param {Json} view */
function resize(view) {
  view.cells = range(view.rows).map((index) =>
    (view.cells[index] ?? "").padEnd(view.columns, ".").slice(0, view.columns),
  );
  view.mines_left = view.mines - (view.cells.join("").split("F").length - 1);
}

/** @type {Editor} */
export const editor = {
  brushes: [...range(9).map(String), "F"].map((value) => ({
    value,
    label: value === "F" ? "Flag" : value,
  })),

  paint(view, spot, brush) {
    const [index, column] = placeOf(spot);
    const line = [...view.cells[index]];
    line[column] = line[column] === brush ? "." : brush || ".";
    view.cells[index] = line.join("");
    resize(view);
  },

  clear: (view) => resize(Object.assign(view, { cells: [] })),

  fields(view, changed) {
    /** @type {(label: string, key: string, most: number) => HTMLElement} */
    const number = (label, key, most) =>
      numberField(label, view[key], [1, most], (value) => {
        view[key] = value;
        resize(view);
        changed();
      });
    return row(
      number("Width", "columns", MAX_SIDE),
      number("Height", "rows", MAX_SIDE),
      number("Mines", "mines", MAX_SIDE ** 2),
    );
  },

  text: (view) => `${view.cells.join("/")} ${view.mines}`,
};
