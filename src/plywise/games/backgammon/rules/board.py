"""Checkers as bit planes, so that one operation looks at all the points of a side.

Each side counts from its own home: bit 0 is its 1 point, bit 23 its 24 point and bit 24 the bar.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plywise import jit

CHECKERS = 15
POINTS = 24
HOME_POINTS = 6
BAR = 24
"""The bar's index. A point's index is one less than its number."""

ON_BAR = 1 << BAR
ALL_POINTS = ON_BAR - 1
HOME = (1 << HOME_POINTS) - 1
EVERYWHERE = ALL_POINTS | ON_BAR
FAR_HOME = EVERYWHERE & -(1 << (POINTS - HOME_POINTS))
"""The opponent's home board and the bar, where a checker loses a backgammon."""

_HALF = POINTS // 2
_HALF_MASK = (1 << _HALF) - 1
_REVERSED = np.sum(
    (np.arange(1 << _HALF)[:, None] >> np.arange(_HALF) & 1) << np.arange(_HALF)[::-1], axis=1
).astype(np.int16)
_NUMBER_BITS = tuple(
    sum(1 << index for index in range(BAR + 1) if index + 1 >> place & 1) for place in range(5)
)
_PLANE = 32


def mirrored(points: int) -> int:
    """The same points as the other side numbers them. The bar is left out."""
    near, far = points & _HALF_MASK, points >> _HALF & _HALF_MASK
    return int(_REVERSED[near]) << _HALF | int(_REVERSED[far])


def _sum_of_numbers(points: int) -> int:
    total = 0
    for place in range(len(_NUMBER_BITS)):
        total += jit.popcount(points & _NUMBER_BITS[place]) << place
    return total


class Side(NamedTuple):
    """One player's checkers. The four planes spell each point's count in binary."""

    ones: int
    twos: int
    fours: int
    eights: int

    def occupied(self) -> int:
        return self.ones | self.twos | self.fours | self.eights

    def made(self) -> int:
        """The points with two checkers or more."""
        return (self.twos | self.fours | self.eights) & ALL_POINTS

    def blots(self) -> int:
        return self.ones & ~(self.twos | self.fours | self.eights) & ALL_POINTS

    def spares(self) -> int:
        """The points from which a checker can go without giving up a made point."""
        return self.ones | self.fours | self.eights

    def on(self, index: int) -> int:
        return (
            (self.ones >> index & 1)
            | (self.twos >> index & 1) << 1
            | (self.fours >> index & 1) << 2
            | (self.eights >> index & 1) << 3
        )

    def within(self, points: int) -> int:
        """The number of checkers on a set of points."""
        return (
            jit.popcount(self.ones & points)
            + 2 * jit.popcount(self.twos & points)
            + 4 * jit.popcount(self.fours & points)
            + 8 * jit.popcount(self.eights & points)
        )

    def off(self) -> int:
        return CHECKERS - self.within(EVERYWHERE)

    def pips(self) -> int:
        return self.pips_beyond(0)

    def pips_beyond(self, number: int) -> int:
        """The pips that it takes to bring every checker to the point of that number, or nearer."""
        return (
            _sum_of_numbers(self.ones >> number)
            + 2 * _sum_of_numbers(self.twos >> number)
            + 4 * _sum_of_numbers(self.fours >> number)
            + 8 * _sum_of_numbers(self.eights >> number)
        )

    def only(self, points: int) -> Side:
        return Side(
            self.ones & points, self.twos & points, self.fours & points, self.eights & points
        )

    def plus(self, points: int) -> Side:
        """With one more checker on each of a set of points."""
        to_twos = self.ones & points
        to_fours = self.twos & to_twos
        to_eights = self.fours & to_fours
        return Side(
            self.ones ^ points, self.twos ^ to_twos, self.fours ^ to_fours, self.eights ^ to_eights
        )

    def minus(self, points: int) -> Side:
        """With one checker fewer on each of a set of occupied points."""
        to_twos = ~self.ones & points
        to_fours = ~self.twos & to_twos
        to_eights = ~self.fours & to_fours
        return Side(
            self.ones ^ points, self.twos ^ to_twos, self.fours ^ to_fours, self.eights ^ to_eights
        )

    def changes(self, other: Side) -> int:
        """The points on which two arrangements differ."""
        low = (self.ones ^ other.ones) | (self.twos ^ other.twos)
        return low | (self.fours ^ other.fours) | (self.eights ^ other.eights)

    def digest(self, seed: int) -> int:
        low = jit.mix(seed ^ (self.ones | self.twos << _PLANE))
        return jit.mix(low ^ (self.fours | self.eights << _PLANE))

    def counts(self) -> list[int]:
        """The checkers on the 24 points and then on the bar."""
        return [self.on(index) for index in range(BAR + 1)]


def side_of(counts: Sequence[int]) -> Side:
    """The inverse of `Side.counts`. No count may be above 15."""
    return Side(
        *(
            sum((int(count) >> place & 1) << index for index, count in enumerate(counts))
            for place in range(4)
        )
    )


class Board(NamedTuple):
    """Both sides' checkers, as seen by the player whose turn it is."""

    mover: Side
    other: Side

    def swapped(self) -> Board:
        return Board(self.other, self.mover)

    def is_over(self) -> bool:
        return self.mover.occupied() == 0 or self.other.occupied() == 0

    def is_race(self) -> bool:
        """Whether the sides have passed each other. The game must not be over."""
        return jit.highest(self.mover.occupied()) + jit.highest(self.other.occupied()) < POINTS

    def is_bearoff(self) -> bool:
        return self.mover.occupied() | self.other.occupied() <= HOME

    def points_won(self) -> int:
        """1, 2 or 3 if the mover has won, the negative if the other side has, else 0."""
        if self.other.occupied() == 0:
            return -points_lost(self.mover)
        return points_lost(self.other) if self.mover.occupied() == 0 else 0

    def digest(self) -> int:
        return self.other.digest(self.mover.digest(0))


def points_lost(side: Side) -> int:
    """What a side pays if its opponent bears off now: a single game, a gammon or a backgammon."""
    if side.off() > 0:
        return 1
    return 3 if side.occupied() & FAR_HOME else 2


_AT_START = side_of([{5: 5, 7: 3, 12: 5, 23: 2}.get(index, 0) for index in range(BAR + 1)])
START = Board(_AT_START, _AT_START)

BOARD_WORDS = 8


def store(board: Board, row: jit.Array) -> None:
    """Writes a board into `BOARD_WORDS` 32-bit integers."""
    row[0], row[1], row[2], row[3] = board.mover
    row[4], row[5], row[6], row[7] = board.other


def stored(row: jit.Array) -> Board:
    return Board(
        Side(int(row[0]), int(row[1]), int(row[2]), int(row[3])),
        Side(int(row[4]), int(row[5]), int(row[6]), int(row[7])),
    )


def stacked(boards: Sequence[Board]) -> jit.Array:
    """Boards stored one a row."""
    return np.array([(*board.mover, *board.other) for board in boards], np.int32)
