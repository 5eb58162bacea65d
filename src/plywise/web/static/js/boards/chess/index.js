import { classes, fill, h, range, s } from "../../dom.js";
import { button } from "../../parts/controls.js";
import { Picker } from "../picker.js";
import { arrow, label, pointedAt, swatch, travel } from "../shapes.js";
import { Surface } from "../surface.js";
import { PIECE_SIZE, piece, pieceName } from "./pieces.js";

export { editor } from "./editor.js";
export const flips = true;
export const clocks = true;

const SQUARE = 120;
const FILES = "abcdefgh";
/** @type {Record<string, number>} */
const WORTH = { p: 1, n: 3, b: 3, r: 5, q: 9, k: 0 };

/** @typedef {{move: string, from: string, to: string, promotion: string | null, rook: string | null}} Move */

/** @type {Caption} */
export function caption(view, side) {
  let lead = 0;
  for (const symbol of Object.values(view.pieces)) {
    lead += WORTH[symbol.toLowerCase()] * (symbol < "a" === (side === 0) ? 1 : -1);
  }
  return lead > 0 ? `+${lead}` : "";
}

/** @param {string} fen */
export const firstMove = (fen) => Number(fen.split(" ")[5]) || 1;

/** @param {boolean | undefined} flipped */
const squares = (flipped) =>
  range(64).map((index) => {
    const [column, row] = [index % 8, Math.floor(index / 8)];
    const name = flipped ? FILES[7 - column] + (row + 1) : FILES[column] + (8 - row);
    return { name, x: column * SQUARE, y: row * SQUARE, width: SQUARE, height: SQUARE };
  });

/** @param {Spot} square */
function tile({ name, x, y, width, height }) {
  const shade = ((x + y) / SQUARE) % 2 ? "dark" : "light";
  return [
    s("rect", { class: `square ${shade}`, x, y, width, height }),
    x === 0 && label([x + 12, y + 16], name[1], `coordinate on-${shade}`, 19),
    y === 7 * SQUARE &&
      label([x + width - 12, y + height - 16], name[0], `coordinate on-${shade}`, 19),
  ];
}

/** @type {BoardKind["create"]} */
export function create(host) {
  /** @type {Scene} */
  let scene = { view: {} };
  /** @type {Move | null} The person's move, shown at once while the server is being told. */
  let sent = null;
  /** @type {Map<string, Element>} */
  const drawn = new Map();

  /** @returns {Move[]} */
  const legal = () => (scene.active && !sent ? scene.view.moves : []);
  /** @param {string} from */
  const movesFrom = (from) => legal().filter((move) => move.from === from);

  const picker = new Picker({
    targets: (from) => movesFrom(from).flatMap(({ to, rook }) => (rook ? [to, rook] : [to])),
    move(from, to) {
      const moves = movesFrom(from).filter((move) => move.to === to || move.rook === to);
      if (moves[0].promotion) askPromotion(moves);
      else send(moves.find((move) => !move.rook) ?? moves[0]);
    },
    redraw: draw,
  });
  const surface = new Surface(host, {
    grab: (spot) => picker.grab(spot),
    tap: (spot) => picker.tap(spot),
    describe(spot) {
      const symbol = scene.view.pieces[spot];
      const target = picker.targets.includes(spot) ? ", a legal target" : "";
      return `${spot}, ${symbol ? pieceName(symbol) : "empty"}${target}`;
    },
  });
  const chooser = h("div", {
    class: "chooser",
    role: "group",
    "aria-label": "Promote to",
    hidden: true,
  });
  chooser.onclick = () => dismiss();
  chooser.onkeydown = (event) => event.key === "Escape" && dismiss();

  function dismiss() {
    if (chooser.querySelector(":focus-visible")) surface.element.focus();
    chooser.hidden = true;
  }

  /** @param {Move[]} moves */
  function askPromotion(moves) {
    const choices = [..."qrbn"].flatMap((kind) => {
      const move = moves.find(({ promotion }) => promotion === kind);
      const symbol = scene.view.side === 0 ? kind.toUpperCase() : kind;
      if (!move) return [];
      const choice = button("", () => send(move), { "aria-label": pieceName(symbol) });
      return [fill(choice, swatch(PIECE_SIZE, piece(symbol)))];
    });
    fill(chooser, choices).hidden = false;
    choices[0].focus();
  }

  /** @param {Move} move */
  function send(move) {
    sent = move;
    draw();
    host.play(move.move);
  }

  /**
   * @param {string} name
   * @param {string} kind
   */
  function tint(name, kind) {
    const { x, y, width, height } = surface.spot(name);
    return s("rect", { class: kind, x, y, width, height });
  }

  /**
   * @param {string} name
   * @param {string} kind
   * @param {number} r
   */
  function disc(name, kind, r) {
    const [cx, cy] = surface.centre(name);
    return s("circle", { class: kind, cx, cy, r });
  }

  function draw() {
    const { view, flipped } = scene;
    const last = sent ?? scene.last;
    surface.layOut(String(flipped), [8 * SQUARE, 8 * SQUARE], () => squares(flipped));
    const pieces = { ...view.pieces };
    if (sent && !sent.rook) {
      pieces[sent.to] = pieces[sent.from];
      delete pieces[sent.from];
    }
    drawn.clear();
    for (const [name, symbol] of Object.entries(pieces)) {
      const { x, y } = surface.spot(name);
      const figure = piece(symbol, `translate(${x} ${y}) scale(${SQUARE / PIECE_SIZE})`);
      drawn.set(
        name,
        s("g", { class: classes("piece", name === picker.selected && "lifted") }, figure),
      );
    }
    const targets = [...new Set(picker.targets)];
    surface.draw(
      [...legal().map((move) => move.from), ...targets],
      squares(flipped).map(tile),
      last && [tint(last.from, "last"), tint(last.to, "last")],
      picker.selected && tint(picker.selected, "selected"),
      view.check && !sent && disc(view.check, "check", 52),
      targets.map((name) => (pieces[name] ? disc(name, "capture", 54) : disc(name, "target", 17))),
      [...drawn.values()],
      pointedAt(scene).map(([{ from, to }, tone]) =>
        arrow(surface.centre(from), surface.centre(to), tone, 19),
      ),
    );
  }

  return {
    element: h("div", { class: "board" }, surface.element, chooser),
    show(next) {
      const moved = next.view.fen !== scene.view.fen;
      const glide = moved && scene.view.fen && next.last && next.last.move !== sent?.move;
      if (moved || !next.active) {
        picker.selected = null;
        chooser.hidden = true;
      }
      if (moved || next.active) sent = null;
      scene = next;
      draw();
      if (glide && next.last) {
        const { from, to } = next.last;
        travel(drawn.get(to), [surface.centre(from), surface.centre(to)]);
      }
    },
  };
}
