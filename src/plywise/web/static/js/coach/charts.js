/** Charts in which every mark is a link to the games or positions behind it. */

import { h, s } from "../dom.js";
import { capitalised, counted, several } from "../words.js";

const FEW_GAMES = 5;
const MEAN_OVER = 5;
const VERDICTS = { blunders: "blunder", mistakes: "mistake", inaccuracies: "inaccuracy" };
const RESULTS = { wins: "won", draws: "drawn", losses: "lost" };

/** @param {number} value */
export const rounded = (value) =>
  value.toLocaleString("en", { maximumFractionDigits: Math.abs(value) < 10 ? 2 : 1 });

/**
 * One bar in several colours.
 * @param {Json} counts
 * @param {Record<string, string>} tones The class for each key of the counts.
 * @param {number} share Of the full width.
 */
function stack(counts, tones, share) {
  const parts = Object.entries(tones).map(
    ([key, tone]) =>
      counts[key] > 0 &&
      h("i", { class: tone, style: `flex: ${counts[key]}`, title: `${counts[key]} ${key}` }),
  );
  const told = Object.keys(tones).map((key) => `${counts[key]} ${key}`);
  const style = `width: ${100 * share}%`;
  return h(
    "span",
    { class: "coach-stack", style, role: "img", "aria-label": told.join(", ") },
    parts,
  );
}

/** @param {Json} results With `wins`, `draws` and `losses`. */
export const resultStack = (results) => stack(results, RESULTS, 1);

/** @param {Record<string, string>} tones */
const legend = (tones) =>
  h(
    "p",
    { class: "coach-legend" },
    Object.entries(tones).map(([key, tone]) => h("small", {}, h("i", { class: tone }), key)),
  );

/**
 * @param {{name: string, games: number, bar: Child, figure: string, href: string}[]} rows
 * @param {Record<string, string>} tones
 */
function bars(rows, tones) {
  const items = rows.map(({ name, games, bar, figure, href }) =>
    h(
      "a",
      { href, class: games < FEW_GAMES ? "few" : null },
      h("span", {}, capitalised(name), h("small", {}, several(games, "game"))),
      h("span", {}, bar),
      h("strong", {}, figure),
    ),
  );
  const key = legend(tones);
  if (rows.some(({ games }) => games < FEW_GAMES)) {
    key.append(h("small", {}, `pale: under ${FEW_GAMES} games`));
  }
  return [h("div", { class: "coach-bars" }, items), key];
}

/**
 * Errors in each topic of a dimension: how many, or how many in a hundred decisions.
 * @param {Json[]} topics
 * @param {string} dimension
 * @param {(topic: Json) => string} href
 */
export function errorBars(topics, dimension, href) {
  const size = (/** @type {Json} */ one) => (dimension === "error" ? one.errors : one.error_rate);
  const most = Math.max(...topics.map(size)) || 1;
  const rows = topics.map((topic) => ({
    name: topic[dimension],
    games: topic.games,
    bar: stack(topic, VERDICTS, size(topic) / most),
    figure: dimension === "error" ? counted(topic.errors) : `${(100 * size(topic)).toFixed(1)}%`,
    href: href(topic),
  }));
  return bars(rows, VERDICTS);
}

/**
 * @param {Json[]} openings
 * @param {(opening: Json) => string} href
 */
export function scoreBars(openings, href) {
  const rows = openings.map((opening) => ({
    name: opening.name,
    games: opening.games,
    bar: resultStack(opening),
    figure: opening.score === null ? "–" : `${Math.round(100 * opening.score)}%`,
    href: href(opening),
  }));
  return bars(rows, RESULTS);
}

/**
 * Round numbers from just below the values to just above them.
 * @param {number[]} values
 */
function ticks(values) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const rough = (most - least || Math.abs(most) || 1) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(least / step);
  const count = Math.max(1, Math.ceil(most / step) - first) + 1;
  return Array.from({ length: count }, (_, index) => (first + index) * step);
}

/**
 * A dot for each game or run of games, oldest first, and a line for their moving mean.
 * @param {Json[]} points
 * @param {(point: Json) => string} href
 */
export function trendChart(points, href) {
  const marks = ticks(points.map(({ value }) => value));
  const [bottom, top] = [marks[0], marks[marks.length - 1]];
  const x = (/** @type {number} */ index) => (100 * (index + 0.5)) / points.length;
  const y = (/** @type {number} */ value) => (100 * (top - value)) / (top - bottom);
  const means = points.map((_, index) => {
    const recent = points.slice(Math.max(0, index + 1 - MEAN_OVER), index + 1);
    return `${x(index)},${y(recent.reduce((sum, { value }) => sum + value, 0) / recent.length)}`;
  });
  const dots = points.map((point, index) => {
    const told = `${rounded(point.value)} in ${several(point.games, "game")}, ${point.date ?? "undated"}`;
    const style = `left: ${x(index)}%; width: ${100 / points.length}%; --y: ${y(point.value)}%`;
    return h("a", { href: href(point), title: told, "aria-label": told, style });
  });
  const plot = h(
    "div",
    { class: "coach-trend" },
    marks.map((mark) => h("small", { style: `top: ${y(mark)}%` }, h("span", {}, rounded(mark)))),
    s(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true },
      s("polyline", { points: means.join(" ") }),
    ),
    dots,
  );
  const ends = [points[0].date ?? "Oldest", points[points.length - 1].date ?? "Newest"];
  return [
    plot,
    h(
      "p",
      { class: "coach-axis" },
      ends.map((end) => h("small", {}, end)),
    ),
  ];
}
