"""Small NumPy arrays: a list of cells, which views share, and the strides that walk it.

A result that its dtype cannot hold exactly is left to the interpreter, so nothing wraps round.
"""

from __future__ import annotations

import math
import operator

import numpy as np

from plywise.jit.frontend.library import dtypes
from plywise.jit.frontend.library.array_layout import (
    cells_of,
    checked_index,
    common_shape,
    each_cell,
    is_in_order,
    place_of_cell,
    places_of,
    shape_from,
    strided_places,
    strides_of,
    without_ellipsis,
)
from plywise.jit.frontend.library.dtypes import BOOL, FLOAT, INT
from plywise.jit.frontend.library.registry import Dynamic
from plywise.jit.frontend.runtime import containers, integers, lists
from plywise.jit.frontend.runtime.machine import Unsupported
from plywise.jit.kernels import inline


class _Flags:
    """Takes `array.flags.writeable = False`, to no effect."""

    def _ignore(self, value: Dynamic) -> None:
        pass

    writeable = property(None, _ignore)


class Array:
    @inline
    def __init__(
        self, cells: Dynamic, code: int, shape: Dynamic, strides: Dynamic, offset: int
    ) -> None:
        self._cells = cells
        self._code = code
        self.shape = shape
        self._strides = strides
        self._offset = offset

    @property
    def dtype(self) -> dtypes.DType:
        return dtypes.DType(self._code)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> Dynamic:
        return math.prod(self.shape)

    @property
    def T(self) -> Array:
        return view(self, self.shape[::-1], self._strides[::-1], 0)

    @property
    def flat(self) -> Array:
        """Only where the cells lie in order, so that writing to it works."""
        return self.ravel() if is_in_order(self) else _read_only(self.flatten())

    # Indexing.

    def __len__(self) -> Dynamic:
        return self.shape[0]

    def __iter__(self) -> Dynamic:
        length, stride = self.shape[0], self._strides[0]
        if len(self.shape) == 1:
            return each_cell(self._cells, self._code, self._offset, stride or 1, length)
        shape, strides = self.shape[1:], self._strides[1:]
        return [view(self, shape, strides, index * stride) for index in range(length)]

    def __getitem__(self, key: Dynamic) -> Dynamic:
        place = place_of_cell(self, key)
        if place >= 0:
            return dtypes.scalar(self._cells[place], self._code)
        if not _is_advanced(key):
            return _basic_view(self, key)
        places, shape = _chosen_places(self, key)
        return new([self._cells[place] for place in places], self._code, shape)

    def __setitem__(self, key: Dynamic, value: Dynamic) -> None:
        place = place_of_cell(self, key)
        if place >= 0:
            self._cells[place] = dtypes.cast(value, self._code)
        elif _is_advanced(key):
            places, shape = _chosen_places(self, key)
            _write(self, places, shape, value)
        else:
            part = _basic_view(self, key)
            _write(self, places_of(part), part.shape, value)

    def __contains__(self, value: Dynamic) -> bool:
        return any(cells_of(self == value))

    def __bool__(self) -> bool:
        if self.size != 1:
            raise Unsupported
        return bool(self._cells[self._offset])

    def __hash__(self) -> int:
        raise Unsupported

    def __canonical__(self) -> Dynamic:
        return cells_of(self)

    # Copies and other shapes.

    def copy(self) -> Array:
        return new(cells_of(self), self._code, self.shape)

    def __copy__(self) -> Array:
        return self.copy()

    def __deepcopy__(self, memo: Dynamic) -> Array:
        return self.copy()

    def astype(self, dtype: Dynamic) -> Array:
        return converted(cells_of(self), dtypes.code_of(dtype), self.shape)

    def tolist(self) -> Dynamic:
        return cells_of(self) if len(self.shape) == 1 else [row.tolist() for row in self]

    def item(self) -> Dynamic:
        (only,) = cells_of(self)
        return only

    def fill(self, value: Dynamic) -> None:
        _write(self, places_of(self), self.shape, dtypes.cast(value, self._code))

    def setflags(self, *, write: Dynamic) -> None:
        """Writing to an array that is older than the call is caught anyway."""

    @property
    def flags(self) -> _Flags:
        return _Flags()

    def sort(self) -> None:
        self[:] = sorted(self.tolist()) if len(self.shape) == 1 else containers.unsupported()

    def flatten(self) -> Array:
        return new(cells_of(self), self._code, (self.size,))

    def ravel(self) -> Array:
        return self.reshape(-1)

    def reshape(self, *lengths: Dynamic) -> Array:
        """Whether NumPy gives a view depends on its layout, so only one in order can be written."""
        shape = shape_from(lengths[0] if len(lengths) == 1 else lengths)
        if shape.count(-1) == 1:
            rest = self.size // -math.prod(shape)
            shape = tuple(rest if length == -1 else length for length in shape)
        if math.prod(shape) != self.size or min(shape) < 0:
            raise Unsupported
        if is_in_order(self):
            return view(self, shape, strides_of(shape), 0)
        return _read_only(new(cells_of(self), self._code, shape))

    def transpose(self) -> Array:
        return self.T

    def swapaxes(self, first: Dynamic, second: Dynamic) -> Array:
        shape, strides = list(self.shape), list(self._strides)
        shape[first], shape[second] = shape[second], shape[first]
        strides[first], strides[second] = strides[second], strides[first]
        return view(self, tuple(shape), tuple(strides), 0)

    def diagonal(self, offset: Dynamic = 0) -> Array:
        (rows, columns), (down, across) = self.shape, self._strides
        length = max(0, min(rows + min(offset, 0), columns - max(offset, 0)))
        first = offset * across if offset > 0 else -offset * down
        return view(self, (length,), (down + across,), int(first))

    # Reductions.

    def sum(self, axis: Dynamic = None) -> Dynamic:
        return _reduced(self, axis, sum, dtypes.of_sum(self._code))

    def prod(self, axis: Dynamic = None) -> Dynamic:
        return _reduced(self, axis, math.prod, dtypes.of_sum(self._code))

    def mean(self, axis: Dynamic = None) -> Dynamic:
        return self.sum(axis) / (self.size if axis is None else self.shape[axis])

    def max(self, axis: Dynamic = None) -> Dynamic:
        return _reduced(self, axis, max, self._code)

    def min(self, axis: Dynamic = None) -> Dynamic:
        return _reduced(self, axis, min, self._code)

    def any(self, axis: Dynamic = None) -> Dynamic:
        return _reduced(self, axis, any, BOOL)

    def all(self, axis: Dynamic = None) -> Dynamic:
        return _reduced(self, axis, all, BOOL)

    def argmax(self, axis: Dynamic = None) -> Dynamic:
        return _reduced(self, axis, lambda line: line.index(max(line)), INT)

    def argmin(self, axis: Dynamic = None) -> Dynamic:
        return _reduced(self, axis, lambda line: line.index(min(line)), INT)

    def trace(self, offset: Dynamic = 0) -> Dynamic:
        return self.diagonal(offset).sum()

    def cumsum(self) -> Array:
        total, totals = 0, []
        for cell in cells_of(self):
            total += cell
            totals.append(total)
        return converted(totals, dtypes.of_sum(self._code), (len(totals),))

    def dot(self, other: Dynamic) -> Dynamic:
        other = as_array(other)
        if len(other.shape) != 1 or self.shape[-1] != len(other) or self._code == BOOL:
            raise Unsupported
        products = self * other
        return _reduced(products, -1, sum, products._code)

    def nonzero(self) -> Dynamic:
        found = [index for index, cell in enumerate(cells_of(self)) if cell]
        return tuple(
            new([index // stride % length for index in found], INT, (len(found),))
            for length, stride in zip(self.shape, strides_of(self.shape))  # noqa: B905
        )

    # Operators.

    def __eq__(self, other: Dynamic) -> Dynamic:
        if isinstance(other, int | str):
            return new([cell == other for cell in cells_of(self)], BOOL, self.shape)
        return elementwise(operator.eq, self, other, BOOL)

    def __ne__(self, other: Dynamic) -> Dynamic:
        return ~(self == other)

    def __invert__(self) -> Array:
        if self._code == BOOL:
            return new([not cell for cell in cells_of(self)], BOOL, self.shape)
        return converted([~cell for cell in cells_of(self)], self._code, self.shape)

    def __neg__(self) -> Dynamic:
        return arithmetic(operator.mul, self, -1)

    def __abs__(self) -> Array:
        return converted([abs(cell) for cell in cells_of(self)], self._code, self.shape)

    def __matmul__(self, other: Dynamic) -> Dynamic:
        return self.dot(other)


def _define_operators() -> None:
    def ordering(function: Dynamic) -> Dynamic:
        return lambda self, other: elementwise(function, self, other, BOOL)

    def forward(function: Dynamic) -> Dynamic:
        return lambda self, other: arithmetic(function, self, other)

    def reflected(function: Dynamic) -> Dynamic:
        return lambda self, other: arithmetic(function, other, self)

    def in_place(function: Dynamic) -> Dynamic:
        return lambda self, other: _updated(self, arithmetic(function, self, other))

    for name in "lt le gt ge".split():
        setattr(Array, f"__{name}__", ordering(getattr(operator, name)))
    for name in "add sub mul truediv floordiv mod pow lshift rshift and or xor".split():
        function = getattr(operator, f"__{name}__")
        for prefix, maker in ("", forward), ("r", reflected), ("i", in_place):
            setattr(Array, f"__{prefix}{name}__", maker(function))


_define_operators()


def from_numpy(array: np.typing.NDArray[np.generic]) -> Array | None:
    """For packing, so the interpreter does run this. None if the array has no compiled form."""
    code = dtypes.code_of_numpy(array.dtype)
    return (
        None if code is None or not array.ndim else new(array.ravel().tolist(), code, array.shape)
    )


# Making arrays.


@inline
def new(cells: Dynamic, code: int, shape: Dynamic) -> Array:
    """`cells` becomes the array's own."""
    return Array(cells, code, shape, strides_of(shape), 0)


def converted(cells: Dynamic, code: int, shape: Dynamic) -> Array:
    return new([dtypes.cast(cell, code) for cell in cells], code, shape)


@inline
def view(array: Array, shape: Dynamic, strides: Dynamic, shift: int) -> Array:
    return Array(array._cells, array._code, shape, strides, array._offset + shift)


def _read_only(array: Array) -> Array:
    array._cells = tuple(array._cells)
    return array


def is_nested(value: Dynamic) -> bool:
    return isinstance(value, Array | list | tuple) or containers.is_range(value)


def as_array(source: Dynamic) -> Array:
    if isinstance(source, Array):
        return source
    if not is_nested(source):
        raise Unsupported
    if (words := _as_words(source)) is not None:
        return words
    if len(source) and is_nested(source[0]):
        return stacked([as_array(part) for part in source])
    code = dtypes.of_value(source[0]) if len(source) else FLOAT
    for value in source:
        code = dtypes.promoted(code, dtypes.of_value(value))
    return converted(source, code, (len(source),))


def _as_words(rows: Dynamic) -> Array | None:
    """The quick way for the usual case: lists of plain integers, all of one length."""
    if not (len(rows) and isinstance(rows[0], list) and rows[0]):
        return None
    width = len(rows[0])
    cells: Dynamic = lists.new_list(0, len(rows) * width)
    for row in rows:
        if not isinstance(row, list) or len(row) != width:
            return None
        for cell in row:
            if not integers.is_word(cell):
                return None
            cells.append(cell)
    return new(cells, INT, (len(rows), width))


def stacked(parts: Dynamic) -> Array:
    """Arrays of one shape, along a new first axis."""
    code, cells = parts[0]._code, []
    for part in parts:
        if part.shape != parts[0].shape:
            raise Unsupported
        code = dtypes.promoted(code, part._code)
        cells += cells_of(part)
    return converted(cells, code, (len(parts), *parts[0].shape))


# Broadcasting.


def operand(value: Dynamic) -> Dynamic:
    return as_array(value) if is_nested(value) else value


def shape_of(value: Dynamic) -> Dynamic:
    return value.shape if isinstance(value, Array) else ()


def broadcast(value: Dynamic, shape: Dynamic) -> Dynamic:
    """The cells of an array or of a single value, repeated to fill a shape."""
    if not isinstance(value, Array):
        return [dtypes.plain(value)] * math.prod(shape)
    if value.shape == shape:
        return cells_of(value)
    added = len(shape) - len(value.shape)
    if added < 0:
        raise Unsupported
    strides = [0] * added
    for axis, length in enumerate(value.shape):
        if length != 1 and length != shape[added + axis]:
            raise Unsupported
        strides.append(0 if length == 1 else value._strides[axis])
    return [value._cells[place] for place in strided_places(shape, strides, value._offset)]


def _write(array: Array, places: Dynamic, shape: Dynamic, value: Dynamic) -> None:
    for place, cell in zip(places, broadcast(operand(value), shape)):  # noqa: B905
        array._cells[place] = dtypes.cast(cell, array._code)


# Indexing.


def _is_advanced(key: Dynamic) -> bool:
    return any(is_nested(part) for part in key) if isinstance(key, tuple) else is_nested(key)


def _basic_view(array: Array, key: Dynamic) -> Array:
    if dtypes.is_index(key):
        shift = checked_index(int(key), array.shape[0]) * array._strides[0]
        return view(array, array.shape[1:], array._strides[1:], shift)
    shape, strides, shift, axis = [], [], 0, 0
    for part in without_ellipsis(key if isinstance(key, tuple) else (key,), len(array.shape)):
        if part is None:
            shape.append(1)
            strides.append(0)
            continue
        length, stride = array.shape[axis], array._strides[axis]
        axis += 1
        if isinstance(part, slice):
            chosen = range(length)[part]
            shape.append(len(chosen))
            strides.append(stride * (chosen[1] - chosen[0] if len(chosen) > 1 else 1))
            shift += stride * chosen[0] if chosen else 0
        elif dtypes.is_index(part):
            shift += stride * checked_index(int(part), length)
        else:
            raise Unsupported
    return view(array, (*shape, *array.shape[axis:]), (*strides, *array._strides[axis:]), shift)


def _chosen_places(array: Array, key: Dynamic) -> Dynamic:
    """The places and the shape that masks or arrays of indexes choose, on the first axes."""
    parts: Dynamic = []
    for given in key if isinstance(key, tuple) else (key,):
        part = operand(given)
        if isinstance(part, Array) and part._code == BOOL:
            if part.shape != array.shape[len(parts) : len(parts) + len(part.shape)]:
                raise IndexError
            parts += part.nonzero()
        else:
            parts.append(part)
    shape: Dynamic = ()
    for part in parts:
        shape = common_shape(shape, shape_of(part))
    firsts = [array._offset] * math.prod(shape)
    for axis, part in enumerate(parts):
        for at, index in enumerate(broadcast(part, shape)):
            if not dtypes.is_index(index):
                raise Unsupported
            firsts[at] += checked_index(index, array.shape[axis]) * array._strides[axis]
    rest, strides = array.shape[len(parts) :], array._strides[len(parts) :]
    if rest:
        firsts = [place for first in firsts for place in strided_places(rest, strides, first)]
    return firsts, shape + rest


# Arithmetic.


def common_code(left: Dynamic, right: Dynamic) -> int:
    """The dtype of a result. A Python number beside an array takes on the array's, if it can."""
    if not isinstance(left, Array):
        left, right = right, left
    code = left._code if isinstance(left, Array) else dtypes.of_value(left)
    if isinstance(right, Array):
        return dtypes.promoted(code, right._code)
    return dtypes.beside_value(code, right)


def elementwise(function: Dynamic, left: Dynamic, right: Dynamic, code: int) -> Array:
    left, right = operand(left), operand(right)
    shape = common_shape(shape_of(left), shape_of(right))
    pairs = broadcast(left, shape), broadcast(right, shape)
    cells = [function(one, other) for one, other in zip(pairs[0], pairs[1])]  # noqa: B905
    return converted(cells, code, shape)


def arithmetic(function: Dynamic, left: Dynamic, right: Dynamic) -> Array:
    left, right = operand(left), operand(right)
    code = common_code(left, right)
    if function is operator.truediv:
        code = dtypes.beside_value(code, 1.0)
    elif code == BOOL:
        function = operator.or_ if function is operator.add else function
        if function not in (operator.or_, operator.and_, operator.xor, operator.mul):
            raise Unsupported
    elif code == dtypes.CHARACTER or (function is operator.pow and as_array([right]).min() < 0):
        raise Unsupported
    elif function is operator.add:
        function = _sum_of_two
    for one in left, right:
        if dtypes.is_index(one) and BOOL < code < INT:
            dtypes.cast(one, code)
    try:
        return elementwise(function, left, right, code)
    except (ZeroDivisionError, ValueError):
        raise Unsupported from None


def _sum_of_two(left: Dynamic, right: Dynamic) -> Dynamic:
    return +left + right


def _updated(array: Array, result: Array) -> Array:
    if result._code != array._code and not dtypes.are_integers(result._code, array._code):
        raise Unsupported
    _write(array, places_of(array), array.shape, result)
    return array


def _reduced(array: Array, axis: Dynamic, function: Dynamic, code: int) -> Dynamic:
    if axis is None or (len(array.shape) == 1 and axis in (0, -1)):
        return dtypes.scalar(dtypes.cast(function(cells_of(array)), code), code)
    axis = checked_index(axis, len(array.shape))
    length, stride = array.shape[axis], array._strides[axis]
    shape = array.shape[:axis] + array.shape[axis + 1 :]
    firsts = strided_places(
        shape, array._strides[:axis] + array._strides[axis + 1 :], array._offset
    )
    lines = [[array._cells[first + at * stride] for at in range(length)] for first in firsts]
    return converted([function(line) for line in lines], code, shape)
