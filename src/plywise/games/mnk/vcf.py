"""Victory by continuous fours (VCF): every move forces its reply, until one is a double."""

from typing import NamedTuple

import numpy as np

from plywise import jit
from plywise.games.mnk import line_counts
from plywise.games.mnk.geometry import MAX_CELLS, MAX_LINES, NO_CELL
from plywise.games.mnk.mailbox import MINE, THEIRS, BoardState, Mailbox, mailbox_of

LEAF_FOURS = 40
"""The most fours that the engine tries at a leaf."""
_TWO_CELLS = -2
_LEFT, _CUT = 0, 1


class VcfSearch(NamedTuple):
    """One search. The mover attacks."""

    board: Mailbox
    threes: jit.Array
    """A stack of the lines that are the attacker's threes, or were further up the path."""
    line: jit.Array
    """The moves of both sides, once a win is found. Under renju the last reply may be forbidden."""
    state: jit.Array
    """How many more fours may be tried, and whether the depth has cut a line short."""
    failures: jit.Array
    """Keys of positions searched in vain, since fours can be played in many orders. 2^n items."""


def probe(position: BoardState) -> int:
    """The moves in a win that is quick to find, or 0. Neither side may have a four."""
    if line_counts.lacking(position.my_lines, 2) == 0:
        return 0
    board = mailbox_of(position, jit.scratch(np.int16, MAX_LINES), jit.scratch(np.int16, MAX_CELLS))
    threes, line = jit.scratch(np.int64, MAX_LINES), jit.scratch(np.int64, MAX_CELLS)
    search = VcfSearch(board, threes, line, jit.scratch(np.int64, 2), jit.scratch(np.int64, 1))
    search.state[_LEFT], search.failures[0] = MAX_LINES, 0
    count = board.list_lines(MINE, 2, threes)
    plies = _attack(search, 0, count, True, NO_CELL, 0, 1, 1) if count > 1 else 0
    search.state[_LEFT] = LEAF_FOURS
    return plies if plies else _attack(search, 0, count, True, NO_CELL, 0, MAX_CELLS, 2)


@jit.kernel
def find_win(
    position: BoardState, linked: bool, depth: int, most: int, line: jit.Array, failures: jit.Array
) -> tuple[int, int, bool]:
    """Tries at most `most` fours, in lines of at most `depth`. The mover must have none as yet.

    With `linked`, each four after the first must use a stone of the line, which finds most wins
    far sooner. Returns the length of the win in `line` or 0, the fours tried, and whether a
    greater depth might find more.
    """
    board = mailbox_of(position, jit.scratch(np.int16, MAX_LINES), jit.scratch(np.int16, MAX_CELLS))
    search = VcfSearch(
        board, jit.scratch(np.int64, MAX_LINES), line, jit.scratch(np.int64, 2), failures
    )
    search.state[_LEFT], search.state[_CUT] = most, 0
    block = NO_CELL
    for index in range(board.list_lines(THEIRS, 1, search.threes)):
        block = _with_gap(block, board.gaps(int(search.threes[index]))[0])
    count = board.list_lines(MINE, 2, search.threes)
    plies = _attack(search, 0, count, linked, block, 0, depth, jit.hash_of((depth, linked)))
    return plies, most - int(search.state[_LEFT]), search.state[_CUT] != 0


def _attack(
    search: VcfSearch,
    first: int,
    count: int,
    linked: bool,
    block: int,
    ply: int,
    depth: int,
    key: int,
) -> int:
    """Tries the fours in `threes[first:count]`, or those on `block` if the defender has a four.

    Returns the length of the whole win, or 0.
    """
    board, slot = search.board, key & len(search.failures) - 1
    if block == _TWO_CELLS or search.failures[slot] == key:
        return 0
    later = count if linked and ply == 0 else first
    for index in range(2 * count - 1, 2 * first - 1 if block == NO_CELL else -1, -1):
        three = int(search.threes[index >> 1])
        if not board.lacks(three, MINE, 2) or search.state[_LEFT] <= 0:
            continue
        cell, gap = board.gaps(three)
        if index & 1:
            cell, gap = gap, cell
        if (block != NO_CELL and cell != block) or board.forbids(cell, MINE):
            continue
        search.state[_LEFT] -= 1
        search.line[ply], search.line[ply + 1] = cell, gap
        grown, second_gap = _make_four(search, cell, gap, count)
        plies = 0
        if second_gap != NO_CELL:
            search.line[ply + 2], plies = second_gap, ply + 3
        elif board.forbids(gap, THEIRS):
            search.line[ply + 2], plies = gap, ply + 3
        elif depth == 1:
            search.state[_CUT] = 1
        else:
            keys = board.geometry.stone_keys
            after = key ^ int(keys[0, cell, 0]) ^ int(keys[1, gap, 0])
            counter = _defend(board, gap)
            plies = _attack(search, later, grown, linked, counter, ply + 2, depth - 1, after)
            board.remove(gap)
        board.remove(cell)
        if plies:
            return plies
    search.failures[slot] = key
    return 0


def _make_four(search: VcfSearch, cell: int, gap: int, count: int) -> tuple[int, int]:
    """Plays a four. Returns the new number of threes, and a second gap if it is a double."""
    board, second_gap = search.board, NO_CELL
    board.place(cell, MINE)
    for line in jit.numbers(board.geometry.lines_through(cell)):
        if board.lacks(line, MINE, 2):
            search.threes[count] = line
            count += 1
        elif board.lacks(line, MINE, 1) and board.gaps(line)[0] != gap:
            second_gap = board.gaps(line)[0]
    return count, second_gap


def _defend(board: Mailbox, cell: int) -> int:
    """Plays the forced reply. Returns the gap of any four that it makes in turn, or _TWO_CELLS."""
    board.place(cell, THEIRS)
    block = NO_CELL
    for line in jit.numbers(board.geometry.lines_through(cell)):
        if board.lacks(line, THEIRS, 1):
            block = _with_gap(block, board.gaps(line)[0])
    return block


def _with_gap(block: int, gap: int) -> int:
    return gap if block == NO_CELL or block == gap else _TWO_CELLS
