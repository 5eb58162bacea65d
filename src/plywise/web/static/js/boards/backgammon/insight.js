/** Winning chances beneath each play, and the cube decision. */

import { h } from "../../dom.js";
import { percent, signed } from "../../words.js";

const EQUITIES = { no_double: "No double", take: "Double, take", pass: "Double, pass" };

/** @param {Json} all */
function chances(all) {
  /** @type {(name: string, key: string) => Child} */
  const part = (name, key) =>
    h(
      "span",
      {},
      `${name} `,
      h("strong", {}, percent(all[key])),
      h(
        "abbr",
        { title: "Gammons, and backgammons" },
        ` G ${(100 * all[`${key}_gammon`]).toFixed(1)} B ${(100 * all[`${key}_backgammon`]).toFixed(1)}`,
      ),
    );
  return h("small", { class: "chances" }, part("Win", "win"), part("Lose", "lose"));
}

/** @type {Insight} */
export const insight = {
  beneathLine: (candidate) => candidate.chances && chances(candidate.chances),

  panel({ cube }) {
    if (!cube) return null;
    const rows = Object.entries(EQUITIES).map(([key, name]) =>
      h("tr", {}, h("th", { scope: "row" }, name), h("td", {}, signed(cube[key]))),
    );
    return [
      h("p", { class: "prompt" }, cube.action),
      h("table", { class: "figures" }, rows),
      cube.chances && chances(cube.chances),
    ];
  },
};
