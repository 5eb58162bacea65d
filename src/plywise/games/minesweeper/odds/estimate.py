"""Estimates the risks by belief propagation, for a position past the work limit.

Each number tells each of its cells how the odds of a mine there change, given what the other
numbers have told its other cells. The interior's odds are adjusted until the mines add up.
"""

import numpy as np

from plywise import jit
from plywise.games.minesweeper.odds.board import DIRECTIONS, HIDDEN, Board, need
from plywise.jit import Array

ROUNDS = 30
DOUBT = 1e-4
"""An estimate stays this far from 0 and 1, so that it is never taken for a proof."""

_AMOUNTS = DIRECTIONS + 1


def estimate(board: Board, messages: Array, risk: Array) -> None:
    """Sets `risk` for every HIDDEN cell. Until the end it holds the product of their messages."""
    for cell in range(len(risk)):
        risk[cell] = 1.0
    for index in range(board.number_count):
        for direction in range(DIRECTIONS):
            messages[index, direction] = 1.0
    prior = (board.left + DOUBT) / (board.undecided - board.left + DOUBT)
    for _ in range(ROUNDS):
        for index in range(board.number_count):
            _send(board, index, prior, messages, risk)
        expected = 0.0
        for cell in range(len(risk)):
            if board.shown[cell] == HIDDEN:
                expected += _chance(prior * risk[cell])
        prior *= (board.left + DOUBT) / (board.undecided - board.left + DOUBT)
        prior *= (board.undecided - expected + DOUBT) / (expected + DOUBT)
        prior = min(max(prior, DOUBT), 1.0 / DOUBT)
    for cell in range(len(risk)):
        risk[cell] = _chance(prior * risk[cell])


def _chance(odds: float) -> float:
    return min(max(odds / (1.0 + odds), DOUBT), 1.0 - DOUBT)


def _send(board: Board, index: int, prior: float, messages: Array, beliefs: Array) -> None:
    number = board.numbers[index]
    around, mines = int(board.around[number]), need(board, number)
    amounts = jit.scratch(np.float64, _AMOUNTS)
    for direction in range(DIRECTIONS):
        if not around >> direction & 1:
            continue
        for amount in range(_AMOUNTS):
            amounts[amount] = 1.0 if amount == 0 else 0.0
        for other in range(DIRECTIONS):
            if other != direction and around >> other & 1:
                odds = prior * beliefs[number + board.offsets[other]] / messages[index, other]
                chance = _chance(odds)
                for amount in range(mines, 0, -1):
                    amounts[amount] += chance * (amounts[amount - 1] - amounts[amount])
                amounts[0] *= 1.0 - chance
        wanted = (amounts[max(mines - 1, 0)] + 1e-30) / (amounts[mines] + 1e-30)
        # Going only half way keeps loops of numbers from oscillating.
        change = (min(max(wanted, DOUBT), 1.0 / DOUBT) / messages[index, direction]) ** 0.5
        messages[index, direction] *= change
        beliefs[number + board.offsets[direction]] *= change
