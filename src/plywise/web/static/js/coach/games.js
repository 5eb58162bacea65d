/** The stored games, to search and export; and the errors behind a chart. */

import { catalogue, findGame, get, latest, post, refusal, request } from "../api.js";
import { fill, h } from "../dom.js";
import { button, callout, confirmed, field, menuField, row, tool } from "../parts/controls.js";
import { emblem } from "../parts/games.js";
import { GLYPHS } from "../parts/moves.js";
import { link, relabel, toast } from "../shell.js";
import { capitalised, counted, gameTitle, several, titled } from "../words.js";
import { rounded } from "./charts.js";
import { query } from "./overview.js";

const PAGE = 50;
const TYPING_MS = 250;
const TYPED = ["player", "opening", "since", "until"];
/** @type {[string, string][]} */
const RESULTS = [
  ["", "Any"],
  ["win", "Won"],
  ["draw", "Drawn"],
  ["loss", "Lost"],
  ["unfinished", "Unfinished"],
];
const HEADLINE_FIGURES = { accuracy: "Accuracy", pr: "PR", bbbv_per_second: "3BV/s" };

/**
 * How the game ended for the user, as a word and a class.
 * @param {StoredGame} game
 */
function ending({ result, side }) {
  if (result === "*") return ["Unfinished", ""];
  if (result === "1/2-1/2") return ["Drawn", "drawn"];
  if (side === null) return [result.replace("-", "–"), ""];
  return (result === "1-0") === (side === 0) ? ["Won", "won"] : ["Lost", "lost"];
}

/** @param {StoredGame} game */
function reviewState({ figures, reviewed, problem }) {
  const known = Object.entries(HEADLINE_FIGURES).find(([key]) => key in figures);
  if (known) return `${known[1]} ${rounded(figures[known[0]])}`;
  return reviewed ? "Reviewed" : problem ? "Review failed" : "Waiting";
}

/**
 * @param {StoredGame} stored
 * @param {GameInfo[]} games
 */
export function gameRow(stored, games) {
  const { id, game, players, opening, event, date } = stored;
  const [outcome, tone] = ending(stored);
  const about = opening ? `${opening.eco} ${opening.name}` : event || gameTitle(game, games);
  return h(
    "a",
    { href: link("coach", { view: "review", id }) },
    emblem(games.find(({ name }) => name === game.split(":")[0])),
    h("span", {}, h("strong", {}, players.join(" – ")), h("small", {}, about)),
    h("span", {}, h("strong", { class: tone }, outcome), h("small", {}, date?.slice(0, 10))),
    h("small", {}, reviewState(stored)),
  );
}

/**
 * In words, the conditions that came from a chart and have no field of their own.
 * @param {Json} search
 * @param {string[]} [sides]
 */
export function narrowing(search, sides = []) {
  const words = [
    search.topic && (search.dimension === "time_left" ? `${search.topic} left` : search.topic),
    search.opening_family,
    search.side != null && `as ${sides[search.side] ?? "one side"}`,
    search.position && "through one position",
    search.measure && `behind one point of ${titled(search.measure)}`,
  ];
  return words.filter(Boolean).join(", ");
}

/**
 * @param {Json} given
 * @param {import("./overview.js").Overview} overview
 * @param {AbortSignal} signal
 */
