"""The shape of an m,n,k board, as tables. Every size shares one compiled version of the rules."""

from __future__ import annotations

from functools import lru_cache
from itertools import product

import numpy as np

from plywise import jit
from plywise.games.mnk import line_counts
from plywise.games.mnk.bitboards import WORDS

MAX_SIDE = 19
MAX_CELLS = MAX_SIDE * MAX_SIDE
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))
"""As steps of (row, column)."""
MAX_LINES = 4 * MAX_CELLS
SYMMETRIES = 8


class Geometry(jit.Struct):
    """Cells are numbered row by row from the top left. A line is any k cells in a row."""

    rows: int
    columns: int
    k: int
    cells: int
    lines: int
    line_value: float
    """What `evaluate` gives an open line: a power of ten that keeps the total below 1."""
    line_cells: jit.Array = jit.buffer(np.int16, 2)
    line_masks: jit.Array = jit.buffer(np.int64, 2)
    first_line: jit.Array = jit.array(np.int32, MAX_CELLS + 1)
    """Where each cell's part of `cell_lines` starts."""
    cell_lines: jit.Array = jit.buffer(np.uint16)
    counts: jit.Array = jit.array(np.int64, MAX_SIDE + 1)
    """The `line_counts` of one open line, by the stones that it holds."""
    stone_keys: jit.Array = jit.array(np.int64, 2, MAX_CELLS, SYMMETRIES)
    """For each player and cell, a random key for the image of that cell under each symmetry."""
    centrality: jit.Array = jit.array(np.int64, MAX_CELLS)
    """From 0 in a corner to less than 64 in the centre."""

    def __reduce__(self) -> tuple[object, ...]:
        return geometry_of, (self.rows, self.columns, self.k)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Geometry) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash((self.rows, self.columns, self.k))

    def __repr__(self) -> str:
        return f"geometry_of({self.rows}, {self.columns}, {self.k})"

    def lines_through(self, cell: int) -> jit.Array:
        return self.cell_lines[self.first_line[cell] : self.first_line[cell + 1]]


@lru_cache(maxsize=256)
def geometry_of(rows: int, columns: int, k: int) -> Geometry:
    """The tables for a size that the notation has checked."""
    cells, members = rows * columns, _lines(rows, columns, k)
    inside = np.zeros((len(members), 64 * WORDS), np.bool_)
    np.put_along_axis(inside, members, True, axis=1)
    geometry = Geometry(
        rows=rows,
        columns=columns,
        k=k,
        cells=cells,
        lines=len(members),
        line_value=1 / 10 ** len(str(len(members))),
        line_cells=members,
        line_masks=np.packbits(inside, axis=1, bitorder="little").view("<i8").astype(np.int64),
        cell_lines=(np.argsort(members.ravel(), kind="stable") // k).astype(np.uint16),
    )
    geometry.first_line[1:] = inside.sum(axis=0)[:MAX_CELLS].cumsum()
    geometry.counts[: k + 1] = [line_counts.of_line(k - held) for held in range(k + 1)]
    keys = np.array([jit.mix(index) for index in range(2 * cells)]).reshape(2, cells)
    geometry.stone_keys[:, :cells] = keys[:, _images(rows, columns)]
    row, column = np.divmod(np.arange(cells), columns)
    from_centre = abs(2 * row - rows + 1) + abs(2 * column - columns + 1)
    geometry.centrality[:cells] = from_centre.max() - from_centre
    return geometry


def _lines(rows: int, columns: int, k: int) -> jit.Array:
    """The cells of each line. A line of one cell is listed once, not in each direction."""
    lines = dict.fromkeys(
        tuple((row + step * down) * columns + column + step * right for step in range(k))
        for (down, right), row, column in product(DIRECTIONS, range(rows), range(columns))
        if row + (k - 1) * down < rows and 0 <= column + (k - 1) * right < columns
    )
    return np.array(list(lines), np.int16)


def _images(rows: int, columns: int) -> jit.Array:
    """Each cell's image under each symmetry. An oblong has four, which are listed twice."""
    grid = np.arange(rows * columns).reshape(rows, columns)
    flips = [grid, grid[::-1], grid[:, ::-1], grid[::-1, ::-1]]
    turned = [flip.T if rows == columns else flip for flip in flips]
    return np.stack([image.ravel() for image in flips + turned], axis=1)
