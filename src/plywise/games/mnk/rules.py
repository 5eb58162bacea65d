"""The rules of the m,n,k games. X is player 0 and starts.

Gomoku has three rules. Renju's forbidden moves are illegal, and there is no passing: if Black has
no other move, the game ends, won by White if White has a four and otherwise drawn.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from plywise import games, jit
from plywise.games.mnk import RULES, evaluate, line_counts, renju, threats, vcf
from plywise.games.mnk.bitboards import (
    FEW_WORDS,
    NO_STONES,
    WORDS,
    Bitboard,
    added,
    holds,
    list_cells,
    overlap,
    size,
    united,
)
from plywise.games.mnk.geometry import (
    FREESTYLE,
    MAX_CELLS,
    MAX_LINES,
    NO_CELL,
    RENJU,
    SYMMETRIES,
    Geometry,
)
from plywise.games.mnk.mailbox import MINE, mailbox_of
from plywise.search import hooks
from plywise.search.engine.hooks import UNKNOWN

TICTACTOE_SIZE = (3, 3, 3)
GOMOKU_SIDE, GOMOKU_K = 15, 5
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
    """The `line_counts` of the lines that the player to move can still win on."""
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
        taken = united(united(self.mine, self.theirs), self.forbidden())
        for cell in range(self.geometry.cells):
            if not holds(taken, cell):
                yield cell

    def play(self, move: int) -> Position:
        geometry = self.geometry
        if geometry.rule != FREESTYLE:
            my_lines, their_lines, won = _after_exact(self, move)
        elif geometry.cells <= 64 * FEW_WORDS:  # A constant, so that the loop over words unrolls.
            my_lines, their_lines, won = _after(self, move, FEW_WORDS)
        else:
            my_lines, their_lines, won = _after(self, move, WORDS)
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
        if self.empty == 0:
            return 0.0
        if self.restricted() and _has_no_move(self):
            return -1.0 if line_counts.lacking(self.their_lines, 1) else 0.0
        return None

    def owner(self, cell: int) -> int:
        """The player whose stone is on a cell, or -1."""
        if holds(self.mine, cell):
            return self.player
        return 1 - self.player if holds(self.theirs, cell) else -1

    def restricted(self) -> bool:
        return self.geometry.rule == RENJU and self.player == 0

    def forbidden(self) -> Bitboard:
        """The empty cells on which the player to move may not play."""
        return _forbidden(self) if self.restricted() else NO_STONES

    def foul(self, cell: int) -> str | None:
        """What makes an empty cell forbidden to the player to move, if anything."""
        if not self.restricted():
            return None
        board = mailbox_of(self, np.empty(MAX_LINES, np.int16), np.empty(MAX_CELLS, np.int16))
        return renju.FOULS.get(renju.classify(self.geometry, board.cells, MINE, cell, True))

    def evaluate(self) -> float:
        return hooks.sign(self) * evaluate.open_line_lead(self)

    def count_moves(self) -> int:
        return self.empty - size(self.forbidden()) if self.restricted() else self.empty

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
        geometry = self.geometry
        rows, columns, k, rule = geometry.rows, geometry.columns, geometry.k, geometry.rule
        if k == GOMOKU_K and (rows == columns or rule != FREESTYLE):
            return gomoku_name(rows, columns, rule)
        return "tictactoe" if (rows, columns, k) == TICTACTOE_SIZE else f"mnk:{rows},{columns},{k}"

    def _repr_svg_(self) -> str:
        return games.of(self).notation.svg(self)

    # The hooks of the solvers.

    def proof_moves(self, out: jit.Array) -> int:
        return threats.best_cells(self, out, MAX_CELLS, True)[0]

    def hopeless(self, player: int) -> bool:
        if self.geometry.rule == RENJU and player == 1:  # Black may be forbidden to block.
            return line_counts.open_lines(self.my_lines if self.player else self.their_lines) == 0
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
        spare = 0 if forced else max(0, count - WIDTH)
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
    zobrist = jit.hash_of((geometry.rows, geometry.columns, geometry.k), geometry.rule)
    return Position(NO_STONES, NO_STONES, 0, geometry.cells, lines, lines, False, zobrist, geometry)


def set_up(geometry: Geometry, mine: list[int], theirs: list[int], player: int) -> Position:
    """Any stones at all, with `player` to move. Only the opponent's last is tested for a win."""
    position = empty_board(geometry)
    for side, cells in (player, mine), (1 - player, theirs):
        for cell in cells:
            position = _with_mover(position, side).play(cell)
    return _with_mover(position, player)


