/** The panel of proofs and guesses. Choosing one lights up its cells, and the board spells it out. */

import { h } from "../../dom.js";
import { button, callout } from "../../parts/controls.js";
import { capitalised, percent, sentence } from "../../words.js";
import { named, placeOf } from "./cells.js";

const MOST_LISTED = 200;

/** @param {number[]} cell */
const cellName = (cell) => `(${cell})`;

/** @param {Json} step What a proof shows, in a few words. */
export const finding = ({ safe, mines }) =>
  [
    safe.length && (safe.length > 1 ? `${safe.length} safe cells` : `${cellName(safe[0])} is safe`),
    mines.length &&
      (mines.length > 1 ? `${mines.length} mines` : `${cellName(mines[0])} is a mine`),
  ]
    .filter(Boolean)
    .join(", ");

/** @type {(report: Json, context: InsightContext) => Child} */
function proofs(report, { focus, choose }) {
  /** @type {Json[]} */
  const steps = report.proof ?? [];
  const items = steps.slice(0, MOST_LISTED).map((step, index) => {
    const head = h(
      "button",
      {
        type: "button",
        "aria-current": step === focus,
        "data-key": `proof ${index}`,
        onclick: () => choose(step === focus ? null : step),
      },
      h("span", { class: "number" }, index + 1),
      h("strong", {}, finding(step)),
      h("span", { class: "aside" }, capitalised(step.rule)),
    );
    return h("li", {}, head);
  });
  const more =
    steps.length > MOST_LISTED && h("p", { class: "aside" }, "Ask a cell for any other proof.");
  return items.length > 0 && [h("h2", {}, "Proofs"), h("ol", { class: "proofs" }, items), more];
}

/**
 * The proof about a hidden cell, or else its chance.
 * @type {(report: Json, spot: string) => Json | null}
 */
function focusOn(report, spot) {
  const cell = placeOf(spot);
  const chance = report.probabilities?.[cell[0]]?.[cell[1]];
  const proof = report.proof?.find((/** @type {Json} */ { safe, mines }) =>
    named([...safe, ...mines]).has(spot),
  );
  if (proof || chance == null) return proof ?? null;
  const sure = named(report.safe).has(spot)
    ? "is safe"
    : named(report.mines).has(spot) && "is a mine";
  const text = sure
    ? `${cellName(cell)} ${sure} in every layout that fits the numbers.`
    : `Nothing proves ${cellName(cell)} safe or a mine. It holds a mine in ${percent(chance)} of the layouts that fit.`;
  return { cells: [cell], text };
}

/** @type {(report: Json, context: InsightContext) => Child} */
function guesses(report, { choose }) {
  if (report.safe.length || !report.candidates?.length) return null;
  const rows = report.candidates.map((/** @type {Json} */ { cell, safety, win }) =>
    h(
      "tr",
      {},
      h(
        "th",
        {},
        button(cellName(cell), () => choose(focusOn(report, String(cell))), { class: "small" }),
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

  panel: (report, context) => [
    report.best &&
      h("p", {}, h("strong", {}, `Open ${cellName(report.best)}.`), ` ${sentence(report.reason)}`),
    !report.exact &&
      callout("warning", "This board is too tangled to count, so the chances are estimates."),
    report.wrong_flags?.length > 0 &&
      callout("warning", `Provably wrong flags: ${report.wrong_flags.map(cellName).join(" ")}`),
    guesses(report, context),
    proofs(report, context),
  ],

  focusOn,

  hints: (report) => report.hints ?? [],
};
