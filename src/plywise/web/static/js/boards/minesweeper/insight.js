/** The panel of proofs and guesses. Choosing one lights up its cells. */

import { h } from "../../dom.js";
import { button, callout, row } from "../../parts/controls.js";
import { capitalised, percent } from "../../words.js";
import { named, placeOf } from "./cells.js";

const MOST_LISTED = 200;

/** @param {number[]} cell */
const cellName = (cell) => `(${cell})`;

/** @param {Json} step */
const finding = ({ safe, mines }) =>
  [
    safe.length && (safe.length > 1 ? `${safe.length} safe cells` : `${cellName(safe[0])} is safe`),
    mines.length &&
      (mines.length > 1 ? `${mines.length} mines` : `${cellName(mines[0])} is a mine`),
  ]
    .filter(Boolean)
    .join(", ");

/** @type {(report: Json, step: Json, choose: (focus: Json | null) => void) => Child} */
function argument(report, step, choose) {
  const earlier = step.uses.map((/** @type {number} */ index) =>
    button(`Proof ${index + 1}`, () => choose(report.proof[index]), { class: "small" }),
  );
  return h(
    "div",
    { class: "argument" },
    h("p", {}, step.text),
    h("pre", {}, [...step.equations, ...step.lines, `so ${step.conclusion}`].join("\n")),
    earlier.length > 0 && row(h("span", { class: "aside" }, "Rests on"), earlier),
  );
}

/** @type {(report: Json, focus: Json | null, choose: (focus: Json | null) => void) => Child} */
function proofs(report, focus, choose) {
  /** @type {Json[]} */
  const steps = report.proof ?? [];
  const items = steps.map((step, index) => {
    const open = step === focus;
    if (index >= MOST_LISTED && !open) return null;
    const head = h(
      "button",
      {
        type: "button",
        "aria-expanded": open,
        "data-key": `proof ${index}`,
        onclick: () => choose(open ? null : step),
      },
      h("span", { class: "number" }, index + 1),
      h("strong", {}, finding(step)),
      h("span", { class: "aside" }, capitalised(step.rule)),
    );
    return h("li", {}, head, open && argument(report, step, choose));
  });
  const more =
    steps.length > MOST_LISTED && h("p", { class: "aside" }, "Tap a cell for any other proof.");
  return items.length > 0 && [h("h2", {}, "Proofs"), h("ol", { class: "proofs" }, items), more];
}

/** @type {(report: Json, choose: (focus: Json | null) => void) => Child} */
function guesses({ safe, candidates }, choose) {
  if (safe.length || !candidates?.length) return null;
  const rows = candidates.map((/** @type {Json} */ { cell, safety, win }) =>
    h(
      "tr",
      {},
      h(
        "th",
        {},
        button(cellName(cell), () => choose({ cells: [cell] }), { class: "small" }),
      ),
      h("td", {}, percent(safety)),
      h("td", {}, win === null ? "–" : percent(win)),
    ),
  );
  const head = ["Guess", "Safe", "Wins the game"].map((name) => h("th", { scope: "col" }, name));
  return h("table", { class: "figures" }, h("tr", {}, head), rows);
}

/** @type {Insight} */
export const insight = {
  options: { explain: true },

  panel: (report, focus, choose) => [
    report.best &&
      h(
        "p",
        {},
        h("strong", {}, `Open ${cellName(report.best)}.`),
        ` ${capitalised(report.reason).replace(/\.?$/, ".")}`,
      ),
    !report.exact &&
      callout("warning", "This board is too tangled to count, so the chances are estimates."),
    report.wrong_flags?.length > 0 &&
      callout("warning", `Provably wrong flags: ${report.wrong_flags.map(cellName).join(" ")}`),
    guesses(report, choose),
    proofs(report, focus, choose),
  ],

  focusOn: (report, spot) =>
    report.proof?.find((/** @type {Json} */ { safe, mines }) =>
      named([...safe, ...mines]).has(spot),
    ) ?? null,

  hints: (report) => report.hints ?? [],

  judge(report, action) {
    const spot = action.split(" ")[1];
    const [row, column] = placeOf(spot);
    if (named(report.safe).has(spot)) return { sound: true, words: "That cell is provably safe." };
    const chance = `It holds a mine ${percent(report.probabilities[row][column])} of the time.`;
    const sound = String(report.best) === spot;
    return {
      sound,
      words: `${sound ? "That is the best guess." : "There is a better cell."} ${chance}`,
    };
  },
};
