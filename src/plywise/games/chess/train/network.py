"""Fits the network to what the classical evaluation gets wrong, and quantises it.

Games are scarce, so the optimiser holds only the change from the initial network, and weight decay
pulls that change to nothing: the harder, the more games the initial network has learnt from. A
change for one square also reaches the same piece on the squares nearby and, less, on all the
others. Without that sharing a small run learns mostly noise.
"""

from typing import NamedTuple

import numpy as np

from plywise import jit
from plywise.errors import InputError
from plywise.games.chess.evaluate import Evaluator, nnue
from plywise.games.chess.evaluate.nnue import (
    MOST_MEN,
    SQUARE_FEATURES,
    NetworkWeights,
    feature,
    mirror_for,
)
from plywise.games.chess.evaluate.terms import GROUPS
from plywise.games.chess.evaluate.weights import ChessWeights
from plywise.games.chess.rules import Position
from plywise.games.chess.train.replay import Replay
from plywise.games.chess.train.samples import expectations, position_of
from plywise.jit import lowest, without_lowest
from plywise.learning.network import END, Network, Sparse
from plywise.learning.optimiser import Optimiser


class Schedule(NamedTuple):
    epochs: int
    rate: float
    decay_a_game: float = 0.0
    """Added to DECAY for each game that the initial network has learnt from."""
    huber_delta: float = 1.0
    """A larger error in the expected score pulls no harder. At 1 the loss is the squared error."""


FIRST_FIT = Schedule(6, 0.003)
REFINING = Schedule(3, 0.0007, decay_a_game=0.055)
"""For a network that has been fitted before."""
RETRAINING = Schedule(4, 0.003, huber_delta=0.06)
"""For one whose games are fewer than the run's. Its large errors are mostly the blunders of short
searches, which no evaluation can foresee."""
LEAST_RETRAINING_GAMES = 250_000
"""A small run gains nothing by retraining."""
DECAY = 220
"""Weight decay times the steps of an epoch, so that it is strong while samples are few."""
NEW_UNIT_BIAS, NEW_UNIT_SPREAD = 0.3, 0.03
SHARING_RADIUS, SQUARE_RATE = 1.2, 0.6
TAPER_RATE = 1.7
"""How fast the output's two columns may move apart, against how fast they move together."""

_SCALES = (nnue.ACTIVATION_SCALE, nnue.OUTPUT_SCALE)
_LIMITS = (nnue.MAX_HIDDEN_WEIGHT, nnue.MAX_OUTPUT_WEIGHT)


def _sharing() -> jit.Array:
    """How much of a change for each square goes to each square."""
    ranks, files = np.divmod(np.arange(64), 8)
    distances = np.hypot(ranks[:, None] - ranks, files[:, None] - files)
    near = np.exp(-0.5 * (distances / SHARING_RADIUS) ** 2)
    shares = np.eye(64) + near / np.linalg.norm(near, axis=1, keepdims=True) + 1 / 8
    return np.asarray(SQUARE_RATE * shares / np.linalg.norm(shares, axis=1, keepdims=True), "f4")


_SHARING = _sharing()
_COLUMNS = np.array([[1, 1], [-TAPER_RATE, TAPER_RATE]], "f4")
_TAPERING = nnue.tapering(len(_COLUMNS)).astype("f4")


def _shared(sharing: jit.Array, hidden: jit.Array) -> jit.Array:
    squares = sharing @ hidden[:SQUARE_FEATURES].reshape(-1, 64, hidden.shape[1])
    return np.concatenate([squares.reshape(SQUARE_FEATURES, -1), hidden[SQUARE_FEATURES:]])


def _list_squares(position: Position, out: jit.Array) -> None:
    ours, low, middle, high = position.ours, position.low, position.middle, position.high
    men, mirror = position.occupied, mirror_for(position.king)
    for at in range(MOST_MEN):
        out[at] = feature(ours, low, middle, high, lowest(men), mirror) if men else END
        men = without_lowest(men)


