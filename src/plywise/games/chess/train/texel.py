"""Texel tuning: fits the classical evaluation to the samples' targets by gradient descent."""

import numpy as np

from plywise import jit
from plywise.games.chess.evaluate import Evaluator, terms
from plywise.games.chess.evaluate.tapered import (
    DANGER_UNIT,
    FULL_PHASE,
    WHOLE,
    phase_of,
    structures,
    tapered,
)
from plywise.games.chess.evaluate.terms import WEIGHT_SCALE, endgame_of, middlegame_of, packed_table
from plywise.games.chess.evaluate.weights import ChessWeights
from plywise.games.chess.train.replay import Replay
from plywise.games.chess.train.samples import (
    SPREAD,
    expectation,
    expectations,
    position_of,
    static_scores,
)
from plywise.learning.optimiser import Optimiser

EPOCHS, STEP = 6, 0.6 * WEIGHT_SCALE
REFIT_EPOCHS, REFIT_STEP = 3, 0.24 * WEIGHT_SCALE
"""For weights that have been fitted before, and so have less far to go."""
RIDGE = 0.0007 / WEIGHT_SCALE**2
"""The pull of each weight to its initial value, against the squared error over all samples."""
_MOST_TERMS = 2048


class Trace(jit.Struct):
    """An evaluation trace: each term that was weighed, with its count and side."""

    weights: jit.Array = jit.array(np.int64, terms.SIZE)
    entries: jit.Array = jit.array([("term", "i4"), ("count", "i4"), ("sign", "i4")], _MOST_TERMS)
    length: int
    sign: int
    gradient: jit.Array = jit.array(np.float64, terms.SIZE, 2)

    def weigh(self, term: int, count: int) -> int:
        entry = self.entries[self.length]
        entry.term, entry.count, entry.sign = term, count, self.sign
        self.length += int(count != 0)
        return int(self.weights[term]) * count

    def set_side(self, sign: int) -> None:
        self.sign = sign

    def note(self, side: int, group: int, score: int) -> None:
        """Only the network needs the groups' sums."""


def _backpropagate(trace: Trace, phase: float, slope: float) -> None:
    """Adds the derivative of `tapered`, times `slope`, for the terms in the ledger."""
    our_danger = their_danger = ending = percent = 0
    for entry in trace.entries[: trace.length]:
        weight = trace.weights[entry.term] * entry.count
        if entry.term >= terms.SCALE:
            percent += middlegame_of(weight)
            continue
        ending += endgame_of(weight) * entry.sign
        if entry.term >= terms.DANGER:
            our_danger += middlegame_of(weight) if entry.sign > 0 else 0
            their_danger += middlegame_of(weight) if entry.sign < 0 else 0
    early, late = slope * phase, slope * (1 - phase) / WHOLE
    for entry in trace.entries[: trace.length]:
        if entry.term >= terms.SCALE:
            trace.gradient[entry.term, 0] += late * ending * entry.count
            continue
        king_danger = max(0, our_danger if entry.sign > 0 else their_danger)
        squaring = 2 * king_danger / DANGER_UNIT if entry.term >= terms.DANGER else 1.0
        trace.gradient[entry.term, 0] += early * squaring * entry.count * entry.sign
        trace.gradient[entry.term, 1] += late * max(0, percent) * entry.count * entry.sign


@jit.kernel
def accumulate(trace: Trace, samples: jit.Array, corrections: jit.Array) -> float:
    """Returns the summed squared error, and adds half its gradient to the ledger's.

    `corrections` is what a network adds to each sample's evaluation.
    """
    total = 0.0
    for index in range(len(samples)):
        position = position_of(samples[index].board)
        trace.length = 0
        lead = tapered(trace, position, structures(trace, position))
        expected = expectation(lead + corrections[index])
        error = expected - samples[index].target
        slope = error * expected * (1 - expected) / (SPREAD * WEIGHT_SCALE)
        _backpropagate(trace, phase_of(position) / FULL_PHASE, slope)
        total += error * error
    return total


class ClassicalModel:
    def __init__(self, initial: ChessWeights) -> None:
        self._initial = initial
        self.weights = initial.classical.astype(np.float32)
        self.optimiser = Optimiser([self.weights], memory=0.999)

    def fit(self, replay: Replay) -> None:
        """The games behind the initial weights are gone, and a few new ones would undo them.

        So each target is a mean of the new games' and the initial evaluation's, weighted by their
        numbers of games. A least-squares fit to all the games would come to about the same.
        The initial network's correction is counted in, or the terms would learn it again.
        """
        anchor, trace, initial = self._initial.classical, Trace(), Evaluator.of(self._initial)
        bare = Evaluator.of(self._initial._replace(network=None))
        remembered = self._initial.games / (self._initial.games + len(replay.games))
        epochs, step = (REFIT_EPOCHS, REFIT_STEP) if self._initial.games else (EPOCHS, STEP)
        for batch, done in replay.batches(epochs):
            recalled = static_scores(initial, batch)
            batch["target"] += remembered * (expectations(recalled) - batch["target"])
            trace.weights = packed_table(self.weights)
            trace.gradient[:] = RIDGE * (self.weights - anchor) * len(batch) / len(replay.plies)
            accumulate(trace, batch, recalled - static_scores(bare, batch))
            self.optimiser.step([trace.gradient], step * (1 - done))
