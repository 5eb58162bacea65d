"""The shape of an m,n,k board, as tables. Every size shares one compiled version of the rules."""

from __future__ import annotations

from functools import lru_cache
from itertools import product

import numpy as np

from plywise import jit
from plywise.games.mnk import line_counts
from plywise.games.mnk.bitboards import WORDS

MAX_SIDE = 22
MAX_CELLS = MAX_SIDE * MAX_SIDE
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))
"""As steps of (row, column)."""
MAX_LINES = 4 * MAX_CELLS
SYMMETRIES = 8
NO_CELL = -1
REACH = 5
"""How far along a direction a stone can matter to a five, as part of it or as its flank."""
FREESTYLE, STANDARD, RENJU = range(3)
"""An overline wins; it wins for neither side; it wins for White, and Black has forbidden moves."""


class Geometry(jit.Struct):
    """Cells are numbered row by row from the top left. A line is any k cells in a row."""

    rows: int
    columns: int
    k: int
    rule: int
    cells: int
    lines: int
    line_value: float
    """What `evaluate` gives an open line: a power of ten that keeps the total below 1."""
    line_cells: jit.Array = jit.buffer(np.uint16, 2)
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
    # The rest are empty under the freestyle rule. Off the board is NO_CELL.
    line_flanks: jit.Array = jit.buffer(np.int16, 2)
    """The cell before each line and the cell after it."""
    flanked_lines: jit.Array = jit.buffer(np.int16, 2)
    """For each cell, the lines that it flanks, padded with NO_CELL."""
    rays: jit.Array = jit.buffer(np.int16, 3)
    """For each cell and direction, the cells from REACH before it to REACH after it."""
    ray_masks: jit.Array = jit.buffer(np.int64, 2)

    def __reduce__(self) -> tuple[object, ...]:
        return geometry_of, (self.rows, self.columns, self.k, self.rule)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Geometry) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash(self.__reduce__())

    def __repr__(self) -> str:
        return f"geometry_of({self.rows}, {self.columns}, {self.k}, {self.rule})"

    def lines_through(self, cell: int) -> jit.Array:
        return self.cell_lines[self.first_line[cell] : self.first_line[cell + 1]]

    def needs_exactly_k(self, player: int) -> bool:
        return self.rule == STANDARD or (self.rule == RENJU and player == 0)


@lru_cache(maxsize=256)
def geometry_of(rows: int, columns: int, k: int, rule: int = FREESTYLE) -> Geometry:
    """The tables for a size that the notation has checked."""
    cells, members = rows * columns, _lines(rows, columns, k)
    geometry = Geometry(
        rows=rows,
        columns=columns,
        k=k,
        rule=rule,
        cells=cells,
        lines=len(members),
        line_value=1 / 10 ** len(str(len(members))),
        line_cells=members,
        line_masks=_masks(members),
        cell_lines=(np.argsort(members.ravel(), kind="stable") // k).astype(np.uint16),
    )
    geometry.first_line[1:] = np.bincount(members.ravel(), minlength=MAX_CELLS).cumsum()
    geometry.counts[: k + 1] = [line_counts.of_line(k - held) for held in range(k + 1)]
    keys = np.array([jit.mix(index) for index in range(2 * cells)]).reshape(2, cells)
    geometry.stone_keys[:, :cells] = keys[:, _images(rows, columns)]
    row, column = np.divmod(np.arange(cells), columns)
    from_centre = abs(2 * row - rows + 1) + abs(2 * column - columns + 1)
    geometry.centrality[:cells] = from_centre.max() - from_centre
    if rule != FREESTYLE:
        _add_flanks(geometry)
    return geometry


def _masks(members: jit.Array) -> jit.Array:
    """Each row of cells as a bitboard."""
    inside = np.zeros((len(members), 64 * WORDS), np.bool_)
    np.put_along_axis(inside, members, True, axis=1)
    inside[:, NO_CELL] = False
    return np.packbits(inside, axis=1, bitorder="little").view("<i8").astype(np.int64)


def _add_flanks(geometry: Geometry) -> None:
    rows, columns, cells = geometry.rows, geometry.columns, geometry.cells
    padded = np.pad(
        np.arange(cells, dtype=np.int16).reshape(rows, columns),
        REACH,
        "constant",
        constant_values=NO_CELL,
    )
    row, column = np.divmod(np.arange(cells)[:, None, None], columns)
    down, right = np.multiply.outer(np.transpose(DIRECTIONS), np.arange(-REACH, REACH + 1))
    geometry.rays = rays = padded[REACH + row + down, REACH + column + right]
    geometry.ray_masks = _masks(rays.reshape(cells, -1))
    geometry.line_flanks = np.empty((geometry.lines, 2), np.int16)
    geometry.flanked_lines = np.full((cells, 2 * len(DIRECTIONS)), NO_CELL, np.int16)
    for line, (first, second, *_) in enumerate(geometry.line_cells):
        direction = list(rays[first, :, REACH + 1]).index(second)
        for end, cell in enumerate(rays[first, direction, [REACH - 1, REACH + geometry.k]]):
            geometry.line_flanks[line, end] = cell
            if cell != NO_CELL:
                geometry.flanked_lines[cell, 2 * direction + end] = line


def _lines(rows: int, columns: int, k: int) -> jit.Array:
    """The cells of each line. A line of one cell is listed once, not in each direction."""
    lines = dict.fromkeys(
        tuple((row + step * down) * columns + column + step * right for step in range(k))
        for (down, right), row, column in product(DIRECTIONS, range(rows), range(columns))
        if row + (k - 1) * down < rows and 0 <= column + (k - 1) * right < columns
    )
    return np.array(list(lines), np.uint16)


def _images(rows: int, columns: int) -> jit.Array:
    """Each cell's image under each symmetry. An oblong has four, which are listed twice."""
    grid = np.arange(rows * columns).reshape(rows, columns)
    flips = [grid, grid[::-1], grid[:, ::-1], grid[::-1, ::-1]]
    turned = [flip.T if rows == columns else flip for flip in flips]
    return np.stack([image.ravel() for image in flips + turned], axis=1)
