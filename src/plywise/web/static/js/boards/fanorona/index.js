/** The lined board. A turn is built step by step, by narrowing the server's list of whole turns. */

import { fill, h, mayAnimate, range, s } from "../../dom.js";
import { button } from "../../parts/controls.js";
import { several } from "../../words.js";
import { Picker } from "../picker.js";
import { arrow, label, pointedAt, stone, travel } from "../shapes.js";
import { Surface } from "../surface.js";

export { editor } from "./editor.js";
export const flips = true;
/** @type {BoardKind["presets"]} */
export const presets = {
  argument: [
    ["", "5 × 9, the full game"],
    ["5x5", "5 × 5"],
    ["3x5", "3 × 5"],
    ["3x3", "3 × 3"],
  ],
};

const GAP = 116;
const MARGIN = 30;
const RADIUS = 36;
const CHAIN_STEP_MS = 380;

/** @typedef {{from: string, to: string, kind: string, captured: string[]}} ChainStep */
/** @typedef {{move: string, steps: ChainStep[]}} Turn */

/** @type {Caption} */
export const caption = (view, side) =>
  several(Object.values(view.stones).filter((owner) => owner === side).length, "stone");

/** @param {ChainStep} step */
const keyOf = ({ from, to, kind }) => `${from} ${to} ${kind}`;
/** @param {ChainStep} step */
const wayOf = ({ kind }) => (kind[0].toUpperCase() === "A" ? "Approach" : "Withdraw");

/**
 * @param {Json} view
 * @param {boolean | undefined} flipped
 */
const points = ({ rows, columns }, flipped) =>
  range(rows).flatMap((row) =>
    range(columns).map((column) => ({
      name: String.fromCharCode(97 + column) + (row + 1),
      x: MARGIN + GAP * (flipped ? columns - 1 - column : column),
      y: MARGIN + GAP * (flipped ? row : rows - 1 - row),
      width: GAP,
      height: GAP,
    })),
  );

