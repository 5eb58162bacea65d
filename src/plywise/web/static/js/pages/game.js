/** A game in progress. */

import { lineParams, replays } from "../analysis/address.js";
import { catalogue, findGame, get, latest, post, saveFile } from "../api.js";
import { fill, h } from "../dom.js";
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
import { MoveList } from "../parts/moves.js";
import { boardKind, Stage } from "../parts/stage.js";
import { startClocks } from "../play/clocks.js";
import { Hints } from "../play/hints.js";
import { LiveGame } from "../play/live-game.js";
import { announce, carry, go, link, shortcuts } from "../shell.js";
import { capitalised, gameTitle, mentions, outcome, reasonFor, sentence } from "../words.js";

/** The actions that end a game from outside its rules. */
const CONCESSION = /^(resign \d$|timeout$|forfeit )/;

/** @typedef {{after: number, player: number | null, kind?: string, label: string}} Note */

/**
 * What nobody chose but belongs in the move list: a roll that cannot move, the end of a game.
 * @param {Note[]} notes
 * @returns {(played: number) => import("../parts/moves.js").Entry[]}
 */
const notesAfter = (notes) => (played) =>
  notes
    .filter(({ after }) => after === played)
    .map(({ kind, player, label }) =>
      kind === "no_move"
        ? { player: player ?? 0, item: h("span", { class: "note" }, label) }
        : { aside: true, restart: true, item: h("strong", { class: "note" }, label) },
    );

