import { fill, h, range } from "../../dom.js";
import { segments } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";
import { clockFace, percent } from "../../words.js";
import { Surface } from "../surface.js";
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
        Efficiency: percent(all.efficiency),
      }
    : {};

/** @type {BoardKind["create"]} */
export function create(host) {
  /** @type {Scene} */
  let scene = { view: {} };
  let tapping = "open";
  /** When the timer would have read zero, had it never paused. */
  let origin = 0;
  /** @type {number | undefined} */
  let ticking;

  const running = () => scene.view.state === "playing" && scene.active;
  const elapsed = () =>
    running() ? (performance.now() - origin) / 1000 : (scene.view.seconds ?? 0);

  /** @param {string} spot */
  function markOn(spot) {
    const [row, column] = placeOf(spot);
    return scene.view.cells[row][column];
  }

  /** @type {(verb: string, spot: string) => void} */
  const send = (verb, spot) => host.play(`${verb} ${spot} @${elapsed().toFixed(2)}`);

  /** @type {(verb: string, spot: string) => void} */
  function use(verb, spot) {
    if (!scene.active) return host.inspect?.(spot);
    if (named(scene.view.chords).has(spot)) return send("chord", spot);
    const mark = markOn(spot);
    if (/\d/.test(mark) || (verb === "open" && mark === "F")) return;
    send(verb, spot);
  }

  const surface = new Surface(host, {
    tap: (spot) => use(tapping, spot),
    mark: (spot) => host.live && use(tapping === "open" ? "flag" : "open", spot),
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
  const verbs = /** @type {[string, string][]} */ ([
    ["open", "Open"],
    ["flag", "Flag"],
    ["question", "?"],
  ]);
  const tools = segments("A tap will", verbs, tapping, (verb) => {
    tapping = verb;
  });
  const field = h("div", { class: "field-window" }, surface.element);
  const dashboard = h("div", { class: "dashboard" }, counter, host.live && [tools, timer]);
  const element = h("div", { class: "board" }, dashboard, field);

  function tick() {
    fill(timer, clockFace(elapsed()));
    clearTimeout(ticking);
    if (running()) ticking = setTimeout(() => element.isConnected && tick(), TICK_MS);
  }

  return {
    element,
    show(next) {
      const { rows, columns, seconds = 0, mines_left } = next.view;
      const goesOn = running() && seconds >= scene.view.seconds;
      if (!goesOn) origin = performance.now() - 1000 * seconds;
      scene = next;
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
      fill(counter, icon("flag"), mines_left);
      tick();
    },
  };
}
