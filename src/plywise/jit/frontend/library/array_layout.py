"""Where an array's cells lie: its shape, its strides, and the place that an index leads to."""

import math
import operator
from collections.abc import Iterator

from plywise.jit.frontend.library import dtypes
from plywise.jit.frontend.library.registry import Dynamic
from plywise.jit.frontend.runtime import lists
from plywise.jit.frontend.runtime.machine import Unsupported
from plywise.jit.kernels import inline


@inline
def strides_of(shape: Dynamic) -> Dynamic:
    if len(shape) <= 2:
        return (1,) if len(shape) == 1 else (shape[1], 1)
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def shape_from(given: Dynamic) -> Dynamic:
    lengths = given if isinstance(given, tuple | list) else (given,)
    if not lengths:
        raise Unsupported
    return tuple(operator.index(length) for length in lengths)


def common_shape(first: Dynamic, second: Dynamic) -> Dynamic:
    if first == second or not second:
        return first
    first = (1,) * (len(second) - len(first)) + first
    second = (1,) * (len(first) - len(second)) + second
    return tuple(other if one == 1 else one for one, other in zip(first, second))  # noqa: B905


def is_in_order(array: Dynamic) -> Dynamic:
    return array._strides == strides_of(array.shape)


def strided_places(shape: Dynamic, strides: Dynamic, offset: int) -> Dynamic:
    places = [offset]
    for length, stride in zip(shape, strides):  # noqa: B905
        places = [place + index * stride for place in places for index in range(length)]
    return places


def places_of(array: Dynamic) -> Dynamic:
    return strided_places(array.shape, array._strides, array._offset)


def cells_of(array: Dynamic) -> Dynamic:
    """A new list of Python's own values, row by row."""
    cells, first, shape, strides = array._cells, array._offset, array.shape, array._strides
    if len(shape) == 1:
        return [cells[first + index * strides[0]] for index in range(shape[0])]
    if len(shape) > 2:
        return [cells[place] for place in places_of(array)]
    (rows, columns), (down, across) = shape, strides
    if across == 1 and down == columns and isinstance(cells, list):
        return cells[first : first + rows * columns]
    found: Dynamic = lists.new_list(0, rows * columns)
    for row in range(rows):
        for column in range(columns):
            found.append(cells[first + row * down + column * across])
    return found


def each_cell(cells: Dynamic, code: int, first: int, stride: int, count: int) -> Iterator[Dynamic]:
    for place in range(first, first + stride * count, stride):
        yield dtypes.scalar(cells[place], code)


def checked_index(index: Dynamic, length: int) -> Dynamic:
    if not -length <= index < length:
        raise IndexError
    return index + length if index < 0 else index


def place_of_cell(array: Dynamic, key: Dynamic) -> Dynamic:
    """-1 unless the key has an integer for each axis."""
    shape, strides, place = array.shape, array._strides, array._offset
    if dtypes.is_index(key):
        return place + checked_index(int(key), shape[0]) * strides[0] if len(shape) == 1 else -1
    if not isinstance(key, tuple) or len(key) != len(shape):
        return -1
    for axis in range(len(key)):
        if not dtypes.is_index(key[axis]):
            return -1
        place += checked_index(int(key[axis]), shape[axis]) * strides[axis]
    return place


def without_ellipsis(parts: Dynamic, axes: int) -> Dynamic:
    if ... not in parts:
        return parts
    at, skipped = parts.index(...), axes + 1 + parts.count(None) - len(parts)
    if skipped < 1:
        raise Unsupported
    return parts[:at] + (slice(None),) * skipped + parts[at + 1 :]
