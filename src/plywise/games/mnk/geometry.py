"""The shape of an m,n,k board, as tables. Every size shares one compiled version of the rules."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np

from plywise import jit

MAX_SIDE = 19
MAX_CELLS = MAX_SIDE * MAX_SIDE
MAX_LINES = 4 * MAX_CELLS
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))
"""As steps of (row, column)."""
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
    steps: jit.Array = jit.array(np.int64, len(DIRECTIONS))
    reach: jit.Array = jit.array(np.int8, MAX_CELLS, len(DIRECTIONS), 2)
    """The steps, at most k - 1, that stay on the board going forwards and backwards."""
    line_start: jit.Array = jit.array(np.int16, MAX_LINES)
    line_step: jit.Array = jit.array(np.int16, MAX_LINES)
    first_line: jit.Array = jit.array(np.int32, MAX_CELLS + 1)
    """Where each cell's part of `cell_lines` starts."""
    cell_lines: jit.Array = jit.buffer(np.int16)
    centrality: jit.Array = jit.array(np.int64, MAX_CELLS)
    """From 0 in a corner to less than 64 in the centre."""
    stone_keys: jit.Array = jit.array(np.int64, 2, MAX_CELLS, SYMMETRIES)
    """For each player and cell, a random key for the image of that cell under each symmetry."""

    def __reduce__(self) -> tuple[Any, ...]:
        return geometry_of, (self.rows, self.columns, self.k)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Geometry) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash((self.rows, self.columns, self.k))

    def __repr__(self) -> str:
        return f"geometry_of({self.rows}, {self.columns}, {self.k})"

    def lines_through(self, cell: int) -> jit.Array:
        return self.cell_lines[self.first_line[cell] : self.first_line[cell + 1]]

    def cell_of(self, line: int, place: int) -> int:
        return int(self.line_start[line]) + place * int(self.line_step[line])


@lru_cache(maxsize=256)
def geometry_of(rows: int, columns: int, k: int) -> Geometry:
    """The tables for a size that the notation has checked."""
    cells = rows * columns
    geometry = Geometry(rows=rows, columns=columns, k=k, cells=cells)
    row, column = np.divmod(np.arange(cells), columns)
    for direction, (down, right) in enumerate(DIRECTIONS):
        geometry.steps[direction] = down * columns + right
        for way, sign in enumerate((1, -1)):
            distance = sign * np.arange(1, k)[:, None]
            to_row, to_column = row + distance * down, column + distance * right
            inside = (to_row >= 0) & (to_row < rows) & (to_column >= 0) & (to_column < columns)
            geometry.reach[:cells, direction, way] = inside.sum(axis=0)
    _list_lines(geometry)
    from_centre = abs(2 * row - rows + 1) + abs(2 * column - columns + 1)
    geometry.centrality[:cells] = from_centre.max() - from_centre
    keys = np.array([jit.mix(index) for index in range(2 * cells)]).reshape(2, cells)
    geometry.stone_keys[:, :cells] = keys[:, _images(rows, columns)]
    return geometry


def _list_lines(geometry: Geometry) -> None:
    k = geometry.k
    starts, directions = np.nonzero(geometry.reach[: geometry.cells, :, 0] == k - 1)
    steps = geometry.steps[directions]
    geometry.lines = len(starts)
    geometry.line_value = 1 / 10 ** len(str(len(starts)))
    geometry.line_start[: len(starts)] = starts
    geometry.line_step[: len(starts)] = steps
    members = (starts[:, None] + steps[:, None] * np.arange(k)).ravel()
    geometry.cell_lines = (np.argsort(members, kind="stable") // k).astype(np.int16)
    geometry.first_line[1:] = np.bincount(members, minlength=MAX_CELLS).cumsum()


def _images(rows: int, columns: int) -> jit.Array:
    """Each cell's image under each symmetry. An oblong has four, which are listed twice."""
    grid = np.arange(rows * columns).reshape(rows, columns)
    flips = [grid, grid[::-1], grid[:, ::-1], grid[::-1, ::-1]]
    turned = [flip.T if rows == columns else flip for flip in flips]
    return np.stack([image.ravel() for image in flips + turned], axis=1)
