"""Gradient descent on batches of boards, in NumPy."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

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
from plywise.games.backgammon.train.optimiser import Learner
from plywise.jit import Array

CROSS_ENTROPY_SHARE = 0.4
"""Beside the squared error in equity, which is what decides plays."""
SIEVE_TEMPERATURE = 0.025
"""The sieve learns to give a play this much worse than the best 1/e of the best one's odds."""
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
    _encode(bearoff.database(), boards, inputs, barred)
    return inputs, barred


def activations(matrices: list[Array], inputs: Array) -> list[Array]:
    """The inputs, each hidden layer, and the outputs."""
    layers = [inputs]
    for matrix in matrices:
        sums = layers[-1] @ matrix[:-1]
        sums += matrix[-1]
        layers.append(sums if matrix is matrices[-1] else np.maximum(sums, 0, out=sums))
    return layers


def gradients(matrices: list[Array], layers: list[Array], slope: Array) -> list[Array]:
    """Back-propagates the loss's slope at the outputs."""
    found = []
    ones = np.ones((1, len(slope)), np.float32)
    for depth in reversed(range(len(matrices))):
        found.append(np.concatenate([layers[depth].T @ slope, ones @ slope]))
        if depth:
            slope = slope @ matrices[depth][:-1].T
            slope *= layers[depth] > 0
    return found[::-1]


def _outcome_slope(logits: Array, targets: Array) -> Array:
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


@dataclass
class Student:
    """One network in training."""

    learners: list[Learner]
    steps: int = 0

    @classmethod
    def new(cls, sizes: tuple[int, ...], random: np.random.Generator) -> Self:
        matrices = [
            random.normal(0, inputs**-0.5, (inputs + 1, outputs)).astype(np.float32)
            for inputs, outputs in pairwise(sizes)
        ]
        matrices[-1] *= 0.1
        return cls([Learner.of(matrix) for matrix in matrices])

    @property
    def matrices(self) -> list[Array]:
        return [learner.weights for learner in self.learners]

    def learn_chances(self, boards: Array, targets: Array, rate: float) -> None:
        self._step(boards, lambda logits: _outcome_slope(logits, targets), rate)

    def learn_ranking(self, boards: Array, equities: Array, starts: Array, rate: float) -> None:
        """`starts` is true for the first of each roll's plays."""
        wanted = _softmax_by_roll(equities / SIEVE_TEMPERATURE, starts)
        self._step(
            boards, lambda logits: (_softmax_by_roll(logits[:, 0], starts) - wanted)[:, None], rate
        )

    def _step(self, boards: Array, slope_at: Callable[[Array], Array], rate: float) -> None:
        matrices = self.matrices
        inputs, barred = encoded(boards, len(matrices[0]) - 1)
        layers = activations(matrices, inputs)
        slope = slope_at(layers[-1] + barred[:, : layers[-1].shape[1]])
        self.steps += 1
        for learner, gradient in zip(
            self.learners, gradients(matrices, layers, slope), strict=True
        ):
            learner.step(gradient, rate, self.steps)
