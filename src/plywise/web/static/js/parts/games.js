/** Picking a game and its size. */

import { h } from "../dom.js";
import { capitalised } from "../words.js";
import { menu, menuField, numberField, row } from "./controls.js";

/** @param {GameInfo | undefined} game */
export function emblem(game) {
  const src = game?.built_in ? `/static/emblems/${game.name}.svg` : "/static/icon.svg";
  return h("img", { class: "emblem", src, alt: "" });
}

/**
 * @param {GameInfo[]} games
 * @param {string} family
 * @param {(name: string) => unknown} change
 */
export const gameMenu = (games, family, change) =>
  menu(
    "Game",
    games.map(({ name, title }) => [name, title]),
    family,
    change,
  );

/**
 * Controls for what follows the colon in a game's name.
 * @param {Game} game
 * @param {BoardKind} kind
 * @param {(name: string) => unknown} change
 */
export function sizeFields(game, kind, change) {
  if (kind.sizeFields && game.argument) return kind.sizeFields(game, change);
  const presets = game.argument && kind.presets?.argument;
  if (!presets) return null;
  const present = game.name.slice(game.family.length + 1) || presets[0][0];
  /** @param {string} argument */
  const resize = (argument) => change(argument ? `${game.family}:${argument}` : game.family);
  const parts = game.argument.toLowerCase().split(",");
  if (parts.length === 1) {
    const listed = presets.some(([value]) => value === present);
    return menuField("Board", listed ? presets : [...presets, [present, present]], present, resize);
  }
  const numbers = present.split(/\D/).map(Number);
  return row(
    parts.map((part, index) =>
      numberField(capitalised(part), numbers[index], null, (value) => {
        numbers[index] = value;
        resize(numbers.join(","));
      }),
    ),
  );
}
