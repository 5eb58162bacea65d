/** The analysis board's rollout of chosen plays or of the cube, with intervals that narrow. */

import { latest, refusal, stream } from "../../api.js";
import { fill, h, s, stylesheet } from "../../dom.js";
import { button, menu, row } from "../../parts/controls.js";
import { counted, signed } from "../../words.js";

const OFFERED_PLAYS = 5;
const MOST_PLAYS = 10;
const TRUNCATED_TURNS = 6;
const GAMES = [144, 432, 1296, 5184, 20736];

/** @typedef {{name: string, value: number, margin: number}} Estimate */

/**
 * @param {Json} report
 * @returns {Estimate[]}
 */
function estimatesOf({ cube, moves }) {
  if (cube?.margins) {
    return [
      { name: "No double", value: cube.no_double, margin: cube.margins.no_double },
      { name: "Double, take", value: cube.take, margin: cube.margins.take },
      { name: "Double, pass", value: cube.pass, margin: 0 },
    ];
  }
  return moves.map((/** @type {Json} */ { move, value, rollout }) => ({
    name: move === "no double" ? "Before the roll" : move,
    value,
    margin: rollout.interval[1] - value,
  }));
}

/**
 * @param {Estimate} estimate
 * @param {number[]} axis The least and the greatest equity drawn.
 */
function intervalBar({ value, margin }, [least, greatest]) {
  const at = (/** @type {number} */ equity) => `${(100 * (equity - least)) / (greatest - least)}%`;
  return s(
    "svg",
    { "aria-hidden": true },
    s("line", { x1: at(value - margin), x2: at(value + margin), y1: "50%", y2: "50%" }),
    s("circle", { cx: at(value), cy: "50%", r: 3 }),
  );
}

/** @param {PanelHost} host */
export async function create({ game, signal }) {
  if (game.view !== "backgammon") return null;
  await stylesheet("rollout");
  const newest = latest(signal);
  const choice = h("div", { class: "rollout-plays" });
  const actions = h("div");
  const results = h("div");
  const element = h("details", { class: "rollout" }, h("summary", {}, "Rollout"));
  /** @type {Json} */
  let place = {};
  /** @type {Json} */
  let view = {};
  /** @type {Map<string, boolean>} The plays on offer, and whether each is ticked. */
  const plays = new Map();
  let [games, truncate, running] = [1296, 0, false];

  const ticked = () => [...plays.keys()].filter((play) => plays.get(play));

  /** @param {string} play */
  function tickBox(play) {
    const box = h("input", { type: "checkbox", checked: plays.get(play), "data-key": play });
    box.onchange = () => {
      plays.set(play, box.checked);
      drawActions();
    };
    return h("label", {}, box, play);
  }

  function drawChoice() {
    /** @type {string[]} */
    const legal = view.dice ? view.moves.map((/** @type {Step} */ { move }) => move) : [];
    const others = legal.filter((play) => !plays.has(play));
    /** @type {[string, string][]} */
    const choices = [["", "Another play…"]];
    for (const play of others) choices.push([play, play]);
    const add = (/** @type {string} */ play) => {
      plays.set(play, true);
      drawChoice();
    };
    const more = others.length > 0 && plays.size < MOST_PLAYS;
    fill(choice, [...plays.keys()].map(tickBox), more && menu("Another play", choices, "", add));
    drawActions();
  }

  function drawActions() {
    const subject = view.dice ? "the ticked plays" : "this position";
    const attributes = { "data-key": "Roll out", disabled: Boolean(view.dice) && !ticked().length };
    fill(
      actions,
      running
        ? button("Stop", stop, { "data-key": "Roll out" })
        : button(`Roll out ${subject}`, start, { class: "primary", ...attributes }),
    );
  }

  /** @type {(update: Json, wanted: number, axis: number[]) => void} */
  function drawResults({ report, side, games: played }, wanted, axis) {
    // A cube decision's equities are the doubler's, even once the double is on offer.
    const name = game.sides[report.cube ? view.turn : side];
    const rows = estimatesOf(report).map((estimate) =>
      h(
        "tr",
        {},
        h("th", { scope: "row" }, estimate.name),
        h("td", {}, signed(estimate.value)),
        h("td", { class: "margin" }, estimate.margin > 0 && `±${estimate.margin.toFixed(3)}`),
        h("td", { class: "interval" }, intervalBar(estimate, axis)),
      ),
    );
    const { turns } = report.moves[0].rollout;
    const progress = `${counted(played)} of ${counted(wanted)} games${turns ? ` of ${turns} turns` : ""}`;
    fill(
      results,
      h("table", { class: "figures" }, h("caption", {}, `Equity for ${name}`), rows),
      report.cube && h("p", { class: "prompt" }, report.cube.action),
      h("small", {}, `${progress}, with 95% intervals`),
    );
  }

  /** @param {(turn: AbortSignal) => Promise<void>} ask It ends any request that came before it. */
  async function attempt(ask) {
    const turn = newest();
    try {
      await ask(turn);
    } catch (error) {
      if (!turn.aborted) fill(results, h("p", { class: "fault", role: "alert" }, refusal(error)));
    }
    if (!turn.aborted) stop();
  }

  function start() {
    const asked = { ...place, plays: ticked(), games, truncate: truncate || null };
    running = true;
    drawActions();
    return attempt(async (turn) => {
      // The axis never shrinks, so that the intervals can be seen to.
      let axis = [Infinity, -Infinity];
      for await (const update of stream("rollout", asked, turn)) {
        if (!update.games) continue;
        const isFirst = axis[0] === Infinity;
        for (const { value, margin } of estimatesOf(update.report))
          axis = [
            Math.min(axis[0], value - margin - 0.01),
            Math.max(axis[1], value + margin + 0.01),
          ];
        drawResults(update, asked.games, axis);
        if (isFirst) results.scrollIntoView({ block: "nearest" });
      }
    });
  }

  function stop() {
    newest();
    running = false;
    drawActions();
  }

  /** Offers the best plays, with the first two ticked. */
  async function offerPlays() {
    if (!element.open || !view.dice || plays.size || element.hidden) return;
    await attempt(async (turn) => {
      let best = [];
      const asked = { ...place, depth: 3, top: OFFERED_PLAYS };
      for await (const update of stream("analyse", asked, turn)) best = update.report.moves;
      for (const [rank, { move }] of best.entries()) plays.set(move, rank < 2 || !!plays.get(move));
      drawChoice();
    });
  }

  element.ontoggle = offerPlays;
  element.append(
    choice,
    row(
      menu(
        "Games",
        GAMES.map((count) => [count, `${counted(count)} games`]),
        games,
        (value) => (games = Number(value)),
      ),
      menu(
        "Length of each game",
        [
          [0, "To the end"],
          [TRUNCATED_TURNS, `Cut after ${TRUNCATED_TURNS} turns`],
        ],
        truncate,
        (value) => (truncate = Number(value)),
      ),
      actions,
    ),
    results,
  );
  /** @type {AnalysisPanel} */
  const panel = {
    element,
    show(next, board) {
      if (board.view.gnu_id === view.gnu_id) return;
      [place, view] = [next, board.view];
      element.hidden = Boolean(board.result);
      plays.clear();
      fill(results);
      stop();
      drawChoice();
      return offerPlays();
    },
  };
  return panel;
}
