/** Comments and side lines, written between the rows of a move list. */

import { h } from "../dom.js";
import { CHANCE } from "../parts/move-rows.js";
import { annotatedLabel, ROOT, readable } from "./move-tree.js";

/**
 * @param {import("./move-tree.js").MoveTree} tree
 * @param {{numbers: number[], current: number | null, visit(index: number): unknown}} view
 * @returns {(played: number) => import("../parts/moves.js").Entry[]} A move list's `between`.
 */
export function variations(tree, { numbers, current, visit }) {
  const { nodes, children } = tree;
  const mainLine = [ROOT, ...tree.lineAfter(ROOT)];

  /** @param {string} [words] */
  const comment = (words) => readable(words) && h("span", { class: "comment" }, readable(words));

  /** @param {number} index The other moves that could stand in a main move's place. */
  function alternatives(index) {
    const [main, ...others] = children[nodes[index].parent] ?? [];
    return index === main ? others.map(line) : [];
  }

  /**
   * @param {number} start
   * @returns {Child}
   */
  function line(start) {
    let interrupted = true;
    const parts = [start, ...tree.lineAfter(start)].map((index) => {
      const node = nodes[index];
      const counted =
        node.player !== CHANCE && (interrupted || numbers[index] > numbers[node.parent]);
      const number = counted && `${numbers[index]}${node.player ? "…" : "."} `;
      const attributes = {
        type: "button",
        "data-key": `node ${index}`,
        "aria-current": index === current,
        onclick: () => visit(index),
      };
      const after = [comment(node.comment), ...alternatives(index)].filter(Boolean);
      interrupted = after.length > 0;
      const move = h("button", attributes, number, annotatedLabel(node));
      return [comment(node.starting_comment) || null, move, after];
    });
    return h("div", { class: "variation" }, parts);
  }

  return (played) => {
    const index = mainLine[played];
    if (index === undefined) return [];
    const item = [comment(nodes[index].comment), ...alternatives(index)].filter(Boolean);
    return item.length ? [{ aside: true, item }] : [];
  };
}
