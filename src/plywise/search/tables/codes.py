"""A table's bytes. Each is a result for the side to move, and a better result is a higher code.

A win in p moves is `NOW - p`, a loss in p moves is `p - NOW`, and a draw is 0.
"""

import numpy as np

from plywise import jit
from plywise.errors import LimitError

DRAW = 0
NOW = 127
UNUSED = -128
"""Stands under a number that no position has."""


def of_outcome(outcome: float) -> int:
    return NOW * (int(outcome > 0) - int(outcome < 0))


def before(code: int) -> int:
    """The result of a move, for the side that makes it, from that of the position after it."""
    if abs(code) == 1:
        raise LimitError("a win takes over 126 moves, which is the most that a table can hold")
    return int(code > 0) - int(code < 0) - code


def outcome_of(code: int) -> float:
    return float(int(code > 0) - int(code < 0))


def plies_of(code: int) -> int:
    return NOW - abs(code) if code else 0


def census(codes: jit.Array) -> tuple[int, int, int]:
    """How many positions are won, drawn and lost."""
    won, drawn = np.count_nonzero(codes > 0), np.count_nonzero(codes == DRAW)
    return int(won), int(drawn), int(np.count_nonzero(codes != UNUSED) - won - drawn)


def longest(codes: jit.Array) -> int:
    """The moves that the longest win or loss takes."""
    sizes = np.abs(codes)  # UNUSED wraps to itself.
    return NOW - int(sizes.min(where=sizes > 0, initial=NOW))
