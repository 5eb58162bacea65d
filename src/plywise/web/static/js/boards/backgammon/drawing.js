/** The case, the checkers, the dice and the cube. */

import { classes, range, s } from "../../dom.js";
import { at, label, stone } from "../shapes.js";
import {
  BAR,
  FIELD,
  HEIGHT,
  LEFT,
  ON_BAR,
  RADIUS,
  RIM,
  seat,
  TALLEST_STACK,
  TRAY,
  TRAY_X,
  WIDTH,
} from "./layout.js";

const DIE = 64;
const SLAB = 23;
/** Where the pips of each face are, on a grid of three by three read in rows. */
const FACES = ["4", "26", "246", "0268", "02468", "023568"];

/**
 * @param {Spot[]} spots
 * @param {number} side Whose numbering to write beside the points.
 */
export function casing(spots, side) {
  const inner = { y: RIM, height: HEIGHT - 2 * RIM };
  const points = spots
    .filter(({ name }) => Number(name))
    .map(({ name, x, y, width, height }) => {
      const top = y < HEIGHT / 2;
      const [base, tip] = top ? [y, y + height - 20] : [y + height, y + 20];
      const number = side === 0 ? name : ON_BAR - Number(name);
      return [
        s("path", {
          class: `point shade${Number(name) % 2}`,
          d: `M${x + 2} ${base}H${x + width - 2}L${x + width / 2} ${tip}z`,
        }),
        label([x + width / 2, top ? RIM / 2 : HEIGHT - RIM / 2], number, "point-number", 20),
      ];
    });
  return [
    s("rect", { class: "case", width: WIDTH, height: HEIGHT }),
    [LEFT, LEFT + FIELD + BAR].map((x) => s("rect", { class: "felt", x, width: FIELD, ...inner })),
    spots
      .filter(({ x }) => x === TRAY_X)
      .map(({ name: _, ...box }) => s("rect", { class: "well", rx: 6, ...box })),
    points,
  ];
}

/**
 * A spot's checkers, the top one last.
 * @param {Spot} spot
 * @param {{side: number, count: number}} stack
 * @param {boolean} lifted
 */
export function checkers(spot, { side, count }, lifted) {
  if (spot.x === TRAY_X) {
    return range(count).map((index) => {
      const y =
        spot.y < HEIGHT / 2
          ? spot.y + 8 + index * SLAB
          : spot.y + spot.height - 5 - (index + 1) * SLAB;
      const slab = s("rect", { x: spot.x + 5, y, width: TRAY - 10, height: SLAB - 3, rx: 5 });
      return s("g", { class: `stone side${side}` }, slab);
    });
  }
  const shown = Math.min(count, TALLEST_STACK);
  return range(shown).map((index) => {
    const top = index === shown - 1;
    const checker = stone(seat(spot, index), RADIUS - 1, side, top && lifted && "lifted");
    if (top && count > shown) checker.append(label(seat(spot, index), count, "tally", 30));
    return checker;
  });
}

/**
 * @param {number[]} roll
 * @param {number[]} used
 * @param {number} side
 * @param {boolean} near Whether the roller sits at the bottom.
 */
export function dice([first, second], used, side, near) {
  const faces = first === second ? [first, first, first, first] : [first, second];
  const middle = LEFT + FIELD / 2 + (near ? FIELD + BAR : 0);
  return faces.map((face, index) => {
    const spent = first === second ? index < used.length : used.includes(face);
    const x = middle + (index - (faces.length - 1) / 2) * (DIE + 14);
    const pips = [...FACES[face - 1]].map((place) =>
      s("circle", {
        cx: 16 * ((Number(place) % 3) - 1),
        cy: 16 * (Math.floor(Number(place) / 3) - 1),
        r: 6,
      }),
    );
    const attributes = {
      class: classes("die", `side${side}`, spent && "spent"),
      transform: at([x, HEIGHT / 2]),
    };
    return s(
      "g",
      attributes,
      s("rect", { x: -DIE / 2, y: -DIE / 2, width: DIE, height: DIE, rx: 12 }),
      pips,
    );
  });
}

/**
 * @param {{value: number, owner: number | null, offered: boolean}} state
 * @param {number} near The player at the bottom.
 */
export function cube({ value, owner, offered }, near) {
  const y = offered || owner === null ? HEIGHT / 2 : owner === near ? HEIGHT - RIM - 32 : RIM + 32;
  const x = offered ? LEFT + FIELD + BAR / 2 : LEFT / 2;
  const shown = offered ? 2 * value : value;
  return s(
    "g",
    { class: classes("cube", offered && "offered"), transform: at([x, y]) },
    s("rect", { x: -30, y: -30, width: 60, height: 60, rx: 9 }),
    label([0, 0], shown, "tally", shown < 100 ? 32 : 22),
  );
}
