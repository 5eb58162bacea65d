"""NumPy's usual functions, over `ndarray.Array`."""

import math
import operator
from collections.abc import Iterator

import numpy as np

from plywise.jit.frontend.library import dtypes
from plywise.jit.frontend.library.array_layout import cells_of, common_shape, shape_from
from plywise.jit.frontend.library.dtypes import BOOL, FLOAT, INT
from plywise.jit.frontend.library.ndarray import (
    Array,
    as_array,
    broadcast,
    common_code,
    converted,
    elementwise,
    is_nested,
    new,
    operand,
    shape_of,
    stacked,
    view,
)
from plywise.jit.frontend.library.registry import MISSING, Dynamic, implements
from plywise.jit.frontend.runtime.machine import Unsupported

# Making arrays.


@implements(np.asarray)
def asarray(source: Dynamic, dtype: Dynamic = None) -> Array:
    array = as_array(source)
    return array if dtype is None or array.dtype == dtype else array.astype(dtype)


@implements(np.array, np.copy)
def array(source: Dynamic, dtype: Dynamic = None, *, copy: Dynamic = True) -> Array:
    made = asarray(source, dtype)
    return made.copy() if made is source and copy else made


@implements(np.full)
def full(shape: Dynamic, fill_value: Dynamic, dtype: Dynamic = None) -> Array:
    code = dtypes.of_value(fill_value) if dtype is None else dtypes.code_of(dtype)
    shape = shape_from(shape)
    if min(shape) < 0:
        raise ValueError
    return new([dtypes.cast(fill_value, code)] * math.prod(shape), code, shape)


@implements(np.zeros, np.empty)
def zeros(shape: Dynamic, dtype: Dynamic = float) -> Array:
    return full(shape, 0, dtype or float)


@implements(np.ones)
def ones(shape: Dynamic, dtype: Dynamic = float) -> Array:
    return full(shape, 1, dtype or float)


@implements(np.full_like)
def full_like(model: Dynamic, fill_value: Dynamic, dtype: Dynamic = None) -> Array:
    model = as_array(model)
    return full(model.shape, fill_value, model.dtype if dtype is None else dtype)


@implements(np.zeros_like, np.empty_like)
def zeros_like(model: Dynamic, dtype: Dynamic = None) -> Array:
    return full_like(model, 0, dtype)


@implements(np.ones_like)
def ones_like(model: Dynamic, dtype: Dynamic = None) -> Array:
    return full_like(model, 1, dtype)


@implements(np.eye, np.identity)
def eye(size: Dynamic, *, dtype: Dynamic = float) -> Array:
    return asarray([[row == column for column in range(size)] for row in range(size)], dtype)


@implements(np.arange)
def arange(*bounds: Dynamic, dtype: Dynamic = int) -> Array:
    return asarray(range(*bounds), dtype)


# Other shapes.


@implements(np.shape)
def shape(source: Dynamic) -> Dynamic:
    return shape_of(operand(source))


@implements(np.reshape)
def reshape(source: Dynamic, lengths: Dynamic) -> Array:
    return as_array(source).reshape(lengths)


@implements(np.ravel)
def ravel(source: Dynamic) -> Array:
    return as_array(source).ravel()


@implements(np.transpose)
def transpose(source: Dynamic) -> Array:
    return as_array(source).T


@implements(np.flip)
def flip(source: Dynamic, axis: Dynamic = None) -> Array:
    source = as_array(source)
    strides, shift = list(source._strides), 0
    for one in range(len(strides)) if axis is None else (axis,):
        shift += strides[one] * (source.shape[one] - 1)
        strides[one] = -strides[one]
    return view(source, source.shape, tuple(strides), shift)


@implements(np.flipud)
def flipud(source: Dynamic) -> Array:
    return flip(source, 0)


@implements(np.fliplr)
def fliplr(source: Dynamic) -> Array:
    return flip(source, 1)


@implements(np.rot90)
def rot90(source: Dynamic, k: Dynamic = 1) -> Array:
    source = as_array(source)
    (rows, columns), (down, across), shift = source.shape, source._strides, 0
    for _ in range(k % 4):
        shift += across * (columns - 1)
        rows, columns, down, across = columns, rows, -across, down
    return view(source, (rows, columns), (down, across), shift)


