"""How a Syzygy table numbers its positions, up to the board's symmetries.

The men fall into groups, and an index is a number with one digit for each group. The leading group
breaks the symmetry: it is the pawns of one side or, without pawns, the first two or three men. Each
other group is some like men, numbered by the combinatorial number system.
"""

import math
from functools import cache

import numpy as np

from plywise import jit
from plywise.games.chess.rules.attacks import distance

MAX_MEN = 5
"""Larger tables take too much memory to be read whole, and are used only at the root."""

BINOMIAL = np.array([[math.comb(n, k) for n in range(64)] for k in range(MAX_MEN + 1)])

_PAWN_SQUARES = [
    8 * rank + file ^ side for file in range(4) for rank in range(1, 7) for side in (0, 7)
]
PAWN_ORDER = np.zeros(64, np.int64)
"""From 47 down: files from the edge inwards, and on each the ranks upwards. The highest leads."""
PAWN_ORDER[_PAWN_SQUARES] = range(47, -1, -1)

_PLACINGS = BINOMIAL[:-1, PAWN_ORDER.reshape(8, 8)[1:7, :4]]
"""By the number of other leading pawns, and the first one's rank and file."""
LEADING_PAWN_START = np.ascontiguousarray(np.cumsum(_PLACINGS, axis=1) - _PLACINGS)
"""Contiguous, or else it would not be frozen into the search, which then could not be cached."""
LEADING_PAWN_SIZE = _PLACINGS.sum(axis=1)


def above_diagonal(square: int) -> int:
    """Ranks above a1-h8: negative below it, and 0 on it."""
    return (square >> 3) - (square & 7)


@cache
def leading_pieces(men: int) -> jit.Array:
    """The digit for two kings or for three men, by their squares as a number in base 64.

    The first man is in the triangle a1-d1-d4, and the first that is off the diagonal is below it.
    Placings are numbered by which man that is, and then by their squares.
    """
    squares = np.indices((32, *[64] * (men - 1))).reshape(men, -1)
    heights = np.vstack([(squares >> 3) - (squares & 7), np.full(squares.shape[1], -1)])
    first_off = (heights != 0).argmax(axis=0)
    valid = (squares[0] & 7 < 4) & (np.choose(first_off, heights) < 0)
    if men == 2:
        valid &= np.vectorize(distance)(*squares) > 1
    else:
        valid &= (squares != np.roll(squares, 1, axis=0)).all(axis=0)
    placings = np.flatnonzero(valid)
    digits = np.zeros(squares.shape[1], np.int16)
    digits[placings[np.argsort(first_off[placings], kind="stable")]] = range(len(placings))
    return digits
