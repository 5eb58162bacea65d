"""The mailbox: a position as arrays on the stack, where its lines are quick to read and change.

Gomoku's words serve for any k. A *four* is an open line that lacks one stone, and a *three* one
that lacks two. A *double* is a move that makes fours with two different gaps, and so wins.
"""

from typing import NamedTuple, Protocol

import numpy as np

from plywise import jit
from plywise.games.mnk.bitboards import Bitboard, list_cells
from plywise.games.mnk.geometry import MAX_CELLS, Geometry

MINE, THEIRS = 1, 32
"""What a stone of the player to move, or of the opponent, adds to each line through it."""
NO_CELL = -1


class BoardState(Protocol):
    """The fields of `rules.Position` that its hooks' searches read."""

    @property
    def mine(self) -> Bitboard: ...
    @property
    def theirs(self) -> Bitboard: ...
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

    def four(self, side: int) -> int:
        """The sum of a line that is a four for MINE or THEIRS."""
        return side * (self.geometry.k - 1)

    def three(self, side: int) -> int:
        return side * (self.geometry.k - 2)

    def place(self, cell: int, side: int) -> None:
        self.cells[cell] = side
        for line in jit.numbers(self.geometry.lines_through(cell)):
            self.sums[line] += side

    def remove(self, cell: int) -> None:
        side = self.cells[cell]
        self.cells[cell] = 0
        for line in jit.numbers(self.geometry.lines_through(cell)):
            self.sums[line] -= side

    def gaps(self, line: int) -> tuple[int, int]:
        """The first and the last empty cell of a line."""
        first = last = NO_CELL
        for cell in jit.numbers(self.geometry.line_cells[line]):
            if self.cells[cell] == 0:
                first, last = int(cell) if first == NO_CELL else first, int(cell)
        return first, last

    def winning_cell(self, side: int) -> int:
        """The gap of one of a side's fours, or NO_CELL."""
        for line in range(self.geometry.lines):
            if self.sums[line] == self.four(side):
                return self.gaps(line)[0]
        return NO_CELL

    def list_lines(self, total: int, out: jit.Array) -> int:
        """Writes the lines that have a given sum into `out`, and returns their number."""
        count = 0
        for line in range(self.geometry.lines):
            if self.sums[line] == total:
                out[count] = line
                count += 1
        return count


def mailbox_of(position: BoardState, sums: jit.Array, cells: jit.Array) -> Mailbox:
    """Fills int16 arrays that have room for any board's lines and cells."""
    geometry = position.geometry
    for line in range(geometry.lines):
        sums[line] = 0
    for cell in range(geometry.cells):
        cells[cell] = 0
    board = Mailbox(geometry, sums, cells)
    _place_all(board, position.mine, MINE)
    _place_all(board, position.theirs, THEIRS)
    return board


def _place_all(board: Mailbox, stones: Bitboard, side: int) -> None:
    cells = jit.scratch(np.int64, MAX_CELLS)
    for index in range(list_cells(stones, cells)):
        board.place(int(cells[index]), side)
