"""What a thread has learned in searching: which moves refute, and where the evaluation errs."""

import numpy as np

from plywise import jit
from plywise.games.chess.engine import tuning
from plywise.games.chess.pieces import origin_of, target_of
from plywise.games.chess.rules import Position
from plywise.jit import bits, mul, shr

GESTURES = 1024
NO_GESTURE = 0
_CORRECTION_BITS = 14
_CORRECTIONS = 4


def gesture_of(position: Position, move: int) -> int:
    """A move as who moves what where: what it has in common with its like in other positions."""
    return position.player << 9 | position.piece_on(origin_of(move)) << 6 | target_of(move)


def bonus_for(depth: int) -> int:
    return min(tuning.BONUS_SLOPE * depth + tuning.BONUS_BASE, tuning.BONUS_MOST)


def _nudge(table: jit.Array, index: int, bonus: int, limit: int) -> None:
    """The nearer an entry is to its limit, the less it moves that way."""
    table[index] += bonus - int(int(table[index]) * abs(bonus) / limit)


def _quiet_index(position: Position, move: int, attacked: int) -> int:
    """Fleeing an attack, or walking into one, makes a move a different move."""
    threat = (attacked >> origin_of(move) & 1) << 1 | attacked >> target_of(move) & 1
    return ((position.player & 1) << 2 | threat) << 12 | move & 4095


def _noisy_index(position: Position, move: int) -> int:
    return (gesture_of(position, move) & GESTURES - 1) << 3 | position.victim(move) & 7


def _pair(earlier: int, gesture: int) -> int:
    return (earlier & GESTURES - 1) * GESTURES | gesture & GESTURES - 1


def _correction_indexes(position: Position, last_two: int) -> tuple[int, int, int, int]:
    """Positions are alike in their pawns, in either side's pieces, or in how they arose."""
    pieces = position.occupied ^ position.pawns
    return (
        _slot(0, position, position.pawns, position.pawns & position.ours),
        _slot(1, position, pieces & position.ours, position.middle & position.ours),
        _slot(2, position, pieces & position.theirs, position.middle & position.theirs),
        _slot(3, position, last_two, 0),
    )


def _slot(table: int, position: Position, first: int, second: int) -> int:
    spread = mul(first ^ shr(first, 29), bits.GOLDEN) ^ second ^ shr(second, 31)
    place = shr(mul(spread, bits.GOLDEN), 64 - _CORRECTION_BITS)
    return (2 * table + (position.player & 1)) << _CORRECTION_BITS | place


class History(jit.Struct):
    """`before` is the gestures played one, two and four plies earlier."""

    quiet: jit.Array = jit.array(np.int16, 8 << 12)
    noisy: jit.Array = jit.array(np.int16, GESTURES << 3)
    follow_ups: jit.Array = jit.array(np.int16, GESTURES * GESTURES)
    corrections: jit.Array = jit.array(np.int16, 2 * _CORRECTIONS << _CORRECTION_BITS)

    def clear(self) -> None:
        for table in (self.quiet, self.noisy, self.follow_ups, self.corrections):
            table.fill(0)

    @jit.inline
    def of_quiet(
        self, position: Position, move: int, attacked: int, before: tuple[int, int, int]
    ) -> int:
        gesture = gesture_of(position, move)
        return (
            int(self.quiet[_quiet_index(position, move, attacked)])
            + int(self.follow_ups[_pair(before[0], gesture)])
            + int(self.follow_ups[_pair(before[1], gesture)])
            + (int(self.follow_ups[_pair(before[2], gesture)]) >> 1)
        )

    def of_noisy(self, position: Position, move: int) -> int:
        return int(self.noisy[_noisy_index(position, move)])

    def reward_quiet(
        self, position: Position, move: int, attacked: int, before: tuple[int, int, int], bonus: int
    ) -> None:
        _nudge(self.quiet, _quiet_index(position, move, attacked), bonus, tuning.HISTORY_LIMIT)
        self.reward_follow_up(gesture_of(position, move), before, bonus)

    def reward_follow_up(self, gesture: int, before: tuple[int, int, int], bonus: int) -> None:
        for earlier in before:
            if earlier != NO_GESTURE:
                _nudge(self.follow_ups, _pair(earlier, gesture), bonus, tuning.HISTORY_LIMIT)

    def reward_noisy(self, position: Position, move: int, bonus: int) -> None:
        _nudge(self.noisy, _noisy_index(position, move), bonus, tuning.HISTORY_LIMIT)

    @jit.inline
    def correction(self, position: Position, before: tuple[int, int, int]) -> int:
        """By how much searches of like positions have beaten their evaluation."""
        total = 0
        for index in _correction_indexes(position, _pair(before[1], before[0])):
            total += int(self.corrections[index])
        return int(total / tuning.CORRECTION_DIVISOR)

    def correct(
        self, position: Position, before: tuple[int, int, int], error: int, depth: int
    ) -> None:
        most = tuning.CORRECTION_LIMIT // 4
        bonus = max(-most, min(int(error * depth / 8), most))
        for index in _correction_indexes(position, _pair(before[1], before[0])):
            _nudge(self.corrections, index, bonus, tuning.CORRECTION_LIMIT)
