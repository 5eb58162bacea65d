/** One judged game. The board stands before the chosen move, which the address holds. */

import { joinMoves, lineParams, replays } from "../analysis/address.js";
import { annotatedLabel, MoveTree, ROOT, readable } from "../analysis/move-tree.js";
import { variations } from "../analysis/variations.js";
import { findGame, latest, post } from "../api.js";
import { fill, h } from "../dom.js";
import { evaluationGraph } from "../review/graph.js";
import { heading, labelled } from "../review/summary.js";
import { amend, carry, currentParams, go, link, shortcuts } from "../shell.js";
import { capitalised, mentions, sentence } from "../words.js";
import { button, callout, figures, linkButton, row } from "./controls.js";
import { GLYPHS, MoveList } from "./moves.js";
import { boardKind, Stage } from "./stage.js";

/**
 * Only an error is drawn in red, and only then is a better move named.
 * @param {ReviewedMove} move
 * @returns {Arrow[]}
 */
function arrowsOf({ move, best, verdict }) {
  if (!verdict)
    return [{ move: String(move), tone: String(best) === String(move) ? "best" : "other" }];
  return [
    { move: String(best), tone: "best" },
    { move: String(move), tone: "played" },
  ];
}

/** @param {ReviewedMove} move */
function verdictOn({ label, verdict, best_label, comment, move, best, xgid, book }) {
  const badge =
    verdict && h("b", { class: `badge ${verdict}` }, `${GLYPHS[verdict]} ${capitalised(verdict)}`);
  const better = verdict &&
    !mentions(comment, best_label) && ["Best was ", h("strong", {}, best_label), "."];
  const praise = book
    ? "A known opening move."
    : String(best) === String(move)
      ? "The best move."
      : best !== null && "A sound move.";
  return [
    h("p", { class: "prompt" }, label, badge),
    h("p", {}, comment ? `${sentence(comment)} ` : !verdict && praise, better),
    xgid && h("code", { class: "position-text" }, xgid),
  ];
}

/**
 * @param {ReviewedGame} review
 * @param {{title: Child, tools: Child, notes: Child, advance?: Child, scope?: string, start?: number, flipped?: boolean}} around
 *   What the page adds to the panel. `scope` is the caption of the game's figures. `start` and
 *   `flipped` hold unless the address has its own `move` (counted from 1) or `flipped`.
 * @param {AbortSignal} signal
 */
