/** The analysis board: a position, the tree of moves tried from it, and the engine's lines. */

import { joinMoves, splitMoves } from "../analysis/address.js";
import { EnginePanel } from "../analysis/engine-panel.js";
import { annotatedLabel, MoveTree, ROOT } from "../analysis/move-tree.js";
import { SavedAnalysis } from "../analysis/saved-analysis.js";
import { treeTools } from "../analysis/tree-tools.js";
import { variations } from "../analysis/variations.js";
import { catalogue, findGame, get, latest, post, refusal, saveFile } from "../api.js";
import { fill, h } from "../dom.js";
import { analysisPanels } from "../extensions.js";
import { askedText, linkButton, moveBox, tool } from "../parts/controls.js";
import { gameMenu, sizeFields } from "../parts/games.js";
import { MoveList } from "../parts/moves.js";
import { positionBox } from "../parts/position.js";
import { boardKind, Stage } from "../parts/stage.js";
import { amend, carry, chosenGame, go, link, shortcuts, toast } from "../shell.js";
import { gameTitle } from "../words.js";

/**
 * The stored analysis that an address names. If it is gone, the address still has one line of it.
 * @type {(id: string | null, signal: AbortSignal) => Promise<StoredAnalysis | null>}
 */
async function storedAnalysis(id, signal) {
  try {
    return id && (await get(`analyses/${encodeURIComponent(id)}`, signal));
  } catch (error) {
    toast(refusal(error));
    return null;
  }
}

