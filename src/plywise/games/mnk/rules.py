"""The rules of the m,n,k games. X is player 0 and starts. A line longer than k wins too."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from plywise import games, jit
from plywise.games.mnk import evaluate, line_counts, threats, vcf
from plywise.games.mnk.bitboards import NO_STONES, Bitboard, added, holds, list_cells, overlap
from plywise.games.mnk.geometry import MAX_CELLS, SYMMETRIES, Geometry
from plywise.search import hooks
from plywise.search.engine.hooks import UNKNOWN

NAMED_SIZES = {"tictactoe": (3, 3, 3), "gomoku": (15, 15, 5)}
WIDTH = 12
"""The quiet moves that the engine tries in a position, unless they all lose."""
FEW_CELLS = 25
"""With no more empty cells than this, the engine tries them all."""


class Position(NamedTuple):
    """A move is the number of a cell. Get positions from `empty_board` and `play`."""

    mine: Bitboard
    """The stones of the player to move."""
    theirs: Bitboard
    player: int
    empty: int
    my_lines: int
    """The `line_counts` of the lines that hold no stone of the opponent."""
    their_lines: int
    lost: bool
    """Whether the last move made k in a row."""
    zobrist: int
    geometry: Geometry

    if not TYPE_CHECKING:  # type: ignore[misc]  # mypy would take constants for fields.
        max_moves = MAX_CELLS
        ordered_moves = True
        full_depth_moves = 3
        quiescence_depth = 8

    def moves(self) -> Iterator[int]:
        for cell in range(self.geometry.cells):
            if not (holds(self.mine, cell) or holds(self.theirs, cell)):
                yield cell

    def play(self, move: int) -> Position:
        geometry = self.geometry
        my_lines, their_lines, won = self.my_lines, self.their_lines, False
        for line in jit.numbers(geometry.lines_through(move)):
            mask = geometry.line_masks[line]
            mine, theirs = overlap(self.mine, mask), overlap(self.theirs, mask)
            my_lines += int(geometry.counts[mine + 1] - geometry.counts[mine]) * (theirs == 0)
            their_lines -= int(geometry.counts[theirs]) * (mine == 0)
            won |= mine + 1 == geometry.k
        return Position(
            self.theirs,
            added(self.mine, move),
            1 - self.player,
            self.empty - 1,
            their_lines,
            my_lines,
            won,
            self.zobrist ^ int(geometry.stone_keys[self.player, move, 0]),
            geometry,
        )

    def outcome(self) -> float | None:
        if self.lost:
            return 1.0 if self.player == 1 else -1.0
        return 0.0 if self.empty == 0 else None

    def evaluate(self) -> float:
        return hooks.sign(self) * evaluate.open_line_lead(self)

    def count_moves(self) -> int:
        return self.empty

    def key(self) -> int:
        return self.zobrist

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

    def _repr_svg_(self) -> str:
        return games.of(self).notation.svg(self)

    # The hooks of the solvers.

    def proof_moves(self, out: jit.Array) -> int:
        return threats.best_cells(self, out, MAX_CELLS, True)[0]

    def hopeless(self, player: int) -> bool:
        to_move = player == self.player
        return evaluate.can_be_blocked(self.my_lines if to_move else self.their_lines, to_move)

    # The hooks of the engine.

    def engine_evaluate(self) -> float:
        if self.geometry.k <= 3:
            return self.evaluate()
        return hooks.sign(self) * evaluate.weighted_lead(self)

    def search_moves(self, out: jit.Array) -> int:
        narrow = self.empty > FEW_CELLS
        return threats.best_cells(self, out, WIDTH if narrow else MAX_CELLS, not narrow)[0]

    def spare_moves(self, out: jit.Array) -> int:
        if self.empty <= FEW_CELLS or self.forced():
            return 0
        count, forced = threats.best_cells(self, out, MAX_CELLS, False)
        spare = 0 if forced else count - WIDTH
        for index in range(spare):
            out[index] = out[index + WIDTH]
        return spare

    def forced(self) -> bool:
        return line_counts.lacking(self.their_lines, 1) > 0 or threats.faces_double(self)

    def probe(self) -> tuple[float, int]:
        if line_counts.lacking(self.my_lines, 1):
            return 1.0 * hooks.sign(self), 1
        if line_counts.open_lines(self.my_lines) + line_counts.open_lines(self.their_lines) == 0:
            return 0.0, 0
        return UNKNOWN

    def probe_leaf(self) -> tuple[float, int]:
        plies = 0 if line_counts.lacking(self.their_lines, 1) else vcf.probe(self)
        return (1.0 * hooks.sign(self), plies) if plies else UNKNOWN


def empty_board(geometry: Geometry) -> Position:
    lines = geometry.lines * int(geometry.counts[0])
    zobrist = jit.hash_of((geometry.rows, geometry.columns, geometry.k))
    return Position(NO_STONES, NO_STONES, 0, geometry.cells, lines, lines, False, zobrist, geometry)


def _add_keys(keys: jit.Array, stones: Bitboard, stone_keys: jit.Array) -> None:
    cells = jit.scratch(np.int64, MAX_CELLS)
    for index in range(list_cells(stones, cells)):
        for symmetry in range(SYMMETRIES):
            keys[symmetry] ^= stone_keys[cells[index], symmetry]
