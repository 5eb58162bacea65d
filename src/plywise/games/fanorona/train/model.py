"""The evaluation in floating point, as training fits it."""

import math

import numpy as np

from plywise import jit
from plywise.games.fanorona import evaluate, weights
from plywise.games.fanorona.board.board import Board
from plywise.games.fanorona.weights import (
    FEATURES,
    FIRST_PAIR,
    HIDDEN,
    INPUTS,
    LARGEST_WEIGHT,
    SHAPE,
    UNIT,
)
from plywise.jit import Array
from plywise.learning.network import END, Network, Sparse
from plywise.learning.optimiser import Optimiser
from plywise.learning.weights import Arrays


@jit.kernel
def _encode(
    board: Board, samples: Array, symmetries: Array, stages: Array, features: Array, active: Array
) -> None:
    for index in range(len(samples)):
        own = board.image(symmetries[index], samples[index]["own"])
        other = board.image(symmetries[index], samples[index]["other"])
        stages[index] = evaluate.stage(own, other, board)
        values = evaluate.features(own, other, board)
        for feature in range(len(values)):
            features[index, feature] = values[feature]
        evaluate.list_inputs(own, other, board, active[index])


class Model:
    """The linear part is fitted by itself, so that it serves alone on boards of other sizes."""

    def __init__(self, board: Board, random: np.random.Generator) -> None:
        self.board = board
        self.linear = Network([np.zeros((math.prod(SHAPE) + 1, 1), np.float32)])
        self.table = self.linear.matrices[0][:-1].reshape(SHAPE)
        self.table[:] = weights.material_only()
        self.linear_optimiser = Optimiser(self.linear.matrices, soap=True, warm_up=50)
        self.network = Network.new((INPUTS, HIDDEN, SHAPE[0]), random)
        self.network.matrices[0] *= (INPUTS / FIRST_PAIR) ** 0.5
        self.network.matrices[0][FIRST_PAIR:-1] = 0
        self.optimiser = Optimiser(self.network.matrices, soap=True, weight_decay=0.02, warm_up=50)

    def step(self, samples: Array, rate: float, random: np.random.Generator) -> tuple[float, float]:
        """Returns the mean squared error without the network and with it."""
        count = len(samples)
        stages, features = np.empty(count, np.int64), np.empty((count, len(FEATURES)), np.float32)
        active = np.full((count, evaluate.MOST_ACTIVE), END, np.int32)
        symmetries = random.integers(self.board.symmetries, size=count)
        _encode(self.board, samples, symmetries, stages, features, active)

        inputs = Sparse(stages[:, None] * len(FEATURES) + np.arange(len(FEATURES)), features)
        (sums,) = self.linear.forward(inputs)
        alone, slope = _loss(sums[:, 0], samples["label"])
        self.linear_optimiser.step(self.linear.backward(inputs, [sums], slope), rate)

        layers, heads = self.network.forward(Sparse(active)), (np.arange(count), stages)
        slopes = np.zeros_like(layers[-1])
        corrected, slopes[heads] = _loss(sums[:, 0] + layers[-1][heads], samples["label"])
        self.optimiser.step(self.network.backward(Sparse(active), layers, slopes), rate)
        for matrix in self.network.matrices:
            matrix.clip(-LARGEST_WEIGHT, LARGEST_WEIGHT, out=matrix)
        return alone, corrected

    def export(self) -> Arrays:
        table = self.table.astype(np.float64)
        table[:, FEATURES.index("tempo")] += self.linear.matrices[0][-1]  # The bias.
        hidden, output = ((UNIT * one).round().astype(np.int16) for one in self.network.matrices)
        network = {"points": np.array([self.board.points]), "hidden": hidden, "output": output.T}
        return dict(zip(FEATURES, table.T.round(4) + 0.0, strict=True)) | network


def _loss(sums: Array, labels: Array) -> tuple[float, Array]:
    """The mean squared error through the squashing of `evaluate.estimate`, and a slope.

    The slope is less flat than that error's, so that clearly won positions are still told apart.
    """
    lengths = np.sqrt(1 + sums**2)
    error = sums / lengths - labels
    return float(np.mean(error**2)), error / lengths
