/** A game in progress. */

import { catalogue, findGame, get, latest, post } from "../api.js";
import { fill, h } from "../dom.js";
import { startClocks } from "../parts/clocks.js";
import {
  button,
  callout,
  confirmed,
  figures,
  linkButton,
  moveBox,
  row,
  toggle,
  tool,
} from "../parts/controls.js";
import { Helper } from "../parts/helper.js";
import { LiveGame } from "../parts/live-game.js";
import { MoveList } from "../parts/moves.js";
import { boardKind, Stage } from "../parts/stage.js";
import { announce, carry, go, link, shortcuts } from "../shell.js";
import { capitalised, gameTitle, outcome } from "../words.js";

/** @param {Visit} visit */
export async function open({ params, signal, show }) {
  /** @type {GameState} */
  const opened = await get(`saved/${encodeURIComponent(params.get("id") ?? "0")}`, signal);
  const game = await findGame(opened.game, signal);
  const kind = await boardKind(game);
  const title = gameTitle(game.name, (await catalogue()).games);

  const live = new LiveGame(opened, signal, follow);
  const stage = new Stage(kind, { game, live: true, play: (action) => live.play(action) });
  const helper = new Helper(live, stage, signal, draw);
  const list = new MoveList(game, browse, signal);
  const clocks = opened.clocks ? startClocks(live, signal) : undefined;
  const status = h("div", { class: "status" });
  const insight = h("div", { class: "insight" });
  const controls = h("div", { class: "controls" });
  const newest = latest(signal);
  /** @type {GameState | null} An earlier position that is being looked at. */
  let past = null;
  let revision = opened.revision;

  /** @param {number} at */
  async function browse(at) {
    const turn = newest();
    past = at >= live.state.played ? null : await get(`${live.path}?at=${at}`, turn);
    draw();
  }

  function follow() {
    const { state } = live;
    if (state.revision !== revision) {
      const step = state.steps[state.played - 1];
      const ending = state.result ? `. ${outcome(state.result, state.players)}` : "";
      if (step) announce(`${state.players[step.player]}: ${step.label}${ending}`);
      [past, revision] = [null, state.revision];
      newest();
    }
    helper.follow();
    draw();
  }

  /** @param {number | null} seed */
  async function again(seed) {
    const { id } = await post("saved", { ...live.state.setup, seed }, signal);
    go(link("game", { id }));
  }

  /** @param {Ending} result */
  function ending(result) {
    const { id, players, view, setup, played } = live.state;
    return h(
      "div",
      { class: "result" },
      h("h2", {}, outcome(result, players)),
      h("p", {}, capitalised(result.reason)),
      kind.figures && figures([kind.figures(view)]),
      row(
        button("Play again", () => again(null), { class: "primary" }),
        !game.game_tree && button("Same board", () => again(setup.seed ?? null)),
        played > 0 && linkButton("Review", link("review", { saved: id }), "graph"),
      ),
    );
  }

  /** @param {Judgement} judgement */
  const warning = ({ label, best_label }) =>
    callout(
      "warning",
      h("p", {}, h("strong", {}, `${label} is a blunder.`)),
      h("details", {}, h("summary", {}, "What was better?"), best_label),
      row(
        button("Take it back", () => live.undo(), { class: "primary", icon: "undo" }),
        button("Play on", () => live.setPaused(false)),
      ),
    );

  function prompt() {
    const { turn, players } = live.state;
    const name = players[turn ?? 0];
    if (past)
      return ["An earlier position", button("Return", () => browse(Infinity), { class: "small" })];
    if (live.waitingFor === "tutor")
      return [h("span", { class: "spinner" }), "The tutor is looking"];
    if (live.waitingFor) return [h("span", { class: "spinner" }), `${name} is thinking`];
    if (live.isHuman(turn)) return name === "You" ? "Your move" : `${name} to move`;
    return ["Paused", button("Go on", () => live.setPaused(false), { class: "small" })];
  }

  async function resign() {
    /** @type {{action: string, label: string}[]} */
    const offers = (live.mayMove && live.state.view.resignations) || [];
    const labels = offers.map(({ label }) => capitalised(label));
    const answer = await confirmed(
      "Resign?",
      offers.length ? "Give up everything" : "Resign",
      labels,
    );
    if (labels.includes(answer)) await live.play(offers[labels.indexOf(answer)].action);
    else if (answer) await live.resign();
  }

  function buttons() {
    const { result, played, steps } = live.state;
    const watching = !live.humans.length;
    return [
      button("Undo", () => live.undo(), { icon: "undo", disabled: live.undone < 0 }),
      button("Redo", () => live.redo(), { icon: "redo", disabled: played === steps.length }),
      watching
        ? button(live.paused ? "Play" : "Pause", () => live.setPaused(!live.paused), {
            icon: live.paused ? "play" : "pause",
            disabled: Boolean(result),
            "data-key": "pause",
          })
        : [
            button(helper.hintLabel, () => helper.hint(), {
              icon: "hint",
              disabled: !live.mayMove || Boolean(past),
              "data-key": "hint",
            }),
            button("Resign", resign, { icon: "flag", disabled: Boolean(result) }),
          ],
    ];
  }

  function draw() {
    const { state } = live;
    const shown = past ?? state;
    const help = past ? {} : helper.scene;
    stage.show(
      { view: shown.view, last: shown.last, active: live.mayMove && !past, ...help },
      { names: state.players, turn: shown.turn, clocks },
    );
    const first = state.setup.start ? kind.firstMove?.(state.setup.start) : 1;
    list.show(state.steps.slice(0, state.played), shown.shown, { first, empty: "No moves yet." });
    fill(
      status,
      state.result && !past
        ? ending(state.result)
        : live.warning
          ? warning(live.warning)
          : h("p", { class: "prompt" }, prompt()),
      shown.events.map((event) => h("p", { class: "aside" }, capitalised(event))),
      !past && helper.words,
      helper.canOverlay &&
        !state.result &&
        toggle("Probabilities and proofs", helper.overlaid, (on) => helper.overlay(on)),
    );
    fill(insight, !past && helper.panel);
    fill(controls, buttons());
    carry(game.name, shown.position);
  }

  const analyse = () =>
    go(link("analyse", { game: game.name, position: (past ?? live.state).position }));
  const tools = [
    kind.flips && tool("flip", "Flip the board", () => stage.flip()),
    tool("search", "Analyse this position", analyse),
    tool("book", "Rules", () => go(link("rules", { game: game.name }))),
  ];
  fill(
    stage.panel,
    h("header", {}, h("h1", {}, title), tools),
    status,
    insight,
    list.element,
    list.buttons,
    controls,
    game.game_tree && live.humans.length > 0 && moveBox(game, (text) => live.play(text)),
  );
  stage.flipped = Boolean(kind.flips) && String(live.humans) === "1";
  shortcuts(
    {
      f: () => stage.flip(),
      h: () => past || helper.hint(),
      u: () => live.undone >= 0 && live.undo(),
      r: () => live.state.played < live.state.steps.length && live.redo(),
    },
    signal,
  );
  show(title, stage.element);
  live.adopt(opened);
}
