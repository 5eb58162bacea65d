"""The history heuristics, which order moves, and correction history, which adjusts the eval.

The gravity formula and the correction's bonus follow Stockfish.
"""

import numpy as np

from plywise import jit
from plywise.games.chess.engine import tuning
from plywise.games.chess.rules import Position
from plywise.games.chess.rules.pieces import origin_of, target_of
from plywise.jit import bits, mul, shr

PIECE_TO_SIZE = 1024
NO_PIECE_TO = 0
_CORRECTION_BITS = 14
_CORRECTIONS = 5


def piece_to_of(position: Position, move: int) -> int:
    """The (side, piece, target square) index of continuation and capture history."""
    return position.player << 9 | position.piece_on(origin_of(move)) << 6 | target_of(move)


def history_bonus(depth: int, slope: int) -> int:
    return min(slope * (2 * depth - 1) >> 1, tuning.MAX_HISTORY_BONUS)


def _apply_gravity(table: jit.Array, index: int, bonus: int, limit: int) -> None:
    """History gravity: the nearer an entry is to its limit, the less it moves that way."""
    table[index] += bonus - int(int(table[index]) * abs(bonus) / limit)


def quiet_index_of(position: Position, move: int, attacked: int) -> int:
    """Butterfly history, split by whether the origin and the target are attacked."""
    threat = (attacked >> origin_of(move) & 1) << 1 | attacked >> target_of(move) & 1
    return ((position.player & 1) << 2 | threat) << 12 | move & 4095


def _noisy_index(position: Position, move: int) -> int:
    return (piece_to_of(position, move) & PIECE_TO_SIZE - 1) << 3 | position.victim(move) & 7


def _continuation_index(earlier: int, piece_to: int) -> int:
    return (earlier & PIECE_TO_SIZE - 1) * PIECE_TO_SIZE | piece_to & PIECE_TO_SIZE - 1


def _correction_indexes(position: Position, last_two: int) -> tuple[int, int, int, int, int]:
    """The pawn, the two non-pawn, the major piece and the continuation correction histories."""
    pieces = position.occupied ^ position.pawns
    return (
        _slot(0, position, position.pawns, position.pawns & position.ours),
        _slot(1, position, pieces & position.ours, position.middle & position.ours),
        _slot(2, position, pieces & position.theirs, position.middle & position.theirs),
        _slot(3, position, position.high, position.high & position.ours),
        _slot(4, position, last_two, 0),
    )


def _slot(table: int, position: Position, first: int, second: int) -> int:
    spread = mul(first ^ shr(first, 29), bits.GOLDEN) ^ second ^ shr(second, 31)
    place = shr(mul(spread, bits.GOLDEN), 64 - _CORRECTION_BITS)
    return (2 * table + (position.player & 1)) << _CORRECTION_BITS | place


class History(jit.Struct):
    """`previous` is the piece-to indexes of the moves one, two and four plies earlier."""

    quiet: jit.Array = jit.array(np.int16, 8 << 12)
    noisy: jit.Array = jit.array(np.int16, PIECE_TO_SIZE << 3)
    continuation: jit.Array = jit.array(np.int16, PIECE_TO_SIZE * PIECE_TO_SIZE)
    corrections: jit.Array = jit.array(np.int16, 2 * _CORRECTIONS << _CORRECTION_BITS)

    def clear(self) -> None:
        for table in (self.quiet, self.noisy, self.continuation, self.corrections):
            table.fill(0)

    @jit.inline
    def quiet_score(
        self, position: Position, move: int, attacked: int, previous: tuple[int, int, int]
    ) -> int:
        piece_to = piece_to_of(position, move)
        return (
            int(self.quiet[quiet_index_of(position, move, attacked)])
            + int(self.continuation[_continuation_index(previous[0], piece_to)])
            + int(self.continuation[_continuation_index(previous[1], piece_to)])
            + (int(self.continuation[_continuation_index(previous[2], piece_to)]) >> 1)
        )

    def noisy_score(self, position: Position, move: int) -> int:
        return int(self.noisy[_noisy_index(position, move)])

    def update_quiet(
        self,
        position: Position,
        move: int,
        attacked: int,
        previous: tuple[int, int, int],
        bonus: int,
    ) -> None:
        self.update_butterfly(quiet_index_of(position, move, attacked), bonus)
        self.update_continuation(piece_to_of(position, move), previous, bonus)

    def update_butterfly(self, quiet_index: int, bonus: int) -> None:
        _apply_gravity(self.quiet, quiet_index, bonus, tuning.HISTORY_LIMIT)

    def update_continuation(
        self, piece_to: int, previous: tuple[int, int, int], bonus: int
    ) -> None:
        for earlier in previous:
            if earlier != NO_PIECE_TO:
                _apply_gravity(
                    self.continuation,
                    _continuation_index(earlier, piece_to),
                    bonus,
                    tuning.HISTORY_LIMIT,
                )

    def update_noisy(self, position: Position, move: int, bonus: int) -> None:
        _apply_gravity(self.noisy, _noisy_index(position, move), bonus, tuning.HISTORY_LIMIT)

    @jit.inline
    def correction(self, position: Position, previous: tuple[int, int, int]) -> int:
        """Grows with how far searches of similar positions have beaten their static eval."""
        total = 0
        for index in _correction_indexes(position, _continuation_index(previous[1], previous[0])):
            total += int(self.corrections[index])
        return total

    def update_correction(
        self, position: Position, previous: tuple[int, int, int], error: int, depth: int
    ) -> None:
        most = tuning.CORRECTION_LIMIT // 4
        bonus = max(-most, min(int(error * depth / 8), most))
        for index in _correction_indexes(position, _continuation_index(previous[1], previous[0])):
            _apply_gravity(self.corrections, index, bonus, tuning.CORRECTION_LIMIT)
