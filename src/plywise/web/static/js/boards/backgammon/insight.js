/** Winning chances beneath each play, and the cube decision. Every figure names its player. */

import { h } from "../../dom.js";
import { percent, signed } from "../../words.js";

const EQUITIES = { no_double: "No double", take: "Double, take", pass: "Double, pass" };

/**
 * @param {Json} all
 * @param {string} whose
 */
function chances(all, whose) {
  /** @type {(name: string, key: string) => Child} */
  const part = (name, key) =>
    h(
      "span",
      {},
      `${name} `,
      h("strong", {}, percent(all[key])),
      h(
        "abbr",
        { title: "Gammons, and backgammons, in per cent of all games" },
        ` G ${(100 * all[`${key}_gammon`]).toFixed(1)} B ${(100 * all[`${key}_backgammon`]).toFixed(1)}`,
      ),
    );
  return h("small", { class: "chances" }, part(`${whose} wins`, "win"), part("loses", "lose"));
}

/** @type {Insight} */
export const insight = {
  scoresForMover: true,

  beneathLine: (candidate, whose) => candidate.chances && chances(candidate.chances, whose),

  panel({ cube }, { game, view }) {
    if (!cube) return null;
    const doubler = game.sides[view.turn];
    const rows = Object.entries(EQUITIES).map(([key, name]) =>
      h("tr", {}, h("th", { scope: "row" }, name), h("td", {}, signed(cube[key]))),
    );
    const caption = h(
      "caption",
      {},
      `Equity for ${doubler}, ${view.cube?.offered ? "who doubles" : "on roll"}`,
    );
    return [
      h("p", { class: "prompt" }, `Proper cube action: ${cube.action}`),
      h("table", { class: "figures" }, caption, rows),
      cube.chances && chances(cube.chances, doubler),
    ];
  },
};
