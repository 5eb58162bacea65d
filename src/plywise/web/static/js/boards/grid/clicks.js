/** Narrows the legal moves by the cells clicked so far. */

/**
 * The cells of a move that are still to be clicked, or null if the clicks do not fit it.
 * @param {GridMove} move
 * @param {number[]} clicks
 */
function remaining({ path = [], via = [], unordered }, clicks) {
  if (unordered) {
    const fits = clicks.every((cell) => path.includes(cell));
    return fits ? path.filter((cell) => !clicks.includes(cell)) : null;
  }
  let next = 0;
  for (const cell of clicks) {
    while (path[next] !== cell && next > 0 && via.includes(path[next])) next += 1;
    if (path[next++] !== cell) return null;
  }
  return path.slice(next);
}

/**
 * @param {GridMove[]} moves
 * @param {number[]} clicks
 * @returns The moves that the clicks complete; the cells that may come next; and those further on
 *   that may be clicked at once, such as the end of a chain of jumps.
 */
export function narrow(moves, clicks) {
  const fitting = moves.flatMap((move) => {
    const rest = move.path && remaining(move, clicks);
    return rest ? [{ move, rest }] : [];
  });
  const next = fitting.flatMap(({ move, rest }) => (move.unordered ? rest : rest.slice(0, 1)));
  const ends = fitting.flatMap(({ move, rest }) =>
    rest.filter((cell) => !move.via?.includes(cell)).slice(0, 1),
  );
  return {
    complete: fitting.filter(({ rest }) => !rest.length).map(({ move }) => move),
    next: new Set(next),
    further: new Set(ends.filter((cell) => !next.includes(cell))),
    /** Whether the first click picks up a piece. @param {number} cell */
    lifts: (cell) =>
      fitting.some(({ move }) => move.path?.[0] === cell && move.path[1] >= 0 && !move.unordered),
  };
}
