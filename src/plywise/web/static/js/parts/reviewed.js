/** One judged game. The board stands before the chosen move, and points at it and at the best. */

import { findGame, latest, post, stream } from "../api.js";
import { fill, h } from "../dom.js";
import { carry, link, shortcuts } from "../shell.js";
import { capitalised } from "../words.js";
import { button, callout, figures, linkButton, row, tool } from "./controls.js";
import { evaluationGraph } from "./graph.js";
import { GLYPHS, MoveList } from "./moves.js";
import { boardKind, Stage } from "./stage.js";

/**
 * @param {ReviewedGame} review
 * @param {{title: Child, tools: Child, notes: Child}} around What the page adds to the panel.
 * @param {AbortSignal} signal
 */
export async function reviewStage(review, around, signal) {
  const game = await findGame(review.game, signal);
  const kind = await boardKind(game);
  const { moves, players } = review;
  const stage = new Stage(kind, { game, play: attempt });
  // The list has one stop more than the game has moves: its end.
  const end = { player: !game.opponent ? 0 : 1 - (moves.at(-1)?.player ?? 1), label: "End" };
  const list = new MoveList(game, (reached) => visit(Math.max(0, reached - 1)), signal);
  const graph = moves.length ? evaluationGraph(moves, visit) : null;
  const verdict = h("div", { class: "status verdict", "aria-live": "polite" });
  const newest = latest(signal);
  let index = 0;
  /** @type {Position} */
  let board;
  /** @type {Child} What is said while a mistake is being tried again; null at other times. */
  let retrying = null;

  /** @param {number} wanted */
  async function visit(wanted) {
    const position = moves[wanted]?.position ?? review.final;
    board = await post("board", { game: game.name, position }, newest());
    [index, retrying] = [wanted, null];
    carry(game.name, position);
    draw();
  }

  function nextError() {
    const errors = [...moves.keys()].filter((each) => moves[each].verdict);
    return errors.find((each) => each > index) ?? errors[0];
  }

  /** @param {Child} words */
  function say(words) {
    retrying = words;
    draw();
  }

  /** @param {string} action */
  async function judge(action) {
    const place = { game: game.name, position: board.position };
    const { move, best, best_label } = moves[index];
    if (kind.insight?.judge) {
      let report = {};
      for await (const update of stream("analyse", place, newest())) report = update.report;
      return kind.insight.judge(report, action);
    }
    if (action === String(best)) return { sound: true, words: `${best_label} is the best move.` };
    if (action === String(move))
      return { sound: false, words: "That is the move that was played." };
    /** @type {Judgement} */
    const { label, verdict } = await post("judge", { ...place, move: action }, newest());
    return verdict
      ? { sound: false, words: `${label} is ${verdict === "inaccuracy" ? "an" : "a"} ${verdict}.` }
      : { sound: true, words: `${label} is good too. The best was ${best_label}.` };
  }

  /** @param {string} action */
  async function attempt(action) {
    try {
      const { sound, words } = await judge(action);
      retrying = callout(
        sound ? "good" : "warning",
        h("strong", {}, sound ? "Well found. " : "Try again. "),
        words,
      );
    } finally {
      draw();
    }
  }

  /** @param {ReviewedMove} move */
  function judgement({ label, verdict: mark, best_label, comment, move, best, xgid }) {
    const better = best !== null && String(best) !== String(move) && best_label;
    return [
      h(
        "p",
        { class: "prompt" },
        label,
        mark && h("b", { class: `badge ${mark}` }, `${GLYPHS[mark]} ${capitalised(mark)}`),
      ),
      h(
        "p",
        {},
        comment && `${capitalised(comment).replace(/\.?$/, ".")} `,
        better && !comment.includes(best_label) && ["Best was ", h("strong", {}, best_label), "."],
      ),
      xgid && h("code", { class: "position-text" }, xgid),
    ];
  }

  function draw() {
    const move = moves[index];
    const names = move && !retrying ? [move.best, move.move].map(String) : [];
    /** @type {Arrow[]} */
    const arrows = [...new Set(names)].map((name, rank) => ({
      move: name,
      tone: rank ? "played" : "best",
    }));
    stage.show(
      { view: board.view, arrows, active: Boolean(retrying) },
      { names: players, turn: move?.player },
    );
    list.show([...moves, end], index + 1, { first: null });
    graph?.point(index);
    const error = nextError();
    const next =
      error !== undefined && button("Next mistake", () => visit(error), { icon: "forward" });
    const analyse = linkButton(
      "Analyse",
      link("analyse", { game: game.name, position: board.position }),
      "search",
    );
    const retry = () => say(callout("info", `${move.label} was played. Find something better.`));
    if (retrying)
      fill(
        verdict,
        retrying,
        row(
          button("Show the answer", () => say(null)),
          next,
        ),
      );
    else {
      fill(
        verdict,
        move ? judgement(move) : h("p", { class: "prompt" }, "The end of the game"),
        row(
          move?.verdict
            ? button("Try it again", retry, { class: "primary", icon: "undo" })
            : analyse,
          next,
        ),
      );
    }
  }

  const summaries = review.summary.map(({ player: _, name: __, ...rest }) => rest);
  const flip = kind.flips && tool("flip", "Flip the board", () => stage.flip());
  stage.element.classList.add("reviewing");
  stage.table.append(graph?.element ?? "");
  fill(
    stage.panel,
    h("header", {}, around.title, flip, around.tools),
    verdict,
    list.element,
    list.buttons,
    h("div", { class: "insight" }, around.notes, figures(summaries, players)),
  );
  shortcuts({ f: () => stage.flip(), n: () => visit(nextError() ?? index) }, signal);
  await visit(0);
  return stage.element;
}
