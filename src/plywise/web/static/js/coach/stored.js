/** A stored game's review, with the engine and effort that made it. */

import { get, latest, refusal, request, stream } from "../api.js";
import { fill, h } from "../dom.js";
import { button, callout, confirmed, row, tool } from "../parts/controls.js";
import { reviewStage } from "../parts/reviewed.js";
import { go, link } from "../shell.js";
import { capitalised, compact } from "../words.js";

/** @param {Json} effort */
const effortWords = ({ depth, nodes, time }) =>
  [depth && `depth ${depth}`, nodes && `${compact(nodes)} nodes`, time && `${time} s`]
    .filter(Boolean)
    .join(", ");

/**
 * @param {URLSearchParams} params
 * @param {AbortSignal} signal
 */
export async function storedReview(params, signal) {
  const id = Number(params.get("id"));
  const path = `coach/games/${id}`;
  const page = h("div");
  const newest = latest(signal);
  const back = () =>
    h("a", { class: "button", href: link("coach", { view: "games" }) }, "My games");

  /** @param {string} heading */
  async function reviewNow(heading) {
    const bar = h("progress", { "aria-label": "Review" });
    fill(page, h("section", { class: "empty" }, h("h1", {}, heading), bar, back()));
    try {
      for await (const { fraction } of stream(`${path}/review`, {}, newest())) {
        if (fraction !== null) bar.value = fraction;
      }
      await display(await get(path, signal));
    } catch (error) {
      fill(page, h("section", { class: "empty" }, callout("warning", refusal(error)), back()));
    }
  }

  async function remove() {
    if (!(await confirmed("Delete this game and its puzzles for good?", "Delete"))) return;
    await request("DELETE", path);
    go(link("coach", { view: "games" }));
  }

  /** @param {Json} stored */
  async function display({ game, review, engine, effort }) {
    if (!review) {
      const why = callout("warning", capitalised(game.problem ?? "This game has no review."));
      return fill(
        page,
        h("section", { class: "empty" }, why, row(back(), button("Delete", remove))),
      );
    }
    const save = () => location.assign(`/api/coach/export?id=${id}&annotated=true`);
    const made = [engine, effortWords(effort)].filter(Boolean).join(", ");
    const around = {
      title: h("h1", {}, "Review"),
      tools: [tool("save", "Export with the review", save), tool("bin", "Delete", remove)],
      notes: [
        h(
          "p",
          { class: "aside" },
          [game.event, game.date?.slice(0, 10)].filter(Boolean).join(", "),
        ),
        h(
          "div",
          { class: "coach-title" },
          h("small", {}, `Reviewed by ${made}`),
          button("Redo deeper", () => reviewNow("Judging every move, deeper"), { class: "small" }),
        ),
      ],
      flipped: game.side === 1,
    };
    return fill(page, await reviewStage(review, around, newest()));
  }

  const stored = await get(path, signal);
  if (stored.review || !stored.game.waiting) await display(stored);
  else reviewNow("Judging every move");
  return page;
}
