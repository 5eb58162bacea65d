/** The analysis board: a position, the moves tried from it, and the engine's lines as they deepen. */

import { catalogue, findGame, latest, post, refusal, stream } from "../api.js";
import { fill, h } from "../dom.js";
import { button, callout, linkButton, menu, moveBox, toggle, tool } from "../parts/controls.js";
import { gameMenu, sizeFields } from "../parts/games.js";
import { lines, progress } from "../parts/lines.js";
import { MoveList } from "../parts/moves.js";
import { positionBox } from "../parts/position.js";
import { boardKind, Stage } from "../parts/stage.js";
import { carry, chosenGame, go, link, prefer, preference, relabel, shortcuts } from "../shell.js";
import { capitalised, gameTitle, outcome } from "../words.js";

const USUAL_SECONDS = 10;
const DEEPER_SECONDS = 60;
const LINE_COUNTS = [1, 2, 3, 5, 10, 20];
const MOST_ARROWS = 3;
const SEPARATOR = ";";

/** @param {Visit} visit */
export async function open({ params, signal, show }) {
  const { games } = await catalogue();
  const game = await findGame(await chosenGame(params), signal);
  const kind = await boardKind(game);
  const solo = !game.game_tree;
  const root = params.get("position") ?? (solo ? game.sample : undefined);
  const opening = params.get("moves")?.split(SEPARATOR) ?? [];

  /** @type {Position} */
  let board = await post("board", { game: game.name, position: root, moves: opening }, signal);
  /** The moves tried, which may run on past the position shown. */
  let line = board.steps;
  /** @type {AnalysisUpdate | null} */
  let update = null;
  /** @type {Json | null} */
  let focus = null;
  let fault = "";
  let thinking = true;
  let algorithm = "engine";
  let top = preference("lines") ?? 3;

  const stage = new Stage(kind, { game, play, inspect }, { bar: true });
  const list = new MoveList(game, (reached) => visit(line.slice(0, reached), line), signal);
  const box = positionBox(game, signal, (position) =>
    go(link("analyse", { game: game.name, position })),
  );
  const [gauge, findings, links] = ["gauge-line", "insight", "row"].map((name) =>
    h("div", { class: name }),
  );
  const [newestBoard, newestSearch] = [latest(signal), latest(signal)];

  /** @param {{move: string}[]} steps */
  const place = (steps) => ({
    game: game.name,
    position: root,
    moves: steps.map(({ move }) => move),
  });

  /**
   * @param {{move: string}[]} steps
   * @param {Step[]} [whole] The line to keep, if it goes further.
   */
  async function visit(steps, whole) {
    try {
      board = await post("board", place(steps), newestBoard());
    } catch (error) {
      drawBoard();
      throw error;
    }
    const follows = board.steps.every(({ move }, index) => line[index]?.move === move);
    line = whole ?? (follows ? line : board.steps);
    arrive();
  }

  /** @param {string} move */
  function play(move) {
    return visit([...board.steps, { move }]);
  }

  /** @param {string} spot */
  function inspect(spot) {
    single(update && (kind.insight?.focusOn?.(update.report, spot) ?? null));
  }

  /** @param {Json | null} chosen */
  function single(chosen) {
    focus = chosen;
    drawBoard();
    drawFindings();
    findings.querySelector(".argument")?.scrollIntoView({ block: "nearest" });
  }

  function arrive() {
    const { position, steps } = board;
    const moves = steps.length ? place(steps).moves.join(SEPARATOR) : null;
    relabel(link("analyse", { game: game.name, position: root, moves }));
    carry(game.name, position);
    box.show(position);
    list.show(line, steps.length, {
      first: root ? kind.firstMove?.(root) : 1,
      empty: "Move on the board, or pick a move in a line.",
    });
    const here = { game: game.name, position };
    fill(
      links,
      kind.editor && linkButton("Set up", link("edit", here), "edit"),
      !solo && linkButton("Tree", link("tree", here), "tree"),
      !solo && !board.result && linkButton("Play from here", link("play", here), "play"),
    );
    search(USUAL_SECONDS);
  }

  /** @param {number} seconds */
  async function search(seconds) {
    const turn = newestSearch();
    [update, focus, fault] = [null, null, ""];
    drawBoard();
    drawFindings();
    if (board.result) stage.evaluate(Math.sign(board.result.score));
    if (!thinking || board.result) return;
    const asked = {
      ...place(board.steps),
      algorithm,
      top,
      seconds,
      options: kind.insight?.options,
    };
    try {
      for await (update of stream("analyse", asked, turn)) {
        if (update?.advantage != null) stage.evaluate(update.advantage);
        drawBoard();
        drawFindings();
      }
    } catch (error) {
      fault = refusal(error);
      drawFindings();
    }
  }

  let drawn = "";

  function drawBoard() {
    /** @type {Arrow[]} */
    const arrows = (update?.lines ?? [])
      .slice(0, kind.mostArrows ?? MOST_ARROWS)
      .map(({ steps }, rank) => ({ move: steps[0].move, tone: rank ? "other" : "best" }));
    // A deeper search that points the same way must not redraw a piece that is being dragged.
    const picture = JSON.stringify([board.position, arrows]);
    if (picture === drawn && update && !solo) return;
    drawn = picture;
    const { view, last, turn } = board;
    const scene = {
      view,
      last,
      arrows,
      focus,
      report: update?.report,
      active: !solo && turn !== null,
    };
    stage.show(scene, { turn });
  }

  /** @param {Step[]} steps @param {number} count */
  const enter = (steps, count) =>
    visit([...board.steps, ...steps.slice(0, count)], [...board.steps, ...steps]);

  function drawFindings() {
    const { result } = board;
    const deeper =
      !solo && update?.done && button("Deeper", () => search(DEEPER_SECONDS), { class: "small" });
    fill(gauge, thinking && !result && !fault && [progress(update), deeper]);
    gauge.hidden = solo && Boolean(update?.done);
    fill(
      findings,
      fault && callout("warning", fault),
      result &&
        h(
          "div",
          { class: "result" },
          h("h2", {}, outcome(result, game.sides)),
          h("p", {}, capitalised(result.reason)),
        ),
      update && kind.insight?.panel?.(update.report, focus, single),
      update && lines(update, kind, enter),
    );
  }

  /** @param {string} name */
  const switchTo = (name) => go(link("analyse", { game: name }));
  const settings = h(
    "div",
    { class: "settings" },
    toggle("Engine", thinking, (on) => {
      thinking = on;
      search(USUAL_SECONDS);
    }),
    !solo && [
      menu(
        "Algorithm",
        game.algorithms.map((name) => [name, name === "engine" ? "Strongest" : name]),
        algorithm,
        (name) => {
          algorithm = name;
          search(USUAL_SECONDS);
        },
      ),
      menu(
        "Lines",
        LINE_COUNTS.map((count) => [count, count === 1 ? "1 line" : `${count} lines`]),
        top,
        (count) => {
          top = Number(count);
          prefer("lines", top);
          search(USUAL_SECONDS);
        },
      ),
    ],
  );
  const heading = h("h1", { class: "unseen" }, "Analysis");
  const flip = kind.flips && tool("flip", "Flip the board", () => stage.flip());
  fill(
    stage.panel,
    h("header", {}, heading, gameMenu(games, game.family, switchTo), flip),
    h("div", { class: "status" }, !root && sizeFields(game, kind, switchTo), settings, gauge),
    findings,
    !solo && [list.element, list.buttons],
    h("div", { class: "foot" }, box.element, links),
    !solo && moveBox(game, play),
  );
  stage.element.classList.add("analysis");
  shortcuts(
    { f: () => stage.flip(), b: () => update?.lines[0] && enter(update.lines[0].steps, 1) },
    signal,
  );
  show(`${gameTitle(game.name, games)} analysis`, stage.element);
  arrive();
}
