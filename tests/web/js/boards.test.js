import assert from "node:assert/strict";
import { test } from "node:test";
import { latest, serially } from "../../../src/plywise/web/static/js/api.js";
import {
  shift,
  spotOf,
  spots,
  stacksOf,
} from "../../../src/plywise/web/static/js/boards/backgammon/layout.js";
import { Picker } from "../../../src/plywise/web/static/js/boards/picker.js";

function picked(...spotsTapped) {
  const moves = [];
  const picker = new Picker({
    targets: (from) => ({ a: ["x"], b: ["y"] })[from] ?? [],
    move: (from, to) => moves.push(from + to),
    redraw() {},
  });
  for (const spot of spotsTapped) {
    picker.grab(spot);
    picker.tap(spot);
  }
  return [moves, picker.selected];
}

test("two taps move a piece, and any other second tap changes the choice", () => {
  assert.deepEqual(picked("a", "x"), [["ax"], null]);
  assert.deepEqual(picked("a", "b"), [[], "b"]);
  assert.deepEqual(picked("a", "a"), [[], null]);
  assert.deepEqual(picked("a", "y"), [[], null]);
});

test("a hit sends the blot to its own bar", () => {
  const points = Array(24).fill(0).with(18, 1).with(16, -2);
  const stacks = stacksOf({ points, bar: [0, 0], off: [0, 0] });
  shift(stacks, { from: 8, to: 6, hit: true }, 1);
  const held = ["17", "19", "bar0"].map((spot) => stacks.get(spot));
  assert.deepEqual(
    held,
    [1, 1, 0].map((side) => ({ side, count: 1 })),
  );
});

test("the player at the bottom has the same home, however the board is turned", () => {
  const home = (side) => spots(side === 1).find(({ name }) => name === spotOf(1, side));
  assert.deepEqual({ ...home(0), name: "" }, { ...home(1), name: "" });
});

test("queued tasks run in order, also after one has failed", async () => {
  const [inTurn, done] = [serially(), []];
  const failing = inTurn(async () => {
    await Promise.resolve();
    done.push(1);
    throw new Error("refused");
  });
  const next = inTurn(() => done.push(2));
  await assert.rejects(failing);
  await next;
  assert.deepEqual(done, [1, 2]);
});

test("only the newest request is live, and none once the page is left", () => {
  const page = new AbortController();
  const newest = latest(page.signal);
  const [first, second] = [newest(), newest()];
  assert.deepEqual([first.aborted, second.aborted], [true, false]);
  page.abort();
  assert.ok(second.aborted);
});
