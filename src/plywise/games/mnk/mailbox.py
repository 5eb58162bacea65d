"""The mailbox: a position as arrays on the stack, where its lines are quick to read and change.

Gomoku's words serve for any k. A *four* is an open line that lacks one stone, and a *three* one
that lacks two. A *double* is a move that makes fours with two different gaps, and so wins.
Where a side needs exactly k, a stone of its own just beyond either end closes a line to it too.
"""

from typing import NamedTuple, Protocol

import numpy as np

from plywise import jit
from plywise.games.mnk import renju
from plywise.games.mnk.bitboards import Bitboard, list_cells
from plywise.games.mnk.geometry import MAX_CELLS, MAX_LINES, NO_CELL, RENJU, Geometry

MINE, THEIRS = 1, 32
"""What a stone of the player to move, or of the opponent, adds to each line through it."""
MY_FLANK, THEIR_FLANK = 1 << 10, 1 << 12
"""What such a stone adds to each line that it flanks, if its side needs exactly k."""
_BLOCK = 32


class BoardState(Protocol):
    """The fields of `rules.Position` that its hooks' searches read."""

    @property
    def mine(self) -> Bitboard: ...
    @property
    def theirs(self) -> Bitboard: ...
    @property
    def player(self) -> int: ...
    @property
    def my_lines(self) -> int: ...
    @property
    def their_lines(self) -> int: ...
    @property
    def geometry(self) -> Geometry: ...


class Mailbox(NamedTuple):
    geometry: Geometry
    sums: jit.Array
    """For each line, the sum of its stones."""
    cells: jit.Array
    """MINE, THEIRS or 0."""
    black: int
    """MINE or THEIRS: the side that moved first."""

    def lacks(self, line: int, side: int, stones: int) -> bool:
        """Whether a line is open to MINE or THEIRS, and lacks so many stones."""
        return int(self.sums[line]) & _visible_to(side) == side * (self.geometry.k - stones)

    def place(self, cell: int, side: int) -> None:
        self.cells[cell] = side
        self.add(cell, side, 1)

    def remove(self, cell: int) -> None:
        self.add(cell, int(self.cells[cell]), -1)
        self.cells[cell] = 0

    @jit.inline
    def add(self, cell: int, side: int, sign: int) -> None:
        for line in jit.numbers(self.geometry.lines_through(cell)):
            self.sums[line] += sign * side
        if self.geometry.needs_exactly_k(int(side != self.black)):
            for line in jit.numbers(self.geometry.flanked_lines[cell]):
                if line != NO_CELL:
                    self.sums[line] += sign * (MY_FLANK if side == MINE else THEIR_FLANK)

    @jit.inline
    def forbids(self, cell: int, side: int, deep: bool = True) -> bool:
        """Whether renju's rules keep a side from an empty cell. See `renju.classify`."""
        if self.geometry.rule != RENJU or side != self.black:
            return False
        return renju.classify(self.geometry, self.cells, side, cell, deep) > renju.FIVE

    def gaps(self, line: int) -> tuple[int, int]:
        """The first and the last empty cell of a line."""
        first = last = NO_CELL
        for cell in jit.numbers(self.geometry.line_cells[line]):
            if self.cells[cell] == 0:
                first, last = int(cell) if first == NO_CELL else first, int(cell)
        return first, last

    def winning_cell(self, side: int) -> int:
        """The gap of one of a side's fours, of which there must be one."""
        fours = jit.scratch(np.int64, MAX_LINES)
        self.list_lines(side, 1, fours)
        return self.gaps(int(fours[0]))[0]

    def list_lines(self, side: int, stones: int, out: jit.Array) -> int:
        """Writes a side's open lines that lack so many stones into `out`. Returns their number."""
        count, sums, mask = 0, self.sums, _visible_to(side)
        wanted = side * (self.geometry.k - stones)
        for start in range(0, self.geometry.lines, _BLOCK):
            found = 0
            for offset in range(_BLOCK):  # Vectorises: it has no branch and no signed index.
                found |= int(int(sums[np.uint64(start + offset)]) & mask == wanted) << offset
            while found:
                out[count] = start + jit.lowest(found)
                count += 1
                found = jit.without_lowest(found)
        return count


def _visible_to(side: int) -> int:
    """The bits of a line's sum that matter to a side: all but the other's flanks."""
    return ~(3 * (THEIR_FLANK if side == MINE else MY_FLANK))


def mailbox_of(position: BoardState, sums: jit.Array, cells: jit.Array) -> Mailbox:
    """Fills int16 arrays that have room for any board's lines and cells."""
    geometry = position.geometry
    for line in range(geometry.lines):
        sums[line] = 0
    for line in range(geometry.lines, geometry.lines + _BLOCK):
        sums[line] = -1
    for cell in range(geometry.cells):
        cells[cell] = 0
    board = Mailbox(geometry, sums, cells, MINE if position.player == 0 else THEIRS)
    _place_all(board, position.mine, MINE)
    _place_all(board, position.theirs, THEIRS)
    return board


def _place_all(board: Mailbox, stones: Bitboard, side: int) -> None:
    cells = jit.scratch(np.int64, MAX_CELLS)
    for index in range(list_cells(stones, cells)):
        board.place(int(cells[index]), side)
