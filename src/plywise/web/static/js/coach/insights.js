/** A player's figures in one game, and the three things most worth working on. */

import { findGame, get, latest } from "../api.js";
import { fill, h } from "../dom.js";
import { callout, menu, row } from "../parts/controls.js";
import { go, link } from "../shell.js";
import { counted, several } from "../words.js";
import { errorBars, rounded, scoreBars, trendChart } from "./charts.js";
import { query } from "./overview.js";

const LISTED_OPENINGS = 10;
const REDRAW_MS = 8000;
const DAY_MS = 86_400_000;
const RATE = "Errors in a hundred decisions";
const DIMENSIONS = [
  ["phase", "By phase", RATE],
  ["side", "By side", RATE],
  ["decision", "By kind of decision", RATE],
  ["error", "By kind of error", "How often each happened"],
  ["time_left", "By time left", RATE],
];
const BETTER = ["Lower is better", "Neither skill nor fault", "Higher is better"];

/** @type {(title: string, aside: Child, ...content: Child[]) => HTMLElement} */
const card = (title, aside, ...content) =>
  h("section", { class: "coach-card" }, h("h2", {}, title), h("small", {}, aside), content);

/** @type {(label: string, figure: string, aside: string) => HTMLElement} */
const tile = (label, figure, aside) =>
  h(
    "div",
    { class: "coach-card" },
    h("small", {}, label),
    h("b", {}, figure),
    h("small", {}, aside),
  );

/** @param {Json} search */
function periodMenu(search) {
  const ago = (/** @type {number} */ days) =>
    new Date(Date.now() - days * DAY_MS).toISOString().slice(0, 10);
  const periods = new Map([
    ["", "All time"],
    [ago(365), "Last year"],
    [ago(90), "Last 90 days"],
    [ago(30), "Last 30 days"],
  ]);
  const since = search.since ?? "";
  if (!periods.has(since)) periods.set(since, `Since ${since}`);
  return menu("Period", [...periods], since, (day) =>
    go(link("coach", { ...search, since: day || null })),
  );
}

/**
 * @param {Json} search
 * @param {string[]} sides
 */
function sideMenu(search, sides) {
  /** @type {[string, string][]} */
  const each = sides.map((name, index) => [String(index), `As ${name}`]);
  return menu("Your side", [["", "Both sides"], ...each], search.side ?? "", (side) =>
    go(link("coach", { ...search, side: side || null })),
  );
}

/**
 * @param {Json} search
 * @param {import("./overview.js").Overview} overview
 * @param {AbortSignal} signal
 */
export async function insightsView(search, overview, signal) {
  const element = h("div", { class: "form" });
  const newest = latest(signal);
  // A user's own game is known only while it is served.
  const { sides, opponent } = await findGame(search.game, signal);
  const { event: _, ...scope } = search;
  let drawnAt = 0;

  /** @type {(view: string, dimension: string, topic: string) => string} */
  function behind(view, dimension, topic) {
    const narrowed = { side: { side: sides.indexOf(topic) }, opening: { opening_family: topic } };
    const conditions = /** @type {Json} */ (narrowed)[dimension] ?? { dimension, topic };
    return link("coach", { view, ...scope, ...conditions, own: "true" });
  }

  /** @param {Json} weakness */
  const advice = ({ dimension, topic, title, evidence, advice: tip }) =>
    h(
      "li",
      { class: "coach-card" },
      h("strong", {}, title),
      h("p", {}, evidence),
      h("p", { class: "aside" }, tip),
      row(
        h("a", { class: "button primary", href: behind("practice", dimension, topic) }, "Practise"),
        h("a", { class: "button", href: behind("errors", dimension, topic) }, "See the positions"),
      ),
    );

  /** @type {(measure: Json, event: Json | null) => Child} */
  function trend({ key, label, better, mean, trend: points }, event) {
    const within = { view: "games", ...scope, event: event?.chosen, measure: key };
    const href = (/** @type {Json} */ { games, id, skip }) =>
      link("coach", games === 1 ? { view: "review", id } : { ...within, skip, only: games });
    const aside = `Mean ${rounded(mean)}. ${BETTER[better + 1]}. The line is a moving mean.`;
    return card(`${label} over time`, aside, trendChart(points, href));
  }

  /** @param {Json} insights */
  function charts(insights) {
    const { games, reviewed, results, weaknesses, note, event } = insights;
    const measures = insights.measures.filter((/** @type {Json} */ one) => one.mean !== null);
    const openings = insights.by_opening_family.slice(0, LISTED_OPENINGS);
    const drawn = results.draws ? `${counted(results.draws)} drawn, ` : "";
    const record = `${counted(results.wins)} won, ${drawn}${counted(results.losses)} lost`;
    const score = results.score === null ? "–" : `${Math.round(100 * results.score)}%`;
    const topics = DIMENSIONS.map(([dimension, title, aside]) => {
      const rows = insights[`by_${dimension}`];
      const href = (/** @type {Json} */ topic) => behind("errors", dimension, topic[dimension]);
      return rows.length > 0 && card(title, aside, errorBars(rows, dimension, href));
    });
    return [
      h(
        "div",
        { class: "coach-tiles" },
        tile("Games", counted(games), `${counted(reviewed)} reviewed`),
        tile(opponent ? "Score" : "Won", score, record),
        measures
          .slice(0, 2)
          .map((/** @type {Json} */ { label, mean, better }) =>
            tile(label, rounded(mean), BETTER[better + 1]),
          ),
      ),
      h("h2", {}, "What to work on"),
      note ? callout("info", note) : h("ol", { class: "coach-advice" }, weaknesses.map(advice)),
      h(
        "div",
        { class: "coach-charts" },
        measures.slice(0, 1).map((/** @type {Json} */ one) => trend(one, event)),
        topics,
        openings.length > 0 &&
          card(
            "Score by opening",
            `The commonest of ${several(insights.by_opening_family.length, "opening")}`,
            scoreBars(openings, ({ name }) => behind("games", "opening", name)),
          ),
        measures.slice(1).map((/** @type {Json} */ one) => trend(one, event)),
      ),
    ];
  }

  async function draw() {
    drawnAt = Date.now();
    const insights = await get(`coach/insights?${query(search)}`, newest());
    const { event } = insights;
    const boards =
      event &&
      menu(
        event.label,
        event.choices.map((/** @type {string} */ name) => [name, `${event.label} ${name}`]),
        event.chosen,
        (name) => go(link("coach", { ...search, event: name })),
      );
    const none = search.since || search.side ? "None of your games matches." : insights.note;
    const menus = [boards, opponent && sideMenu(search, sides), periodMenu(search)];
    fill(
      element,
      h("div", { class: "coach-title" }, h("h1", {}, "Insights"), menus),
      insights.games ? charts(insights) : callout("info", none),
    );
  }

  const stale = () => !overview.state.waiting || Date.now() - drawnAt > REDRAW_MS;
  overview.addEventListener("change", () => stale() && draw());
  overview.addEventListener("names", draw);
  await draw();
  return element;
}
