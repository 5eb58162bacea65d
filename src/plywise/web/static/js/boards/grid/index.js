/** A board of cells for any game. A move is made by clicks or a drag along the server's `path`. */

import { h } from "../../dom.js";
import { button } from "../../parts/controls.js";
import { announce } from "../../shell.js";
import { arrow, label, pointedAt, travel } from "../shapes.js";
import { Surface } from "../surface.js";
import { narrow } from "./clicks.js";
import { Drawing } from "./drawing.js";

const FALL_MS = 260;

/** @param {string} spot */
const indexOf = (spot) => Number(spot.split(" ")[1]);

/**
 * @param {BoardHost} host
 * @param {(question: Child) => void} ask Shows a choice beneath the board, or that there is none.
 */
export function createGrid(host, ask) {
  /** @type {Scene} */
  let scene = { view: {} };
  /** @type {Drawing} */
  let drawing;
  /** @type {number[]} */
  let clicks = [];
  /** Whether the press that is still going on picked up the piece. */
  let fresh = false;
  /** @type {GridMove | undefined} The move whose result is on show, before it is chosen. */
  let preview;
  /** @type {Map<number, Element | undefined>} */
  const drawn = new Map();

  /** @returns {GridBoard} */
  const board = () => scene.view.board;
  const options = (made = clicks) => narrow(scene.active ? scene.view.moves : [], made);
  const carrying = () => clicks.length > 0 && options([]).lifts(clicks[0]);
  /** @param {number} cell */
  const isTarget = (cell) => options().next.has(cell) || options().further.has(cell);

  /**
   * Where stones fall, any cell of a column stands for the one on which they would land.
   * @param {number} cell
   * @param {Set<number>} targets
   */
  function aimedAt(cell, targets = options().next) {
    const { cells, style } = board();
    if (style !== "drop" || targets.has(cell)) return cell;
    const column = [...targets].filter((target) => cells[target].x === cells[cell].x);
    return column.length ? Math.min(...column) : cell;
  }

  const surface = new Surface(host, {
    grab(spot) {
      const cell = indexOf(spot);
      if (clicks.length && isTarget(cell)) return false;
      if (cell === clicks.at(-1)) return carrying();
      if (!options([]).lifts(cell)) return false;
      [clicks, fresh] = [[cell], true];
      draw();
      return true;
    },
    tap(spot) {
      const [cell, justLifted] = [aimedAt(indexOf(spot)), fresh];
      fresh = false;
      if (justLifted && cell === clicks[0]) return announce(`${describe(cell)}, chosen`);
      clicks = isTarget(cell) ? [...clicks, cell] : [];
      const { complete, next } = options();
      if (clicks.length && complete.length === 1 && !next.size) return play(complete[0]);
      draw();
      if (clicks.length && complete.length) announce("Which move? The choices follow the board.");
    },
    describe: (spot) => describe(indexOf(spot)),
  });

  /** @param {number} cell */
  function describe(cell) {
    const { cells, pieces } = board();
    const { row, column, mark } = cells[cell];
    const there = Object.hasOwn(pieces, mark) ? mark : "empty";
    return `Row ${row}, column ${column}, ${there}${isTarget(aimedAt(cell)) ? ", playable" : ""}`;
  }

  /** @param {GridMove} [move] None puts the piece back. */
  function play(move) {
    const byKeyboard = document.activeElement?.matches(".move-buttons :focus-visible");
    [clicks, preview] = [[], undefined];
    draw();
    if (byKeyboard) surface.element.focus();
    if (move) host.play(move.move);
  }

  /** @param {GridMove[]} moves */
  function question(moves) {
    /** @param {GridMove} [move] */
    const look = (move) => () => {
      preview = move;
      drawBoard();
    };
    return [
      h("strong", {}, "Which move?"),
      moves.map((move) =>
        button(move.label, () => play(move), {
          class: "choice",
          onpointerenter: look(move),
          onfocus: look(move),
          onpointerleave: look(),
        }),
      ),
      button("Cancel", () => play(), { class: "quiet" }),
    ];
  }

  /** The marks, with the move in hand made as far as it has gone. */
  function marksNow() {
    const marks = board().cells.map(({ mark }) => mark);
    if (preview) return Object.assign(marks, preview.changes);
    if (carrying() && clicks.length > 1) {
      [marks[clicks[0]], marks[clicks[clicks.length - 1]]] = ["", marks[clicks[0]]];
    }
    return marks;
  }

  function draw() {
    const { complete } = options();
    drawBoard();
    ask(clicks.length > 0 && complete.length > 0 && question(complete));
  }

  function drawBoard() {
    const { cells, highlights, pieces, style } = board();
    const { next, further } = options();
    const [marks, starts] = [marksNow(), options([])];
    /** @type {Partial<GridMove>} */
    const { path = [], changes = {} } = scene.last ?? {};
    const held = carrying() && !preview ? clicks.at(-1) : undefined;
    for (const [cell, mark] of marks.entries()) {
      drawn.set(cell, drawing.piece(cell, mark, cell === held && "lifted"));
    }
    /** @param {number} cell */
    const isPiece = (cell) => Object.hasOwn(pieces, marks[cell]);
    const isPlaced = path.length === 1 && isPiece(path[0]);
    const taken = Object.keys(changes)
      .map(Number)
      .filter((cell) => path.length > 1 && !isPiece(cell) && !path.includes(cell));
    /** @param {number} cell */
    const usable = (cell) =>
      next.has(aimedAt(cell, next)) || further.has(cell) || starts.next.has(cell);
    surface.draw(
      [...cells.keys()].filter(usable).map((cell) => `cell ${cell}`),
      drawing.ground(),
      style !== "drop" && path.map((cell) => drawing.tile(cell, "last")),
      taken.map((cell) => drawing.disc(cell, "taken", 0.6)),
      clicks.map((cell) => drawing.tile(cell, "selected")),
      [...drawn.values()],
      isPlaced && drawing.disc(path[0], "latest", 0.2),
      highlights.map((cell) => drawing.disc(cell, "highlight", 0.86)),
      [...next].map((cell) =>
        isPiece(cell)
          ? drawing.disc(cell, clicks.length ? "capture" : "movable", 0.9)
          : drawing.disc(cell, "target", 0.26),
      ),
      [...further].map((cell) => drawing.disc(cell, "further", 0.3)),
      !clicks.length && pointedAt(scene).map(([move, tone]) => pointer(move.path, tone)),
    );
    surface.element.classList.toggle("draggable", [...starts.next].some(starts.lifts));
  }

  /**
   * @param {number[] | undefined} path
   * @param {string} tone
   */
  function pointer(path, tone) {
    const { centres, cell } = drawing;
    if (path?.length !== 1) {
      return path?.slice(1).map((to, at) => arrow(centres[path[at]], centres[to], tone, cell / 7));
    }
    return [
      drawing.tile(path[0], `pointer ${tone}`, 0.9),
      tone === "best" && label(centres[path[0]], "★", "star", cell * 0.5),
    ];
  }

  /** @param {Partial<GridMove>} last */
  function animate({ path = [], via = [], unordered }) {
    const { centres, cell } = drawing;
    if (path.length === 1 && board().style === "drop") {
      const [x, y] = centres[path[0]];
      travel(
        drawn.get(path[0]),
        [
          [x, cell / 2],
          [x, y],
        ],
        FALL_MS,
      );
    } else if (path.length > 1 && !unordered && !surface.dropped) {
      const route = path.slice(0, 2 + via.length);
      travel(
        drawn.get(route[route.length - 1]),
        route.map((one) => centres[one]),
      );
    }
    surface.dropped = false;
  }

  /** @param {Scene} next */
  function show(next) {
    const identity = (/** @type {Scene} */ { view }) => JSON.stringify([view.diagram, view.moves]);
    const [moved, isFirst] = [identity(next) !== identity(scene), !drawing];
    if (moved || !next.active) [clicks, preview] = [[], undefined];
    scene = next;
    const { nearest, style, colours } = board();
    const turned = nearest !== null && nearest !== Number(Boolean(scene.flipped));
    drawing = new Drawing(board(), turned);
    surface.layOut(String(drawing.centres), drawing.size, drawing.spots);
    surface.element.classList.add("grid");
    surface.element.dataset.style = style;
    const stage = surface.element.closest(".stage");
    if (stage instanceof HTMLElement) {
      stage.style.setProperty("--light-side", `var(--${colours[0]}-stone)`);
      stage.style.setProperty("--dark-side", `var(--${colours[1]}-stone)`);
    }
    draw();
    if (moved && !isFirst && scene.last) animate(scene.last);
  }

  return { element: surface.element, show };
}
