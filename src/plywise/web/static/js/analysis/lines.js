/** An analysis as a list of lines, each move of which can be jumped to. */

import { classes, h } from "../dom.js";
import { compact, counted } from "../words.js";

/** @param {AnalysisUpdate | null} update */
export function progress(update) {
  const { depth, nodes, seconds, rule } = update?.report ?? {};
  const facts = [
    rule && `Rule: ${rule}`,
    depth && `Depth ${depth}`,
    nodes && `${nodes < 10_000 ? counted(nodes) : compact(nodes)} node${nodes === 1 ? "" : "s"}`,
    nodes && seconds > 0.01 && `${compact(nodes / seconds)}/s`,
  ].filter(Boolean);
  const words = facts.join(" · ") || (update?.done ? "" : "Searching");
  return [!update?.done && h("span", { class: "spinner" }), h("span", {}, words)];
}

/**
 * Scores are the first player's, like the bar's, unless the game's custom is otherwise.
 * @param {AnalysisUpdate} update
 * @param {Game} game
 * @param {BoardKind} kind
 * @param {(steps: Step[], count: number) => unknown} enter Plays the first `count` of a line's steps.
 */
export function lines({ lines: all, report, side, note: method }, game, kind, enter) {
  const forMover = kind.insight?.scoresForMover;
  const whose = game.sides[forMover ? (side ?? 0) : 0];
  const items = all.map(({ steps, value, first_value, advantage, note }, rank) => {
    const moves = steps.map(({ label }, index) => {
      const attributes = {
        type: "button",
        "data-key": `line ${rank} ${index}`,
        tabindex: index ? -1 : 0,
        onclick: () => enter(steps, index + 1),
      };
      return h("button", attributes, label);
    });
    const score = {
      class: classes("value", advantage < 0 ? "side1" : "side0"),
      title: `For ${whose}`,
    };
    return h(
      "li",
      {},
      h("span", score, forMover ? value : first_value),
      h("span", { class: "line" }, moves),
      note && h("small", { class: "chances" }, note),
      kind.insight?.beneathLine?.(report.moves[rank], whose),
    );
  });
  return (
    items.length > 0 && [
      game.opponent &&
        h("small", { class: "whose" }, `${forMover ? "Equity" : "Scores"} for ${whose}`),
      h("ol", { class: "best-lines", "aria-label": "Best moves" }, items),
      method && h("small", {}, method),
    ]
  );
}
