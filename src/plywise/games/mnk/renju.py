"""Renju's forbidden moves, after section 9 of the Renju International Federation's rules.

Black may not make an overline, two fours or two threes with one stone, unless it makes five. A
three counts only if Black could go on to make it a straight four, so the test is recursive.

Each direction is read as two masks of eleven bits, with the new stone in the middle.
"""

from plywise import jit
from plywise.games.mnk.geometry import DIRECTIONS, NO_CELL, REACH, Geometry

ALLOWED, FIVE, OVERLINE, DOUBLE_FOUR, DOUBLE_THREE = range(5)
FOULS = {OVERLINE: "an overline", DOUBLE_FOUR: "two fours", DOUBLE_THREE: "two open threes"}
FEWEST_STONES = 4
"""No move is forbidden with fewer black stones than this within reach."""


def classify(geometry: Geometry, cells: jit.Array, black: int, cell: int, deep: bool) -> int:
    """What a black stone on an empty cell would make. `cells` holds `black`, 0, or else White.

    Unless `deep`, every three is taken to count. What is allowed then stays so whatever White does.
    """
    fours = threes = 0
    overline = False
    for direction in range(len(DIRECTIONS)):
        own, blocked = _masks(geometry.rays[cell, direction], cells, black)
        run = _run_length(own)
        if run == 5:
            return FIVE
        overline |= run > 5
        if jit.popcount(own) >= 3:
            fours += _count_fours(own, blocked)
            threes += int(_straight_four_gaps(own, blocked) != 0)
    if overline:
        return OVERLINE
    if fours > 1:
        return DOUBLE_FOUR
    if threes > 1 and deep:
        threes = _count_true_threes(geometry, cells, black, cell)
    return DOUBLE_THREE if threes > 1 else ALLOWED


def _count_true_threes(geometry: Geometry, cells: jit.Array, black: int, cell: int) -> int:
    threes = 0
    cells[cell] = black
    for direction in range(len(DIRECTIONS)):
        ray = geometry.rays[cell, direction]
        own, blocked = _masks(ray, cells, black)
        gaps = _straight_four_gaps(own, blocked)
        while (
            gaps and classify(geometry, cells, black, int(ray[jit.lowest(gaps)]), True) != ALLOWED
        ):
            gaps = jit.without_lowest(gaps)
        threes += int(gaps != 0)
    cells[cell] = 0
    return threes


def _masks(ray: jit.Array, cells: jit.Array, black: int) -> tuple[int, int]:
    """Black's stones, and the cells that are White's or off the board."""
    own, blocked = 1 << REACH, 0
    for index in range(2 * REACH + 1):
        stone = NO_CELL if ray[index] == NO_CELL else int(cells[ray[index]])
        own |= int(stone == black) << index
        blocked |= int(stone != black and stone != 0) << index
    return own, blocked


def _run_length(own: int) -> int:
    """Of the unbroken row through the middle."""
    first = last = REACH
    while first > 0 and own >> first - 1 & 1:
        first -= 1
    while own >> last + 1 & 1:
        last += 1
    return last - first + 1


def _count_fours(own: int, blocked: int) -> int:
    """Sets of four stones that one more makes exactly five. A straight four is one set."""
    fours = previous = 0
    for start in range(1, REACH + 1):
        line, flanks = 0b11111 << start, 0b1000001 << start - 1
        if jit.popcount(own & line) == 4 and blocked & line == 0 and own & flanks == 0:
            fours += int(own & line != previous)
            previous = own & line
    return fours


def _straight_four_gaps(own: int, blocked: int) -> int:
    """The cells that would make four in a row, with exactly five to be had at either end."""
    gaps = 0
    for start in range(2, REACH + 1):
        row, with_ends, outside = 0b1111 << start, 0b111111 << start - 1, 0b11000011 << start - 2
        if jit.popcount(own & row) == 3 and blocked & with_ends == 0 and own & outside == 0:
            gaps |= row & ~own
    return gaps
