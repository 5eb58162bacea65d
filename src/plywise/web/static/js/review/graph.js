/** How a game's evaluation went, move by move, with its errors marked. */

import { h, s } from "../dom.js";
import { GLYPHS } from "../parts/moves.js";

/**
 * @param {ReviewedMove[]} moves
 * @param {(index: number) => unknown} choose
 */
export function evaluationGraph(moves, choose) {
  /** @param {number} index */
  const across = (index) => (100 * (index + 0.5)) / moves.length;
  /** @param {ReviewedMove} move */
  const down = ({ advantage }) => 50 - 42 * advantage;
  const points = moves.map((move, index) => `${across(index)},${down(move)}`);
  const curve = `0,${down(moves[0])} ${points.join(" ")} 100,${down(moves[moves.length - 1])}`;
  const picture = s(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true },
    s("polygon", { points: `0,100 ${curve} 100,100` }),
    s("path", { d: "M0 50H100" }),
  );
  const marks = moves.map(
    (move, index) =>
      move.verdict &&
      h(
        "b",
        { class: move.verdict, style: `left: ${across(index)}%; top: ${down(move)}%` },
        GLYPHS[move.verdict],
      ),
  );
  const cursor = h("i");
  const attributes = {
    class: "graph",
    role: "img",
    "aria-label": "The evaluation through the game",
  };
  const element = h("div", attributes, picture, cursor, marks);
  element.onclick = (event) => {
    const { left, width } = element.getBoundingClientRect();
    choose(Math.min(moves.length - 1, Math.floor((moves.length * (event.x - left)) / width)));
  };
  return {
    element,
    /** @param {number} index */
    point(index) {
      cursor.style.left = `${Math.min(100, across(index))}%`;
    },
  };
}
