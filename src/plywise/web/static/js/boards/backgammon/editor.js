import { h, range } from "../../dom.js";
import { menuField, numberField, row, segments, toggle } from "../../parts/controls.js";
import { stone, swatch } from "../shapes.js";
import { CHECKERS } from "./layout.js";

const LONGEST_MATCH = 25;

/**
 * @param {Json} view
 * @param {number} side
 */
const inPlay = ({ points, bar }, side) =>
  points.reduce(
    (/** @type {number} */ sum, /** @type {number} */ n) => sum + Math.max(0, side ? -n : n),
    bar[side],
  );

/** @param {Json} view */
function settle(view) {
  view.off = [0, 1].map((side) => CHECKERS - inPlay(view, side));
  view.pips = null;
}

/** @param {number} count Below zero for the second player. */
const letter = (count) =>
  count ? String.fromCharCode((count > 0 ? 64 : 96) + Math.abs(count)) : "-";

/** @type {[string, string][]} */
const ROLLS = range(6).flatMap((high) =>
  range(high + 1).map(
    (low) => /** @type {[string, string]} */ ([`${high + 1}${low + 1}`, `${high + 1}-${low + 1}`]),
  ),
);

/** @type {Editor} */
export const editor = {
  brushes: ["White", "Black"].map((name, side) => ({
    value: String(side),
    label: `${name} checker`,
    picture: () => swatch(40, stone([20, 20], 16, side)),
  })),

  /** A tap adds a checker. With the eraser, or on the other side's checkers, it takes one away. */
  paint(view, spot, brush) {
    const side = Number(brush);
    const room = brush !== "" && inPlay(view, side) < CHECKERS;
    if (spot.startsWith("bar")) {
      if (room) view.bar[side] += 1;
      else view.bar[spot[3]] = Math.max(0, view.bar[spot[3]] - 1);
    } else if (Number(spot)) {
      const [index, sign] = [Number(spot) - 1, side ? -1 : 1];
      const held = Math.sign(view.points[index]);
      view.points[index] += room && held !== -sign ? sign : -held;
    }
    settle(view);
  },

  clear: (view) => settle(Object.assign(view, { points: Array(24).fill(0), bar: [0, 0] })),

  fields(view, changed, sides) {
    view.cube = { value: 1, owner: null, ...view.cube, offered: false };
    const { cube, match } = view;
    /** @type {(holder: Json, key: string | number, read?: (value: string) => unknown) => (value: unknown) => void} */
    const set =
      (holder, key, read = Number) =>
      (value) => {
        holder[key] = read(String(value));
        changed();
      };
    /** @type {[number, string][]} */
    const values = range(7).map((power) => [2 ** power, String(2 ** power)]);
    return [
      h(
        "p",
        { class: "aside" },
        "Each tap adds a checker, or takes one away when all fifteen are out.",
      ),
      segments("On roll", [...sides.entries()], view.turn, set(view, "turn")),
      row(
        menuField(
          "Dice",
          [["", "Not rolled"], ...ROLLS],
          view.dice?.toSorted().toReversed().join("") ?? "",
          set(view, "dice", (roll) => (roll ? [...roll].map(Number) : null)),
        ),
        menuField("Cube", values, cube.value, set(cube, "value")),
        menuField(
          "Owner",
          [["", "Nobody"], ...sides.entries()],
          cube.owner ?? "",
          set(cube, "owner", (side) => (side ? Number(side) : null)),
        ),
      ),
      row(
        numberField("Match to (0: money)", match.length, [0, LONGEST_MATCH], set(match, "length")),
        sides.map((name, side) =>
          numberField(`${name} has`, match.score[side], [0, LONGEST_MATCH], set(match.score, side)),
        ),
      ),
      toggle("Crawford game", match.crawford, set(match, "crawford", JSON.parse)),
    ];
  },

  text({ points, bar, cube, turn, dice, match }) {
    const board = [-bar[1], ...points, bar[0]].map(letter).join("");
    const owner = cube.owner === null ? 0 : 1 - 2 * cube.owner;
    const rules = match.length
      ? Number(match.crawford)
      : Number(match.jacoby) + 2 * Number(match.beavers);
    const fields = [
      board,
      Math.log2(cube.value),
      owner,
      1 - 2 * turn,
      dice?.join("") ?? "00",
      ...match.score,
      rules,
      match.length,
      10,
    ];
    return `XGID=${fields.join(":")}${match.limit === 1 && cube.value === 1 ? " cubeless" : ""}`;
  },
};
