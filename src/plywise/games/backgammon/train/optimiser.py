"""Adam, run in the eigenbasis of each matrix's gradients (SOAP: Vyas and others, 2024).

A board's inputs are strongly correlated, which plain Adam cannot see. Turning the gradient so that
its rows and its columns are uncorrelated costs four matrix products a step.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from plywise.jit import Array

MOMENTUM = 0.9
VARIANCE_MEMORY = 0.99
COVARIANCE_MEMORY = 0.97
COVARIANCE_EVERY = 4
BASIS_EVERY = 80
WEIGHT_DECAY = 0.01
_EPSILON = 1e-9


@dataclass
class Learner:
    """One matrix and what the optimiser remembers about it."""

    weights: Array
    momentum: Array
    variance: Array
    row_covariance: Array
    column_covariance: Array
    row_basis: Array
    column_basis: Array

    @classmethod
    def of(cls, weights: Array) -> Self:
        rows, columns = (np.eye(size, dtype=np.float32) for size in weights.shape)
        return cls(weights, 0 * weights, 0 * weights, 0 * rows, 0 * columns, rows, columns)

    def step(self, gradient: Array, rate: float, number: int) -> None:
        """`number` counts the steps from 1."""
        if number % COVARIANCE_EVERY == 1:
            self.row_covariance *= COVARIANCE_MEMORY
            self.row_covariance += gradient @ gradient.T
            self.column_covariance *= COVARIANCE_MEMORY
            self.column_covariance += gradient.T @ gradient
        if number % BASIS_EVERY == BASIS_EVERY // 4:
            self._renew_bases()
        turned = self.row_basis.T @ gradient @ self.column_basis
        self.momentum += (1 - MOMENTUM) * (turned - self.momentum)
        # The epsilon also keeps the variance of an unused weight from becoming a slow denormal.
        self.variance += (1 - VARIANCE_MEMORY) * (turned * turned + _EPSILON**2 - self.variance)
        unbiased = (1 - VARIANCE_MEMORY**number) ** 0.5 / (1 - MOMENTUM**number)
        change = self.momentum / np.sqrt(self.variance) * (rate * unbiased)
        self.weights *= 1 - rate * WEIGHT_DECAY
        self.weights -= self.row_basis @ change @ self.column_basis.T

    def _renew_bases(self) -> None:
        rows, columns = _eigenvectors(self.row_covariance), _eigenvectors(self.column_covariance)
        row_turn, column_turn = rows.T @ self.row_basis, self.column_basis.T @ columns
        self.momentum = row_turn @ self.momentum @ column_turn
        self.variance = row_turn**2 @ self.variance @ column_turn**2
        self.row_basis, self.column_basis = rows, columns


def _eigenvectors(covariance: Array) -> Array:
    """A trace of noise keeps unused units from giving exact zeros, whose products go denormal."""
    noise = np.random.default_rng(0).normal(0, 1e-9 * np.trace(covariance), covariance.shape)
    return np.linalg.eigh(covariance + noise + noise.T)[1].astype(np.float32)
