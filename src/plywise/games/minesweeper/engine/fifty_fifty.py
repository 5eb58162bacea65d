"""Finds 50/50s: two layouts that no number can ever tell apart.

One that is sure to be there is best taken at once, since it costs the same later and its number
may help meanwhile. One that may yet form is a reason to open the cells that would prevent it.
"""

import math

import numpy as np

from plywise import jit
from plywise.games.minesweeper.odds.board import (
    DIRECTIONS,
    HIDDEN,
    MINE,
    Board,
    assume,
    need,
    retract,
)
from plywise.games.minesweeper.odds.counting import count
from plywise.games.minesweeper.odds.survey import Survey
from plywise.games.minesweeper.odds.trellis import COUNTED
from plywise.jit import Array

NO_CELL = -1
LEAST_THREAT = 0.004
"""A 50/50 is not counted if the risks of its mines multiply to less than this."""
SAME = 1.0 - 1e-9

# What a cell holds in one of the two layouts. The other swaps HEADS and TAILS. A GUARD is a cell
# that could tell them apart, so it has to be a mine.
_HEADS, _TAILS, _GUARD = 0, 1, 2
_PAIR = [(0, 0, _HEADS), (0, 1, _TAILS), *[(r, c, _GUARD) for r in (-1, 0, 1) for c in (-1, 2)]]
_SQUARE = [
    *[(0, 0, _HEADS), (0, 1, _TAILS), (1, 0, _TAILS), (1, 1, _HEADS)],
    *[(r, c, _GUARD) for r in (-1, 2) for c in (-1, 2)],
]
_PARTS = len(_PAIR)
_SHAPES = np.array(
    [_PAIR, [(column, row, role) for row, column, role in _PAIR], _SQUARE], np.int64
).view([("row", np.int64), ("column", np.int64), ("role", np.int64)])[..., 0]


def unavoidable(board: Board, sides: Array, chain: Array) -> int:
    """A cell in a chain of pairs, each holding one mine, that nothing outside can resolve."""
    for index in range(board.number_count):
        number = board.numbers[index]
        if _is_pair(board, number):
            first = number + board.offsets[jit.lowest(int(board.around[number]))]
            length = _follow(board, first, sides, chain)
            sealed = _is_sealed(board, sides, chain, length)
            for link in range(length):
                sides[chain[link]] = 0
            if sealed:
                return int(first)
    return NO_CELL


def _is_pair(board: Board, cell: int) -> bool:
    is_number = board.shown[cell] < HIDDEN
    return is_number and jit.popcount(int(board.around[cell])) == 2 and need(board, cell) == 1


def _follow(board: Board, first: int, sides: Array, chain: Array) -> int:
    """Lists the chain and marks its cells 1 and -1 by turns. Returns its length."""
    chain[0], sides[first] = first, 1
    done, length = 0, 1
    while done < length:
        cell = chain[done]
        done += 1
        for direction in range(DIRECTIONS):
            number = cell - board.offsets[direction]
            if _is_pair(board, number):
                other = number + board.offsets[jit.lowest(board.around[number] ^ (1 << direction))]
                if sides[other] == 0:
                    chain[length], sides[other] = other, -sides[cell]
                    length += 1
    return length


def _is_sealed(board: Board, sides: Array, chain: Array, length: int) -> bool:
    """Whether the total, and every cell that could show a number, sees both sides alike."""
    total = 0
    for link in range(length):
        total += sides[chain[link]]
        for direction in range(DIRECTIONS):
            watcher = chain[link] + board.offsets[direction]
            if board.shown[watcher] < MINE and sides[watcher] == 0:
                seen = 0
                for look in range(DIRECTIONS):
                    seen += sides[watcher + board.offsets[look]]
                if seen != 0:
                    return False
    return total == 0


def weigh_threats(survey: Survey, log_layouts: float, relief: Array, work_limit: int) -> int:
    """Sets each cell's `relief`: the chance of losing a 50/50 that its being safe would rule out.

    Returns a cell that is a mine only in layouts where it is part of a 50/50, if there is one.
    Opening it risks nothing that is not already at stake.
    """
    board, risk = survey.board, survey.risk
    for cell in range(len(relief)):
        relief[cell] = 0.0
    for corner in range(len(relief)):
        if board.shown[corner] != HIDDEN or survey.counter.work > work_limit:
            continue
        for shape in range(len(_SHAPES)):
            if _rough_chance(survey, corner, shape) < LEAST_THREAT:
                continue
            chance = _chance(survey, corner, shape, log_layouts)
            for part in range(_PARTS):
                cell = _cell(board, corner, shape, part)
                relief[cell] += chance
                if _SHAPES[shape, part].role != _GUARD and chance >= SAME * risk[cell]:
                    return cell
    return NO_CELL


def _cell(board: Board, corner: int, shape: int, part: int) -> int:
    return int(corner + _SHAPES[shape, part].row * board.stride + _SHAPES[shape, part].column)


def _rough_chance(survey: Survey, corner: int, shape: int) -> float:
    """The guards come last, so they are on the grid if the cells before them are on the board."""
    board, chance = survey.board, 1.0
    for part in range(_PARTS):
        cell, role = _cell(board, corner, shape, part), _SHAPES[shape, part].role
        if board.shown[cell] == HIDDEN:
            chance *= 1.0 if role == _TAILS else survey.risk[cell]
        elif role != _GUARD or board.shown[cell] < MINE:
            return 0.0
    return chance


def _chance(survey: Survey, corner: int, shape: int, log_layouts: float) -> float:
    """The exact chance of one of a shape's two layouts."""
    board, assumed = survey.board, 0
    for part in range(_PARTS):
        cell = _cell(board, corner, shape, part)
        if board.shown[cell] == HIDDEN:
            assume(board, cell, _SHAPES[shape, part].role != _TAILS)
            assumed |= 1 << part
    possible = count(survey.counter, board) == COUNTED
    for part in range(_PARTS):
        if assumed >> part & 1:
            retract(board, _cell(board, corner, shape, part))
    return math.exp(survey.counter.log_layouts - log_layouts) if possible else 0.0
