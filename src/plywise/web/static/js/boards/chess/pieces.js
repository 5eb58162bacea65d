import { request } from "../../api.js";
import { s } from "../../dom.js";

/** @type {Record<string, string>} */
const KINDS = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };
export const PIECE_SIZE = 45;

const sprites = await (await request("GET", "pieces.svg")).text();
const definitions = new DOMParser().parseFromString(sprites, "image/svg+xml").documentElement;
definitions.classList.add("unseen");
document.body.append(definitions);

/** @param {string} symbol As in a FEN. */
export const pieceName = (symbol) =>
  `${symbol < "a" ? "white" : "black"} ${KINDS[symbol.toLowerCase()]}`;

/**
 * @param {string} symbol
 * @param {string} [transform]
 */
export const piece = (symbol, transform) =>
  s("use", { href: `#${pieceName(symbol).replace(" ", "-")}`, transform });
