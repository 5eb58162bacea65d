"""A multilayer perceptron with a sparse first layer, on batches, for training.

Without hidden layers it is a linear model. `inference` runs one on a single position.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple, Self

import numpy as np

from plywise import jit
from plywise.jit import Array

END = -1
"""Ends a list of active features that is shorter than its row."""

Activation = Literal["relu", "clipped_relu", "squared_clipped_relu"]


class Sparse(NamedTuple):
    """A batch of inputs of which most are zero."""

    indexes: Array
    """int32, (samples, most active), or (samples, perspectives, most active)."""
    values: Array | None = None
    """float32, of the same shape. Without them every active feature is 1."""
    dense: Array | None = None
    """float32, (samples, some): the last inputs, which every sample has. One perspective only."""

    def lists(self) -> tuple[Array, Array]:
        """Indexes and values, a row for each perspective of each sample. No values give no rows."""
        most = self.indexes.shape[-1]
        values = () if self.values is None else self.values
        return (
            np.ascontiguousarray(self.indexes, np.int32).reshape(-1, most),
            np.ascontiguousarray(values, np.float32).reshape(-1, most),
        )


@jit.kernel
@jit.fastmath
def _gather_rows(matrix: Array, indexes: Array, values: Array, sums: Array) -> None:
    bias, width = matrix.shape[0] - 1, matrix.shape[1]
    for sample in range(len(indexes)):
        for unit in range(width):
            sums[sample, unit] = matrix[bias, unit]
        for at in range(indexes.shape[1]):
            row = indexes[sample, at]
            if row < 0:
                break
            value = values[sample, at] if len(values) else np.float32(1)
            for unit in range(width):
                sums[sample, unit] += value * matrix[row, unit]


@jit.kernel
@jit.fastmath
def _scatter_rows(gradient: Array, indexes: Array, values: Array, slope: Array) -> None:
    bias, width = gradient.shape[0] - 1, gradient.shape[1]
    for sample in range(len(indexes)):
        for unit in range(width):
            gradient[bias, unit] += slope[sample, unit]
        for at in range(indexes.shape[1]):
            row = indexes[sample, at]
            if row < 0:
                break
            value = values[sample, at] if len(values) else np.float32(1)
            for unit in range(width):
                gradient[row, unit] += value * slope[sample, unit]


@jit.kernel
def _activate(sums: Array, ceiling: float, squared: bool) -> None:
    floor, top = np.float32(0), np.float32(ceiling)
    for unit in range(len(sums)):
        value = sums[unit] if sums[unit] > floor else floor
        value = value if value < top else top
        sums[unit] = value * value if squared else value


@jit.kernel
@jit.fastmath
def _differentiate(slope: Array, activations: Array, ceiling: float, squared: bool) -> None:
    floor, top = np.float32(0), np.float32(ceiling)
    for unit in range(len(slope)):
        value = activations[unit]
        factor = np.float32(2) * np.sqrt(value) if squared else np.float32(1)
        slope[unit] *= factor if (value > floor) & (value < top) else floor


@dataclass
class Network:
    matrices: list[Array]
    """float32, from inputs to outputs, each (inputs + 1, outputs). The last row is the bias."""
    activation: Activation = "relu"
    sparsity: float = 0.0
    """An L1 penalty on each hidden activation, since `inference` spends no time on a zero."""

    @classmethod
    def new(
        cls,
        sizes: Sequence[int],
        random: np.random.Generator,
        activation: Activation = "relu",
        perspectives: int = 1,
    ) -> Self:
        """Random weights for layers of these sizes, inputs first.

        With several perspectives, as in NNUE, each goes through the same first layer, and the
        second layer takes their sums side by side.
        """
        matrices = []
        for depth, (inputs, outputs) in enumerate(pairwise(sizes)):
            inputs *= perspectives if depth == 1 else 1
            matrices.append(random.normal(0, inputs**-0.5, (inputs + 1, outputs)).astype("f4"))
        matrices[-1] *= 0.1
        return cls(matrices, activation)

    def grown(self, sizes: Sequence[int]) -> Self:
        """A ReLU network of these sizes with the same outputs (Net2Net: Chen and others, 2016).

        New layers come last and pass their inputs on. New units are idle until `wake`.
        """
        *hidden, output = self.matrices
        width = len(output) - 1
        hidden += [np.eye(width + 1, width, dtype=np.float32)] * (len(sizes) - 2 - len(hidden))
        matrices = []
        for old, (inputs, outputs) in zip([*hidden, output], pairwise(sizes), strict=True):
            matrix = np.zeros((inputs + 1, outputs), np.float32)
            matrix[[*range(len(old) - 1), inputs], : old.shape[1]] = old
            matrices.append(matrix)
        return type(self)(matrices)

    def wake(self, random: np.random.Generator) -> None:
        """Gives idle units random inputs, so that they can learn. The outputs stay the same."""
        for matrix in self.matrices[:-1]:
            idle = ~matrix.any(axis=0)
            matrix[:, idle] = random.normal(0, len(matrix) ** -0.5, (len(matrix), idle.sum()))

    @property
    def _curve(self) -> tuple[float, bool]:
        """The activation's ceiling, and whether it squares."""
        return 1e30 if self.activation == "relu" else 1.0, self.activation.startswith("squared")

    def forward(self, inputs: Sparse | Array) -> list[Array]:
        """Each hidden layer's activations, then the outputs, a row for each sample."""
        first, *rest = self.matrices
        if isinstance(inputs, Sparse):
            indexes, values = inputs.lists()
            if indexes.max(initial=END) >= len(first) - 1:
                raise IndexError(f"feature {indexes.max()} is not one of {len(first) - 1}")
            sums = np.empty((len(indexes), first.shape[1]), np.float32)
            _gather_rows(first, indexes, values, sums)
            if inputs.dense is not None:
                sums += inputs.dense @ first[_last_rows(inputs.dense)]
            layers = [sums.reshape(len(inputs.indexes), -1)]
        else:
            layers = [_affine(inputs, first)]
        for matrix in rest:
            _activate(layers[-1].reshape(-1), *self._curve)
            layers.append(_affine(layers[-1], matrix))
        return layers

    def backward(self, inputs: Sparse | Array, layers: list[Array], slope: Array) -> list[Array]:
        """Each matrix's gradient, from `forward`'s layers and the loss's slope at the outputs."""
        return self._backward(inputs, layers, slope)[0]

    def backward_to_inputs(
        self, inputs: Sparse | Array, layers: list[Array], slope: Array
    ) -> tuple[list[Array], Array]:
        """`backward`, and the slope at the dense inputs, for a network that stands on another."""
        gradients, slope = self._backward(inputs, layers, slope)
        dense = inputs.dense if isinstance(inputs, Sparse) else inputs
        return gradients, slope @ self.matrices[0][_last_rows(dense)].T

    def _backward(
        self, inputs: Sparse | Array, layers: list[Array], slope: Array
    ) -> tuple[list[Array], Array]:
        slope = np.ascontiguousarray(slope, np.float32).reshape(layers[-1].shape)
        gradients = []
        for matrix, below in zip(self.matrices[:0:-1], layers[-2::-1], strict=True):
            gradients.append(_affine_gradient(below, slope))
            slope = np.dot(slope, matrix[:-1].T)
            if self.sparsity:
                slope += self.sparsity
            _differentiate(slope.reshape(-1), below.reshape(-1), *self._curve)
        if isinstance(inputs, Sparse):
            gradients.append(np.zeros_like(self.matrices[0]))
            width = self.matrices[0].shape[1]
            _scatter_rows(gradients[-1], *inputs.lists(), slope.reshape(-1, width))
            if inputs.dense is not None:
                gradients[-1][_last_rows(inputs.dense)] += inputs.dense.T @ slope
        else:
            gradients.append(_affine_gradient(inputs, slope))
        return gradients[::-1], slope


def _last_rows(dense: Array | None) -> slice:
    return slice(-1 - (0 if dense is None else dense.shape[1]), -1)


def _affine(inputs: Array, matrix: Array) -> Array:
    sums: Array = inputs @ matrix[:-1]
    sums += matrix[-1]
    return sums


def _affine_gradient(inputs: Array, slope: Array) -> Array:
    return np.concatenate([inputs.T @ slope, np.ones((1, len(slope)), np.float32) @ slope])
