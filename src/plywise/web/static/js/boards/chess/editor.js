import { range } from "../../dom.js";
import { menuField, row, segments, toggle } from "../../parts/controls.js";
import { capitalised } from "../../words.js";
import { swatch } from "../shapes.js";
import { PIECE_SIZE, piece, pieceName } from "./pieces.js";

/** Each right, with the squares on which a standard game needs its king and rook. */
const CASTLING = {
  K: ["White O-O", "e1", "h1"],
  Q: ["White O-O-O", "e1", "a1"],
  k: ["Black O-O", "e8", "h8"],
  q: ["Black O-O-O", "e8", "a8"],
};

/**
 * @param {Json} view
 * @returns {string}
 */
const rights = (view) => view.castling ?? view.fen.split(" ")[2].replace("-", "");

/**
 * The squares that a pawn may just have crossed, with a pawn of the side to move beside it.
 * @param {Json} view
 */
function enPassantSquares({ pieces, side }) {
  const [own, other, rank, crossed, home] = side === 0 ? "Pp567" : "pP432";
  const files = [..."abcdefgh"];
  return files
    .filter(
      (file, index) =>
        pieces[file + rank] === other &&
        !pieces[file + crossed] &&
        !pieces[file + home] &&
        [files[index - 1], files[index + 1]].some((beside) => pieces[beside + rank] === own),
    )
    .map((file) => file + crossed);
}

/** @param {Json} view */
function enPassant(view) {
  const square = view.enPassant ?? view.fen.split(" ")[3];
  return enPassantSquares(view).includes(square) ? square : "-";
}

/** @type {Editor} */
export const editor = {
  brushes: [..."KQRBNPkqrbnp"].map((value) => ({
    value,
    label: capitalised(pieceName(value)),
    picture: () => swatch(PIECE_SIZE, piece(value)),
  })),

  paint(view, spot, brush) {
    if (view.pieces[spot] === brush || !brush) delete view.pieces[spot];
    else view.pieces[spot] = brush;
    view.check = null;
    for (const [right, [, ...homes]] of Object.entries(CASTLING)) {
      if (homes.includes(spot)) view.castling = rights(view).replace(right, "");
    }
  },

  clear: (view) =>
    Object.assign(view, {
      pieces: {},
      castling: "",
      check: null,
      fen: "8/8/8/8/8/8/8/8 w - - 0 1",
    }),

  fields: (view, changed, _sides, redraw) => [
    segments(
      "To move",
      [
        [0, "White"],
        [1, "Black"],
      ],
      view.side,
      (side) => {
        view.side = Number(side);
        redraw();
      },
    ),
    row(
      Object.entries(CASTLING).map(([right, [words]]) =>
        toggle(words, rights(view).includes(right), (allowed) => {
          const held = [...rights(view).replace(right, ""), allowed ? right : ""];
          view.castling = held.sort().join("");
          changed();
        }),
      ),
    ),
    enPassantSquares(view).length > 0 &&
      menuField(
        "En passant",
        [
          ["-", "None"],
          ...enPassantSquares(view).map(
            (square) => /** @type {[string, string]} */ ([square, square]),
          ),
        ],
        enPassant(view),
        (square) => {
          view.enPassant = square;
          changed();
        },
      ),
  ],

  text(view) {
    const ranks = range(8).map((index) =>
      [..."abcdefgh"]
        .map((file) => view.pieces[file + (8 - index)] ?? ".")
        .join("")
        .replace(/\.+/g, (run) => String(run.length)),
    );
    const [halfmoves, number] = view.fen.split(" ").slice(4);
    const counters = [enPassant(view) === "-" ? halfmoves : 0, number];
    return [
      ranks.join("/"),
      "wb"[view.side],
      rights(view) || "-",
      enPassant(view),
      ...counters,
    ].join(" ");
  },
};
