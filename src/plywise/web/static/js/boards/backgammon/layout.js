/**
 * Where things are. A point's spot is its number for the first player; "bar0" and "off1" are a
 * player's bar and tray. Flipped, the second player sits at the bottom.
 */

import { range } from "../../dom.js";

export const POINT = 76;
export const RADIUS = 34;
export const RIM = 36;
export const BAR = 76;
export const LEFT = 88;
export const TRAY = 76;
export const REACH = 360;
export const HEIGHT = 880;
export const FIELD = 6 * POINT;
export const TRAY_X = LEFT + 2 * FIELD + BAR + 18;
export const WIDTH = TRAY_X + TRAY + 18;
export const TALLEST_STACK = 5;
export const ON_BAR = 25;
export const CHECKERS = 15;

/**
 * The spot that a player's own numbering means: 25 is the bar and 0 is off.
 * @param {number} number
 * @param {number} side
 */
export function spotOf(number, side) {
  if (number === ON_BAR) return `bar${side}`;
  if (number === 0) return `off${side}`;
  return String(side === 0 ? number : ON_BAR - number);
}

/**
 * @param {boolean | undefined} flipped
 * @returns {Spot[]}
 */
export function spots(flipped) {
  const near = flipped ? 1 : 0;
  /** @type {(name: string, x: number, top: boolean, width: number) => Spot} */
  const spot = (name, x, top, width) => ({
    name,
    x,
    y: top ? RIM : HEIGHT - RIM - REACH,
    width,
    height: REACH,
  });
  const points = range(24).map((index) => {
    const top = index >= 12;
    const column = top ? index - 12 : 11 - index;
    return spot(
      spotOf(index + 1, near),
      LEFT + column * POINT + (column < 6 ? 0 : BAR),
      top,
      POINT,
    );
  });
  const others = [0, 1].flatMap((side) => [
    spot(`bar${side}`, LEFT + FIELD, side === near, BAR),
    spot(`off${side}`, TRAY_X, side !== near, TRAY),
  ]);
  return [...points, ...others];
}

/**
 * The middle of a spot's checker, counting from 0. Those past the tallest stack share its top.
 * @param {Spot} spot
 * @param {number} index
 * @returns {Point}
 */
export function seat({ name, x, y, width, height }, index) {
  const along = RADIUS + 1 + 2 * RADIUS * Math.max(0, Math.min(index, TALLEST_STACK - 1));
  const downwards = y < HEIGHT / 2 !== name.startsWith("bar");
  return [x + width / 2, downwards ? y + along : y + height - along];
}

/** @typedef {Map<string, {side: number, count: number}>} Stacks */

/**
 * @param {Json} view
 * @returns {Stacks}
 */
export function stacksOf({ points, bar, off }) {
  /** @type {Stacks} */
  const stacks = new Map();
  for (const [index, count] of points.entries()) {
    stacks.set(String(index + 1), { side: Number(count < 0), count: Math.abs(count) });
  }
  for (const side of [0, 1]) {
    stacks.set(`bar${side}`, { side, count: bar[side] });
    stacks.set(`off${side}`, { side, count: off[side] });
  }
  return stacks;
}

/** @typedef {{from: number, to: number, hit: boolean, die: number, next: number}} Hop */

/**
 * Carries out a hop that the server has listed, and tells where the checker left and landed.
 * @param {Stacks} stacks
 * @param {Hop} hop
 * @param {number} side
 * @returns {[spot: string, index: number][]}
 */
export function shift(stacks, { from, to, hit }, side) {
  /** @type {(spot: string, owner: number, change: number) => number} */
  const add = (spot, owner, change) => {
    const count = (stacks.get(spot)?.count ?? 0) + change;
    stacks.set(spot, { side: owner, count });
    return count;
  };
  const [origin, target] = [spotOf(from, side), spotOf(to, side)];
  if (hit) {
    add(target, 1 - side, -1);
    add(`bar${1 - side}`, 1 - side, 1);
  }
  return [
    [origin, add(origin, side, -1)],
    [target, add(target, side, 1) - 1],
  ];
}