def _with_mover(position: Position, player: int) -> Position:
    if position.player == player:
        return position
    mine, theirs, _, empty, my_lines, their_lines, _, zobrist, geometry = position
    return Position(theirs, mine, player, empty, their_lines, my_lines, False, zobrist, geometry)


def gomoku_name(rows: int, columns: int, rule: int) -> str:
    """The shortest name of that game."""
    size = f"{rows}x{columns}" if rows != columns else str(rows) * (rows != GOMOKU_SIDE)
    argument = ",".join(filter(None, (size, RULES[rule] * (rule != FREESTYLE))))
    return f"gomoku:{argument}" if argument else "gomoku"


@jit.inline
def _after(position: Position, move: int, words: int) -> tuple[int, int, bool]:
    """The `line_counts` of the mover and of the opponent after a move, and whether it wins."""
    geometry = position.geometry
    my_lines, their_lines, won = position.my_lines, position.their_lines, False
    for line in jit.numbers(geometry.lines_through(move)):
        mask = geometry.line_masks[line]
        mine, theirs = overlap(position.mine, mask, words), overlap(position.theirs, mask, words)
        my_lines += int(geometry.counts[mine + 1] - geometry.counts[mine]) * (theirs == 0)
        their_lines -= int(geometry.counts[theirs]) * (mine == 0)
        won |= mine + 1 == geometry.k
    return my_lines, their_lines, won


def _after_exact(position: Position, move: int) -> tuple[int, int, bool]:
    """`_after` where a side needs exactly k, so that its own stone closes the lines it flanks."""
    geometry, player = position.geometry, position.player
    my_lines, their_lines, won = position.my_lines, position.their_lines, False
    for line in jit.numbers(geometry.lines_through(move)):
        mask = geometry.line_masks[line]
        mine, theirs = overlap(position.mine, mask), overlap(position.theirs, mask)
        if theirs == 0 and not _flanked(geometry, position.mine, player, line):
            my_lines += int(geometry.counts[mine + 1] - geometry.counts[mine])
            won |= mine + 1 == geometry.k
        if mine == 0 and not _flanked(geometry, position.theirs, 1 - player, line):
            their_lines -= int(geometry.counts[theirs])
    for line in jit.numbers(geometry.flanked_lines[move]):
        if line != NO_CELL and geometry.needs_exactly_k(player):
            mask = geometry.line_masks[line]
            if not (
                overlap(position.theirs, mask) or _flanked(geometry, position.mine, player, line)
            ):
                my_lines -= int(geometry.counts[overlap(position.mine, mask)])
    return my_lines, their_lines, won


def _flanked(geometry: Geometry, stones: Bitboard, player: int, line: int) -> bool:
    if geometry.needs_exactly_k(player):
        for cell in jit.numbers(geometry.line_flanks[line]):
            if cell != NO_CELL and holds(stones, int(cell)):
                return True
    return False


def _forbidden(position: Position) -> Bitboard:
    board = mailbox_of(position, jit.scratch(np.int16, MAX_LINES), jit.scratch(np.int16, MAX_CELLS))
    found = NO_STONES
    for cell in range(position.geometry.cells):
        if board.cells[cell] == 0 and _crowded(position, cell) and board.forbids(cell, MINE):
            found = added(found, cell)
    return found


def _crowded(position: Position, cell: int) -> bool:
    return overlap(position.mine, position.geometry.ray_masks[cell]) >= renju.FEWEST_STONES


def _has_no_move(position: Position) -> bool:
    taken = united(position.mine, position.theirs)
    for cell in range(position.geometry.cells):
        if not (holds(taken, cell) or _crowded(position, cell)):
            return False
    return size(_forbidden(position)) == position.empty


def _add_keys(keys: jit.Array, stones: Bitboard, stone_keys: jit.Array) -> None:
    cells = jit.scratch(np.int64, MAX_CELLS)
    for index in range(list_cells(stones, cells)):
        for symmetry in range(SYMMETRIES):
            keys[symmetry] ^= stone_keys[cells[index], symmetry]
