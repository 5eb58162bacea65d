"""The moves worth trying in a position, best first: what threats force, else what lines promise."""

import numpy as np

from plywise import jit
from plywise.games.mnk import line_counts
from plywise.games.mnk.geometry import FREESTYLE, MAX_CELLS, MAX_LINES, NO_CELL, Geometry
from plywise.games.mnk.mailbox import (
    MINE,
    MY_FLANK,
    THEIR_FLANK,
    THEIRS,
    BoardState,
    Mailbox,
    mailbox_of,
)

BUILDING = np.array([0, 0, 60, 28, 6, 1])
BLOCKING = np.array([0, 0, 48, 20, 4, 1])
"""What a line adds to each of its cells, by the stones that it lacks. The last serves for more."""
_FARTHEST = len(BUILDING) - 1
_CELL_BITS, _CENTRALITY_BITS = 9, 6
_CELL = 2**_CELL_BITS - 1


def best_cells(position: BoardState, out: jit.Array, most: int, pruned: bool) -> tuple[int, bool]:
    """Lists moves in `out`. Returns their number, and whether threats rule out all the others.

    Otherwise it lists the `most` likeliest. With `pruned`, it leaves out each cell to which
    another is surely as good, which can be told only where no stone ever harms its owner.
    """
    board = mailbox_of(position, jit.scratch(np.int16, MAX_LINES), jit.scratch(np.int16, MAX_CELLS))
    if line_counts.lacking(position.my_lines, 1):
        out[0] = board.winning_cell(MINE)
        return 1, True
    if line_counts.lacking(position.their_lines, 1):
        block = board.winning_cell(THEIRS)
        out[0] = _any_move(board) if board.forbids(block, MINE) else block
        return 1, True
    allowed = jit.scratch(np.int16, MAX_CELLS)
    if line_counts.lacking(position.my_lines, 2) >= 2:
        out[0] = stop_doubles(board, MINE, allowed)
        if out[0] != NO_CELL:
            return 1, True

    scores = jit.scratch(np.int32, MAX_CELLS)
    _score_cells(board, scores)
    double = NO_CELL
    if line_counts.lacking(position.their_lines, 2) >= 2:
        double = stop_doubles(board, THEIRS, allowed)
    if double != NO_CELL:
        allowed[double] = 1  # If nothing stops them all, this is as good as any.
        _allow_fours(board, allowed)
        most = MAX_CELLS
    count, pruned = 0, pruned and board.geometry.rule == FREESTYLE
    for cell in range(board.geometry.cells):
        if board.cells[cell] != 0 or (double != NO_CELL and allowed[cell] == 0):
            continue
        if double == NO_CELL and pruned and _dominated(board, scores, cell):
            continue
        item = _ranked(board.geometry, int(scores[cell]), cell)
        if (count < most or item > out[count - 1]) and not board.forbids(cell, MINE):
            count = _insert(out, count, most, item)
    for index in range(count):
        out[index] &= _CELL
    if count == 0:  # No line is open, or every defence is forbidden.
        out[0], count = _any_move(board), 1
    return count, double != NO_CELL


def _any_move(board: Mailbox) -> int:
    cell = 0
    while board.cells[cell] != 0 or board.forbids(cell, MINE):
        cell += 1
    return cell


def faces_double(position: BoardState) -> bool:
    """Whether the opponent threatens a double, as an open three does."""
    if line_counts.lacking(position.their_lines, 2) < 2:
        return False
    board = mailbox_of(position, jit.scratch(np.int16, MAX_LINES), jit.scratch(np.int16, MAX_CELLS))
    return stop_doubles(board, THEIRS, jit.scratch(np.int16, MAX_CELLS)) != NO_CELL