@implements(np.diagonal)
def diagonal(source: Dynamic, offset: Dynamic = 0) -> Array:
    return as_array(source).diagonal(offset)


@implements(np.diag)
def diag(source: Dynamic, k: Dynamic = 0) -> Array:
    return as_array(source).diagonal(k)


@implements(np.concatenate)
def concatenate(parts: Dynamic, axis: Dynamic = 0) -> Array:
    turned = [as_array(part).swapaxes(0, axis) for part in parts]
    code, rest, cells = turned[0]._code, turned[0].shape[1:], []
    for part in turned:
        if part.shape[1:] != rest:
            raise Unsupported
        code = dtypes.promoted(code, part._code)
        cells += cells_of(part)
    length = sum(len(part) for part in turned)
    return converted(cells, code, (length, *rest)).swapaxes(0, axis).copy()


@implements(np.stack)
def stack(parts: Dynamic) -> Array:
    return stacked([as_array(part) for part in parts])


@implements(np.hstack)
def hstack(parts: Dynamic) -> Array:
    return concatenate(parts, min(as_array(parts[0]).ndim - 1, 1))


@implements(np.vstack)
def vstack(parts: Dynamic) -> Array:
    arrays = [as_array(part) for part in parts]
    return concatenate([part.reshape(1, -1) if part.ndim == 1 else part for part in arrays])


@implements(np.append)
def append(source: Dynamic, values: Dynamic) -> Array:
    return concatenate([as_array([source]).flatten(), as_array([values]).flatten()])


@implements(np.roll)
def roll(source: Dynamic, shift: Dynamic, axis: Dynamic = None) -> Array:
    source = as_array(source)
    if isinstance(axis, tuple):
        for places, one in zip(shift, axis, strict=True):
            source = roll(source, places, one)
        return source.copy()  # type: ignore[no-any-return]
    turned = source.flatten() if axis is None else source.swapaxes(0, axis)
    cut = -shift % max(len(turned), 1)
    rolled = concatenate([turned[cut:], turned[:cut]])
    return rolled.reshape(source.shape) if axis is None else rolled.swapaxes(0, axis).copy()


@implements(np.pad)
def pad(
    source: Dynamic, pad_width: Dynamic, mode: Dynamic = "constant", *, constant_values: Dynamic = 0
) -> Array:
    source = as_array(source)
    if mode != "constant":
        raise Unsupported
    widths = broadcast(operand(pad_width), (source.ndim, 2))
    if min(widths) < 0:
        raise ValueError
    lengths, inner = [], []
    for axis, length in enumerate(source.shape):
        lengths.append(widths[2 * axis] + length + widths[2 * axis + 1])
        inner.append(slice(widths[2 * axis], widths[2 * axis] + length))
    padded = full(lengths, constant_values, source.dtype)
    padded[tuple(inner)] = source
    return padded


@implements(np.column_stack)
def column_stack(parts: Dynamic) -> Array:
    return vstack([as_array(part).T for part in parts]).T.copy()


@implements(np.tile)
def tile(source: Dynamic, reps: Dynamic) -> Array:
    tiled, times = as_array(source), shape_from(reps)
    tiled = tiled.reshape((1,) * (len(times) - tiled.ndim) + tiled.shape)
    for axis in range(-len(times), 0):
        tiled = concatenate([tiled] * times[axis], axis)
    return tiled


@implements(np.delete)
def delete(source: Dynamic, index: Dynamic, axis: Dynamic = None) -> Array:
    turned = as_array(source).flatten() if axis is None else as_array(source).swapaxes(0, axis)
    kept = ones(len(turned), bool)
    kept[index] = False
    return turned[kept].swapaxes(0, axis or 0).copy()  # type: ignore[no-any-return]


@implements(np.lib.stride_tricks.sliding_window_view)
def sliding_window_view(source: Dynamic, window_shape: Dynamic, axis: Dynamic = None) -> Array:
    source, window = as_array(source), shape_from(window_shape)
    axes = range(source.ndim) if axis is None else shape_from(axis)
    lengths = list(source.shape)
    for one, width in zip(axes, window, strict=True):
        lengths[one] -= width - 1
    if min(lengths) < 1:
        raise ValueError
    strides = (*source._strides, *[source._strides[one] for one in axes])
    return view(source, (*lengths, *window), strides, 0)


