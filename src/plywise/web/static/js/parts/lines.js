/** An analysis as a list of lines, each move of which can be jumped to. */

import { classes, h } from "../dom.js";
import { compact, counted } from "../words.js";

/** @param {AnalysisUpdate | null} update */
export function progress(update) {
  const { depth, nodes, seconds, rule } = update?.report ?? {};
  const facts = [
    rule && `Rule: ${rule}`,
    depth && `Depth ${depth}`,
    nodes && `${nodes < 10_000 ? counted(nodes) : compact(nodes)} nodes`,
    nodes && seconds > 0.01 && `${compact(nodes / seconds)}/s`,
  ].filter(Boolean);
  const words = facts.join(" · ") || (update?.done ? "" : "Searching");
  return [!update?.done && h("span", { class: "spinner" }), h("span", {}, words)];
}

/**
 * @param {AnalysisUpdate} update
 * @param {BoardKind} kind
 * @param {(steps: Step[], count: number) => unknown} enter Plays the first `count` of a line's steps.
 */
export function lines({ lines: all, report }, kind, enter) {
  const items = all.map(({ steps, value, advantage }, rank) => {
    const moves = steps.map(({ label }, index) => {
      // Lines are redrawn as the search deepens, which would part a press from its release.
      const jump = (/** @type {MouseEvent} */ event) => {
        if (event.type === "mousedown" ? event.button === 0 : !event.detail)
          enter(steps, index + 1);
      };
      const attributes = {
        type: "button",
        "data-key": `line ${rank} ${index}`,
        tabindex: index ? -1 : 0,
      };
      return h("button", { ...attributes, onmousedown: jump, onclick: jump }, label);
    });
    return h(
      "li",
      {},
      h(
        "span",
        {
          class: classes("value", advantage < 0 ? "side1" : "side0"),
          title: "For the side to move",
        },
        value,
      ),
      h("span", { class: "line" }, moves),
      kind.insight?.beneathLine?.(report.moves[rank], report.moves[0]),
    );
  });
  return items.length > 0 && h("ol", { class: "best-lines", "aria-label": "Best moves" }, items);
}