def stop_doubles(board: Mailbox, side: int, stops: jit.Array) -> int:
    """A cell on which a side has a double, or NO_CELL.

    If there is one, `stops` gets a 1 for each cell on which a stone would stop all their doubles,
    and a 0 for the rest. It can take the double's cell, or one of its gaps if there are just two.
    Under renju only those doubles count that no white stone can make forbidden.
    """
    threes = jit.scratch(np.int64, MAX_LINES)
    count = board.list_lines(side, 2, threes)
    partners = jit.scratch(np.int64, 2 * MAX_LINES)
    for index in range(count):
        partners[2 * index], partners[2 * index + 1] = board.gaps(int(threes[index]))
    found, doubles = NO_CELL, 0
    for index in range(2 * count):
        cell, gap = int(partners[index]), int(partners[index ^ 1])
        second, third = NO_CELL, False
        for other in range(2 * count):
            if partners[other] == cell and partners[other ^ 1] != gap:
                third |= second not in (NO_CELL, partners[other ^ 1])
                second = int(partners[other ^ 1])
        if second == NO_CELL or board.forbids(cell, side, False):
            continue
        if doubles == 0:
            for any_cell in range(board.geometry.cells):
                stops[any_cell] = 0
        found, doubles = cell, doubles + 1
        stops[cell] += 1
        if not third:
            stops[gap] += 1
            stops[second] += 1
    for cell in range(board.geometry.cells if doubles else 0):
        stops[cell] = stops[cell] == doubles
    return found


def _allow_fours(board: Mailbox, allowed: jit.Array) -> None:
    threes = jit.scratch(np.int64, MAX_LINES)
    for index in range(board.list_lines(MINE, 2, threes)):
        first, last = board.gaps(int(threes[index]))
        allowed[first] = allowed[last] = 1


def _score_cells(board: Mailbox, scores: jit.Array) -> None:
    """Sums the scores of the lines through each cell. Only an open line has any."""
    geometry = board.geometry
    untouched = _line_score(geometry.k, 0)
    for cell in range(geometry.cells):
        scores[cell] = untouched * (geometry.first_line[cell + 1] - geometry.first_line[cell])
    touched, count = jit.scratch(np.uint16, MAX_LINES), np.uint64(0)
    for line in range(geometry.lines):  # With no branch, which would often be mispredicted.
        touched[count] = line
        count += np.uint64(board.sums[line] != 0)
    k, line_cells = geometry.k, geometry.line_cells
    for line in jit.numbers(touched[:count]):
        change = _line_score(k, int(board.sums[line])) - untouched
        for cell in jit.numbers(line_cells[line]):
            scores[cell] += change


def _line_score(k: int, total: int) -> int:
    mine, theirs = total & THEIRS - 1, (total & MY_FLANK - 1) // THEIRS
    building = BUILDING[min(k - mine, _FARTHEST)] * (theirs | total & 3 * MY_FLANK == 0)
    blocking = BLOCKING[min(k - theirs, _FARTHEST)] * (mine | total & 3 * THEIR_FLANK == 0)
    return int(building + blocking)


def _is_open(total: int) -> bool:
    return total < THEIRS or total % THEIRS == 0


def _dominated(board: Mailbox, scores: jit.Array, cell: int) -> bool:
    """Whether another empty cell lies on all the open lines through this one.

    Then to take that one instead is no worse. Of cells that lie on the same lines the first stays.
    """
    geometry = board.geometry
    for line in jit.numbers(geometry.lines_through(cell)):
        if not _is_open(int(board.sums[line])):
            continue
        for other in jit.numbers(geometry.line_cells[line]):
            ahead = scores[other] > scores[cell] or (scores[other] == scores[cell] and other < cell)
            if ahead and board.cells[other] == 0 and _covers(board, int(other), cell):
                return True
        return False
    return True


def _covers(board: Mailbox, other: int, cell: int) -> bool:
    for line in jit.numbers(board.geometry.lines_through(cell)):
        on_line = int(board.geometry.line_masks[line, other >> 6]) >> (other & 63) & 1
        if _is_open(int(board.sums[line])) and not on_line:
            return False
    return True


def _ranked(geometry: Geometry, score: int, cell: int) -> int:
    """A cell in the low bits of a number by which it sorts."""
    return (score << _CENTRALITY_BITS | int(geometry.centrality[cell])) << _CELL_BITS | cell


def _insert(items: jit.Array, count: int, most: int, item: int) -> int:
    """Keeps items in falling order, the last dropping out past `most`. Returns their number."""
    place = min(count, most - 1)
    while place > 0 and items[place - 1] < item:
        items[place] = items[place - 1]
        place -= 1
    items[place] = item
    return min(count + 1, most)
