/** On the analysis board: the opening's name, and what the player has played from this position. */

import { latest, post } from "../api.js";
import { fill, h, stylesheet } from "../dom.js";
import { button, menu } from "../parts/controls.js";
import { link, prefer, preference } from "../shell.js";
import { counted, several } from "../words.js";
import { resultStack } from "./charts.js";

/** @param {{game: Game, signal: AbortSignal, play(move: string): unknown}} host */
export function create({ game, signal, play }) {
  if (!game.game_tree) return null;
  stylesheet("coach");
  stylesheet("explorer");
  const [summary, table] = [h("summary"), h("div")];
  const attributes = { class: "explorer", hidden: true, open: preference("explorer") === true };
  const element = h("details", attributes, summary, table);
  element.ontoggle = () => prefer("explorer", element.open);
  const newest = latest(signal);
  /** @type {Json} */
  let place = {};
  let side = "";
  /** @type {[string, string][]} */
  const sides = game.sides.map((name, index) => [String(index), `As ${name}`]);

  /** @param {Json} found */
  const moveRow = (found) => {
    const { move, label, games, wins, draws, losses } = found;
    const finished = wins + draws + losses;
    const score = finished ? `${Math.round((100 * (wins + draws / 2)) / finished)}%` : "–";
    const title = `${several(games, "game")}: you won ${wins}, drew ${draws} and lost ${losses}`;
    const row = button(label, () => play(move), { title });
    row.append(h("small", {}, counted(games)), resultStack(found), h("small", {}, score));
    return row;
  };

  /** @param {string} chosen */
  function choose(chosen) {
    side = chosen;
    return load();
  }

  async function load() {
    const asked = { ...place, side: side ? Number(side) : null };
    const { opening, moves, key, total } = await post("coach/explorer", asked, newest());
    const behind = { view: "games", game: game.family, own: "true", position: key };
    const games = h("a", { href: link("coach", { ...behind, side: asked.side }) }, "List them");
    const invitation = h("a", { href: link("coach", { view: "import" }) }, "Import games");
    const played = moves.reduce(
      (/** @type {number} */ sum, /** @type {Json} */ one) => sum + one.games,
      0,
    );
    element.hidden = !total && game.view !== "chess";
    fill(
      summary,
      h(
        "span",
        { title: opening?.name },
        opening ? [h("strong", {}, opening.eco), " ", opening.name] : "Explorer",
      ),
      h("small", {}, `Your games: ${counted(played)}`),
    );
    fill(
      table,
      h(
        "div",
        { class: "coach-title" },
        moves.length ? games : h("small", {}, "None of your games went on from here. ", invitation),
        game.opponent &&
          (moves.length > 0 || side !== "") &&
          menu("Your side", [["", "Both sides"], ...sides], side, choose),
      ),
      moves.map(moveRow),
    );
  }

  /** @param {Json} shown */
  function show(shown) {
    place = shown;
    return load();
  }

  return { element, show, ownRow: true };
}