/** @type {BoardKind["create"]} */
export function create(host) {
  /** @type {Scene} */
  let scene = { view: {} };
  /** @type {ChainStep[]} The steps taken so far. */
  let chain = [];
  /** @type {ChainStep[]} An approach and a withdrawal that the person must choose between. */
  let choices = [];
  let sent = "";
  /** @type {Map<string, Element>} */
  const drawn = new Map();

  /** @returns {Turn[]} */
  const fitting = () =>
    (scene.active && !sent ? scene.view.moves : []).filter((/** @type {Turn} */ { steps }) =>
      chain.every((step, index) => steps[index] && keyOf(steps[index]) === keyOf(step)),
    );
  const finished = () => fitting().find(({ steps }) => steps.length === chain.length);
  const nextSteps = () => {
    const steps = fitting().flatMap((turn) => turn.steps[chain.length] ?? []);
    return [...new Map(steps.map((step) => [keyOf(step), step])).values()];
  };
  /** @param {string | null} from */
  const stepsFrom = (from) => nextSteps().filter((step) => step.from === from);

  const picker = new Picker({
    targets: (from) => stepsFrom(from).map((step) => step.to),
    move(from, to) {
      const ways = stepsFrom(from).filter((step) => step.to === to);
      if (ways.length > 1) choices = ways;
      else take(ways[0]);
    },
    redraw: draw,
  });
  const surface = new Surface(host, {
    grab: (spot) => !choices.length && picker.grab(spot),
    tap(spot) {
      if (!choices.length) return picker.tap(spot);
      const chosen = choices.find(({ captured }) => captured.includes(spot));
      choices = [];
      if (chosen) take(chosen);
      else draw();
    },
    describe: (spot) => `${spot}, ${host.game.sides[stonesNow()[spot]] ?? "empty"}`,
  });
  const tray = h("div", { class: "tray" });

  /** @param {ChainStep} step */
  function take(step) {
    chain.push(step);
    choices = [];
    if (nextSteps().length) draw();
    else stop();
  }

  function stop() {
    sent = finished()?.move ?? "";
    draw();
    host.play(sent);
  }

  function takeBack() {
    if (choices.length) choices = [];
    else chain.pop();
    picker.selected = null;
    draw();
  }

  function stonesNow() {
    /** @type {Record<string, number>} */
    const stones = { ...scene.view.stones };
    for (const { from, to, captured } of [...chain, ...choices.slice(0, 1).map(unresolved)]) {
      stones[to] = stones[from];
      for (const name of [from, ...captured]) delete stones[name];
    }
    return stones;
  }

  /** @param {ChainStep} step */
  const unresolved = (step) => ({ ...step, captured: [] });

  /**
   * @param {string} name
   * @param {string} kind
   * @param {number} r
   */
  function disc(name, kind, r) {
    const [cx, cy] = surface.centre(name);
    return s("circle", { class: kind, cx, cy, r });
  }

  /** @param {ChainStep[]} steps */
  function trail(steps) {
    const path = [steps[0].from, ...steps.map((step) => step.to)];
    return [
      s("polyline", { class: "trail", points: path.map((name) => surface.centre(name)).join(" ") }),
      steps.flatMap((step) => step.captured).map((name) => disc(name, "taken", RADIUS - 12)),
    ];
  }

  function prompt() {
    const back = button("Take back", takeBack, { icon: "undo" });
    if (choices.length) {
      const words = (/** @type {ChainStep} */ step) =>
        `${wayOf(step)}: take ${step.captured.length}`;
      return [
        choices.map((step) => button(words(step), () => take(step), { class: "primary" })),
        back,
      ];
    }
    if (!chain.length || sent) return null;
    const end = finished() && button("Stop here", stop, { icon: "check", class: "primary" });
    return [h("span", {}, "Capture again, or"), end, back];
  }

  function draw() {
    const { view, flipped, last } = scene;
    const [width, height] = [view.columns * GAP + 2 * MARGIN, view.rows * GAP + 2 * MARGIN];
    const spots = points(view, flipped);
    surface.layOut(`${width} ${height} ${flipped}`, [width, height], () => spots);
    if (chain.length && !choices.length && !sent) picker.selected = chain[chain.length - 1].to;
    drawn.clear();
    for (const [name, side] of Object.entries(stonesNow())) {
      drawn.set(
        name,
        stone(surface.centre(name), RADIUS, side, name === picker.selected && "lifted"),
      );
    }
    const movable = choices.length ? [] : [...new Set(nextSteps().map((step) => step.from))];
    const threats = choices.length ? choices : stepsFrom(picker.selected);
    /** @param {string[]} ends */
    const line = (ends) => `M${ends.map((name) => surface.centre(name)).join("L")}`;
    surface.draw(
      choices.length ? choices.flatMap((step) => step.captured) : [...movable, ...picker.targets],
      s("rect", { class: "wood", width, height }),
      s("path", { class: "lines", d: view.lines.map(line).join("") }),
      spots.map(({ name, x, y }) => [
        disc(name, "joint", 6),
        name[1] === "1" && label([x + GAP / 2, height - 24], name[0], "coordinate", 20),
        name[0] === "a" && label([24, y + GAP / 2], name[1], "coordinate", 20),
      ]),
      chain.length ? trail(chain) : last && trail(last.steps),
      movable.map((name) =>
        disc(name, name === picker.selected ? "chosen" : "movable", RADIUS + 6),
      ),
      [...new Set(picker.targets)].map((name) => disc(name, "target", 17)),
      [...drawn.values()],
      threats.map((step) =>
        step.captured.map((name) => label(surface.centre(name), wayOf(step)[0], "threat", 30)),
      ),
      !chain.length &&
        pointedAt(scene).map(([{ steps }, tone]) =>
          steps.map((/** @type {ChainStep} */ { from, to }) =>
            arrow(surface.centre(from), surface.centre(to), tone, 16),
          ),
        ),
    );
    fill(tray, prompt());
  }

  /**
   * Walks the stone along its chain, and lets each captured stone fade as it is taken.
   * @param {ChainStep[]} steps
   */
  function replay(steps) {
    const end = steps[steps.length - 1].to;
    const mover = drawn.get(end);
    if (!mover || !mayAnimate()) return;
    const path = [steps[0].from, ...steps.map((step) => step.to)];
    travel(
      mover,
      path.map((name) => surface.centre(name)),
      CHAIN_STEP_MS,
    );
    for (const [index, { captured }] of steps.entries()) {
      for (const name of captured) {
        const ghost = stone(surface.centre(name), RADIUS, 1 - scene.view.stones[end]);
        mover.before(ghost);
        const timing = { delay: (index + 0.6) * CHAIN_STEP_MS, duration: CHAIN_STEP_MS / 2 };
        ghost.animate({ opacity: 0 }, timing).onfinish = () => ghost.remove();
      }
    }
  }

  return {
    element: h("div", { class: "board" }, surface.element),
    tray,
    show(next) {
      const identity = (/** @type {Json} */ view) => `${view.diagram} ${view.turn}`;
      const moved = identity(next.view) !== identity(scene.view);
      const glide = moved && scene.view.diagram && next.last?.move !== sent;
      if (moved || (sent ? next.active : !next.active)) {
        [chain, choices, sent, picker.selected] = [[], [], "", null];
      }
      scene = next;
      draw();
      if (glide && next.last) replay(next.last.steps);
    },
  };
}
