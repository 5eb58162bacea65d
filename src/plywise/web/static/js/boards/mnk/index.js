/** Crosses and noughts in cells, or on a large board black and white stones on the lines. */

import { h, range, s, stylesheet } from "../../dom.js";
import { menuField, numberField, row } from "../../parts/controls.js";
import { titled } from "../../words.js";
import { at, label, pointedAt, stone, swatch } from "../shapes.js";
import { Surface } from "../surface.js";

await stylesheet("grid");

const WIDEST = 900;
const LARGEST_CELL = 170;
const SMALLEST_STONE_BOARD = 11;
const USUAL_MNK = "4,4,3";
const GOMOKU_SIDES = range(18).map((index) => String(index + 5));
/** @type {Record<string, string>} */
const RULES = {
  freestyle: "5 or more in a row win",
  standard: "Exactly 5 in a row win",
  renju: "Renju: Black may not play on ×",
};

/**
 * The size, and Gomoku's rule. Both are part of the game's name.
 * @type {SizeFields}
 */
export function sizeFields({ name, family }, change) {
  const argument = name.slice(family.length + 1);
  if (family === "mnk") {
    const numbers = (argument || USUAL_MNK).split(/\D/).map(Number);
    return row(
      ["Rows", "Columns", "K"].map((part, index) =>
        numberField(part, numbers[index], null, (value) =>
          change(`mnk:${numbers.with(index, value).join(",")}`),
        ),
      ),
    );
  }
  const words = argument.split(/[,:]/);
  const rule = words.find((word) => word in RULES) ?? "freestyle";
  const size = words.find((word) => /^\d/.test(word)) ?? "15";
  /** @type {(size: string, rule: string) => unknown} */
  const choose = (size, rule) => {
    const given = [size !== "15" && size, rule !== "freestyle" && rule].filter(Boolean);
    return change(given.length ? `gomoku:${given.join(",")}` : "gomoku");
  };
  return row(
    menuField(
      "Board",
      [...new Set([...GOMOKU_SIDES, size])].map((side) => [
        side,
        side.includes("x") ? side.replace("x", " × ") : `${side} × ${side}`,
      ]),
      size,
      (side) => choose(side, rule),
    ),
    menuField(
      "Rule",
      Object.keys(RULES).map((each) => [each, titled(each)]),
      rule,
      (each) => choose(size, each),
    ),
  );
}

/**
 * @param {Json} view
 * @param {number} row
 * @param {number} column
 */
const nameOf = (view, row, column) => String.fromCharCode(97 + column) + (view.rows - row);

/**
 * @param {Json} view
 * @param {string} name
 */
const placeOf = (view, name) => [view.rows - Number(name.slice(1)), name.charCodeAt(0) - 97];

/** @param {Json} view */
const usesStones = (view) =>
  view.k === 5 || Math.min(view.rows, view.columns) >= SMALLEST_STONE_BOARD;

/** @type {Caption} */
export const caption = (view, side) => {
  if (side === 0) return "";
  return view.k === 5 ? RULES[view.rule] : `${view.k} in a row wins`;
};

/**
 * @param {string} symbol
 * @param {Point} point
 * @param {number} cell
 */
function sign(symbol, point, cell) {
  const r = cell * 0.25;
  const attributes = {
    class: `sign ${symbol}`,
    transform: at(point),
    "stroke-width": cell * 0.085,
  };
  return symbol === "X"
    ? s("path", { ...attributes, d: `M${-r} ${-r}L${r} ${r}M${r} ${-r}L${-r} ${r}` })
    : s("circle", { ...attributes, r: r * 1.1 });
}