/** @param {Visit} visit */
export async function open({ params, signal, show }) {
  const { games } = await catalogue();
  const path = `saved/${encodeURIComponent(params.get("id") ?? "0")}`;
  /** @type {GameState} */
  const opened = await get(path, signal);
  let ready = false;
  const live = new LiveGame(opened, signal, () => ready && follow());
  const game = await findGame(opened.game, signal);
  const kind = await boardKind(game);
  const title = gameTitle(game.name, games);

  const stage = new Stage(
    kind,
    {
      game,
      live: true,
      play: (action) => live.play(action),
      inspect: (spot) => past || hints.inspect(spot),
      single: (focus) => hints.single(focus),
    },
    { flipped: String(live.humans) === "1", flipChanged: draw },
  );
  const hints = new Hints(live, stage, signal, draw);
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
    past = at >= live.state.played ? null : await get(`${path}?at=${at}`, turn);
    draw();
  }

  /** @param {Ending} result */
  const resultWords = (result) =>
    outcome(result, live.state.players, kind.forPoints?.(live.state.view));

  function follow() {
    const { state } = live;
    if (state.revision !== revision) {
      const step = state.steps[state.played - 1];
      const ending = state.result ? `. ${resultWords(state.result)}` : "";
      if (step) announce(`${state.players[step.player]}: ${step.label}${ending}`);
      [past, revision] = [null, state.revision];
      newest();
    }
    hints.follow();
    draw();
  }

  /** @param {boolean} same_board */
  async function again(same_board) {
    const { id } = await post(`${path}/again`, { same_board }, signal);
    go(link("game", { id }));
  }

  /** @param {Ending} result */
  function ending(result) {
    const { id, view, played, helped, traceback } = live.state;
    return h(
      "div",
      { class: "result" },
      h("h2", {}, resultWords(result), helped.length > 0 && ", with help"),
      h("p", {}, reasonFor(result)),
      helped.length > 0 && h("p", {}, `Help used: ${helped.join(", ")}`),
      traceback && h("details", {}, h("summary", {}, "Its traceback"), h("pre", {}, traceback)),
      kind.figures && figures([kind.figures(view)]),
      row(
        button("Play again", () => again(false), { class: "primary" }),
        !game.game_tree && button("Same board", () => again(true)),
        played > 0 &&
          linkButton("Review", link("review", { saved: id, ...stage.orientation }), "graph"),
      ),
    );
  }

  /** @param {Judgement} judgement */
  const warning = ({ label, best_label, comment }) =>
    callout(
      "warning",
      h("p", {}, h("strong", {}, `${capitalised(label)} is a blunder.`)),
      h(
        "details",
        {},
        h("summary", {}, "What was better?"),
        !mentions(comment, best_label) && `Best was ${best_label}. `,
        comment && sentence(comment),
      ),
      row(
        button("Take it back", () => live.undo(), { class: "primary", icon: "undo" }),
        button("Play on", () => live.setPaused(false)),
      ),
    );

  function prompt() {
    const { turn, players } = live.state;
    const name = players[turn ?? 0];
    const spinner = h("span", { class: "spinner" });
    if (past)
      return ["An earlier position", button("Return", () => browse(Infinity), { class: "small" })];
    if (live.waitingFor === "tutor") return [spinner, "The tutor is looking"];
    if (live.waitingFor) return [spinner, `${name} is thinking`];
    if (live.mayMove) return name === "You" ? "Your move" : `${name} to move`;
    return ["Paused", button("Go on", () => live.setPaused(false), { class: "small" })];
  }

  function headline() {
    const { result, hold, warning: judgement } = live.state;
    if (live.deleted) {
      const restore = button("Restore it", () => post(`${path}/restore`, {}, signal));
      return callout("warning", h("p", {}, "This game has been deleted."), restore);
    }
    if (judgement) return warning(judgement);
    return result && !past && hold !== "tutor"
      ? ending(result)
      : h("p", { class: "prompt" }, prompt());
  }

  /** What has happened unasked. A note stays until a person has moved after it. */
  function happenings() {
    const { events, view, steps, shown } = past ?? live.state;
    const since = steps.slice(0, shown).findLastIndex(({ player }) => live.isHuman(player));
    /** @type {Note[]} */
    const notes = live.humans.length ? (view.log ?? []) : [];
    const earlier = notes
      .filter(({ after }) => after > since && after < shown)
      .map(({ kind, player, label }) =>
        kind === "no_move" ? `${game.sides[player ?? 0]}, ${label}` : label,
      );
    return [...earlier, ...events].map((words) => h("p", { class: "aside" }, sentence(words)));
  }

  async function resign() {
    /** @type {{action: string, label: string}[]} */
    const offers = (live.mayMove && live.state.view.resignations) || [];
    const labels = offers.map(({ label }) => capitalised(label));
    const outright = live.state.view.match?.length ? "Resign the match" : "Give up at once";
    const answer = await confirmed("Resign?", offers.length ? outright : "Resign", labels);
    if (labels.includes(answer)) await live.play(offers[labels.indexOf(answer)].action);
    else if (answer) await live.resign();
  }

  async function undo() {
    const { result, hold } = live.state;
    if (live.undone < 0 || live.deleted) return;
    if (result && !hold) {
      const marked = game.opponent ? "" : " The game will be marked as helped.";
      const question = `This game is over. Take back its last move, and its result with it?${marked}`;
      if (!(await confirmed(question, "Take it back"))) return;
    }
    await live.undo();
  }

  function buttons() {
    const { result, played, steps, hold } = live.state;
    const [watching, paused] = [!live.humans.length, hold === "pause"];
    const over = Boolean(result) || live.deleted;
    const pause = {
      icon: /** @type {"play" | "pause"} */ (paused ? "play" : "pause"),
      disabled: over || (Boolean(hold) && !paused),
      "data-key": "pause",
    };
    return [
      button("Undo", undo, { icon: "undo", disabled: live.undone < 0 || live.deleted }),
      button("Redo", () => live.redo(), { icon: "redo", disabled: played === steps.length }),
      (watching || clocks) &&
        button(paused ? "Play" : "Pause", () => live.setPaused(!paused), pause),
      !watching && [
        button(hints.label, () => hints.next(), {
          icon: "hint",
          disabled: !live.mayMove || Boolean(past),
          "data-key": "hint",
        }),
        button("Resign", resign, { icon: "flag", disabled: over }),
      ],
    ];
  }

  function draw() {
    const { state } = live;
    const shown = past ?? state;
    const timer = () => (live.state.timer ?? 0) + (live.state.running ? live.age : 0);
    const scene = { view: shown.view, last: shown.last, active: live.mayMove && !past, timer };
    stage.show(
      { ...scene, ...(past ? {} : hints.scene) },
      { names: state.players, turn: shown.turn, clocks },
    );
    list.show(state.steps.slice(0, state.played), shown.shown, {
      first: state.setup.start ? kind.firstMove?.(state.setup.start) : 1,
      empty: "No moves yet.",
      between: notesAfter(state.view.log ?? []),
    });
    fill(
      status,
      headline(),
      happenings(),
      !past && hints.words,
      hints.canOverlay &&
        !state.result &&
        toggle("Probabilities and proofs", hints.overlaid, (on) => hints.overlay(on)),
    );
    fill(insight, !past && hints.panel);
    fill(controls, buttons());
    // Looking at the analysis of hidden mines is help, so it takes this page's own button.
    carry(game.name, game.game_tree || state.result ? shown.position : undefined);
  }

  async function analyse() {
    await post(`${path}/helped`, { by: "analysis" }, signal);
    const { position, shown } = past ?? live.state;
    const actions = live.state.steps.slice(0, live.state.played).map(({ move }) => move);
    const line = actions.filter((action) => !CONCESSION.test(action));
    const place = replays(game, line)
      ? { position: (await get(`${path}?at=0`, signal)).position, ...lineParams(line, shown) }
      : { position };
    go(link("analyse", { game: game.name, ...place, ...stage.orientation }));
  }

  const tools = [
    stage.flipButton(),
    tool("search", "Analyse this position", analyse),
    tool("save", "Export", () => saveFile(`${path}/export`)),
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
  stage.element.classList.toggle("watching", !live.humans.length);
  shortcuts(
    {
      f: () => stage.flip(),
      h: () => past || hints.next(),
      u: undo,
      r: () => live.state.played < live.state.steps.length && live.redo(),
    },
    signal,
  );
  show(title, stage.element);
  ready = true;
  live.start();
}
