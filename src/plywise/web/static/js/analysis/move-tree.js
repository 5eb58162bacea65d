/** Reads the flat tree of variations that base/variations.py keeps. The server makes every change. */

import { CHANCE, startsRow } from "../parts/move-rows.js";

export const ROOT = 0;

/** @type {Record<number, string>} PGN's numeric annotation glyphs. */
const GLYPHS = {
  ...{ 1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!", 7: " □", 10: " =", 13: " ∞" },
  ...{ 14: " ⩲", 15: " ⩱", 16: " ±", 17: " ∓", 18: " +−", 19: " −+", 146: " N" },
};

/** @param {{label: string, glyphs?: number[]}} node */
export const annotatedLabel = ({ label, glyphs = [] }) =>
  label + glyphs.map((glyph) => GLYPHS[glyph] ?? "").join("");

/** @param {string} [comment] Without the commands that programs leave in it, as in [%clk 0:03:00]. */
export const readable = (comment = "") => comment.replace(/\[%[^\]]*\]\s*/g, "").trim();

export class MoveTree {
  /** @param {MoveNode[]} nodes */
  constructor(nodes) {
    this.nodes = nodes;
    /** @type {number[][]} Each node's children, the main line first. */
    this.children = nodes.map(() => []);
    for (const [index, { parent }] of nodes.entries()) this.children[parent]?.push(index);
  }

  /** @param {Step[]} steps */
  static ofLine(steps) {
    const root = { parent: -1, move: "", label: "", player: 0 };
    return new MoveTree([root, ...steps.map((step, parent) => ({ ...step, parent }))]);
  }

  /** @param {number} index The nodes from the first move down to this one. */
  pathTo(index) {
    const path = [];
    for (let at = index; at !== ROOT; at = this.nodes[at].parent) path.push(at);
    return path.reverse();
  }

  /** @param {number} index */
  movesTo(index) {
    return this.pathTo(index).map((at) => this.nodes[at].move);
  }

  /** @param {number} index The nodes of the main line after this one. */
  lineAfter(index) {
    const line = [];
    for (let [at] = this.children[index]; at !== undefined; [at] = this.children[at]) line.push(at);
    return line;
  }

  /** @param {string[]} moves The nodes that these moves pass, as far as the tree has them. */
  follow(moves) {
    const path = [];
    let at = ROOT;
    for (const move of moves) {
      const child = this.children[at].find((index) => this.nodes[index].move === move);
      if (child === undefined) break;
      path.push(child);
      at = child;
    }
    return path;
  }

  /** @param {number} index */
  isMainLine(index) {
    return this.pathTo(index).every((at) => this.children[this.nodes[at].parent][0] === at);
  }

  /** @param {number} index A move and all after it, as a tree whose root stands for its parent. */
  branchAt(index) {
    const nodes = [this.nodes[ROOT], { ...this.nodes[index], parent: ROOT }];
    const places = new Map([[index, 1]]);
    for (const [at, node] of this.nodes.entries()) {
      const parent = places.get(node.parent);
      if (parent !== undefined) places.set(at, nodes.push({ ...node, parent }) - 1);
    }
    return nodes;
  }

  /**
   * Each node's move number, as the move list counts its rows.
   * @param {number} first
   * @param {number} players
   */
  numbers(first, players) {
    const rows = [{ number: first, column: CHANCE }];
    for (const { parent, player } of this.nodes.slice(1)) {
      const { number, column } = rows[parent];
      const fresh = column !== CHANCE && startsRow(column, player, players);
      rows.push({ number: number + Number(fresh), column: player === CHANCE ? column : player });
    }
    return rows.map(({ number }) => number);
  }
}
