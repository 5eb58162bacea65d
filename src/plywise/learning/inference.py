"""A network's layers on one position, for compiled searches.

A layer's input is a list of the matrix's rows, each with a scale, so that zeros cost nothing.
"""

import numpy as np

from plywise import jit
from plywise.jit import Array

_CACHE_LINE = 64
BLOCK = 8


def aligned(matrix: Array) -> Array:
    """A copy that starts on a cache line, so that no vector load straddles two."""
    room = np.empty(matrix.nbytes + _CACHE_LINE, np.uint8)
    copy = room[-room.ctypes.data % _CACHE_LINE :][: matrix.nbytes].view(matrix.dtype)
    copy[...] = matrix.ravel()
    return copy.reshape(matrix.shape)


@jit.inline
def list_nonzero(
    values: Array, width: int, base: int, rows: Array, scales: Array, count: int
) -> int:
    """Appends the values that are not zero, as rows from `base`, and returns the new count."""
    at = np.uint64(count)  # An unsigned index needs no test for counting from the end.
    for number in range(width):
        value = values[number]
        rows[at], scales[at] = base + number, value
        at += np.uint64(value != 0)
    return int(np.int64(at))


@jit.inline
@jit.fastmath
def layer(matrix: Array, width: int, rows: Array, scales: Array, count: int, out: Array) -> None:
    """The bias plus the listed rows, each scaled. A constant `width` keeps `out` in registers."""
    bias = matrix.shape[0] - 1
    for unit in range(width):
        out[unit] = matrix[bias, unit]
    for at in range(count):
        row, scale = rows[at], scales[at]
        for unit in range(width):
            out[unit] += scale * matrix[row, unit]


@jit.inline
def dense(matrix: Array, count: int, width: int, inputs: Array, out: Array) -> None:
    """The bias plus all `count` rows, each scaled, in an order on which all machines agree.

    `count` is a multiple of BLOCK. The compiler unrolls a small loop, such as `layer`'s with a
    width of 32, and then does not vectorise it. Taking rows by blocks makes the loop too large.
    """
    for unit in range(width):
        out[unit] = matrix[count, unit]
    for block in range(count // BLOCK):
        for unit in range(width):
            total = out[unit]
            for row in range(BLOCK):
                at = np.uint64(BLOCK * block + row)
                total += inputs[at] * matrix[at, unit]
            out[unit] = total


@jit.inline
@jit.fastmath
def relu(values: Array, width: int) -> None:
    for unit in range(width):
        values[unit] = values[unit] if values[unit] > 0 else np.float32(0)


@jit.inline
@jit.fastmath
def dot(values: Array, weights: Array, width: int) -> float:
    total = np.float32(0)
    for unit in range(width):
        total += values[unit] * weights[unit]
    return 1.0 * total  # type: ignore[return-value]
