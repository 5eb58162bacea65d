/** A proof or a hint, spelled out beneath the board so that it is read beside its cells. */

import { h } from "../../dom.js";
import { button, row, tool } from "../../parts/controls.js";
import { finding } from "./insight.js";

/**
 * @param {Json} focus
 * @param {Json | null | undefined} report
 * @param {(focus: Json | null) => void} single
 */
export function argument(focus, report, single) {
  const earlier = (focus.uses ?? []).map((/** @type {number} */ index) =>
    button(`Proof ${index + 1}`, () => single(report?.proof[index]), { class: "small" }),
  );
  const premises = focus.equations ? [...focus.equations, ...focus.lines] : [];
  const working = premises.length > 0 && [
    ...premises,
    ...(premises.at(-1) === focus.conclusion ? [] : [`so ${focus.conclusion}`]),
  ];
  return h(
    "div",
    { class: "argument", role: "status" },
    tool("close", "Close", () => single(null)),
    working && h("strong", {}, finding(focus)),
    h("p", { class: "hint" }, focus.text),
    working && h("pre", {}, working.join("\n")),
    earlier.length > 0 && row(h("span", { class: "aside" }, "Rests on"), earlier),
  );
}
