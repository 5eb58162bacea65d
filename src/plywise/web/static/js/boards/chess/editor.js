import { range } from "../../dom.js";
import { row, segments, toggle } from "../../parts/controls.js";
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

  clear: (view) => Object.assign(view, { pieces: {}, castling: "", check: null }),

  fields: (view, changed) => [
    segments(
      "To move",
      [
        [0, "White"],
        [1, "Black"],
      ],
      view.side,
      (side) => {
        view.side = Number(side);
        changed();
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
  ],

  text(view) {
    const ranks = range(8).map((index) =>
      [..."abcdefgh"]
        .map((file) => view.pieces[file + (8 - index)] ?? ".")
        .join("")
        .replace(/\.+/g, (run) => String(run.length)),
    );
    return `${ranks.join("/")} ${"wb"[view.side]} ${rights(view) || "-"} - 0 1`;
  },
};
