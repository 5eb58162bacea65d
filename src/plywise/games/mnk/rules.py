"""The rules of the m,n,k games. X is player 0 and starts. A line longer than k wins too."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from plywise import jit
from plywise.games.mnk.geometry import DIRECTIONS, MAX_CELLS, SYMMETRIES, Geometry
from plywise.games.mnk.stones import NO_STONES, Stones, added, holds, list_cells

NAMED_SIZES = {"tictactoe": (3, 3, 3), "gomoku": (15, 15, 5)}
DIRECTION_COUNT = len(DIRECTIONS)


class Position(NamedTuple):
    """A move is the number of a cell. Get positions from `empty_board` and `play`."""

    mine: Stones
    """The stones of the player to move."""
    theirs: Stones
    player: int
    empty: int
    my_open_lines: int
    """The lines that hold no stone of the opponent."""
    their_open_lines: int
    lost: bool
    """Whether the last move made k in a row."""
    digest: int
    geometry: Geometry

    max_moves = MAX_CELLS  # type: ignore[misc]

    def moves(self) -> Iterator[int]:
        for cell in range(self.geometry.cells):
            if not (holds(self.mine, cell) or holds(self.theirs, cell)):
                yield cell

    def play(self, move: int) -> Position:
        geometry = self.geometry
        closed, won = 0, False
        for direction in range(DIRECTION_COUNT):
            step = int(geometry.steps[direction])
            ahead, run_ahead = _look(self.mine, move, step, int(geometry.reach[move, direction, 0]))
            behind, run_behind = _look(
                self.mine, move, -step, int(geometry.reach[move, direction, 1])
            )
            closed += max(0, ahead + behind + 2 - geometry.k)
            won |= run_ahead + run_behind + 1 >= geometry.k
        return Position(
            self.theirs,
            added(self.mine, move),
            1 - self.player,
            self.empty - 1,
            self.their_open_lines - closed,
            self.my_open_lines,
            won,
            self.digest ^ int(geometry.stone_keys[self.player, move, 0]),
            geometry,
        )

    def outcome(self) -> float | None:
        if self.lost:
            return 1.0 if self.player == 1 else -1.0
        return 0.0 if self.empty == 0 else None

    def evaluate(self) -> float:
        """The lines still open to X less those still open to O."""
        lead = self.my_open_lines - self.their_open_lines
        return (lead if self.player == 0 else -lead) * self.geometry.line_value

    def count_moves(self) -> int:
        return self.empty

    def key(self) -> int:
        return self.digest

    def symmetric_key(self) -> int:
        keys = jit.scratch(np.int64, SYMMETRIES)
        for symmetry in range(SYMMETRIES):
            keys[symmetry] = 0
        _add_keys(keys, self.mine, self.geometry.stone_keys[self.player])
        _add_keys(keys, self.theirs, self.geometry.stone_keys[1 - self.player])
        least = keys[0]
        for symmetry in range(1, SYMMETRIES):
            least = min(least, keys[symmetry])
        return int(least)

    def game_name(self) -> str:
        size = (self.geometry.rows, self.geometry.columns, self.geometry.k)
        names = (name for name, named_size in NAMED_SIZES.items() if named_size == size)
        return next(names, "mnk:{},{},{}".format(*size))


def empty_board(geometry: Geometry) -> Position:
    lines = geometry.lines
    return Position(NO_STONES, NO_STONES, 0, geometry.cells, lines, lines, False, 0, geometry)


def _look(stones: Stones, cell: int, step: int, reach: int) -> tuple[int, int]:
    """Going away from `cell`: how many cells come before any of `stones`, and how many of them."""
    distance = 1
    while distance <= reach and not holds(stones, cell + distance * step):
        distance += 1
    if distance > 1:
        return distance - 1, 0
    while distance <= reach and holds(stones, cell + distance * step):
        distance += 1
    return 0, distance - 1


def _add_keys(keys: jit.Array, stones: Stones, stone_keys: jit.Array) -> None:
    cells = jit.scratch(np.int64, MAX_CELLS)
    for index in range(list_cells(stones, cells)):
        for symmetry in range(SYMMETRIES):
            keys[symmetry] ^= stone_keys[cells[index], symmetry]
