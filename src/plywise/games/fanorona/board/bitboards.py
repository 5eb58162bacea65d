"""Sets of points as integers, and what whole sets of stones can do at once.

A point is `row * STRIDE + column`. The tenth column is never used, so that a line which leaves one
side of the board does not come back at the other. Smaller boards lie in the corner of a1.
"""

import numpy as np

from plywise import jit

STRIDE = 10
MAX_ROWS, MAX_COLUMNS = 5, 9
POINTS = STRIDE * MAX_ROWS - 1
"""One more than the highest point."""

ACROSS, UP, RISING, FALLING = 1, STRIDE, STRIDE + 1, STRIDE - 1


def rectangle(rows: int, columns: int) -> int:
    return sum(1 << row * STRIDE + column for row in range(rows) for column in range(columns))


def members(points: int) -> list[int]:
    return [point for point in range(points.bit_length()) if points >> point & 1]


EVERYWHERE = rectangle(MAX_ROWS, MAX_COLUMNS)
STRONG = sum(1 << point for point in members(EVERYWHERE) if sum(divmod(point, STRIDE)) % 2 == 0)
"""The points from which diagonals run."""


def beside(points: int, axis: int) -> int:
    """One step either way along an axis, whether or not a line is drawn there."""
    return points << axis | points >> axis


def around(points: int) -> int:
    """The points that a line joins to any of these. Some may be off the board."""
    strong = points & STRONG
    straight = beside(points, ACROSS) | beside(points, UP)
    return straight | beside(strong, RISING) | beside(strong, FALLING)


def _landings_along(stones: int, enemies: int, axis: int) -> int:
    forwards = stones << axis & (enemies >> axis | jit.shl(enemies, 2 * axis))
    return forwards | stones >> axis & (enemies << axis | enemies >> 2 * axis)


def landings(stones: int, enemies: int) -> int:
    """The points which, if empty, one of the stones captures by stepping to."""
    strong = stones & STRONG
    return (
        _landings_along(stones, enemies, ACROSS)
        | _landings_along(stones, enemies, UP)
        | _landings_along(strong, enemies, RISING)
        | _landings_along(strong, enemies, FALLING)
    )


def _threats_along(stones: int, empty: int, axis: int) -> int:
    forwards, backwards = stones & empty >> axis, stones & empty << axis
    approached = jit.shl(forwards, 2 * axis) | backwards >> 2 * axis
    return approached | forwards >> axis | backwards << axis


def threats(stones: int, empty: int) -> int:
    """The points on which an enemy would be taken by one step of one of the stones."""
    strong = stones & STRONG
    return EVERYWHERE & (
        _threats_along(stones, empty, ACROSS)
        | _threats_along(stones, empty, UP)
        | _threats_along(strong, empty, RISING)
        | _threats_along(strong, empty, FALLING)
    )


def line_of(enemies: int, point: int, direction: int) -> int:
    """The unbroken line of enemies from a point on. A point below 0 wraps to the unused bits."""
    line = 0
    while enemies >> (point & 63) & 1:
        line |= 1 << point
        point += direction
    return line


_NEIGHBOURS = np.array([around(1 << point) & EVERYWHERE for point in range(POINTS)], np.int64)


def neighbours(point: int) -> int:
    return int(_NEIGHBOURS[point])
