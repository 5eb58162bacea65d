/** Every game played here. */

import { catalogue, get, request } from "../api.js";
import { download, fill, h } from "../dom.js";
import { button, confirmed, tool } from "../parts/controls.js";
import { emblem } from "../parts/games.js";
import { go, link } from "../shell.js";
import { gameTitle, outcome, several } from "../words.js";

const PAGE = 50;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {number} id */
async function exportGame(id) {
  const response = await request("GET", `saved/${id}/export`);
  const name = response.headers.get("content-disposition")?.match(/"(.+)"/)?.[1];
  download(name ?? "game.txt", await response.text());
}

/** @param {Visit} visit */
export async function open({ signal, show }) {
  const { games } = await catalogue();
  const page = h("section", { class: "content" });
  /** @type {GameSummary[]} */
  let saved = [];
  let more = false;

  async function load() {
    const next = await get(`saved?count=${PAGE + 1}&skip=${saved.length}`, signal);
    more = next.length > PAGE;
    saved = [...saved, ...next.slice(0, PAGE)];
    draw();
  }

  /** @param {number} id */
  async function remove(id) {
    if (!(await confirmed("Delete this game for good?", "Delete"))) return;
    await request("DELETE", `saved/${id}`);
    saved = saved.filter((game) => game.id !== id);
    draw();
  }

  /** @param {GameSummary} summary */
  function entry({ id, game, players, played, result, updated }) {
    const state = result
      ? [h("strong", {}, outcome(result, players)), h("small", {}, result.reason)]
      : [h("strong", { class: "unfinished" }, "Resume"), h("small", {}, "in progress")];
    const summary = h(
      "a",
      { href: link("game", { id }) },
      emblem(games.find(({ name }) => name === game.split(":")[0])),
      h("span", {}, h("strong", {}, gameTitle(game, games)), h("small", {}, players.join(" – "))),
      h("span", {}, state),
      h(
        "span",
        { class: "when" },
        WHEN.format(1000 * updated),
        h("small", {}, several(played, "move")),
      ),
    );
    return h(
      "li",
      {},
      summary,
      tool("graph", "Review", () => go(link("review", { saved: id })), { disabled: !played }),
      tool("save", "Export", () => exportGame(id)),
      tool("bin", "Delete", () => remove(id)),
    );
  }

  function draw() {
    const start = h("a", { class: "button primary", href: link("play") }, "Start a game");
    const promise = h("p", {}, "Every game that you play is saved here, move by move.");
    fill(
      page,
      saved.length
        ? [h("h1", {}, "Library"), h("ul", { class: "library" }, saved.map(entry))]
        : h("div", { class: "empty" }, h("h1", {}, "No games yet"), promise, start),
      more && button("Show older games", load),
    );
  }

  await load();
  show("Library", page);
}