/** @param {Visit} visit */
export async function open({ params, signal, show }) {
  const { games } = await catalogue();
  const stored = await storedAnalysis(params.get("id"), signal);
  const game = await findGame(stored?.tree.game ?? (await chosenGame(params)), signal);
  const kind = await boardKind(game);
  const given = stored ? stored.tree.start : params.get("position");
  const root = given ?? (game.game_tree ? undefined : game.sample);
  const analysis = new SavedAnalysis(game.name, root);
  /** @param {string[]} moves */
  const place = (moves) => ({ game: game.name, position: root, moves });

  const [earlier, later] = ["moves", "later"].map((name) => splitMoves(params.get(name)));
  /** @type {Position} */
  let board = await post("board", place(earlier), signal);
  if (stored) analysis.adopt(stored);
  else {
    const end = later.length ? await post("board", place([...earlier, ...later]), signal) : board;
    analysis.tree = MoveTree.ofLine(end.steps);
  }
  /** @type {string[]} The line last shown, to be stepped along again after a step back. */
  let trail = [];
  let drawn = "";

  const stage = new Stage(
    kind,
    {
      game,
      play,
      inspect: (spot) =>
        engine.single(
          engine.update && (kind.insight?.focusOn?.(engine.update.report, spot) ?? null),
        ),
      single: (focus) => engine.single(focus),
    },
    { bar: true, flipChanged: drawTree },
  );
  const engine = new EnginePanel(stage, { changed: drawBoard, enter }, signal);
  const list = new MoveList(game, (reached) => visitNode(mainLine()[reached - 1] ?? ROOT), signal);
  const tools = treeTools(analysis, (moves) => (moves ? visit(moves) : drawTree()), signal);
  const box = positionBox(
    game,
    signal,
    (position) => go(link("analyse", { game: game.name, position })),
    {
      games: game.variations,
    },
  );
  const panels = await analysisPanels({ game, signal, play });
  const links = h("div", { class: "row" });
  const name = h("p", { class: "analysis-name" });
  const newestBoard = latest(signal);

  const played = () => board.steps.map(({ move }) => move);
  const mainLine = () => analysis.tree.lineAfter(ROOT);
  /** @param {number} index */
  const visitNode = (index) => visit(analysis.tree.movesTo(index));

  /** @param {string[]} moves They join the tree if they are new to it. */
  async function visit(moves) {
    const turn = newestBoard();
    try {
      /** @type {Position} */
      const reached = await post("board", place(moves), turn);
      const names = reached.steps.map(({ move }) => move);
      if (analysis.tree.follow(names).length < names.length) await analysis.edit("add", names);
      turn.throwIfAborted();
      board = reached;
    } catch (error) {
      drawn = "";
      if (!turn.aborted) drawBoard();
      throw error;
    }
    arrive();
  }

  /** @param {string} move */
  function play(move) {
    return visit([...played(), move]);
  }

  /** @type {(steps: Step[], count: number) => unknown} */
  function enter(steps, count) {
    return visit([...played(), ...steps.slice(0, count).map(({ move }) => move)]);
  }

  function arrive() {
    const moves = played();
    if (!moves.every((move, index) => trail[index] === move)) trail = moves;
    box.show(board.position);
    drawTree();
    for (const panel of panels) panel.show(place(moves), board);
    engine.analyse(place(moves), board);
  }

  function drawTree() {
    // An edit may end after the page is left, and the address is then another page's.
    if (signal.aborted) return;
    const { tree, id, title } = analysis;
    const [moves, main] = [played(), mainLine()];
    const current = tree.follow(moves).at(-1) ?? ROOT;
    const passed = tree.follow(trail);
    const line = [...passed, ...tree.lineAfter(passed.at(-1) ?? ROOT)];
    const first = (root && kind.firstMove?.(root)) || 1;
    const numbers = tree.numbers(first, game.players);
    const branch = {
      reached: moves.length,
      count: line.length,
      visit: (/** @type {number} */ reached) => visitNode(line[reached - 1] ?? ROOT),
    };
    const onMainLine = tree.isMainLine(current);
    if (onMainLine) trail = moves;
    list.show(
      main.map((index) => ({ ...tree.nodes[index], label: annotatedLabel(tree.nodes[index]) })),
      moves.length,
      {
        first,
        empty: game.game_tree ? "Move on the board, or pick a move in a line." : "",
        between: variations(tree, { numbers, current, visit: visitNode }),
        branch: onMainLine ? undefined : branch,
      },
    );
    list.element.hidden = !game.game_tree && !tree.nodes[ROOT].comment;
    tools.show(current);
    fill(name, title);
    // Until its first change stores it, an analysis is one line, and the address holds it all.
    const later = id === null ? tree.lineAfter(current).map((at) => tree.nodes[at].move) : [];
    amend({
      game: game.name,
      position: root,
      moves: joinMoves(moves),
      later: joinMoves(later),
      id,
    });
    carry(game.name, board.position, location.hash);
    const here = { game: game.name, position: board.position };
    fill(
      links,
      kind.editor && linkButton("Set up", link("edit", { ...here, ...stage.orientation }), "edit"),
      game.game_tree && linkButton("Tree", link("tree", here), "tree"),
      game.game_tree && !board.result && linkButton("Play from here", link("play", here), "play"),
    );
  }

  function drawBoard() {
    const { arrows, focus, update } = engine;
    // A deeper search that points the same way must not redraw a piece that is being dragged.
    const picture = JSON.stringify([board.steps, arrows]);
    if (picture === drawn && update && game.game_tree) return;
    drawn = picture;
    const { view, last, turn, steps } = board;
    const active = game.game_tree && turn !== null;
    const after = steps.at(-1)?.move;
    stage.show({ view, last, after, arrows, focus, report: update?.report, active }, { turn });
  }

  async function save() {
    const usual = analysis.title ?? `${gameTitle(game.name, games)} analysis`;
    const text = await askedText("Save to the library as", usual, "Save");
    if (!text) return;
    await analysis.edit("title", [], { text });
    drawTree();
    toast("Saved to the library. Further changes are saved as you make them.");
  }

  async function exportTree() {
    if (analysis.id === null) await analysis.edit("add", played());
    drawTree();
    await saveFile(`analyses/${analysis.id}/export`);
  }

  analysis.followOtherTabs(signal, () => {
    const left = analysis.tree.follow(played());
    if (left.length < board.steps.length) visitNode(left.at(-1) ?? ROOT);
    else drawTree();
  });

  /** @param {string} name */
  const switchTo = (name) => go(link("analyse", { game: name }));
  fill(
    stage.panel,
    h(
      "header",
      {},
      h("h1", { class: "unseen" }, "Analysis"),
      gameMenu(games, game.family, switchTo),
      tool("bookmark", "Save to the library", save),
      game.variations && tool("save", "Export as PGN", exportTree),
      stage.flipButton(),
    ),
    h(
      "div",
      { class: "status" },
      name,
      !root && sizeFields(game, kind, switchTo),
      engine.settings(),
      engine.gauge,
    ),
    h(
      "div",
      { class: "insight" },
      engine.findings,
      panels.map(({ element, ownRow }) => !ownRow && element),
    ),
    list.element,
    tools.element,
    panels.map(({ element, ownRow }) => ownRow && element),
    game.game_tree && list.buttons,
    h("div", { class: "foot" }, box.element, links),
    game.game_tree && moveBox(game, play),
  );
  stage.element.classList.add("analysis");
  const best = () => engine.update?.lines[0] && enter(engine.update.lines[0].steps, 1);
  shortcuts({ f: () => stage.flip(), b: best }, signal);
  show(`${gameTitle(game.name, games)} analysis`, stage.element);
  const known = analysis.tree.follow(played());
  if (known.length < board.steps.length) await visitNode(known.at(-1) ?? ROOT);
  else arrive();
}
