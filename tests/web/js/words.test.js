import assert from "node:assert/strict";
import { test } from "node:test";
import {
  caption,
  offer,
  terms,
  turnLabel,
} from "../../../src/plywise/web/static/js/boards/backgammon/words.js";
import { heading, labelled } from "../../../src/plywise/web/static/js/review/summary.js";
import {
  capitalised,
  clockFace,
  gameTitle,
  mentions,
  outcome,
  sentence,
} from "../../../src/plywise/web/static/js/words.js";

test("a move or a file's name keeps its case at the start of a sentence", () => {
  for (const text of ["e5 is illegal", "exd5+ wins", "game.pgn is empty", "bar/22 hits"]) {
    assert.equal(capitalised(text), text);
  }
  assert.equal(sentence("a mine was opened"), "A mine was opened.");
  assert.equal(sentence("checkmate!"), "Checkmate!");
});

test("a move is mentioned only as a whole word", () => {
  assert.ok(mentions("No double is worth more.", "no double"));
  assert.ok(mentions("misses e4.", "e4"));
  assert.ok(!mentions("loses the knight to Nxe4", "e4"));
});

test("a result agrees with its subject and names its points", () => {
  const won = (score) => ({ score, winner: score > 0 ? 0 : score < 0 ? 1 : null });
  assert.equal(outcome(won(2), ["You", "Ben"]), "You win 2 points");
  assert.equal(outcome(won(-1), ["You", "Ben"]), "Ben wins");
  assert.equal(outcome(won(-1), ["You", "Ben"], true), "Ben wins 1 point");
  assert.equal(outcome(won(0), ["You", "Ben"]), "Draw");
  assert.equal(outcome(won(-1), ["You"]), "You lose");
});

test("clocks and titles", () => {
  assert.deepEqual([-1, 59.9, 185].map(clockFace), ["0:00", "0:59", "3:05"]);
  assert.equal(
    gameTitle("fanorona:5x5", [{ name: "fanorona", title: "Fanorona" }]),
    "Fanorona 5×5",
  );
});

test("a review's menu has the players and the result before the event", () => {
  assert.equal(
    heading({ players: ["A", "B"], result: "0-1", title: "Open" }),
    "A – B · 0-1 · Open",
  );
  assert.equal(
    heading({ players: ["A", "You"], winner: 1, points: 2 }),
    "A – You · You win 2 points",
  );
});

test("figures get their usual names, and those that are absent no row", () => {
  const summary = { player: "A", bbbv: 9, efficiency: 0.5, helped: null, wrong_takes: 1 };
  assert.deepEqual(labelled(summary), { "3BV": 9, Efficiency: "50.0%", "Wrong takes": 1 });
});

const SIDES = ["White", "Black"];
const view = (match, cube, more) => ({
  turn: 0,
  match: { length: 0, score: [0, 0], ...match },
  cube: { value: 1, owner: null, ...cube },
  ...more,
});

test("a backgammon score may pass the match's length, and money has its stake", () => {
  assert.equal(caption(view({ length: 3, score: [4, 1] }), 0), "4 points, match to 3");
  assert.equal(caption(view({}, { value: 2 }), 1), "playing for 2 points");
});

test("whoever must answer an offer is marked, and told what it is worth", () => {
  const doubled = view({}, { value: 2, owner: 0, offered: true });
  assert.deepEqual(
    [0, 1].map((side) => turnLabel(doubled, side)),
    [false, "to take or pass"],
  );
  assert.equal(
    offer(doubled, SIDES),
    "White doubles to 4. Black may take, or pass and lose 2 points.",
  );
  assert.match(
    offer(view({ jacoby: true }, {}, { resignation: "gammon" }), SIDES),
    /worth 1 point /,
  );
  assert.equal(offer(view(), SIDES), null);
});

test("a position settles the length and the cube of a game that starts from it", () => {
  assert.deepEqual(terms(view({ jacoby: true }), SIDES).settled, ["length", "cubeless", "jacoby"]);
});
