"""The value network as training fits it: its inputs, its layers and their optimiser."""

from collections.abc import Mapping

import numpy as np

from plywise.jit import Array
from plywise.learning import ntuples
from plywise.learning.evaluation import layer_sizes
from plywise.learning.features import Vocabulary
from plywise.learning.network import Network, Sparse
from plywise.learning.optimiser import Optimiser
from plywise.learning.survey import Survey
from plywise.learning.weights import Arrays

SAMPLE = ("rows", "scales", "cells", "targets")
"""The arrays that make up samples."""


class ValueModel:
    def __init__(self, game: Survey, vocabulary: Vocabulary, random: np.random.Generator) -> None:
        self.game, self.vocabulary = game, vocabulary
        sizes = layer_sizes(vocabulary.arrays())
        self.networks = {name: Network.new(one, random) for name, one in sizes.items()}
        self.networks["group"].matrices[-1] *= 10  # Its outputs are inputs, so must not be small.
        fitted = ("value", "group") if len(vocabulary.groups) else ("value",)
        matrices = [one for name in fitted for one in self.networks[name].matrices]
        self.optimiser = Optimiser(matrices, soap=True, weight_decay=0.01, warm_up=40)

    def learn_tokens(self, unknown: Array) -> None:
        self.networks["value"].matrices[0][self.vocabulary.extend(unknown)] = 0

    def step(self, samples: list[Array], rate: float) -> float:
        """The slope is that of cross-entropy through tanh, or else of the squared error."""
        (rows, scales, cells, targets), groups = samples, self.vocabulary.groups
        network, reader = self.networks["value"], self.networks["group"]
        inputs = Sparse(rows, scales if scales.size else None)
        if len(groups):
            triples = ntuples.inputs(groups, cells)
            read = reader.forward(triples)
            inputs = inputs._replace(dense=read[-1].reshape(len(rows), -1))
        layers = network.forward(inputs)
        heads = np.arange(len(targets)), rows[:, 0]
        values = layers[-1][heads]
        error = (np.tanh(values) if self.game.bounded else values) - targets
        slope = np.zeros_like(layers[-1])
        slope[heads] = error
        gradients, by_vectors = network.backward_to_inputs(inputs, layers, slope)
        if len(groups):
            gradients += reader.backward(triples, read, by_vectors)
        self.optimiser.step(gradients, rate)
        return float(np.mean(error**2))

    def export(self) -> Arrays:
        matrices = {
            f"{name}.{depth}": matrix
            for name, network in self.networks.items()
            for depth, matrix in enumerate(network.matrices)
        }
        scale = np.array([self.game.unit, self.game.bounded], np.float64)
        return matrices | self.vocabulary.arrays() | {"scale": scale}

    def state(self, name: str) -> Mapping[str, Array]:
        return self.optimiser.state(name) | {f"{name}.tokens": self.vocabulary.tokens}

    def restore(self, name: str, arrays: Arrays) -> bool:
        if restored := self.optimiser.restore(name, arrays):
            self.vocabulary.tokens[:] = arrays[f"{name}.tokens"]
        return restored
