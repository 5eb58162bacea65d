"""Vectors of 16-bit integers, for arithmetic that the compiler does not vectorise well unaided.

These are the interpreter's versions; `backend.simd` has the compiler's, which become the widest
instructions that the processor has. Both give the same results.
"""

import numpy as np

from plywise.jit.structs import Array

LANES = 32
Vector = Array
"""LANES numbers. In compiled code it is held in registers, and only these functions take it."""


def load(row: Array) -> Vector:
    """From a contiguous row of exactly LANES int16."""
    return row.copy()


def store(row: Array, vector: Vector) -> None:
    row[:] = vector


def broadcast(number: int) -> Vector:
    """The number's low 16 bits in every lane."""
    return np.full(LANES, number).astype(np.int16)


def add(left: Vector, right: Vector) -> Vector:
    """Wraps, as `subtract` and `multiply` do."""
    return np.asarray(left + right)


def subtract(left: Vector, right: Vector) -> Vector:
    return np.asarray(left - right)


def multiply(left: Vector, right: Vector) -> Vector:
    return np.asarray(left * right)


def multiply_high(left: Vector, right: Vector) -> Vector:
    """The high 16 bits of each product."""
    return np.asarray(left.astype(np.int32) * right >> 16, np.int16)


def add_saturating(left: Vector, right: Vector) -> Vector:
    return _saturated(left.astype(np.int32) + right)


def subtract_saturating(left: Vector, right: Vector) -> Vector:
    return _saturated(left.astype(np.int32) - right)


def minimum(left: Vector, right: Vector) -> Vector:
    return np.asarray(np.minimum(left, right))


def maximum(left: Vector, right: Vector) -> Vector:
    return np.asarray(np.maximum(left, right))


def dot(left: Vector, right: Vector) -> int:
    """The sum of the products, which wraps at 32 bits."""
    return int(left.astype(np.int32) @ right.astype(np.int32))


def _saturated(wide: Array) -> Vector:
    return np.asarray(wide.clip(-(2**15), 2**15 - 1), np.int16)