export async function gameList(given, overview, signal) {
  const { games } = await catalogue();
  const newest = latest(signal);
  const [list, chart] = [h("div", { class: "form" }), h("div")];
  let { skip = 0, only, ...search } = given;

  /** @param {Json} changes */
  function change(changes) {
    search = { ...search, ...changes };
    [skip, only] = [0, undefined];
    return load();
  }

  async function redo(/** @type {number} */ total) {
    if (!(await confirmed(`Review ${several(total, "game")} again, deeper?`, "Review"))) return;
    await post(`coach/redo?${query(search)}`, {});
    toast("They keep their present reviews until the deeper ones are made.");
    await overview.refresh();
  }

  async function remove(/** @type {number} */ total) {
    const question = `Delete ${several(total, "game")} for good, with the reviews and puzzles?`;
    if (!(await confirmed(question, "Delete"))) return;
    await request("DELETE", `coach/games?${query({ ...search, total })}`);
    skip = 0;
    await overview.refresh();
  }

  /** @param {number} total */
  function actions(total) {
    const save = (/** @type {string} */ label, annotated = false) => {
      const href = `/api/coach/export?${query({ ...search, annotated })}`;
      return h("a", { class: "button", href, download: true, "data-key": label }, label);
    };
    return [
      save("Export"),
      save("Export with reviews", true),
      button("Redo deeper", () => redo(total)),
      tool("bin", "Delete these games", () => remove(total)),
    ];
  }

  /** @param {number} total */
  function pager(total) {
    const first = Number(skip);
    const turn = (/** @type {string} */ label, /** @type {number} */ to, disabled = false) => {
      const onclick = async () => {
        skip = Math.max(0, to);
        await load();
        scrollTo(0, 0);
      };
      return button(label, onclick, { disabled });
    };
    return row(
      turn("Newer", first - PAGE, first === 0),
      turn("Older", first + PAGE, first + PAGE >= total),
      h("small", {}, `${counted(first + 1)} to ${counted(Math.min(first + PAGE, total))}`),
    );
  }

  async function load() {
    const place = { ...search, skip: Number(skip) || null, only };
    relabel(link("coach", { view: "games", ...Object.fromEntries(query(place)) }));
    const count = Math.min(only ?? PAGE, 4 * PAGE);
    try {
      const page = await get(`coach/games?${query({ ...search, skip, count })}`, newest());
      const rows = page.games.map((/** @type {StoredGame} */ one) => gameRow(one, games));
      const heading = h("h2", {}, several(Number(only ?? page.total), "game"));
      fill(
        list,
        h("div", { class: "coach-title" }, heading, !only && page.total > 0 && actions(page.total)),
        rows.length ? h("div", { class: "coach-rows" }, rows) : callout("info", "No game matches."),
        !only && page.total > PAGE && pager(page.total),
      );
    } catch (error) {
      fill(list, callout("warning", refusal(error)));
    }
  }

  const typed = TYPED.map((name) => {
    const type = ["since", "until"].includes(name) ? "date" : "search";
    const input = h("input", { type, value: search[name] });
    let timer = 0;
    input.oninput = () => {
      clearTimeout(timer);
      timer = setTimeout(() => signal.aborted || change({ [name]: input.value }), TYPING_MS);
    };
    return field(capitalised(name), input);
  });
  /** @type {[string, string][]} */
  const kinds = overview.state.games.map(({ game }) => [game, gameTitle(game, games)]);
  const filters = h(
    "div",
    { class: "coach-filters", role: "search" },
    menuField("Game", [["", "All"], ...kinds], search.game ?? "", (game) => change({ game })),
    menuField("Result", RESULTS, search.result ?? "", (result) => change({ result })),
    typed,
  );
  if (narrowing(search)) {
    const { sides } = await findGame(search.game ?? "chess", signal);
    const all = h("a", { href: link("coach", { view: "games" }) }, "Show all games");
    fill(chart, callout("info", `Only these games: ${narrowing(search, sides)}. `, all));
  }
  overview.addEventListener("change", load);
  await load();
  return [h("h1", {}, "My games"), filters, chart, list];
}

/**
 * @param {Json} search
 * @param {AbortSignal} signal
 */
export async function errorList(search, signal) {
  const { sides } = await findGame(search.game, signal);
  const rows = h("div", { class: "coach-rows coach-errors" });
  const more = button("Show older ones", load);

  /** @param {Json} error */
  const errorRow = ({ id, move, verdict, error, label, best_label, players, side, date }) =>
    h(
      "a",
      { href: link("coach", { view: "review", id, move: move + 1 }) },
      h("b", { class: `badge ${verdict}`, title: verdict }, /** @type {Json} */ (GLYPHS)[verdict]),
      h("span", {}, h("strong", {}, label), h("small", {}, `Best was ${best_label}`)),
      h(
        "span",
        {},
        h("span", {}, players[1 - side] ?? players[0]),
        h("small", {}, date.slice(0, 10)),
      ),
      h("small", {}, capitalised(error ?? verdict)),
    );

  async function load() {
    const page = query({ ...search, skip: rows.children.length, count: PAGE + 1 });
    const errors = await get(`coach/errors?${page}`, signal);
    rows.append(...errors.slice(0, PAGE).map(errorRow));
    more.hidden = errors.length <= PAGE;
  }

  await load();
  const to = (/** @type {string} */ view) => link("coach", { view, ...search });
  const title = h("h1", {}, ["Your errors", narrowing(search, sides)].filter(Boolean).join(": "));
  if (!rows.children.length) return [title, callout("good", "You made none.")];
  return [
    h(
      "div",
      { class: "coach-title" },
      title,
      h("a", { class: "button", href: to("games") }, "The games"),
      h("a", { class: "button primary", href: to("practice") }, "Practise these"),
    ),
    rows,
    row(more),
  ];
}