@implements(np.convolve)
def convolve(first: Dynamic, second: Dynamic, mode: Dynamic = "full") -> Dynamic:
    first, second = as_array(first), as_array(second)
    first, second = (second, first) if len(second) > len(first) else (first, second)
    if mode not in ("full", "valid") or first.ndim != 1:
        raise Unsupported
    padded = pad(first, len(second) - 1) if mode == "full" else first
    return sliding_window_view(padded, len(second)).dot(second[::-1])


# Searching and counting.


@implements(np.argsort)
def argsort(source: Dynamic, *, kind: Dynamic = None) -> Array:
    """Unless the sort is stable, the order of equal cells depends on the processor."""
    cells = as_array(source).tolist()
    if len(set(cells)) < len(cells) and kind != "stable":
        raise Unsupported
    return new(sorted(range(len(cells)), key=lambda index: cells[index]), INT, (len(cells),))


@implements(np.nonzero)
def nonzero(source: Dynamic) -> Dynamic:
    return as_array(source).nonzero()


@implements(np.flatnonzero)
def flatnonzero(source: Dynamic) -> Array:
    found = [index for index, cell in enumerate(cells_of(as_array(source))) if cell]
    return new(found, INT, (len(found),))


@implements(np.argwhere)
def argwhere(source: Dynamic) -> Array:
    return stacked(nonzero(source)).T


@implements(np.where)
def where(condition: Dynamic, chosen: Dynamic = MISSING, other: Dynamic = MISSING) -> Dynamic:
    if chosen is MISSING:
        return nonzero(condition)
    condition, chosen, other = as_array(condition), operand(chosen), operand(other)
    whole = common_shape(common_shape(condition.shape, shape_of(chosen)), shape_of(other))
    choices = broadcast(chosen, whole), broadcast(other, whole)
    cells = [choices[0 if cell else 1][at] for at, cell in enumerate(broadcast(condition, whole))]
    return converted(cells, common_code(chosen, other), whole)


@implements(np.count_nonzero)
def count_nonzero(source: Dynamic, axis: Dynamic = None) -> Dynamic:
    if axis is None:
        return sum(1 for cell in cells_of(as_array(source)) if cell)
    return as_array(source).astype(bool).sum(axis)


@implements(np.array_equal)
def array_equal(first: Dynamic, second: Dynamic) -> Dynamic:
    first, second = as_array(first), as_array(second)
    return first.shape == second.shape and cells_of(first) == cells_of(second)


@implements(np.isin)
def isin(source: Dynamic, options: Dynamic) -> Array:
    source, known = as_array(source), cells_of(as_array(options))
    return new([cell in known for cell in cells_of(source)], BOOL, source.shape)


@implements(np.sort)
def sort(source: Dynamic) -> Array:
    source = as_array(source)
    if source.ndim > 1:
        return stacked([sort(row) for row in source])
    return new(sorted(cells_of(source)), source._code, source.shape)


@implements(np.unique)
def unique(source: Dynamic, *, return_counts: Dynamic = False) -> Dynamic:
    source = as_array(source)
    cells = cells_of(source)
    distinct = sorted(set(cells))
    counts = new([cells.count(cell) for cell in distinct], INT, (len(distinct),))
    found = new(distinct, source._code, counts.shape)
    return (found, counts) if return_counts else found


@implements(np.bincount)
def bincount(source: Dynamic, *, minlength: Dynamic = 0) -> Array:
    cells = as_array(source).tolist()
    if min(cells, default=0) < 0:
        raise ValueError
    counts = [0] * max(max(cells, default=-1) + 1, minlength)
    for cell in cells:
        counts[cell] += 1
    return new(counts, INT, (len(counts),))


@implements(np.unravel_index)
def unravel_index(index: Dynamic, lengths: Dynamic) -> Dynamic:
    if not 0 <= operator.index(index) < math.prod(lengths):
        raise ValueError
    return tuple(
        int(index) // math.prod(lengths[axis + 1 :]) % length for axis, length in enumerate(lengths)
    )