export async function reviewStage(review, around, signal) {
  const game = await findGame(review.game, signal);
  const kind = await boardKind(game);
  const { moves, players, variations: written } = review;
  /** The file's own comments and variations, if it has any. */
  const tree = written && new MoveTree(written.nodes);
  const mainLine = [ROOT, ...(tree?.lineAfter(ROOT) ?? [])];
  const flipped = around.flipped ?? (players[1] === "You" && players[0] !== "You");
  const stage = new Stage(
    kind,
    { game, play: attempt, deciding: true },
    { flipped, flipChanged: draw },
  );
  // The list has one stop more than the game has moves: its end.
  const end = { player: game.opponent ? 1 - (moves.at(-1)?.player ?? 1) : 0, label: "End" };
  const list = new MoveList(game, (reached) => visit(Math.max(0, reached - 1)), signal);
  const graph = moves.length ? evaluationGraph(moves, visit) : null;
  const verdict = h("div", { class: "status verdict", "aria-live": "polite" });
  const newest = latest(signal);
  let index = 0;
  /** @type {number | null} The node on the board, while that is in one of the file's variations. */
  let sideNode = null;
  /** @type {Position} */
  let board;
  /** @type {Child} What is said while a mistake is being tried again; null at other times. */
  let retrying = null;

  /** @param {number} wanted */
  async function visit(wanted) {
    const position = moves[wanted]?.position ?? review.final;
    board = await post("board", { game: game.name, position }, newest());
    [index, sideNode, retrying] = [wanted, null, null];
    amend({ move: wanted + 1 });
    draw();
  }

  /** @param {number} node */
  async function visitNode(node) {
    if (!tree || tree.isMainLine(node)) return visit(mainLine.indexOf(node));
    const place = { game: game.name, position: written?.start, moves: tree.movesTo(node) };
    board = await post("board", place, newest());
    [sideNode, retrying] = [node, null];
    draw();
  }

  /** Takes the file's variations along to the analysis board. */
  async function analyseTree() {
    const { id } = await post("analyses", written ?? {}, signal);
    const reached = tree?.movesTo(sideNode ?? mainLine[Math.min(index, mainLine.length - 1)]);
    go(link("analyse", { id, moves: joinMoves(reached ?? []), ...stage.orientation }));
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
    const { move, best, best_label } = moves[index];
    if (action === String(best)) return { sound: true, words: `${best_label} is the best move.` };
    if (action === String(move))
      return { sound: false, words: "That is the move that was played." };
    const asked = { game: game.name, position: board.position, move: action };
    /** @type {Judgement} */
    const { label, verdict, comment } = await post("judge", asked, newest());
    if (!verdict) return { sound: true, words: `${label} is a sound move too.` };
    const error = `${label} is ${verdict === "inaccuracy" ? "an" : "a"} ${verdict}.`;
    const givesAway = !game.game_tree || mentions(comment, best_label);
    return { sound: false, words: comment && !givesAway ? `${error} ${sentence(comment)}` : error };
  }

  /** @param {string} action */
  async function attempt(action) {
    try {
      const { sound, words } = await judge(action);
      const lead = h("strong", {}, sound ? "Well found. " : "Try again. ");
      retrying = callout(sound ? "good" : "warning", lead, capitalised(words));
    } finally {
      if (!signal.aborted) draw();
    }
  }

  function drawList() {
    const steps = [...moves, end];
    if (!tree) return list.show(steps, index + 1, { first: null });
    const numbers = tree.numbers(
      (written.start && kind.firstMove?.(written.start)) || 1,
      game.players,
    );
    const line = sideNode === null ? null : [...tree.pathTo(sideNode), ...tree.lineAfter(sideNode)];
    // A move that the review marks keeps that mark, and any other the file's own.
    const marked = steps.map((step, ply) => {
      const { glyphs } = tree.nodes[mainLine[ply + 1]] ?? {};
      return moves[ply]?.verdict ? step : { ...step, label: annotatedLabel({ ...step, glyphs }) };
    });
    list.show(marked, index + 1, {
      first: null,
      between: variations(tree, { numbers, current: sideNode, visit: visitNode }),
      branch: line
        ? {
            reached: line.indexOf(sideNode ?? ROOT) + 1,
            count: line.length,
            visit: (reached) => visitNode(line[reached - 1] ?? ROOT),
          }
        : undefined,
    });
  }

  function drawVerdict() {
    const [move, error] = [moves[index], nextError()];
    const next =
      error !== undefined && button("Next mistake", () => visit(error), { icon: "forward" });
    if (retrying)
      return fill(
        verdict,
        retrying,
        row(
          button("Show the answer", () => say(null)),
          next,
        ),
      );
    const line = moves.map((each) => String(each.move));
    const place = replays(game, line)
      ? { position: moves[0]?.position ?? review.final, ...lineParams(line, index) }
      : { position: board.position };
    const here = { game: game.name, ...place, ...stage.orientation };
    const analyse = tree
      ? button("Analyse", analyseTree, { icon: "search" })
      : linkButton("Analyse", link("analyse", here), "search");
    if (tree && sideNode !== null) {
      const node = tree.nodes[sideNode];
      return fill(
        verdict,
        h("p", { class: "prompt" }, `After ${annotatedLabel(node)}, in a variation`),
        h("p", {}, readable(node.comment)),
        row(
          button("Back to the game", () => visit(index)),
          analyse,
        ),
      );
    }
    const retry = () => say(callout("info", `${move.label} was played. Find something better.`));
    fill(
      verdict,
      move
        ? verdictOn(move)
        : [h("p", { class: "prompt" }, "The end of the game"), h("p", {}, heading(review))],
      row(move?.verdict && button("Try it again", retry, { class: "primary" }), analyse, next),
    );
  }

  function draw() {
    const move = sideNode === null ? moves[index] : undefined;
    const arrows = move && !retrying ? arrowsOf(move) : [];
    stage.show(
      { view: board.view, last: board.last, arrows, active: Boolean(retrying) },
      { names: players, turn: move?.player },
    );
    drawList();
    drawVerdict();
    graph?.point(index);
    carry(game.name, board.position);
  }

  const summary = figures(review.summary.map(labelled), players, around.scope ?? "This game");
  const opening =
    review.opening && h("p", { class: "aside" }, `${review.opening.eco} ${review.opening.name}`);
  const wanted = Math.floor(Number(currentParams().get("move") ?? 1 + (around.start ?? 0))) - 1;
  await visit(wanted > 0 ? Math.min(wanted, moves.length) : 0);
  stage.element.classList.add("reviewing");
  stage.table.append(graph?.element ?? "");
  fill(
    stage.panel,
    h("header", {}, around.title, stage.flipButton(), around.tools),
    around.advance,
    verdict,
    list.element,
    list.buttons,
    h(
      "div",
      { class: "insight" },
      opening,
      review.reading && callout("info", review.reading),
      around.notes,
      summary,
    ),
  );
  shortcuts({ f: () => stage.flip(), n: () => visit(nextError() ?? index) }, signal);
  return stage.element;
}
