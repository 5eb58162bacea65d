/** Lays moves out as a score sheet does: numbered rows, with a column for each player. */

export const CHANCE = -1;

/**
 * A move, or with `aside` something that takes a row of its own, such as a comment.
 * @template T
 * @typedef {{item: T, player?: number, aside?: boolean, restart?: boolean}} Entry
 */

/**
 * A player's consecutive moves share a cell, and a chance event goes with the move that it follows,
 * or at the start with the first. A row that an aside breaks goes on beneath it, with its number.
 * @template T
 * @param {Entry<T>[]} entries After one with `restart`, the numbers begin again.
 * @param {number} players
 * @param {number} first The first row's number.
 */
export function rowsOf(entries, players, first) {
  /** @type {({number: number, cells: T[][]} | {aside: T})[]} */
  const rows = [];
  /** @type {T[][] | null} */
  let cells = null;
  let [number, begun] = [first, false];
  let column = entries.find((entry) => !entry.aside && entry.player !== CHANCE)?.player ?? 0;
  for (const { item, player = 0, aside, restart } of entries) {
    if (aside) {
      rows.push({ aside: item });
      cells = null;
      if (restart) [number, begun] = [1, false];
      continue;
    }
    const next = player === CHANCE ? column : player;
    if (begun && startsRow(column, player, players)) [number, cells] = [number + 1, null];
    if (!cells) {
      cells = players === 1 ? [[]] : [[], []];
      rows.push({ number, cells });
    }
    cells[next].push(item);
    [column, begun] = [next, begun || player !== CHANCE];
  }
  return rows;
}

/** @type {(column: number, player: number, players: number) => boolean} */
export const startsRow = (column, player, players) =>
  player !== CHANCE && (players === 1 || player < column);
