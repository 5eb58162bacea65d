"""Boards, cells, and the position as a player sees it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from plywise import games
from plywise import text as texts
from plywise.errors import InputError, LimitError, PositionError

Cell = tuple[int, int]
"""Row and column, from 0 at the top left."""

MAX_SIDE = 255

COVERED, FLAG, QUESTION = ".", "F", "?"
BURIED = "*"
"""A hidden cell that holds a mine, in a position that comes with its layout."""
HIDDEN_SYMBOLS = COVERED + FLAG + BURIED
DIGITS = "012345678"

_SYMBOLS = re.compile(r"[0-8.F*]+")
_DIMENSIONS = re.compile(r"([0-9]{1,9}) ?[x×] ?([0-9]{1,9}) ?[x×/:,] ?([0-9]{1,9})", re.IGNORECASE)
_STANDARD = {"beginner": "9x9x10", "intermediate": "16x16x40", "expert": "30x16x99"}


def label(cell: Cell) -> str:
    return f"({cell[0]},{cell[1]})"


def as_json(cells: Iterable[Cell]) -> list[list[int]]:
    return [list(cell) for cell in sorted(cells)]


@dataclass(frozen=True)
class Size:
    rows: int
    columns: int
    mines: int

    def __post_init__(self) -> None:
        board = f"a board {self.columns:,} wide and {self.rows:,} high"
        if min(self.rows, self.columns) < 1:
            raise PositionError(f"{board} has no cells")
        if max(self.rows, self.columns) > MAX_SIDE:
            raise LimitError(f"{board} is over the limit of {MAX_SIDE} cells a side")
        if not 0 <= self.mines <= self.rows * self.columns:
            raise PositionError(f"{board} cannot hold {self.mines:,} mines")

    def __str__(self) -> str:
        return f"{self.columns}x{self.rows}x{self.mines}"

    @classmethod
    def spelled(cls, text: str) -> Self | None:
        """The size in "WIDTHxHEIGHTxMINES", or None if the text is something else."""
        found = _DIMENSIONS.fullmatch(text)
        return cls(int(found[2]), int(found[1]), int(found[3])) if found else None

    @classmethod
    def parse(cls, text: str) -> Self:
        name = texts.one_line(text).lower()
        size = cls.spelled(_STANDARD.get(name, name))
        if size is None:
            raise InputError(
                f"size must be {', '.join(_STANDARD)} or WIDTHxHEIGHTxMINES, such as 30x16x99, "
                f"not {texts.quoted(text)}"
            )
        return size

    def neighbours(self, cell: Cell) -> list[Cell]:
        row, column = cell
        return [
            (near_row, near_column)
            for near_row in range(max(row - 1, 0), min(row + 2, self.rows))
            for near_column in range(max(column - 1, 0), min(column + 2, self.columns))
            if near_row != row or near_column != column
        ]


@dataclass(frozen=True)
class Position:
    """Always well formed, so that compiled code may be given it. Its numbers may still conflict."""

    grid: tuple[str, ...]
    """One string a row, of digits, COVERED, FLAG and BURIED."""
    mines: int
    """The total, flagged or not."""

    def __post_init__(self) -> None:
        if not isinstance(self.mines, int) or len(set(map(len, self.grid))) != 1:
            raise PositionError("a position needs rows of one length and a whole number of mines")
        if not _SYMBOLS.fullmatch("".join(self.grid)):
            raise PositionError("a position's cells are 0 to 8, '.', 'F' and '*'")
        object.__setattr__(self, "grid", tuple(self.grid))
        _ = self.size

    @classmethod
    def covered(cls, size: Size) -> Self:
        return cls((COVERED * size.columns,) * size.rows, size.mines)

    def game_name(self) -> str:
        return "minesweeper"

    def _repr_svg_(self) -> str:
        return games.of(self).notation.svg(self)

    @property
    def size(self) -> Size:
        return Size(len(self.grid), len(self.grid[0]), self.mines)

    def __getitem__(self, cell: Cell) -> str:
        return self.grid[cell[0]][cell[1]]

    def cells(self, symbols: str) -> Iterator[Cell]:
        """Those that show one of the symbols, in reading order."""
        for row, line in enumerate(self.grid):
            yield from ((row, column) for column, symbol in enumerate(line) if symbol in symbols)

    def count(self, symbols: str) -> int:
        return sum(map("".join(self.grid).count, symbols))

    @property
    def untouched(self) -> bool:
        return self.count(HIDDEN_SYMBOLS) == len(self.grid) * len(self.grid[0])

    @property
    def cleared(self) -> bool:
        return self.count(HIDDEN_SYMBOLS) == self.mines

    def marked(self, cells: Iterable[Cell], symbol: str) -> Self:
        grid = [list(line) for line in self.grid]
        for row, column in cells:
            grid[row][column] = symbol
        return type(self)(tuple(map("".join, grid)), self.mines)
