"""Scores a guess by what follows: for each number that it may show, how safe the next move is."""

import math

from plywise import jit
from plywise.games.minesweeper.odds.board import DIRECTIONS, assume, retract
from plywise.games.minesweeper.odds.counting import count, risk_of, weigh
from plywise.games.minesweeper.odds.survey import Survey
from plywise.games.minesweeper.odds.trellis import COUNTED

CEILING = 1.05
"""What a position with a safe cell counts for: certain survival, and a bonus for progress."""
SECOND_SHARE = 0.2
"""The weight of the second safest cell, beside the safest, in the next guess's safety."""
DEAD = -1.0
"""The score of a cell that can show only one number, so that opening it reveals nothing."""
_ROUNDING = 1e-9


def outlook(survey: Survey, cell: int, log_layouts: float, to_beat: float) -> float:
    """The chance of surviving this guess and the next, with a bonus for progress.

    Returns 0 as soon as it is clear that the score will not pass `to_beat`.
    """
    board, counter = survey.board, survey.counter
    unseen, score = 1.0 - survey.risk[cell], 0.0
    around, expected = int(board.around[cell]), 0.0
    for direction in range(DIRECTIONS):
        if around >> direction & 1:
            expected += survey.risk[cell + board.offsets[direction]]
    assume(board, cell, False)
    board.numbers[board.number_count] = cell
    board.number_count += 1
    # The likeliest numbers come first, to give up early.
    likeliest, values = int(expected + 0.5), 0
    for turn in range(2 * DIRECTIONS + 1):
        mines = likeliest + (turn + 1) // 2 * (1 if turn % 2 else -1)
        if not 0 <= mines <= jit.popcount(around) or unseen < _ROUNDING:
            continue
        if score + unseen * CEILING <= to_beat:
            score = 0.0
            break
        board.shown[cell] = board.marked[cell] + mines
        if count(counter, board) == COUNTED:
            chance = math.exp(counter.log_layouts - log_layouts)
            unseen -= chance
            values += 1
            weigh(counter, board)
            score += chance * _prospects(survey)
    board.number_count -= 1
    retract(board, cell)
    return DEAD if values == 1 and unseen < _ROUNDING else score


def _prospects(survey: Survey) -> float:
    """How well the position just counted can be continued: by its two safest useful cells."""
    counter, frontier = survey.counter, survey.counter.frontier
    first = second = 0.0
    safe = 0
    if counter.interior > 0:
        first = 1.0 - counter.interior_risk
        second = first if counter.interior > 1 else 0.0
    for index in range(frontier.cell_count):
        cell = frontier.cells[index]
        safety = 1.0 - risk_of(counter, cell)
        safe += int(safety == 1.0)
        if safety > second and not _seems_dead(survey, cell):
            first, second = max(first, safety), min(first, safety)
    if first == 0.0:
        return math.exp(-counter.log_layouts) * CEILING
    blend = first if second == 0.0 else first + SECOND_SHARE * (second - first)
    return blend * CEILING if first == 1.0 else blend


def _seems_dead(survey: Survey, cell: int) -> bool:
    """Whether the mines round a cell, with or without its own, average to a whole number.

    They do if its number is already known, and hardly ever otherwise.
    """
    board, counter = survey.board, survey.counter
    around, expected = int(board.around[cell]), 0.0
    while around != 0:
        expected += risk_of(counter, cell + board.offsets[jit.lowest(around)])
        around = jit.without_lowest(around)
    return _is_whole(expected) or _is_whole(expected + risk_of(counter, cell))


def _is_whole(number: float) -> bool:
    return abs(number - math.floor(number + 0.5)) < _ROUNDING
