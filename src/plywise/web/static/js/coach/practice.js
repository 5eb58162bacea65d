/** The player's own errors, asked again on the real board. */

import { findGame, latest, post, refusal } from "../api.js";
import { fill, h } from "../dom.js";
import { button, callout, linkButton, moveBox, row, tool } from "../parts/controls.js";
import { boardKind, Stage } from "../parts/stage.js";
import { link, shortcuts } from "../shell.js";
import { counted, sentence, several } from "../words.js";
import { narrowing } from "./games.js";
import { query } from "./overview.js";

const NAMED_ANSWERS = 4;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/**
 * @param {Json} search
 * @param {(content: Child) => HTMLElement} frame The coach's page, for when there is no board.
 * @param {AbortSignal} signal
 */
export function practiceStage(search, frame, signal) {
  const page = h("div");
  const newest = latest(signal);
  const message = (/** @type {Child[]} */ ...content) =>
    fill(page, frame(h("section", { class: "empty" }, content)));

  /** @param {Json} counts */
  function nothingDue({ later, next: soonest }) {
    const words = later
      ? `${several(later, "puzzle")} will come back, the first on ${WHEN.format(new Date(soonest))}.`
      : "Puzzles are made from the mistakes in your reviewed games, and there are none here yet.";
    const more = linkButton("Import games", link("coach", { view: "import" }), "upload");
    message(h("h1", {}, later ? "All done for now" : "No puzzles yet"), h("p", {}, words), more);
  }

  async function next() {
    const turn = newest();
    const waiting = setTimeout(() => {
      const words = h("p", {}, "A deeper search confirms each error before it is asked.");
      message(h("h1", {}, "Finding your next puzzle"), h("progress"), words);
    }, 300);
    try {
      const due = await post(`coach/practice?${query(search)}`, {}, turn);
      const stage = due.puzzle && (await puzzleStage(due, search, next, turn));
      if (stage) fill(page, stage);
      else nothingDue(due);
      // Whatever stops this will be told when the puzzle is asked for.
      if (stage) post(`coach/practice/prepare?${query(search)}`, {}, turn).catch(() => {});
    } catch (error) {
      message(callout("warning", refusal(error)));
    } finally {
      clearTimeout(waiting);
    }
  }

  next();
  return page;
}

/**
 * @param {Json} due
 * @param {Json} search
 * @param {() => unknown} next
 * @param {AbortSignal} signal
 */
async function puzzleStage({ puzzle, repeats }, search, next, signal) {
  const game = await findGame(puzzle.game, signal);
  const kind = await boardKind(game);
  const stage = new Stage(kind, { game, play: answer });
  const status = h("div", { class: "status verdict", "aria-live": "polite" });
  const viewOf = async (/** @type {string} */ position) =>
    (await post("board", { game: game.name, position }, signal)).view;
  const start = await viewOf(puzzle.position);
  const seating = { names: puzzle.players, turn: puzzle.side };
  const typing = moveBox(game, answer);
  let [over, busy] = [false, false];
  stage.flipped = Boolean(kind.flips) && puzzle.side === 1;

  const giveUp = () => button("Show the answer", () => answer(null));

  function ask() {
    stage.show({ view: start, active: true }, seating);
    const mover = game.opponent
      ? `Find a better move for ${game.sides[puzzle.side]}`
      : "Find a better click";
    const played = h("p", {}, "In the game you played ", h("strong", {}, puzzle.played_label), ".");
    fill(status, h("p", { class: "prompt" }, mover), played, row(giveUp()));
  }

  /**
   * Shows the position after so many moves of a refutation, and points at the one that follows.
   * @param {Attempt["refutation"]} line
   * @param {number} count
   */
  async function follow(line, count) {
    /** @type {Arrow[]} */
    const arrows = line[count] ? [{ move: line[count].move, tone: "played" }] : [];
    stage.show({ view: await viewOf(line[count - 1].position), arrows }, { names: puzzle.players });
  }

  /**
   * @param {Attempt} attempt
   * @param {string} words
   */
  function refutation({ label, verdict, refutation: line }, words) {
    const steps = line.map((step, index) =>
      button(step.label, () => follow(line, index + 1), { class: "small", "data-key": index }),
    );
    return [
      `${label} is ${verdict === "inaccuracy" ? "an" : "a"} ${verdict}. `,
      words && sentence(words),
      line.length > 1 && row(h("small", {}, "What follows"), steps),
    ];
  }

  /** @param {Json} solved */
  function conclude({ attempt, answers, answer_labels, due }) {
    over = typing.hidden = true;
    /** @type {Arrow[]} */
    const arrows = [{ move: attempt.correct ? attempt.move : answers[0], tone: "best" }];
    if (!attempt.correct) arrows.push({ move: attempt.move, tone: "played" });
    stage.show({ view: start, arrows }, seating);
    const others = answer_labels.filter((/** @type {string} */ one) => one !== attempt.label);
    const unnamed = others.splice(NAMED_ANSWERS).length;
    const listed = others.join(", ") + (unnamed ? ` and ${unnamed} more` : "");
    const words = attempt.correct
      ? callout(
          "good",
          h("strong", {}, "Correct. "),
          attempt.label,
          others.length > 0 && ` is good, and so ${others[1] ? "are" : "is"} ${listed}`,
          others.length ? "." : " is the move.",
        )
      : callout(
          "info",
          h("strong", {}, `Best is ${answer_labels[0]}. `),
          refutation(attempt, attempt.comment),
        );
    const game = link("coach", { view: "review", id: puzzle.record, move: puzzle.move + 1 });
    const onward = button("Next puzzle", next, { class: "primary", icon: "forward" });
    fill(
      status,
      words,
      h("small", {}, `It comes back on ${WHEN.format(new Date(due))}.`),
      row(onward, linkButton("The game", game, "graph")),
    );
    onward.focus({ preventScroll: true });
  }

  /** @param {string | null} move Null gives up. */
  async function answer(move) {
    if (over || busy) return;
    busy = true;
    fill(status, h("p", { class: "prompt" }, h("span", { class: "spinner" }), "Checking"));
    try {
      const judged = await post(`coach/puzzles/${puzzle.id}/answer`, { move }, signal);
      if (judged.answers) return conclude(judged);
      const { attempt } = judged;
      const line = attempt.refutation;
      if (line.length > 1) await follow(line, 1);
      else stage.show({ view: start, active: true }, seating);
      fill(
        status,
        callout("warning", h("strong", {}, "Not that. "), refutation(attempt, attempt.fault)),
        row(button("Try again", ask, { class: "primary", icon: "undo" }), giveUp()),
      );
    } catch (error) {
      ask();
      throw error;
    } finally {
      busy = false;
    }
  }

  const source = [puzzle.players.join(" – "), puzzle.date].filter(Boolean).join(", ");
  const state = puzzle.new ? "A new puzzle" : `A repeat, one of ${counted(repeats)} due`;
  const insights = link("coach", { view: "insights", game: search.game });
  stage.element.classList.add("practising");
  fill(
    stage.panel,
    h(
      "header",
      {},
      h("h1", {}, "Practice"),
      kind.flips && tool("flip", "Flip the board", () => stage.flip()),
      h("a", { class: "button small", href: insights }, "Finish"),
    ),
    status,
    h(
      "div",
      { class: "foot" },
      h("small", {}, [state, narrowing(search, game.sides)].filter(Boolean).join(": ")),
      h("small", {}, `From ${source}`),
    ),
    typing,
  );
  shortcuts({ f: () => stage.flip(), n: () => over && next() }, signal);
  ask();
  return stage.element;
}