/** @type {BoardKind["create"]} */
export function create(host) {
  /** @type {Scene} */
  let scene = { view: {} };
  /** @returns {string[]} */
  const legal = () => (scene.active ? scene.view.moves.map((/** @type {Json} */ m) => m.move) : []);
  const surface = new Surface(host, {
    tap: (spot) => legal().includes(spot) && host.play(spot),
    describe(spot) {
      const [row, column] = placeOf(scene.view, spot);
      const empty = scene.view.forbidden.includes(spot) ? "forbidden" : "empty";
      return `${spot}, ${scene.view.cells[row][column].replace(".", empty)}`;
    },
  });
  const element = h("div", { class: "board" }, surface.element);

  /** @param {Scene} next */
  function show(next) {
    scene = next;
    const { view, last } = scene;
    const { rows, columns } = view;
    const stones = usesStones(view);
    const cell = Math.min(LARGEST_CELL, Math.floor(WIDEST / Math.max(rows, columns)));
    const margin = 34;
    const [width, height] = [columns * cell + 2 * margin, rows * cell + 2 * margin];
    const places = range(rows).flatMap((row) => range(columns).map((column) => [row, column]));
    surface.layOut(`${rows} ${columns}`, [width, height], () =>
      places.map(([row, column]) => ({
        name: nameOf(view, row, column),
        x: margin + column * cell,
        y: margin + row * cell,
        width: cell,
        height: cell,
      })),
    );
    /** @param {number[]} place */
    const middle = ([row, column]) => surface.centre(nameOf(view, row, column));

    /** @type {(name: string, kind: string) => Child} */
    const tint = (name, kind) => {
      const [{ x, y }, gap] = [surface.spot(name), cell * 0.06];
      const side = cell - 2 * gap;
      return s("rect", {
        class: kind,
        x: x + gap,
        y: y + gap,
        width: side,
        height: side,
        rx: cell * 0.1,
      });
    };

    const inset = margin + (stones ? cell / 2 : 0);
    /** @param {number} count */
    const rules = (count) =>
      range(count)
        .slice(stones ? 0 : 1)
        .map((index) => inset + index * cell);
    const grid = [
      ...rules(columns).map((x) => `M${x} ${inset}V${height - inset}`),
      ...rules(rows).map((y) => `M${inset} ${y}H${width - inset}`),
    ];
    const marks = places.map((place) => {
      const symbol = view.cells[place[0]][place[1]];
      if (symbol === ".") return null;
      const point = middle(place);
      return stones ? stone(point, cell * 0.46, Number(symbol === "X")) : sign(symbol, point, cell);
    });
    element.classList.toggle("stones", stones);
    surface.draw(
      legal(),
      s("rect", { class: stones ? "wood" : "paper", width, height }),
      s("path", { class: "lines", d: grid.join("") }),
      range(columns).map((column) =>
        label([middle([0, column])[0], height - 18], nameOf(view, 0, column)[0], "coordinate", 17),
      ),
      range(rows).map((row) => label([18, middle([row, 0])[1]], rows - row, "coordinate", 17)),
      last && !stones && tint(last.move, "last"),
      marks,
      view.forbidden.map((/** @type {string} */ name) =>
        label(surface.centre(name), "×", "forbidden", cell * 0.8),
      ),
      last &&
        stones &&
        s("circle", { class: "latest", transform: at(surface.centre(last.move)), r: cell * 0.14 }),
      view.line.map((/** @type {number[]} */ [row, column]) =>
        tint(nameOf(view, row, column), "winning"),
      ),
      pointedAt(scene).map(([{ move }, tone]) => [
        tint(move, `pointer ${tone}`),
        tone === "best" && label(surface.centre(move), "★", "star", cell * (stones ? 0.55 : 0.3)),
      ]),
    );
  }

  return { element, show };
}

/** @type {Editor} */
export const editor = {
  brushes: [..."XO"].map((value) => ({
    value,
    label: value,
    picture: () => swatch(40, sign(value, [20, 20], 48)),
  })),
  paint(view, spot, brush) {
    const [row, column] = placeOf(view, spot);
    view.cells[row][column] = view.cells[row][column] === brush ? "." : brush || ".";
    view.line = [];
    view.forbidden = [];
  },
  clear(view) {
    for (const row of view.cells) row.fill(".");
    view.line = [];
    view.forbidden = [];
  },
  fields: () =>
    h("p", { class: "aside" }, "X starts, so the number of marks says whose turn it is."),
  text: (view) => view.cells.map((/** @type {string[]} */ row) => row.join("")).join("/"),
};