@jit.kernel
def _describe(
    evaluator: Evaluator, samples: jit.Array, rows: jit.Array, values: jit.Array, leads: jit.Array
) -> None:
    for index in range(len(samples)):
        position = position_of(samples[index].board)
        leads[index] = lead = evaluator.classical(position)
        evaluator.summarise(position, lead)
        for side in range(2):
            for at in range(2 * GROUPS):
                centipawns = evaluator.network.summary[side ^ at // GROUPS, at % GROUPS]
                rows[index, side, at] = SQUARE_FEATURES + at
                values[index, side, at] = centipawns / 2**nnue.SUMMARY_BITS
            _list_squares(
                position.null_move() if side else position, rows[index, side, 2 * GROUPS :]
            )


def described(evaluator: Evaluator, samples: jit.Array) -> tuple[Sparse, jit.Array]:
    """Each sample's inputs from both perspectives, and its classical evaluation."""
    shape = len(samples), 2, 2 * GROUPS + MOST_MEN
    rows, values = np.empty(shape, np.int32), np.ones(shape, np.float32)
    leads = np.empty(len(samples), np.float32)
    _describe(evaluator, samples, rows, values, leads)
    return Sparse(rows, values), leads


def column_shares(inputs: Sparse) -> jit.Array:
    """How much each column of the output counts for each sample."""
    return np.asarray(_TAPERING[(inputs.indexes[:, 0, 2 * GROUPS :] != END).sum(axis=1)])


class NetworkModel:
    """The initial network, widened to `units`. New units have no effect until they are fitted."""

    def __init__(self, initial: ChessWeights, units: int, random: np.random.Generator) -> None:
        old = initial.network.units if initial.network else 0
        if units < old:
            raise InputError(f"hidden must be at least {old}, as in the initial network, or 0")
        self._initial = initial
        boost = FIRST_FIT.rate / REFINING.rate if old else 1
        self._freedom = np.where(np.arange(units) < old, 1, boost).astype("f4")
        """New units have all to learn, so their changes count for more."""
        hidden, output = (
            np.zeros((nnue.FEATURES + 1, units), "f4"),
            np.zeros((2 * units + 1, len(_COLUMNS)), "f4"),
        )
        self._changes = [hidden.copy(), output.copy()]
        self._changes[0][:-1, old:] = random.normal(
            0, NEW_UNIT_SPREAD / self._freedom[-1], (nnue.FEATURES, units - old)
        )
        hidden[-1] = NEW_UNIT_BIAS
        if initial.network:
            hidden[:, :old] = initial.network.hidden / nnue.ACTIVATION_SCALE
            kept = [*range(old), *range(units, units + old), -1]
            output[kept] = initial.network.output / nnue.OUTPUT_SCALE
        self._anchors = hidden, output
        self.optimiser = Optimiser(self._changes, warm_up=50)

    def network(self) -> Network:
        hidden, output = self._changes
        freedom = np.concatenate([self._freedom, self._freedom, [1]], dtype="f4")[:, None]
        changes = _shared(_SHARING, hidden * self._freedom), output * freedom @ _COLUMNS
        layers = zip(self._anchors, changes, _SCALES, _LIMITS, strict=True)
        matrices = [
            (a + change).clip(-most / scale, most / scale) for a, change, scale, most in layers
        ]
        return Network(matrices, "squared_clipped_relu")

    def schedule(self, replay: Replay) -> Schedule:
        if not self._initial.network:
            return FIRST_FIT
        enough = max(self._initial.games + 1, LEAST_RETRAINING_GAMES)
        return RETRAINING if len(replay.games) >= enough else REFINING

    def fit(self, replay: Replay, classical: jit.Array) -> None:
        evaluator = Evaluator.of(ChessWeights(classical))
        epochs, rate, decay_a_game, delta = self.schedule(replay)
        steps = len(replay.plies) / replay.batch_size
        decay = DECAY / max(steps, 10) + decay_a_game * self._initial.games / steps
        self.optimiser.weight_decay = min(decay, 1 / rate)  # More would overshoot.
        for batch, done in replay.batches(epochs):
            network, (inputs, leads) = self.network(), described(evaluator, batch)
            layers = network.forward(inputs)
            shares = column_shares(inputs)
            corrections = nnue.OUTPUT_CENTIPAWNS * (layers[-1] * shares).sum(axis=1)
            expected = expectations(leads + corrections)
            slope = (expected - batch["target"]).clip(-delta, delta) * expected * (1 - expected)
            hidden, output = network.backward(inputs, layers, slope[:, None] * shares)
            gradients = [_shared(_SHARING.T, hidden), output @ _COLUMNS.T]
            self.optimiser.step(gradients, rate * (1 - done))

    def export(self) -> NetworkWeights | None:
        layers = zip(self.network().matrices, _SCALES, strict=True)
        quantised = NetworkWeights(
            *(np.rint(one * scale).astype(np.int16) for one, scale in layers)
        )
        return quantised if quantised.output.any() else None
