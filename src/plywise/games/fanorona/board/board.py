"""A board of one size: the context of its positions."""

from __future__ import annotations

from functools import cache

import numpy as np

from plywise import jit
from plywise.games.fanorona import MAX_TABLE_STONES
from plywise.games.fanorona.board.bitboards import POINTS, STRIDE, members, rectangle
from plywise.games.fanorona.weights import SHIPPED, Parameters, load

MAX_SYMMETRIES = 8
USUAL_SIZE = (5, 9)


class Endgames(jit.Struct):
    """The endgame tables of a board. All but the first two fields are those of `numbering`."""

    stones: int
    """Every position with up to this many stones is in `results`."""
    results: jit.Array = jit.buffer(np.int8)

    starts: jit.Array = jit.array(np.int64, MAX_TABLE_STONES, MAX_TABLE_STONES)
    """The first number with so many stones of the mover and so many of the other side."""
    blocks: jit.Array = jit.buffer([("stop", "i8"), ("mine", "i4"), ("theirs", "i4")])
    sets: jit.Array = jit.buffer([("place", "i4"), ("symmetries", "i4")])
    """By size and rank: the place of a set's least image, and the symmetries that give it."""
    least: jit.Array = jit.buffer(np.int64)
    """By size and place: the least images."""
    first_set: jit.Array = jit.array(np.int64, MAX_TABLE_STONES)
    first_least: jit.Array = jit.array(np.int64, MAX_TABLE_STONES)


class Board(jit.Struct):
    """Its shape, and what the engine knows about it. A tall board is stored lying on its side."""

    rows: int
    columns: int
    points: int
    rim: int
    symmetries: int
    images: jit.Array = jit.array(np.int8, MAX_SYMMETRIES, POINTS)
    """Where each symmetry takes each point. The first is the identity."""
    weights: Parameters
    endgames: Endgames

    @property
    def name(self) -> str:
        size = (self.rows, self.columns)
        return "fanorona" if size == USUAL_SIZE else f"fanorona:{self.rows}x{self.columns}"

    @property
    def shape(self) -> int:
        """Seven bits that tell the sizes apart."""
        return self.rows * STRIDE + self.columns

    @property
    def army(self) -> int:
        """The stones with which each side starts."""
        return self.rows * self.columns // 2

    def point(self, row: int, column: int) -> int:
        """Rows count from the bottom, and both from 0."""
        return column * STRIDE + row if self.rows > self.columns else row * STRIDE + column

    def place(self, point: int) -> tuple[int, int]:
        """The row and column of a point."""
        high, low = divmod(point, STRIDE)
        return (low, high) if self.rows > self.columns else (high, low)

    def opening(self) -> tuple[int, int]:
        """White's stones and Black's at the start. The middle row alternates, Black's first."""
        middle, centre = self.rows // 2, self.columns // 2
        mine = [(row, column) for row in range(middle) for column in range(self.columns)]
        mine += [(middle, column) for column in range(1, centre, 2)]
        mine += [(middle, column) for column in range(self.columns - 1, centre, -2)]
        white = sum(1 << self.point(row, column) for row, column in mine)
        return white, self.points ^ white ^ 1 << self.point(middle, centre)

    def image(self, symmetry: int, stones: int) -> int:
        moved = 0
        while stones:
            moved |= 1 << int(self.images[symmetry, jit.lowest(stones)])
            stones &= stones - 1
        return moved

    def having(self, endgames: Endgames, weights: Parameters | None = None) -> Board:
        """A copy with other tables, and perhaps other weights. A search may be reading this one."""
        chosen = self.weights if weights is None else weights
        return _new_board(self.rows, self.columns, chosen, endgames)

    def __reduce__(self) -> tuple[object, ...]:
        return board_of, (self.rows, self.columns)


def _new_board(rows: int, columns: int, weights: Parameters, endgames: Endgames) -> Board:
    height, width = sorted((rows, columns))
    points = rectangle(height, width)
    inner = rectangle(height - 2, width - 2) << STRIDE + 1
    board = Board(rows=rows, columns=columns, points=points, weights=weights, endgames=endgames)
    board.rim = points ^ inner
    grid = np.array(members(points)).reshape(height, width)
    views = [grid, grid[::-1], grid[:, ::-1], grid[::-1, ::-1]]
    if height == width:
        views += [view.T for view in views]
    board.symmetries = len(views)
    for symmetry, view in enumerate(views):
        board.images[symmetry, grid] = view
    return board


@cache
def board_of(rows: int, columns: int) -> Board:
    """The board that all parsed positions of a size share, so that equal positions are equal.

    It has no endgame tables: the analyst gives the engine a board that does.
    """
    return _new_board(rows, columns, load(SHIPPED), Endgames())
