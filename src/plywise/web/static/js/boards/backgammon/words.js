/** The score, the stake and the offers of a view, as people say them. */

import { several } from "../../words.js";

const KINDS = ["single game", "gammon", "backgammon"];

/** @type {Caption} */
export function caption({ pips, match, cube }, side) {
  const score = match.length
    ? `${several(match.score[side], "point")}, match to ${match.length}`
    : match.score.some(Boolean)
      ? several(match.score[side], "point")
      : `playing for ${several(cube?.value ?? 1, "point")}`;
  return [pips && several(pips[side], "pip"), score, match.crawford && "Crawford"]
    .filter(Boolean)
    .join(" · ");
}

/** @type {NonNullable<BoardKind["turnLabel"]>} */
export function turnLabel({ turn, cube, resignation }, side) {
  if (resignation) return side !== turn && "to answer";
  if (cube?.offered) return side !== turn && "to take or pass";
  return side === turn && "on roll";
}

/**
 * What is on offer, if anything is.
 * @param {Json} view
 * @param {string[]} sides
 */
export function offer({ turn, cube, resignation, match }, sides) {
  const [giver, taker, stake] = [sides[turn], sides[1 - turn], cube?.value ?? 1];
  if (resignation) {
    const gammonsCount = !(match.jacoby && cube?.owner === null);
    const points = stake * (gammonsCount ? 1 + KINDS.indexOf(resignation) : 1);
    return `${giver} offers to resign a ${resignation}, worth ${several(points, "point")} to ${taker}.`;
  }
  if (!cube?.offered) return null;
  return `${giver} doubles to ${2 * stake}. ${taker} may take, or pass and lose ${several(stake, "point")}.`;
}

/** @type {NonNullable<BoardKind["terms"]>} */
export function terms({ match, cube }, sides) {
  const score = `${sides[0]} has ${match.score[0]} and ${sides[1]} ${match.score[1]}`;
  const owner = cube?.owner == null ? "in the middle" : `owned by ${sides[cube.owner]}`;
  const words = [
    match.length ? `A match to ${match.length}, in which ${score}.` : "A game for money.",
    match.crawford && "This is the Crawford game.",
    cube ? `The cube is at ${cube.value}, ${owner}.` : "There is no cube.",
    match.jacoby && "The Jacoby rule holds.",
    match.beavers && "Beavers are allowed.",
  ];
  // A position has no room to say that these rules are off, so for money they stay a choice.
  const open = match.length ? [] : ["jacoby", "beavers"].filter((rule) => !match[rule]);
  const settled = ["length", "cubeless", "jacoby", "beavers"].filter(
    (name) => !open.includes(name),
  );
  return { words: words.filter(Boolean).join(" "), settled };
}

/** @type {NonNullable<BoardKind["forPoints"]>} */
export const forPoints = (view) => !view.match?.length;
