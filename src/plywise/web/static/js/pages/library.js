/** Every game played and every analysis made here. It follows what other tabs do. */

import { catalogue, get, post, request, saveFile, serially } from "../api.js";
import { fill, h } from "../dom.js";
import { button, linkButton, tool } from "../parts/controls.js";
import { emblem } from "../parts/games.js";
import { go, link, onNews, recall, remember, toast } from "../shell.js";
import { gameTitle, outcome, reasonFor, several } from "../words.js";

const PAGE = 50;
const MOST_AT_ONCE = 500;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/**
 * The latest games, read afresh: adding to an older list would miss those that have moved since.
 * @type {(count: number, signal: AbortSignal) => Promise<GameSummary[]>}
 */
async function latestGames(count, signal) {
  const found = new Map();
  for (let skip = 0; skip < count; skip += MOST_AT_ONCE) {
    const query = `count=${Math.min(MOST_AT_ONCE, count - skip)}&skip=${skip}`;
    for (const game of await get(`saved?${query}`, signal)) found.set(game.id, game);
  }
  return [...found.values()];
}

/** @type {(path: string, noun: string) => Child} */
function deleteTool(path, noun) {
  return tool("bin", "Delete", async () => {
    await request("DELETE", path);
    toast(`The ${noun} is deleted.`, { label: "Undo", act: () => post(`${path}/restore`, {}) });
  });
}

/** @param {string} path */
const restoreButton = (path) => button("Restore", () => post(`${path}/restore`, {}));

/** @param {string} words */
function foldedList(words) {
  const [summary, list] = [h("summary"), h("ul", { class: "library" })];
  const element = h("details", {}, summary, list);
  return {
    element,
    /** @param {Child[]} rows */
    show(rows) {
      element.hidden = !rows.length;
      fill(summary, `${words} (${rows.length})`);
      fill(list, rows);
    },
  };
}

/** @param {Visit} visit */
export async function open({ signal, show }) {
  const { games } = await catalogue();
  const [played, analysed] = [h("div"), h("div")];
  const drafts = foldedList("Unsaved analyses");
  const bin = foldedList("Deleted in the last 30 days");
  const inTurn = serially();
  let wanted = recall("games") ?? PAGE;
  let stale = false;

  /**
   * @param {{game: string, updated: number}} item
   * @param {string | null} href
   * @param {[Child, Child, Child, string]} words A name, what is beneath it, a state and a size.
   * @param {Child} tools
   */
  function entry({ game, updated }, href, [name, detail, state, size], tools) {
    const summary = h(
      "a",
      { href },
      emblem(games.find((each) => each.name === game.split(":")[0])),
      h("span", {}, h("strong", {}, name), h("small", {}, detail)),
      h("span", {}, state),
      h("span", { class: "when" }, WHEN.format(1000 * updated), h("small", {}, size)),
    );
    return h("li", {}, summary, tools);
  }

  /** @type {(summary: GameSummary, deleted?: boolean) => Child} */
  function gameEntry(summary, deleted) {
    const { id, game, players, played, result, helped } = summary;
    const path = `saved/${id}`;
    const state = result
      ? [
          h("strong", {}, outcome(result, players), helped.length > 0 && ", with help"),
          h("small", {}, reasonFor(result)),
        ]
      : [!deleted && h("strong", { class: "unfinished" }, "Resume"), h("small", {}, "In progress")];
    const tools = [
      tool("graph", "Review", () => go(link("review", { saved: id })), { disabled: !played }),
      tool("save", "Export", () => saveFile(`${path}/export`)),
      deleteTool(path, "game"),
    ];
    for (const each of tools) if (each instanceof HTMLElement) each.dataset.key += ` ${path}`;
    return entry(
      summary,
      deleted ? null : link("game", { id }),
      [gameTitle(game, games), players.join(" – "), state, several(played, "move")],
      deleted ? restoreButton(path) : tools,
    );
  }

  /** @type {(summary: AnalysisSummary, deleted?: boolean) => Child} */
  function analysisEntry(summary, deleted) {
    const { id, game, title, opening, moves } = summary;
    const [path, kind] = [`analyses/${id}`, `${gameTitle(game, games)} analysis`];
    const remove = deleteTool(path, "analysis");
    if (remove instanceof HTMLElement) remove.dataset.key += ` ${path}`;
    return entry(
      summary,
      deleted ? null : link("analyse", { game, id }),
      [title ?? kind, title && title !== kind && kind, opening, several(moves, "move")],
      deleted ? restoreButton(path) : remove,
    );
  }

  /** @type {(saved: GameSummary[], titled: AnalysisSummary[]) => void} */
  function draw(saved, titled) {
    const start = h("a", { class: "button primary", href: link("play") }, "Start a game");
    const promise = h(
      "p",
      {},
      "Every game that you play is saved here, move by move. Imported games are under ",
      h("a", { href: link("coach", { view: "games" }) }, "My games"),
      " in Coach.",
    );
    const rows = saved.slice(0, wanted).map((game) => gameEntry(game));
    fill(
      analysed,
      titled.length > 0 && [
        h("h2", {}, "Analyses"),
        h(
          "ul",
          { class: "library" },
          titled.map((analysis) => analysisEntry(analysis)),
        ),
      ],
    );
    fill(
      played,
      rows.length
        ? [h("h2", {}, "Games"), h("ul", { class: "library games" }, rows)]
        : h("div", { class: "empty" }, h("h2", {}, "No games played here yet"), promise, start),
      saved.length > wanted && button("Show older games", showOlder),
    );
  }

  function showOlder() {
    wanted += PAGE;
    remember("games", wanted);
    return refresh();
  }

  /** News that comes while the lists are on their way is answered once, not many times. */
  function refresh() {
    if (stale) return;
    stale = true;
    return inTurn(async () => {
      stale = false;
      /** @type {[GameSummary[], AnalysisSummary[], GameSummary[], AnalysisSummary[]]} */
      const [saved, analyses, deletedGames, deletedAnalyses] = await Promise.all([
        latestGames(wanted + 1, signal),
        get("analyses", signal),
        get(`saved?deleted=true&count=${MOST_AT_ONCE}`, signal),
        get("analyses?deleted=true", signal),
      ]);
      draw(
        saved,
        analyses.filter(({ title }) => title),
      );
      drafts.show(analyses.filter(({ title }) => !title).map((draft) => analysisEntry(draft)));
      bin.show([
        ...deletedGames.map((game) => gameEntry(game, true)),
        ...deletedAnalyses.map((analysis) => analysisEntry(analysis, true)),
      ]);
    });
  }

  for (const topic of ["saved", "analysis"]) onNews(topic, signal, refresh);
  onNews("connected", signal, ({ connected }) => connected && refresh());
  await refresh();
  const search = linkButton("Search and import games", link("coach", { view: "games" }), "search");
  const heading = h("header", { class: "row" }, h("h1", {}, "Library"), search);
  const sections = [analysed, drafts.element, played, bin.element];
  const leaving = () => remember("scroll", scrollY);
  show(
    "Library",
    h("section", { class: "content library-page", onpointerdown: leaving }, heading, sections),
  );
  scrollTo(0, recall("scroll") ?? 0);
}
