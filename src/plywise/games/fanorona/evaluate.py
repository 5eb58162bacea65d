"""The engine's estimate: weighted features, and a network that corrects their sum.

Both have weights for each stage of the game. The network works in integers.
"""

import math

import numpy as np

from plywise import jit
from plywise.games.fanorona.board.bitboards import STRONG, around, threats
from plywise.games.fanorona.board.board import Board
from plywise.games.fanorona.weights import (
    FIRST_PAIR,
    HIDDEN,
    INPUTS,
    MOST_PAIRED,
    PLANE_BITS,
    STAGE_ENDS,
    UNIT,
)

MOST_ACTIVE = 2 * PLANE_BITS + MOST_PAIRED**2 // 4
"""Of the network's inputs. No point is in more than two planes."""


def stage(own: int, other: int, board: Board) -> int:
    """A row of the weights: two for each span of stones, the second if the mover must capture."""
    total, span = jit.popcount(own | other), 0
    for end in STAGE_ENDS:
        span += int(total > end)
    return 2 * span + int(threats(own, board.points ^ own ^ other) & other != 0)


def features(own: int, other: int, board: Board) -> tuple[float, ...]:
    """In the order of `weights.FEATURES`, for the side to move."""
    empty = board.points ^ own ^ other
    my_reach, their_reach = around(own) & board.points, around(other) & board.points
    my_threats, their_threats = threats(own, empty), threats(other, empty)
    lead, total = _lead(own, other), jit.popcount(own | other)
    ahead = max(-1.0, min(1.0, lead))
    near = jit.popcount(own & around(their_reach)) + jit.popcount(other & around(my_reach))
    return (
        1.0,
        lead,
        8 * lead / total,
        ahead,
        ahead * near / total,
        _lead(own & STRONG, other & STRONG),
        _lead(own & board.rim, other & board.rim),
        _lead(own & my_reach, other & their_reach),
        _lead(my_reach & empty, their_reach & empty),
        _lead(my_threats & empty, their_threats & empty),
        math.sqrt(jit.popcount(my_reach & empty & ~their_threats)),
        math.sqrt(jit.popcount(their_reach & empty & ~my_threats)),
        float(jit.popcount(other & my_threats)),
        float(jit.popcount(own & their_threats)),
        1.0 if own & their_threats else 0.0,
        _lead(other & around(other & my_threats), own & around(own & their_threats)),
    )


def _lead(mine: int, theirs: int) -> float:
    return float(jit.popcount(mine) - jit.popcount(theirs))


def planes(own: int, other: int, board: Board) -> tuple[int, ...]:
    """For each side its stones, those in danger, and its safe steps."""
    empty = board.points ^ own ^ other
    my_threats, their_threats = threats(own, empty), threats(other, empty)
    my_steps, their_steps = around(own) & ~their_threats, around(other) & ~my_threats
    return (
        own,
        other,
        own & their_threats,
        other & my_threats,
        my_steps & empty,
        their_steps & empty,
    )


@jit.inline
def list_inputs(own: int, other: int, board: Board, out: jit.Array) -> int:
    """Lists the network's active inputs, and returns their number."""
    inputs, count = planes(own, other, board), 0
    for plane in range(len(inputs)):
        count = _list_points(inputs[plane], plane * PLANE_BITS, out, count)
    stones = own if jit.popcount(own | other) <= MOST_PAIRED else 0
    while stones:
        count = _list_points(other, FIRST_PAIR + jit.lowest(stones) * PLANE_BITS, out, count)
        stones &= stones - 1
    return count


@jit.inline
def _list_points(points: int, first: int, out: jit.Array, count: int) -> int:
    while points:
        out[np.uint64(count)] = first + jit.lowest(points)
        points &= points - 1
        count += 1
    return count


def _correction(own: int, other: int, board: Board, row: int) -> float:
    weights, sums = board.weights, jit.scratch(np.int16, HIDDEN)
    for unit in range(HIDDEN):
        sums[unit] = weights.hidden[INPUTS, unit]
    active = jit.scratch(np.uint16, MOST_ACTIVE)
    for index in range(list_inputs(own, other, board, active)):
        feature = active[index]
        for unit in range(HIDDEN):
            sums[unit] += weights.hidden[feature, unit]
    total = np.int32(UNIT * int(weights.output[row, HIDDEN]))
    for unit in range(HIDDEN):
        activation = np.int32(max(sums[unit], np.int16(0)))
        total = np.int32(total + activation * np.int32(weights.output[row, unit]))
    return int(total) / UNIT**2


@jit.fastmath
def estimate(own: int, other: int, board: Board) -> float:
    """The expected result for the side to move, strictly between -1 and 1."""
    row, values, total = stage(own, other, board), features(own, other, board), 0.0
    for index in range(len(values)):
        total += float(board.weights.linear[row, index]) * values[index]
    if board.weights.points == board.points:
        total += _correction(own, other, board, row)
    return total / math.sqrt(1 + total * total)
