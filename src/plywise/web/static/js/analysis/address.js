/** Moves as the analysis board's address holds them. */

const SEPARATOR = ";";
/** The most that the server plays from one position. */
const MOST_MOVES = 2000;

/** @param {string[]} moves A user's game may give them any names, so the separator is escaped. */
export const joinMoves = (moves) =>
  moves.length
    ? moves.map((move) => move.replace(/[%;]/g, encodeURIComponent)).join(SEPARATOR)
    : null;

/** @param {string | null} text */
export const splitMoves = (text) =>
  text?.split(SEPARATOR).map((move) => move.replace(/%25|%3B/g, decodeURIComponent)) ?? [];

/**
 * Whether a game's moves alone lead from its start to each of its positions.
 * @param {Game} game
 * @param {unknown[]} moves
 */
export const replays = (game, moves) =>
  game.game_tree && !game.chance && moves.length <= MOST_MOVES;

/**
 * The parameters for a line of moves, with the board after the first `reached` of them.
 * @param {string[]} line
 * @param {number} reached
 */
export const lineParams = (line, reached) => ({
  moves: joinMoves(line.slice(0, reached)),
  later: joinMoves(line.slice(reached)),
});
