"""Boards as batches of inputs, and the slope of each loss at a network's outputs."""

import numpy as np

from plywise import jit
from plywise.games.backgammon.evaluate import bearoff
from plywise.games.backgammon.evaluate.bearoff import Bearoff
from plywise.games.backgammon.evaluate.features import contact_inputs, race_inputs
from plywise.games.backgammon.evaluate.network import (
    BOARD_INPUTS,
    ENCODING,
    OFF,
    OUTCOME_POINTS,
    OUTCOMES,
    PLACES,
    UNITS,
    most_lost,
)
from plywise.games.backgammon.rules.board import stored
from plywise.jit import Array

CROSS_ENTROPY_SHARE = 0.4
"""Beside the squared error in equity, which is what decides plays."""
PRUNING_TEMPERATURE = 0.025
"""The pruning network learns to give a play this much worse than the best 1/e of its odds."""
_RULED_OUT = -1e4
_LEAST_LOGIT = -30.0


@jit.kernel
def _encode(table: Bearoff, boards: Array, inputs: Array, barred: Array) -> None:
    for number in range(len(boards)):
        board, row = stored(boards[number]), inputs[number]
        for turn in range(2):
            side = board.other if turn else board.mover
            for place in range(PLACES):
                checkers = side.off() if place == OFF else side.on(place)
                for unit in range(UNITS):
                    row[(turn * PLACES + place) * UNITS + unit] = ENCODING[place, checkers, unit]
        if len(row) == BOARD_INPUTS:
            continue
        race = board.is_race()
        if race:
            race_inputs(table, board, row[BOARD_INPUTS:])
        else:
            contact_inputs(board, row[BOARD_INPUTS:])
        least, most = -most_lost(board.mover, race), most_lost(board.other, race)
        for outcome in range(OUTCOMES):
            possible = least <= OUTCOME_POINTS[outcome] <= most
            barred[number, outcome] = 0.0 if possible else _RULED_OUT


def encoded(boards: Array, width: int) -> tuple[Array, Array]:
    """The inputs of the network of that width, and what to add to its outputs to bar the outcomes
    that cannot happen. The boards must all be of that network's kind."""
    inputs = np.empty((len(boards), width), np.float32)
    barred = np.zeros((len(boards), OUTCOMES), np.float32)
    _encode(bearoff.database(), np.ascontiguousarray(boards), inputs, barred)
    return inputs, barred


def outcome_slope(logits: Array, targets: Array) -> Array:
    """Of the error in the chances of the six outcomes. `targets` are rows of `Chances`."""
    odds = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), _LEAST_LOGIT))
    chances = odds / odds.sum(axis=1, keepdims=True)
    win, gammon, backgammon, lose_gammon, lose_backgammon = targets.T
    wins = [win - gammon, gammon - backgammon, backgammon]
    losses = [1 - win - lose_gammon, lose_gammon - lose_backgammon, lose_backgammon]
    error = chances - np.stack(wins + losses, axis=1)
    equity, equity_error = (chances @ OUTCOME_POINTS)[:, None], (error @ OUTCOME_POINTS)[:, None]
    slope: Array = CROSS_ENTROPY_SHARE * error + equity_error * chances * (OUTCOME_POINTS - equity)
    return slope


def _softmax_by_roll(logits: Array, starts: Array) -> Array:
    firsts, roll = np.flatnonzero(starts), np.cumsum(starts) - 1
    odds = np.exp(np.maximum(logits - np.maximum.reduceat(logits, firsts)[roll], _LEAST_LOGIT))
    shares: Array = odds / np.add.reduceat(odds, firsts)[roll]
    return shares


def ranking_slope(logits: Array, equities: Array, firsts: Array) -> Array:
    """Of the cross-entropy over each roll's plays. `firsts` is true where a roll's plays begin."""
    wanted = _softmax_by_roll(equities / PRUNING_TEMPERATURE, firsts)
    slope: Array = _softmax_by_roll(logits[:, 0], firsts) - wanted
    return slope
