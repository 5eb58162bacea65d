"""The hidden side of a game: where the mines are, and what opening a cell shows."""

from collections.abc import Callable

import numpy as np

from plywise.games.minesweeper.rules import Cell, Size
from plywise.games.minesweeper.solver import cells_where
from plywise.jit import Array


def nearby(chosen: Array) -> Array:
    """For each cell, how many of it and its neighbours are chosen."""
    padded = np.pad(chosen, 1).astype(np.int8)
    across = padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]
    counts: Array = across[:-2] + across[1:-1] + across[2:]
    return counts


class Minefield:
    def __init__(self, mined: Array) -> None:
        rows, columns = mined.shape
        self.mined = mined
        self.size = Size(rows, columns, int(mined.sum()))
        self.numbers = nearby(mined)

    @property
    def mines(self) -> list[Cell]:
        return cells_where(self.mined)

    def flood(self, start: Cell, is_open: Callable[[Cell], bool]) -> set[Cell]:
        """The cells that a click on a safe cell opens."""
        opened, waiting = {start}, [start]
        while waiting:
            cell = waiting.pop()
            if self.numbers[cell] == 0:
                near = self.size.neighbours(cell)
                fresh = [other for other in near if other not in opened and not is_open(other)]
                opened.update(fresh)
                waiting += fresh
        return opened

    def clicks_left(self, opened: Array) -> int:
        """The fewest clicks, with no chords, that finish from here: at the start, the 3BV."""
        opened, clicks = opened.copy(), 0
        for zero in cells_where(self.numbers == 0):
            if not opened[zero]:
                clicks += 1
                for cell in self.flood(zero, opened.__getitem__):
                    opened[cell] = True
        return clicks + int((~opened & ~self.mined).sum())
