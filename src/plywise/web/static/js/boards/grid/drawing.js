/** The geometry of an inferred board, and its cells and pieces as SVG. */

import { classes, s } from "../../dom.js";
import { at, label } from "../shapes.js";

const WIDEST = 860;
const LARGEST_CELL = 150;
const HEX_ROW = Math.sqrt(3) / 2;

export class Drawing {
  /**
   * @param {GridBoard} board
   * @param {boolean} turned Whether it is seen from the other end.
   */
  constructor(board, turned) {
    this.board = board;
    const squeeze = board.style === "hexagonal" ? HEX_ROW : 1;
    const across = Math.max(...board.cells.map(({ x }) => x));
    const down = Math.max(...board.cells.map(({ y }) => y));
    this.cell = Math.min(LARGEST_CELL, Math.floor(WIDEST / (1 + Math.max(across, down))));
    this.margin = board.labelled.includes(true) ? 40 : 18;
    const { cell, margin } = this;
    this.rowHeight = cell * squeeze;
    /** @type {Point} */
    this.size = [(across + 1) * cell + 2 * margin, (down * squeeze + 1) * cell + 2 * margin];
    /** @type {Point[]} */
    this.centres = board.cells.map(({ x, y }) => [
      margin + cell * ((turned ? across - x : x) + 0.5),
      margin + cell * ((turned ? down - y : y) * squeeze + 0.5),
    ]);
  }

  /** @returns {Spot[]} */
  spots = () =>
    this.centres.map(([x, y], index) => ({
      name: `cell ${index}`,
      x: x - this.cell / 2,
      y: y - this.rowHeight / 2,
      width: this.cell,
      height: this.rowHeight,
    }));

  /**
   * The shape of one cell.
   * @param {number} index
   * @param {string} kind
   * @param {number} [share] Of the cell's width.
   */
  tile(index, kind, share = 1) {
    const [half, transform] = [(this.cell * share) / 2, at(this.centres[index])];
    const look = { class: kind, transform };
    if (this.board.style === "drop") return s("circle", { ...look, r: half * 0.86 });
    if (this.board.style !== "hexagonal") {
      return s("rect", { ...look, x: -half, y: -half, width: 2 * half, height: 2 * half });
    }
    const r = half / HEX_ROW;
    const d = `M0 ${-r}L${half} ${-r / 2}V${r / 2}L0 ${r}L${-half} ${r / 2}V${-r / 2}z`;
    return s("path", { ...look, d });
  }

  /** @type {(index: number, kind: string, share: number) => Element} */
  disc = (index, kind, share) =>
    s("circle", { class: kind, transform: at(this.centres[index]), r: (this.cell * share) / 2 });

  /** The empty board, with its coordinates. */
  ground() {
    const { cells, labelled, links, style } = this.board;
    const [width, height] = this.size;
    /** @type {(key: "row" | "column", axis: number, sign: number) => number[]} */
    const outermost = (key, axis, sign) => [
      ...new Map(
        [...cells.keys()]
          .sort((a, b) => sign * (this.centres[a][axis] - this.centres[b][axis]))
          .map((index) => [cells[index][key], index]),
      ).values(),
    ];
    const out = this.cell / 2 + this.margin / 2;
    /** @type {(index: number, words: string, by: Point) => Element} */
    const name = (index, words, [dx, dy]) =>
      label([this.centres[index][0] + dx, this.centres[index][1] + dy], words, "coordinate", 24);
    return [
      s("rect", { class: "ground", width, height }),
      cells.map(({ x, y }, index) => {
        const dark =
          style === "checkered" && (Math.round(x) + Math.round(y)) % 2 === this.board.dark;
        return this.tile(index, classes("tile", dark && "dark"));
      }),
      links.map(([from, to]) =>
        s("path", { class: "link", d: `M${this.centres[from]}L${this.centres[to]}` }),
      ),
      [...new Set(links.flat())].map((index) => this.disc(index, "lattice-point", 0.14)),
      labelled[0] && outermost("row", 0, -1).map((one) => name(one, cells[one].row, [-out, 0])),
      labelled[1] && outermost("column", 1, 1).map((one) => name(one, cells[one].column, [0, out])),
    ];
  }

  /**
   * @param {number} index
   * @param {string} mark
   * @param {string | false} [more] Further classes.
   */
  piece(index, mark, more) {
    if (!Object.hasOwn(this.board.pieces, mark)) return undefined;
    const { colour, text, scenery, line } = this.board.pieces[mark];
    const [cx, cy] = this.centres[index];
    if (line) {
      const [dx, dy] = line === "across" ? [this.cell, 0] : [0, this.cell];
      return s("path", { class: "drawn-line", d: `M${cx - dx} ${cy - dy}L${cx + dx} ${cy + dy}` });
    }
    if (scenery && this.board.style === "lines") return this.disc(index, "lattice-point", 0.3);
    const r = this.cell * (this.board.style === "drop" ? 0.43 : 0.41);
    const size = this.cell * Math.min(0.5, 1.2 / Math.max(1, [...text].length));
    const square = { x: cx - r, y: cy - r, width: 2 * r, height: 2 * r, rx: r / 5 };
    return s(
      "g",
      { class: classes("man", colour ?? (scenery ? "scenery" : "neutral"), more) },
      colour
        ? [s("circle", { cx, cy, r }), s("circle", { class: "sheen", cx, cy, r: r * 0.68 })]
        : !scenery && s("rect", square),
      text && label([cx, cy], text, "", size),
    );
  }
}
