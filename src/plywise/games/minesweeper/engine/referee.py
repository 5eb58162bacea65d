"""Opens cells on a board whose mines it holds. The solver gets the numbers and nothing else."""

from plywise.games.minesweeper.odds.board import (
    DIRECTIONS,
    HIDDEN,
    Board,
    index_of,
    propagate,
    settle,
    show,
    take_stock,
)
from plywise.games.minesweeper.odds.survey import Survey, deduce
from plywise.jit import Array


def begin(board: Board, mines: int, first: int) -> None:
    """Covers the board, but for the knowledge that `first` is safe."""
    for row in range(board.rows):
        for column in range(board.columns):
            board.shown[index_of(board, row, column)] = HIDDEN
    board.left, board.has_total = mines, True
    take_stock(board)
    settle(board, first, False)


def advance(survey: Survey, mined: Array) -> int:
    """Opens all that can be proved safe, and returns how the last count went."""
    board = survey.board
    while True:
        while board.unopened_count > 0:
            _open(board, mined)
            propagate(board)
        status = deduce(survey)
        if board.unopened_count == 0:
            return status


def _open(board: Board, mined: Array) -> None:
    for index in range(board.unopened_count):
        cell, number = board.unopened[index], 0
        for direction in range(DIRECTIONS):
            number += mined[cell + board.offsets[direction]]
        show(board, cell, number)
    board.unopened_count = 0
