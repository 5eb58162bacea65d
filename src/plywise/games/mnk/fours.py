"""Wins by consecutive fours: each move makes a four, so each reply is forced, until a double."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from plywise import jit
from plywise.games.mnk import tally
from plywise.games.mnk.geometry import MAX_CELLS, MAX_LINES
from plywise.games.mnk.sheet import MINE, NO_CELL, THEIRS, Sheet, spread

if TYPE_CHECKING:
    from plywise.games.mnk.rules import Position

GLANCE_FOURS = 40
"""The most fours that the engine tries at a leaf."""
_TWO_CELLS = -2
_LEFT, _CUT = 0, 1


class Hunt(NamedTuple):
    """One search. The mover attacks."""

    sheet: Sheet
    threes: jit.Array
    """A stack of the lines that are the attacker's threes, or were further up the path."""
    line: jit.Array
    """The moves of both sides, once a win is found."""
    state: jit.Array
    """How many more fours may be tried, and whether the depth has cut a line short."""
    failures: jit.Array
    """Keys of positions searched in vain, since fours can be played in many orders. 2^n items."""


def glance(position: Position) -> int:
    """The moves in a win that is quick to find, or 0. Neither side may have a four."""
    if tally.lacking(position.my_lines, 2) == 0:
        return 0
    sheet = spread(position, jit.scratch(np.int16, MAX_LINES), jit.scratch(np.int16, MAX_CELLS))
    threes, line = jit.scratch(np.int64, MAX_LINES), jit.scratch(np.int64, MAX_CELLS)
    hunt = Hunt(sheet, threes, line, jit.scratch(np.int64, 2), jit.scratch(np.int64, 1))
    hunt.state[_LEFT], hunt.failures[0] = MAX_LINES, 0
    count = sheet.list_lines(sheet.three(MINE), threes)
    plies = _attack(hunt, 0, count, True, NO_CELL, 0, 1, 1) if count > 1 else 0
    hunt.state[_LEFT] = GLANCE_FOURS
    return plies if plies else _attack(hunt, 0, count, True, NO_CELL, 0, MAX_CELLS, 2)


@jit.kernel
def seek(
    position: Position, linked: bool, depth: int, most: int, line: jit.Array, failures: jit.Array
) -> tuple[int, int, bool]:
    """Tries at most `most` fours, in lines of at most `depth`. The mover must have none as yet.

    With `linked`, each four after the first must use a stone of the line, which finds most wins
    far sooner. Returns the length of the win in `line` or 0, the fours tried, and whether a
    greater depth might find more.
    """
    sheet = spread(position, jit.scratch(np.int16, MAX_LINES), jit.scratch(np.int16, MAX_CELLS))
    hunt = Hunt(sheet, jit.scratch(np.int64, MAX_LINES), line, jit.scratch(np.int64, 2), failures)
    hunt.state[_LEFT], hunt.state[_CUT] = most, 0
    block = NO_CELL
    for index in range(sheet.list_lines(sheet.four(THEIRS), hunt.threes)):
        block = _with_gap(block, sheet.gaps(int(hunt.threes[index]))[0])
    count = sheet.list_lines(sheet.three(MINE), hunt.threes)
    plies = _attack(hunt, 0, count, linked, block, 0, depth, jit.hash_of((depth, linked)))
    return plies, most - int(hunt.state[_LEFT]), hunt.state[_CUT] != 0


def _attack(
    hunt: Hunt, first: int, count: int, linked: bool, block: int, ply: int, depth: int, key: int
) -> int:
    """Tries the fours in `threes[first:count]`, or those on `block` if the defender has a four.

    Returns the length of the whole win, or 0.
    """
    sheet, slot = hunt.sheet, key & len(hunt.failures) - 1
    if block == _TWO_CELLS or hunt.failures[slot] == key:
        return 0
    later = count if linked and ply == 0 else first
    for index in range(2 * count - 1, 2 * first - 1 if block == NO_CELL else -1, -1):
        three = int(hunt.threes[index >> 1])
        if sheet.sums[three] != sheet.three(MINE) or hunt.state[_LEFT] <= 0:
            continue
        cell, gap = sheet.gaps(three)
        if index & 1:
            cell, gap = gap, cell
        if block != NO_CELL and cell != block:
            continue
        hunt.state[_LEFT] -= 1
        hunt.line[ply], hunt.line[ply + 1] = cell, gap
        grown, second_gap = _make_four(hunt, cell, gap, count)
        plies = 0
        if second_gap != NO_CELL:
            hunt.line[ply + 2], plies = second_gap, ply + 3
        elif depth == 1:
            hunt.state[_CUT] = 1
        else:
            keys = sheet.geometry.stone_keys
            after = key ^ int(keys[0, cell, 0]) ^ int(keys[1, gap, 0])
            counter = _defend(sheet, gap)
            plies = _attack(hunt, later, grown, linked, counter, ply + 2, depth - 1, after)
            sheet.lift(gap)
        sheet.lift(cell)
        if plies:
            return plies
    hunt.failures[slot] = key
    return 0


def _make_four(hunt: Hunt, cell: int, gap: int, count: int) -> tuple[int, int]:
    """Plays a four. Returns the new number of threes, and a second gap if it is a double."""
    sheet, second_gap = hunt.sheet, NO_CELL
    sheet.put(cell, MINE)
    for line in jit.numbers(sheet.geometry.lines_through(cell)):
        if sheet.sums[line] == sheet.three(MINE):
            hunt.threes[count] = line
            count += 1
        elif sheet.sums[line] == sheet.four(MINE) and sheet.gaps(line)[0] != gap:
            second_gap = sheet.gaps(line)[0]
    return count, second_gap


def _defend(sheet: Sheet, cell: int) -> int:
    """Plays the forced reply. Returns the gap of any four that it makes in turn, or _TWO_CELLS."""
    sheet.put(cell, THEIRS)
    block = NO_CELL
    for line in jit.numbers(sheet.geometry.lines_through(cell)):
        if sheet.sums[line] == sheet.four(THEIRS):
            block = _with_gap(block, sheet.gaps(line)[0])
    return block


def _with_gap(block: int, gap: int) -> int:
    return gap if block == NO_CELL or block == gap else _TWO_CELLS
