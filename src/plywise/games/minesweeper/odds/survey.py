"""Finds every certain cell and the risk of the others. This is all that the solver starts from."""

import numpy as np

from plywise import jit
from plywise.games.minesweeper.odds.board import (
    DIRECTIONS,
    HIDDEN,
    MINE,
    Board,
    index_of,
    new_board,
    propagate,
    settle,
    take_stock,
)
from plywise.games.minesweeper.odds.counting import Counter, count, new_counter, risk_of, weigh
from plywise.games.minesweeper.odds.estimate import estimate
from plywise.games.minesweeper.odds.trellis import COUNTED, IMPOSSIBLE, TOO_HARD
from plywise.jit import Array

WINDOW = 6
"""Past the work limit, the numbers in each square of this side are counted by themselves."""
WINDOW_WORK = 8_000_000


class Survey(jit.Struct):
    board: Board
    counter: Counter
    risk: Array = jit.buffer(np.float64)
    messages: Array = jit.buffer(np.float64, 2)


def new_survey(rows: int, columns: int) -> Survey:
    board = new_board(rows, columns)
    size = len(board.shown)
    return Survey(
        board=board,
        counter=new_counter(size),
        risk=np.zeros(size),
        messages=np.empty((size, DIRECTIONS)),
    )


def deduce(survey: Survey) -> int:
    """Settles every certain cell, and returns how the count went."""
    board, counter = survey.board, survey.counter
    if not _is_plausible(board):
        return IMPOSSIBLE
    status = count(counter, board)
    if status == TOO_HARD:
        status = _simplify(survey)
    if status != COUNTED:
        return status
    _settle_frontier(survey)
    if counter.interior > 0 and not 0.0 < counter.interior_risk < 1.0:
        for cell in range(len(board.shown)):
            if board.shown[cell] == HIDDEN:
                _settle_if_certain(survey, cell)
    return COUNTED


def _simplify(survey: Survey) -> int:
    """Settles what nearby numbers decide between them, and counts again if that is anything."""
    board, counter = survey.board, survey.counter
    has_total, undecided, work_limit = board.has_total, board.undecided, counter.work + WINDOW_WORK
    if has_total and (board.left == 0 or board.left == board.undecided):
        return _fill(survey)
    board.has_total, possible, before = False, True, -1
    while possible and board.undecided != before:
        before = board.undecided
        for top in range(0, board.rows, WINDOW // 2):
            for left in range(0, board.columns, WINDOW // 2):
                if possible and counter.work < work_limit:
                    possible = _settle_window(survey, top, left)
    board.has_total = has_total
    _list_numbers(board, 0, 0, max(board.rows, board.columns))
    if not possible or not _is_plausible(board):
        return IMPOSSIBLE
    return TOO_HARD if board.undecided == undecided else count(counter, board)


def _fill(survey: Survey) -> int:
    """Settles every cell of a board that has no mines left, or nothing else."""
    board = survey.board
    for cell in range(len(board.shown)):
        if board.shown[cell] == HIDDEN:
            settle(board, cell, board.left > 0)
    return count(survey.counter, board) if propagate(board) else IMPOSSIBLE


def _settle_window(survey: Survey, top: int, left: int) -> bool:
    _list_numbers(survey.board, top, left, WINDOW)
    status = count(survey.counter, survey.board)
    if status == COUNTED:
        _settle_frontier(survey)
    return status != IMPOSSIBLE and propagate(survey.board)


def _list_numbers(board: Board, top: int, left: int, side: int) -> None:
    board.number_count = 0
    for row in range(top, min(top + side, board.rows)):
        for column in range(left, min(left + side, board.columns)):
            cell = index_of(board, row, column)
            if board.shown[cell] < HIDDEN and board.around[cell] != 0:
                board.numbers[board.number_count] = cell
                board.number_count += 1


def _is_plausible(board: Board) -> bool:
    return propagate(board) and (not board.has_total or 0 <= board.left <= board.undecided)


def _settle_frontier(survey: Survey) -> None:
    counter = survey.counter
    weigh(counter, survey.board)
    for index in range(counter.frontier.cell_count):
        _settle_if_certain(survey, counter.frontier.cells[index])


def _settle_if_certain(survey: Survey, cell: int) -> None:
    risk = risk_of(survey.counter, cell)
    if risk == 0.0 or risk == 1.0:
        settle(survey.board, cell, risk == 1.0)


def record_risks(survey: Survey, status: int) -> None:
    """Fills in `risk` after `deduce`."""
    board, risk = survey.board, survey.risk
    if status == TOO_HARD:
        estimate(board, survey.messages, risk)
    for cell in range(len(risk)):
        if board.shown[cell] != HIDDEN:
            risk[cell] = 1.0 if board.shown[cell] == MINE else 0.0
        elif status == COUNTED:
            risk[cell] = risk_of(survey.counter, cell)


@jit.kernel
def examine(survey: Survey, mines: int) -> int:
    """Surveys the board in `shown`. A negative total of `mines` is not known."""
    board = survey.board
    board.left, board.has_total = mines, mines >= 0
    take_stock(board)
    status = deduce(survey)
    if status != IMPOSSIBLE and board.has_total:
        record_risks(survey, status)
    return status
