"""AdamW, which can run in the eigenbasis of each matrix's gradients (SOAP: Vyas and others, 2024).

A board's inputs are often strongly correlated, which plain Adam cannot see. Rotating the gradient
so that its rows and its columns are uncorrelated costs four matrix products a step. That pays where
samples are dear and matrices have a few hundred rows.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from plywise import jit
from plywise.jit import Array

MOMENTUM = 0.9
COVARIANCE_MEMORY = 0.97
COVARIANCE_EVERY = 4
BASIS_EVERY = 80
MOST_ROTATED = 512
"""A side of a matrix that is longer than this is left as it is."""
_EPSILON = 1e-9


@jit.kernel
@jit.fastmath
def _adam(gradient: Array, momentum: Array, variance: Array, memory: float, rate: float) -> None:
    """Updates both moments, and replaces the gradient with the step to take."""
    fresh, forget, size = np.float32(1 - MOMENTUM), np.float32(1 - memory), np.float32(rate)
    # The floor also keeps the moments of an unused weight from becoming slow denormals.
    floor = np.float32(_EPSILON**2)
    for at in range(len(gradient)):
        mean = momentum[at] + fresh * (gradient[at] - momentum[at])
        momentum[at] = mean if abs(mean) > floor else np.float32(0)
        variance[at] += forget * (gradient[at] * gradient[at] + floor - variance[at])
        gradient[at] = size * mean / np.sqrt(variance[at])


@dataclass
class _Parameter:
    """One matrix and what is remembered about it. A side that is not rotated has an empty basis."""

    weights: Array
    momentum: Array
    variance: Array
    row_covariance: Array
    column_covariance: Array
    row_basis: Array
    column_basis: Array

    def rotated(self, gradient: Array, step: int) -> Array:
        if step % COVARIANCE_EVERY == 1:
            for covariance, side in (
                (self.row_covariance, gradient),
                (self.column_covariance, gradient.T),
            ):
                if covariance.size:
                    covariance *= COVARIANCE_MEMORY
                    covariance += side @ side.T
        if step % BASIS_EVERY == BASIS_EVERY // 4:
            self._renew_bases()
        return _between(self.row_basis.T, gradient, self.column_basis)

    def _renew_bases(self) -> None:
        rows, columns = _eigenvectors(self.row_covariance), _eigenvectors(self.column_covariance)
        row_turn, column_turn = rows.T @ self.row_basis, self.column_basis.T @ columns
        self.momentum = _between(row_turn, self.momentum, column_turn)
        self.variance = _between(row_turn**2, self.variance, column_turn**2)
        self.row_basis, self.column_basis = rows, columns


def _between(left: Array, matrix: Array, right: Array) -> Array:
    """The product of the three, where an empty matrix stands for the identity."""
    matrix = left @ matrix if left.size else matrix
    return matrix @ right if right.size else matrix


def _eigenvectors(covariance: Array) -> Array:
    """A trace of noise keeps unused units from giving exact zeros, whose products go denormal."""
    if not covariance.size:
        return covariance
    noise = np.random.default_rng(0).normal(0, 1e-9 * np.trace(covariance), covariance.shape)
    return np.linalg.eigh(covariance + noise + noise.T)[1].astype(np.float32)


class Optimiser:
    """Changes two-dimensional arrays of weights in place.

    `memory` is Adam's β₂, and the rate rises to its full size over the first `warm_up` steps.
    """

    def __init__(
        self,
        matrices: Sequence[Array],
        *,
        soap: bool = False,
        weight_decay: float = 0.0,
        memory: float = 0.99,
        warm_up: int = 1,
    ) -> None:
        self.weight_decay, self.memory, self.warm_up = weight_decay, memory, warm_up
        self.steps = 0
        self._parameters = []
        for weights in matrices:
            sizes = (size if soap and size <= MOST_ROTATED else 0 for size in weights.shape)
            rows, columns = (np.eye(size, dtype=np.float32) for size in sizes)
            momentum, variance = np.zeros((2, *weights.shape), np.float32)
            self._parameters.append(
                _Parameter(weights, momentum, variance, 0 * rows, 0 * columns, rows, columns)
            )

    def step(self, gradients: Sequence[Array], rate: float) -> None:
        """Takes one step downhill. The gradients may be overwritten."""
        self.steps += 1
        rate *= min(1.0, self.steps / self.warm_up)
        unbiased = rate * (1 - self.memory**self.steps) ** 0.5 / (1 - MOMENTUM**self.steps)
        for one, gradient in zip(self._parameters, gradients, strict=True):
            if gradient.shape != one.weights.shape:
                raise ValueError(f"a gradient of {gradient.shape} for {one.weights.shape} weights")
            change = one.rotated(np.ascontiguousarray(gradient, np.float32), self.steps)
            momentum, variance = one.momentum.reshape(-1), one.variance.reshape(-1)
            _adam(change.reshape(-1), momentum, variance, self.memory, unbiased)
            if self.weight_decay:
                one.weights *= 1 - rate * self.weight_decay
            one.weights -= _between(one.row_basis, change, one.column_basis.T)

    def state(self, name: str) -> dict[str, Array]:
        """The weights and all that is remembered about them, under keys that start with `name`."""
        return {f"{name}.steps": np.array(self.steps)} | {
            f"{name}.{depth}.{part}": values
            for depth, one in enumerate(self._parameters)
            for part, values in vars(one).items()
        }

    def restore(self, name: str, arrays: Mapping[str, Array]) -> bool:
        """Takes up a `state`, unless that is of a model of another shape."""
        own = self.state(name)
        if any(key not in arrays or arrays[key].shape != own[key].shape for key in own):
            return False
        for key, values in own.items():
            values[...] = arrays[key]
        self.steps = int(arrays[f"{name}.steps"])
        return True


def batches(
    samples: int, size: int, epochs: float, random: np.random.Generator
) -> Iterator[tuple[Array, float]]:
    """Shuffled indexes of about `size` samples at a time, each with the share already done."""
    parts = max(1, samples // size)
    steps = max(1, round(epochs * parts)) if samples else 0
    for step in range(steps):
        if step % parts == 0:
            shuffled = np.array_split(random.permutation(samples), parts)
        yield shuffled[step % parts], step / steps