@implements(np.ndindex)
def ndindex(*lengths: Dynamic) -> Dynamic:
    lengths = shape_from(lengths[0] if len(lengths) == 1 else lengths)
    indexes: Dynamic = [()]
    for length in lengths:
        indexes = [(*head, last) for head in indexes for last in range(length)]
    return iter(indexes)


@implements(np.ndenumerate)
def ndenumerate(source: Dynamic) -> Iterator[Dynamic]:
    source = as_array(source)
    for index in ndindex(source.shape):
        yield index, source[index]


# Reductions. Each takes a single value too.


def _at_least_1d(source: Dynamic) -> Array:
    return as_array(source if is_nested(source) else [source])


implements(np.sum)(lambda a, axis=None: _at_least_1d(a).sum(axis))
implements(np.prod)(lambda a, axis=None: _at_least_1d(a).prod(axis))
implements(np.mean)(lambda a, axis=None: _at_least_1d(a).mean(axis))
implements(np.max, np.amax)(lambda a, axis=None: _at_least_1d(a).max(axis))
implements(np.min, np.amin)(lambda a, axis=None: _at_least_1d(a).min(axis))
implements(np.any)(lambda a, axis=None: _at_least_1d(a).any(axis))
implements(np.all)(lambda a, axis=None: _at_least_1d(a).all(axis))
implements(np.argmax)(lambda a, axis=None: _at_least_1d(a).argmax(axis))
implements(np.argmin)(lambda a, axis=None: _at_least_1d(a).argmin(axis))
implements(np.cumsum)(lambda a: _at_least_1d(a).cumsum())
implements(np.trace)(lambda a, offset=0: as_array(a).trace(offset))
implements(np.dot)(lambda a, b: as_array(a).dot(b))


# Functions of each cell.


def _each(function: Dynamic, source: Dynamic, least_code: int = BOOL) -> Dynamic:
    cells = _at_least_1d(source)
    if least_code == FLOAT and cells._code != INT and cells._code != FLOAT:
        raise Unsupported  # The result would be a narrower float.
    code = max(cells._code, least_code)
    result = converted([function(cell) for cell in cells_of(cells)], code, cells.shape)
    return result if is_nested(source) else result[0]


def _each_pair(function: Dynamic, left: Dynamic, right: Dynamic, code: Dynamic = None) -> Dynamic:
    if not (is_nested(left) or is_nested(right)):
        return _each_pair(function, [left], right, code)[0]
    left, right = operand(left), operand(right)
    return elementwise(function, left, right, common_code(left, right) if code is None else code)


implements(np.abs)(lambda x: _each(abs, x))
implements(np.sign)(lambda x: _each(lambda cell: int(cell > 0) - int(cell < 0), x))
implements(np.sqrt)(lambda x: _each(math.sqrt, x, FLOAT))
implements(np.tanh)(lambda x: _each(math.tanh, x, FLOAT))
implements(np.log2)(lambda x: _each(math.log2, x, FLOAT))
implements(np.maximum)(lambda x, y: _each_pair(max, x, y))
implements(np.minimum)(lambda x, y: _each_pair(min, x, y))
implements(np.clip)(lambda x, low, high: _each_pair(min, _each_pair(max, x, low), high))
implements(np.logical_and)(lambda x, y: _each_pair(lambda one, other: one and other, x, y, BOOL))
implements(np.logical_or)(lambda x, y: _each_pair(lambda one, other: one or other, x, y, BOOL))
implements(np.logical_xor)(
    lambda x, y: _each_pair(lambda one, other: bool(one) != bool(other), x, y, BOOL)
)
implements(np.equal)(lambda x, y: _each_pair(operator.eq, x, y, BOOL))
implements(np.not_equal)(lambda x, y: _each_pair(operator.ne, x, y, BOOL))
implements(np.logical_not)(lambda x: _each_pair(operator.eq, x, 0, BOOL))


@implements(np.diff)
def diff(source: Dynamic) -> Dynamic:
    turned = as_array(source).T
    return (turned[1:] - turned[:-1]).T
