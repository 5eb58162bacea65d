import { fill, h, range } from "../../dom.js";
import { segments } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";
import { clockFace, percent } from "../../words.js";
import { Surface } from "../surface.js";
import { argument } from "./argument.js";
import { CELL, cells, named, placeOf, risk } from "./cells.js";

export { editor } from "./editor.js";
export { insight } from "./insight.js";

/** @type {BoardKind["presets"]} */
export const presets = {
  size: [
    ["beginner", "Beginner: 9 × 9, 10 mines"],
    ["intermediate", "Intermediate: 16 × 16, 40 mines"],
    ["expert", "Expert: 30 × 16, 99 mines"],
  ],
};

const TICK_MS = 250;
const RULER_PIXELS = 20;
/** @type {[string, string][]} */
const VERBS = [
  ["open", "Open"],
  ["flag", "Flag"],
  ["question", "?"],
];
/** @type {Record<string, string>} */
const MARKS = { ".": "hidden", F: "flag", "?": "question mark", "*": "mine" };

/** @type {BoardKind["figures"]} */
export const figures = ({ figures: all }) =>
  all
    ? {
        Time: `${all.seconds.toFixed(2)} s`,
        "3BV": `${all.bbbv_solved} of ${all.bbbv}`,
        "3BV a second": all.bbbv_per_second?.toFixed(2),
        Clicks: all.clicks,
        Efficiency: all.efficiency === null ? null : percent(all.efficiency),
      }
    : {};

/** @type {BoardKind["create"]} */
export function create(host) {
  /** @type {Scene} */
  let scene = { view: {} };
  let tapping = "open";
  let explaining = false;
  /** @type {number | undefined} */
  let ticking;

  /** @param {string} spot */
  function markOn(spot) {
    const [row, column] = placeOf(spot);
    return scene.view.cells[row][column];
  }

  /** @type {(verb: string, spot: string) => void} */
  const send = (verb, spot) => host.play(`${verb} ${spot}`);

  /** @type {(verb: string, spot: string) => void} */
  function use(verb, spot) {
    if (!scene.active || verb === "why") return host.inspect?.(spot);
    if (named(scene.view.chords).has(spot)) return send("chord", spot);
    const mark = markOn(spot);
    if (/\d/.test(mark) || (verb === "open" && mark === "F")) return;
    send(verb, spot);
  }

  const surface = new Surface(host, {
    tap: (spot) => use(tapping, spot),
    mark: (spot) => host.live && use(tapping === "flag" ? "open" : "flag", spot),
    chord: (spot) => scene.active && named(scene.view.chords).has(spot) && send("chord", spot),
    describe(spot) {
      const [row, column] = placeOf(spot);
      const chance = scene.report?.probabilities?.[row]?.[column];
      const sure = named(scene.report?.safe).has(spot)
        ? "safe"
        : named(scene.report?.mines).has(spot) && "a mine";
      const odds = chance == null ? "" : `, ${sure || `${risk(chance)}% a mine`}`;
      return `row ${row}, column ${column}, ${MARKS[markOn(spot)] ?? markOn(spot)}${odds}`;
    },
  });
  const counter = h("span", { class: "gauge", title: "Mines not yet flagged" });
  const timer = h("span", { class: "gauge", role: "timer" });
  const tools = h("div");
  const [columnNumbers, rowNumbers] = ["columns", "rows"].map((name) =>
    h("div", { class: `ruler ${name}`, "aria-hidden": true }),
  );
  const field = h(
    "div",
    { class: "field-window" },
    h("i"),
    columnNumbers,
    rowNumbers,
    surface.element,
  );
  const dashboard = h("div", { class: "dashboard" }, counter, host.live && [tools, timer]);
  const words = h("div");
  const element = h("div", { class: "board" }, dashboard, field, words);

  function tick() {
    fill(timer, clockFace(scene.timer?.() ?? 0));
    clearTimeout(ticking);
    if (scene.timer) ticking = setTimeout(() => element.isConnected && tick(), TICK_MS);
  }

  /** While proofs are on show a tap asks why, until the person chooses another tool. */
  function offerTools() {
    tapping = scene.explaining ? "why" : "open";
    const verbs = scene.explaining
      ? [...VERBS, /** @type {[string, string]} */ (["why", "Why"])]
      : VERBS;
    fill(
      tools,
      segments("A tap will", verbs, tapping, (verb) => {
        tapping = verb;
      }),
    );
  }

  function drawRulers() {
    const { view, focus } = scene;
    /** @type {number[][]} */
    const places = ["cells", "safe", "mines", "numbers"].flatMap((key) => focus?.[key] ?? []);
    for (const [axis, ruler] of [rowNumbers, columnNumbers].entries()) {
      const wanted = new Set(places.map((place) => place[axis]));
      const numbers = range(axis ? view.columns : view.rows);
      fill(
        ruler,
        numbers.map((number) => h("span", { class: wanted.has(number) && "named" }, number)),
      );
    }
  }

  /** Brings the cells that the words name to the middle of the field, and both onto the screen. */
  function reveal() {
    const boxes = [...field.querySelectorAll(".premise, .subject")].map((cell) =>
      cell.getBoundingClientRect(),
    );
    if (boxes.length) {
      const view = field.getBoundingClientRect();
      /** @type {(low: "left" | "top", high: "right" | "bottom") => number} */
      const offset = (low, high) => {
        const [from, to] = [
          Math.min(...boxes.map((box) => box[low])),
          Math.max(...boxes.map((box) => box[high])),
        ];
        return (from + to - view[low] - view[high] - RULER_PIXELS) / 2;
      };
      field.scrollBy(offset("left", "right"), offset("top", "bottom"));
    }
    element.scrollIntoView({ block: "nearest" });
  }

  offerTools();
  return {
    element,
    show(next) {
      const { rows, columns, mines_left } = next.view;
      const before = scene;
      scene = next;
      if (next.explaining !== undefined && next.explaining !== explaining) {
        explaining = next.explaining;
        offerTools();
      }
      surface.layOut(`${rows} ${columns}`, [columns * CELL, rows * CELL], () =>
        range(rows * columns).map((index) => {
          const [row, column] = [Math.floor(index / columns), index % columns];
          const box = { x: column * CELL, y: row * CELL, width: CELL, height: CELL };
          return { name: `${row},${column}`, ...box };
        }),
      );
      field.style.setProperty("--columns", columns);
      field.classList.toggle("active", Boolean(scene.active));
      surface.draw([], cells(scene));
      drawRulers();
      fill(counter, icon("flag"), mines_left);
      tick();
      if ((next.focus ?? null) === (before.focus ?? null)) return;
      fill(words, next.focus && argument(next.focus, next.report, (focus) => host.single?.(focus)));
      if (next.focus) reveal();
    },
  };
}
