"""Fits the weights so that the evaluation of a position foretells how its game went on.

The target is TD(λ)'s: a mean of the later searches' scores and the result, the nearer counting for
more. That is far less noisy than the result alone, so a few thousand games are enough.
"""

import math

import numpy as np

from plywise import jit
from plywise.games.chess.evaluate import terms
from plywise.games.chess.evaluate.tapered import (
    DANGER_UNIT,
    FULL_PHASE,
    WHOLE,
    phase_of,
    structures,
    tapered,
)
from plywise.games.chess.evaluate.terms import WEIGHT_SCALE, endgame_of, middlegame_of, packed_table
from plywise.games.chess.evaluate.weights import MAX_WEIGHT
from plywise.games.chess.rules import Position
from plywise.games.chess.train.prior import prior

LAMBDA = 0.94
SPREAD = 170.0
"""The lead in centipawns that multiplies the odds of winning by e."""
EPOCHS = 6
BATCH = 2048
STEP = 0.6 * WEIGHT_SCALE
RIDGE = 0.0007 / WEIGHT_SCALE**2
"""The pull of each weight towards its prior, against the squared error summed over all samples."""
MOMENTUM, MEMORY = 0.9, 0.999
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


def _expectation(score: float) -> float:
    return 1 / (1 + math.exp(-score / SPREAD))


def _position(fields: jit.Array) -> Position:
    ours, low, middle, high, castling, passant, player = fields[:7]
    return Position(ours, low, middle, high, castling, passant, player, 0, 1, 0)


@jit.kernel
def _mark_targets(samples: jit.Array, targets: jit.Array) -> None:
    """A position that the evaluation is not meant to judge gets the target -1."""
    ahead = 0.0
    for index in range(len(samples) - 1, -1, -1):
        sample = samples[index]
        if index + 1 == len(samples) or samples[index + 1].ply == 0:
            ahead = (sample.result + 1) / 2
        target = (1 - LAMBDA) * _expectation(sample.score) + LAMBDA * ahead
        ahead = 1 - target
        position = _position(sample.position)
        lone_king = min(jit.popcount(position.ours), jit.popcount(position.theirs)) == 1
        unsettled = position.checkers() != 0 or position.is_noisy(sample.move)
        targets[index] = -1 if unsettled or (lone_king and not position.pawns) else target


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
def accumulate(trace: Trace, samples: jit.Array, targets: jit.Array) -> float:
    """Returns the summed squared error, and adds half its gradient to the ledger's."""
    total = 0.0
    for index in range(len(samples)):
        position = _position(samples[index].position)
        trace.length = 0
        expected = _expectation(tapered(trace, position, structures(trace, position)))
        error = expected - targets[index]
        slope = error * expected * (1 - expected) / (SPREAD * WEIGHT_SCALE)
        _backpropagate(trace, phase_of(position) / FULL_PHASE, slope)
        total += error * error
    return total


def labelled(samples: jit.Array) -> tuple[jit.Array, jit.Array]:
    """The quiet positions of whole games, and their targets."""
    targets = np.empty(len(samples))
    _mark_targets(samples, targets)
    return samples[targets >= 0], targets[targets >= 0]


def mean_error(weights: jit.Array, samples: jit.Array, targets: jit.Array) -> float:
    trace = Trace(weights=packed_table(weights))
    return accumulate(trace, samples, targets) / max(1, len(samples))


def fitted(weights: jit.Array, samples: jit.Array, targets: jit.Array, seed: int) -> jit.Array:
    """Adam, from the given weights, with a step that shrinks to nothing."""
    weights, anchor, trace = weights.astype(np.float64), prior(), Trace()
    velocity, power = np.zeros((2, *weights.shape))
    shuffler = np.random.default_rng(seed)
    parts = max(1, len(samples) // BATCH)
    steps = EPOCHS * parts
    batches = (
        chosen
        for _ in range(EPOCHS)
        for chosen in np.array_split(shuffler.permutation(len(samples)), parts)
    )
    for step, chosen in enumerate(batches, 1):
        trace.weights = packed_table(weights)
        trace.gradient[:] = RIDGE * (weights - anchor) / parts
        accumulate(trace, samples.take(chosen), targets[chosen])
        velocity += (1 - MOMENTUM) * (trace.gradient - velocity)
        power += (1 - MEMORY) * (trace.gradient**2 - power)
        direction = velocity / (1 - MOMENTUM**step) / (np.sqrt(power / (1 - MEMORY**step)) + 1e-12)
        weights -= STEP * (1 - (step - 1) / steps) * direction
    return np.asarray(np.rint(weights.clip(-MAX_WEIGHT, MAX_WEIGHT)))
