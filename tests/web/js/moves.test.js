import assert from "node:assert/strict";
import { test } from "node:test";
import {
  joinMoves,
  lineParams,
  splitMoves,
} from "../../../src/plywise/web/static/js/analysis/address.js";
import {
  annotatedLabel,
  MoveTree,
  readable,
} from "../../../src/plywise/web/static/js/analysis/move-tree.js";
import { rowsOf } from "../../../src/plywise/web/static/js/parts/move-rows.js";

/** "0" and "1" are moves, "c" is chance, "#" an aside and "!" one that starts a new game. */
function rows(pattern, players = 2, first = 1) {
  const entries = [...pattern].map((mark, item) =>
    "#!".includes(mark)
      ? { item, aside: true, restart: mark === "!" }
      : { item, player: mark === "c" ? -1 : Number(mark) },
  );
  return rowsOf(entries, players, first).map((row) =>
    "aside" in row ? "-" : `${row.number}:${row.cells.map((cell) => cell.join("")).join("|")}`,
  );
}

test("a row ends when the first player moves again", () => {
  assert.deepEqual(rows("0101"), ["1:0|1", "2:2|3"]);
  assert.deepEqual(rows("101", 2, 9), ["9:|0", "10:1|2"]);
});

test("chance and extra turns share their player's cell", () => {
  assert.deepEqual(rows("c00c1c0"), ["1:0123|45", "2:6|"]);
  assert.deepEqual(rows("c0c0c", 1), ["1:012", "2:34"]);
});

test("an aside breaks a row without renumbering it, unless a new game begins", () => {
  assert.deepEqual(rows("0#10"), ["1:0|", "-", "1:|2", "2:3|"]);
  assert.deepEqual(rows("010!10"), ["1:0|1", "2:2|", "-", "1:|4", "2:5|"]);
});

// 1. e4 e5 (1... c5 2. b4 (2. Nf3)) 2. Nf3
const tree = new MoveTree(
  [
    [-1, ""],
    [0, "e4", 0],
    [1, "e5", 1],
    [1, "c5", 1],
    [3, "b4", 0],
    [2, "Nf3", 0],
    [3, "Nf3", 0],
  ].map(([parent, move, player]) => ({ parent, move, label: move, player })),
);

test("the first child is the main line", () => {
  assert.deepEqual(tree.lineAfter(0), [1, 2, 5]);
  assert.deepEqual(
    [...tree.nodes.keys()].filter((index) => tree.isMainLine(index)),
    [0, 1, 2, 5],
  );
});

test("moves lead to their node, as far as the tree has them", () => {
  for (const index of tree.nodes.keys()) {
    assert.deepEqual(tree.follow(tree.movesTo(index)), tree.pathTo(index));
  }
  assert.deepEqual(tree.follow(["e4", "d5", "e5"]), [1]);
});

test("a variation is numbered like the line that it leaves", () => {
  assert.deepEqual(tree.numbers(7, 2).slice(1), [7, 7, 7, 8, 8, 8]);
});

test("a branch is a tree of its own", () => {
  const branch = new MoveTree(tree.branchAt(3));
  assert.deepEqual(
    [1, 2, 3].map((index) => branch.movesTo(index).join(" ")),
    ["c5", "c5 b4", "c5 Nf3"],
  );
});

test("glyphs are shown, and programs' commands are not", () => {
  assert.equal(annotatedLabel({ label: "e4", glyphs: [5, 14, 250] }), "e4!? ⩲");
  assert.equal(readable("[%eval 0.3] Good [%clk 0:03:00]"), "Good");
});

test("moves of any name come back from an address", () => {
  for (const moves of [[], ["e2e4", "e7e5"], ["a;b", "100%", "%3B", "(1, 2)"]]) {
    assert.deepEqual(splitMoves(joinMoves(moves)), moves);
  }
  assert.deepEqual(lineParams(["a", "b", "c"], 1), { moves: "a", later: "b;c" });
  assert.deepEqual(lineParams(["a"], 2), { moves: "a", later: null });
});
