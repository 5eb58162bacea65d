/** Draws the cells, and what an analysis says about them. A cell's name is "row,column". */

import { classes, s } from "../../dom.js";
import { at, label } from "../shapes.js";

export const CELL = 56;
const GAP = 1.5;
const CROWD = 12;

/** @param {string} name */
export const placeOf = (name) => name.split(",").map(Number);

/**
 * @param {number[][] | undefined} cells
 * @returns {Set<string>}
 */
export const named = (cells) => new Set(cells?.map(String));

/**
 * @param {number[]} place
 * @returns {Point}
 */
const middle = ([row, column]) => [(column + 0.5) * CELL, (row + 0.5) * CELL];

/**
 * @param {number[]} place
 * @param {string} kind
 * @param {string} [style]
 */
export const tile = ([row, column], kind, style) =>
  s("rect", {
    class: kind,
    x: column * CELL + GAP,
    y: row * CELL + GAP,
    width: CELL - 2 * GAP,
    height: CELL - 2 * GAP,
    rx: 7,
    style,
  });

const SYMBOLS = {
  flag: "M-7 15V-15M-13 15H1M-7-15 13-7-7 1z",
  mine: "M0-10a10 10 0 1 0 .01 0zM0-16v32M-16 0h32M-11.5-11.5l23 23M11.5-11.5l-23 23",
  safe: "m-12 1 8 8 16-17",
  wrong: "m-17-17 34 34m0-34-34 34",
};

/**
 * @param {number[]} place
 * @param {keyof typeof SYMBOLS} name
 * @param {string} [more]
 */
export const symbol = (place, name, more) =>
  s("path", {
    class: classes("symbol", name, more),
    d: SYMBOLS[name],
    transform: at(middle(place)),
  });

/**
 * A chance of a mine in whole per cent. Only certainty is ever shown as certain.
 * @param {number} chance
 */
export const risk = (chance) => Math.min(99, Math.max(1, Math.round(100 * chance)));

/**
 * The chance that the cells far from any number share, if there are many. It is drawn faintly.
 * @param {(number | null)[][]} probabilities
 */
function usualChance(probabilities) {
  const counts = new Map();
  for (const chance of probabilities.flat()) {
    if (chance && chance < 1) counts.set(chance, (counts.get(chance) ?? 0) + 1);
  }
  const [chance, count = 0] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];
  return count > CROWD ? chance : null;
}

/** @param {Scene} scene */
export function cells({ view, report, focus, arrows = [] }) {
  const [layout, exploded] = [named(view.layout), named(view.exploded)];
  const [safe, mines] = [named(report?.safe), named(report?.mines)];
  const usual = usualChance(report?.probabilities ?? []);
  const wrong = named(view.wrong_flags ?? report?.wrong_flags);
  /** @type {Map<string, string>} */
  const letters = new Map(
    Object.entries(focus?.letters ?? {}).map(([a, cell]) => [String(cell), a]),
  );

  /** @type {(mark: string, place: number[]) => Child} */
  function covered(mark, place) {
    const name = String(place);
    const chance = report?.probabilities?.[place[0]]?.[place[1]];
    const tone = safe.has(name) ? "clear" : mines.has(name) && "deadly";
    const ground = tile(place, classes("covered", exploded.has(name) ? "exploded" : tone));
    const letter = letters.get(name);
    if (letter) return [ground, label(middle(place), letter, "letter", 30)];
    if (mark === "F")
      return [ground, symbol(place, "flag"), wrong.has(name) && symbol(place, "wrong")];
    if (layout.has(name) || mark === "*") {
      return [ground, symbol(place, view.state === "won" ? "flag" : "mine")];
    }
    if (tone) return [ground, symbol(place, safe.has(name) ? "safe" : "mine", "proved")];
    if (chance != null) {
      if (chance === usual) return [ground, label(middle(place), risk(chance), "risk usual", 19)];
      const heat = tile(place, "covered heat", `--risk: ${risk(chance)}%`);
      return [heat, label(middle(place), risk(chance), "risk", 23)];
    }
    return [ground, mark === "?" && label(middle(place), "?", "question", 32)];
  }

  /** @type {(mark: string, place: number[]) => Child} */
  const opened = (mark, place) => [
    tile(place, "opened"),
    mark !== "0" && label(middle(place), mark, `count n${mark}`, 32),
  ];

  const field = view.cells.map((/** @type {string} */ line, /** @type {number} */ row) =>
    [...line].map((mark, column) => (/\d/.test(mark) ? opened : covered)(mark, [row, column])),
  );
  const subjects = [...(focus?.cells ?? []), ...(focus?.safe ?? []), ...(focus?.mines ?? [])];
  const best = !focus && !safe.size && report?.best;
  return [
    field,
    !report && view.last && tile(view.last, "outline recent"),
    focus?.numbers?.map((/** @type {number[]} */ place) => tile(place, "outline premise")),
    subjects.map((place) => tile(place, "outline subject")),
    best && tile(best, "outline best"),
    arrows.map(
      ({ move, tone }) => /^\d+,\d+$/.test(move) && tile(placeOf(move), `outline ${tone}`),
    ),
  ];
}
