"""Line patterns: what lies along one direction from a cell, and what a stone there would make.

A *code* has two bits for each of a cell's neighbours on the line, in the order of OFFSETS: 0 for
empty, 1 for Black, 2 for White and 3 for off the board. The first eight decide what makes five or
more. The last two matter only where a side needs exactly five.
"""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from plywise.games.mnk.geometry import FREESTYLE, RENJU, STANDARD
from plywise.jit import Array

OFFSETS = (-4, -3, -2, -1, 1, 2, 3, 4, -5, 5)
INNER_SLOTS, SLOTS = 8, len(OFFSETS)
INNER_CODES = 4**INNER_SLOTS
WALL = 3

DEAD, ONE, CLOSED_TWO, OPEN_TWO, CLOSED_THREE, OPEN_THREE, SIMPLE_FOUR, OPEN_FOUR, WON = range(9)
"""The shapes that a stone can make in one line. An open four has two ways to make five, and one
more stone turns each lesser shape into the shape two above it."""

# What the search needs to know of a shape, in three bits. The others keep their order.
_FAR, _NEAR, _OVERLINE = 0, 1, 7
_SHIFT = CLOSED_THREE - 2
SHAPE_BITS = 3
SIDE_BITS = 4 * SHAPE_BITS
"""A cell's shapes in all four directions, for one side."""

FIVE, DOUBLE, FOUR, FOUR_AND_MORE, THREE, NEAR, SUSPECT = (1 << bit for bit in range(7))
"""A cell's threats, for one side. A DOUBLE leaves two ways to make five. FOUR_AND_MORE is a four
that also makes a three of either kind. NEAR is worth a look, and SUSPECT may be a foul in renju."""

_OWN, _BLOCKED = 1, 2


class _Lines(NamedTuple):
    """Each array has an item for each line as one side sees it: a number in base 3."""

    shapes: Array
    ways: Array
    """How many cells would take the shape to the next."""
    overline: Array
    near: Array


@cache
def _lines(slots: int, exact: bool) -> _Lines:
    numbers, powers = np.arange(3**slots), 3 ** np.arange(slots)
    digits = numbers // powers[:, None] % 3
    own = dict(zip(OFFSETS, digits == _OWN, strict=False))
    run = 1 + sum(
        np.cumprod([own[sign * step] for step in range(1, slots // 2 + 1)], axis=0).sum(axis=0)
        for sign in (-1, 1)
    )
    filled = numbers + powers[:, None] * (digits == 0)
    shapes = np.where(run == 5 if exact else run >= 5, WON, DEAD)
    ways = np.zeros_like(shapes)
    for shape in range(OPEN_FOUR, DEAD, -1):
        count = (shapes[filled] == min(shape + 2, WON)).sum(axis=0)
        found = (shapes == DEAD) & (count > int(shape == OPEN_FOUR))
        shapes[found], ways[found] = shape, count[found]
    near = own[-2] | own[-1] | own[1] | own[2] | (shapes >= OPEN_TWO)
    return _Lines(shapes, ways, np.greater(run, 5), near)


def _as_seen_by(side: int, slots: int) -> Array:
    """For each code, its line in base 3."""
    digit = np.array([0, _BLOCKED, _BLOCKED, _BLOCKED], np.int32)
    digit[1 + side] = _OWN
    lines = np.zeros(1, np.int32)
    for slot in range(slots):
        lines = np.add.outer(digit * 3**slot, lines).ravel()
    return lines


def slots_under(rule: int) -> int:
    return INNER_SLOTS if rule == FREESTYLE else SLOTS


@cache
def shape_table(rule: int) -> Array:
    """For each code, Black's shape in three bits, and White's SIDE_BITS higher."""
    slots = slots_under(rule)
    table = np.zeros(4**slots, np.uint16)
    for side in (0, 1):
        restricted = rule == RENJU and side == 0
        lines = _lines(slots, rule == STANDARD or restricted)
        short = np.where(
            lines.shapes >= CLOSED_THREE, lines.shapes - _SHIFT, np.where(lines.near, _NEAR, _FAR)
        )
        short[lines.overline & restricted] = _OVERLINE
        table |= (short << SIDE_BITS * side).astype(np.uint16)[_as_seen_by(side, slots)]
    return table


def _threat_table() -> Array:
    short = np.arange(1 << SIDE_BITS) >> SHAPE_BITS * np.arange(4)[:, None] & _OVERLINE
    closed_threes, threes, fours, open_fours, fives = (
        (short == shape - _SHIFT).sum(axis=0) for shape in range(CLOSED_THREE, WON + 1)
    )
    double = fours + 2 * open_fours > 1
    flags = {
        FIVE: fives > 0,
        DOUBLE: double,
        FOUR: fours + open_fours > 0,
        FOUR_AND_MORE: double | (fours > 0) & (threes + closed_threes > 0),
        THREE: threes > 0,
        NEAR: short.any(axis=0),
        SUSPECT: double | (threes > 1) | (short == _OVERLINE).any(axis=0),
    }
    return np.array(sum(flag * cells for flag, cells in flags.items()), np.uint8)


THREATS = _threat_table()
"""For a cell's four shapes, its threats."""


class Patterns(NamedTuple):
    """The inner codes that can occur, with each and its mirror image as one pattern."""

    of_code: Array
    """By side and code: the pattern as that side sees it, with its own stones as Black's."""
    swapped: Array
    """Each pattern with its colours exchanged."""
    classes: Array
    """Each pattern's shape for Black, with the number of ways to go on, numbered from 0."""
    has_stones: Array


@cache
def patterns() -> Patterns:
    arms = [(*cells, *[WALL] * (4 - n)) for n in range(5) for cells in product(range(3), repeat=n)]
    lines = np.array([left[::-1] + right for left in arms for right in arms if left <= right])
    powers = 4 ** np.arange(INNER_SLOTS)
    of_code = np.zeros((2, INNER_CODES), np.uint16)
    for side, stones in enumerate((lines, np.array([0, 2, 1, WALL])[lines])):
        of_code[side, stones @ powers] = of_code[side, stones @ powers[::-1]] = range(len(lines))
    known, seen = _lines(INNER_SLOTS, False), _as_seen_by(0, INNER_SLOTS)[lines @ powers]
    classes = np.unique(SLOTS * known.shapes[seen] + known.ways[seen], return_inverse=True)[1]
    return Patterns(of_code, of_code[1, lines @ powers], classes, (lines % WALL).any(axis=1))
