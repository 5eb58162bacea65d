/** A play is built checker by checker, by walking the server's graph of partial plays. */

import { fill, h, s } from "../../dom.js";
import { button } from "../../parts/controls.js";
import { capitalised } from "../../words.js";
import { Picker } from "../picker.js";
import { arrow, pointedAt, travel } from "../shapes.js";
import { Surface } from "../surface.js";
import { casing, checkers, cube, dice } from "./drawing.js";
import {
  HEIGHT,
  RADIUS,
  seat,
  shift,
  spotOf,
  spots,
  stacksOf,
  TALLEST_STACK,
  WIDTH,
} from "./layout.js";
import { offer } from "./words.js";

export { editor } from "./editor.js";
export { insight } from "./insight.js";
export { caption, forPoints, terms, turnLabel } from "./words.js";
export const flips = true;
export const mostArrows = 1;

const GLIDE_MS = 420;
/** The buttons that follow a move stay off this long, or a double tap would press one of them. */
const DOUBLE_TAP_MS = 500;
const NO_DOUBLE = "no double";

/** @typedef {import("./layout.js").Hop} Hop */

/** @type {BoardKind["create"]} */
export function create(host) {
  /** @type {Scene} */
  let scene = { view: {} };
  /** @type {Hop[]} */
  let hops = [];
  let sent = "";
  let settling = false;
  /** @type {Map<string, Element[]>} */
  const drawn = new Map();

  const node = () =>
    (scene.active && !sent && scene.view.partial?.[hops.at(-1)?.next ?? 0]) || { steps: [] };

  /**
   * Every spot that the checker on one can reach, with the hops that take it there: the fewest,
   * and of those the ones that begin with the higher die.
   * @param {string} from
   */
  function routes(from) {
    const { turn, partial } = scene.view;
    /** @type {Map<string, Hop[]>} */
    const found = new Map();
    /** @type {[Hop[], string, Hop[]][]} */
    const waiting = [[node().steps, from, []]];
    for (const [steps, spot, route] of waiting) {
      for (const hop of steps.toSorted((a, b) => b.die - a.die)) {
        const target = spotOf(hop.to, turn);
        if (spotOf(hop.from, turn) !== spot || found.has(target)) continue;
        found.set(target, [...route, hop]);
        waiting.push([partial[hop.next].steps, target, [...route, hop]]);
      }
    }
    return found;
  }

  const picker = new Picker({
    targets: (from) => [...routes(from).keys()],
    move: (from, to) => hops.push(...(routes(from).get(to) ?? [])),
    again: (from) => hops.push(...[...routes(from).values()][0]),
    redraw: draw,
  });
  const surface = new Surface(host, {
    grab: (spot) => picker.grab(spot),
    tap: (spot) => picker.tap(spot),
    describe(spot) {
      const { side = 0, count = 0 } = stacksNow().get(spot) ?? {};
      const place = Number(spot)
        ? `point ${spotOf(Number(spot), scene.view.turn)}`
        : spot.slice(0, 3);
      return `${place}, ${count ? `${count} ${host.game.sides[side]}` : "empty"}`;
    },
  });
  const tray = h("div", { class: "tray" });

  function stacksNow() {
    const stacks = stacksOf(scene.view);
    for (const hop of hops) shift(stacks, hop, scene.view.turn);
    return stacks;
  }

  /** @param {string} action */
  function send(action) {
    [sent, settling] = [action, true];
    setTimeout(() => {
      settling = false;
      fill(tray, prompt());
    }, DOUBLE_TAP_MS);
    draw();
    host.play(action);
  }

  function takeBack() {
    hops.pop();
    picker.selected = null;
    draw();
  }

  /** @type {(label: string, action: string, more?: Json) => Child} */
  const choice = (label, action, more) =>
    button(label, () => send(action), { disabled: settling, ...more });

  /** Away from a live game, the person chooses the dice too. */
  function beforeTheRoll() {
    const { actions = [], moves } = scene.view;
    const mayDouble = actions.some((/** @type {Json} */ { action }) => action === "double");
    if (mayDouble && (host.deciding || scene.after !== NO_DOUBLE)) {
      return [choice("No double", NO_DOUBLE, { class: "primary" }), choice("Double", "double")];
    }
    const rolls = moves.map((/** @type {Step} */ { move, label }) =>
      choice(label, move, { class: "small" }),
    );
    return h("div", { class: "rolls", role: "group", "aria-label": "Choose the roll" }, rolls);
  }

  function prompt() {
    const { actions = [], dice: roll } = scene.view;
    const offered = offer(scene.view, host.game.sides);
    const words = offered && h("p", { class: "offer", role: "status" }, offered);
    if (!scene.active || sent) return words;
    const { move, steps } = node();
    if (roll && !actions.length) {
      return [
        h("span", { class: "unseen", role: "status" }, `The roll is ${roll.join(" and ")}`),
        button("Take back", takeBack, { icon: "undo", disabled: !hops.length }),
        button("Done", () => send(move), {
          icon: "check",
          class: "primary",
          disabled: !move || steps.length > 0,
        }),
      ];
    }
    if (!offered && !host.live) return beforeTheRoll();
    const answers = actions.map(
      (/** @type {Json} */ { action, label }, /** @type {number} */ index) =>
        choice(capitalised(label), action, {
          class: !index && "primary",
          "data-key": index ? label : "Done",
        }),
    );
    return [words, answers];
  }

  /** @param {[string, number]} place */
  const seatOf = ([spot, index]) => seat(surface.spot(spot), index);

  /**
   * @param {string} spot
   * @param {number} index
   * @param {string} kind
   * @param {number} r
   */
  function disc(spot, index, kind, r) {
    const [cx, cy] = seatOf([spot, index]);
    return s("circle", { class: kind, cx, cy, r });
  }

  /** @returns {{from: Point, spot: string, index: number}[]} Where the last play's checkers went. */
  function landings() {
    const { last, view } = scene;
    if (!last?.steps || hops.length) return [];
    const stacks = stacksOf(view);
    const found = [];
    for (const { from, to } of last.steps.toReversed()) {
      const stack = stacks.get(spotOf(to, last.player));
      // A play that ended one game of a match has left no trace on the next one's board.
      if (stack?.count && stack.side !== last.player) return [];
      const [[spot, index], origin] = shift(
        stacks,
        { from: to, to: from, hit: false, die: 0, next: 0 },
        last.player,
      );
      if (index < 0) return [];
      found.push({ from: seatOf(origin), spot, index });
    }
    return found;
  }

  function draw() {
    const { view, flipped } = scene;
    const all = spots(flipped);
    surface.layOut(String(flipped), [WIDTH, HEIGHT], () => all);
    const stacks = stacksNow();
    const heightOf = (/** @type {string} */ spot) => stacks.get(spot)?.count ?? 0;
    for (const [name, stack] of stacks)
      drawn.set(name, checkers(surface.spot(name), stack, name === picker.selected));
    /** @type {string[]} */
    const movable = [
      ...new Set(node().steps.map((/** @type {Hop} */ hop) => spotOf(hop.from, view.turn))),
    ];
    const arrows = pointedAt(scene).map(([{ steps = [] }, tone]) => {
      const stacks = stacksOf(view);
      return steps.map((/** @type {Hop} */ hop) => {
        const [from, to] = shift(stacks, hop, view.turn).map(seatOf);
        return arrow(from, to, tone, 13);
      });
    });
    surface.draw(
      [...movable, ...picker.targets],
      casing(all, view.turn),
      view.cube && cube(view.cube, Number(flipped)),
      view.dice &&
        dice(
          view.dice,
          hops.map((hop) => hop.die),
          view.turn,
          view.turn === Number(flipped),
        ),
      [...drawn.values()],
      landings().map(
        ({ spot, index }) =>
          Number(spot) > 0 &&
          heightOf(spot) <= TALLEST_STACK &&
          index < heightOf(spot) &&
          disc(spot, index, "latest", 8),
      ),
      movable.map((spot) =>
        disc(spot, heightOf(spot) - 1, spot === picker.selected ? "chosen" : "movable", RADIUS),
      ),
      picker.targets.map((spot) => {
        const own = stacks.get(spot)?.side === view.turn && !spot.startsWith("off");
        return disc(spot, own ? heightOf(spot) : 0, "landing", RADIUS - 8);
      }),
      !hops.length && arrows,
    );
    fill(tray, prompt());
  }

  return {
    element: h("div", { class: "board" }, surface.element),
    tray,
    show(next) {
      const moved = next.view.xgid !== scene.view.xgid;
      const glide = moved && scene.view.xgid && next.last?.move !== sent;
      if (moved || (sent ? next.active : !next.active))
        [hops, sent, picker.selected] = [[], "", null];
      scene = next;
      draw();
      for (const { from, spot, index } of glide ? landings() : []) {
        travel(
          drawn.get(spot)?.[Math.min(index, TALLEST_STACK - 1)],
          [from, seatOf([spot, index])],
          GLIDE_MS,
        );
      }
    },
  };
}
