"""What lists, tuples, strings and ranges share: indexes, slices, joining and repeating."""

from __future__ import annotations

from plywise.jit.frontend.runtime import lists, tuples
from plywise.jit.frontend.runtime.integers import as_index
from plywise.jit.frontend.runtime.machine import (
    WORD,
    Unsupported,
    Value,
    below,
    cold,
    fill_newest,
    product_overflows,
)
from plywise.jit.frontend.runtime.trail import make_writable
from plywise.jit.frontend.runtime.values import (
    CHARACTER,
    DEQUE,
    LIST,
    NONE,
    RANGE,
    SLICE,
    STRING,
    TUPLE,
    address_of,
    is_sequence,
    is_short,
    item,
    items,
    kind,
    length,
    new_fixed,
    new_view,
    plain,
    reference,
    set_item,
    set_new_item,
)
from plywise.jit.kernels import inline

MAX_LENGTH = 2**32


@inline
def is_any_sequence(value: Value) -> bool:
    return is_sequence(value) or is_short(value) or kind(value) == CHARACTER


@inline
def in_arena(value: Value) -> Value:
    """Any sequence as one in the arena. Only `finished` may hand the result back to the rules."""
    return value if is_sequence(value) else _expanded(value)


@cold
def _expanded(value: Value) -> Value:
    value = plain(value)
    if is_short(value):
        return tuples.expanded(value)
    if is_sequence(value):
        return value
    if kind(value) != CHARACTER:
        raise Unsupported
    string = new_fixed(STRING, 1)
    set_new_item(string, 0, value)
    return string


@inline
def family(sequence: Value) -> int:
    """The kind of its slices: a NamedTuple's are plain tuples."""
    return min(kind(sequence), TUPLE)


@inline
def new_sequence(kind: int, count: int) -> Value:
    if kind == LIST or kind == DEQUE:
        return reference(address_of(lists.new_list(count, count)), kind)
    return new_fixed(kind, count)


@inline
def finished(sequence: Value) -> Value:
    """A new sequence in its one proper form."""
    if kind(sequence) == TUPLE:
        return tuples.shortened(sequence)
    if kind(sequence) == STRING and length(sequence) == 1:
        return item(sequence, 0)
    return sequence


@inline
def part(sequence: Value, kind: int, start: int, count: int) -> Value:
    if (kind == STRING or kind == TUPLE) and family(sequence) == kind:
        return finished(new_view(kind, sequence, start, count))
    result = new_sequence(kind, count)
    fill_newest(items(result), items(sequence) + WORD * start, count)
    return finished(result)


@cold
def converted(sequence: Value, kind: int) -> Value:
    return part(sequence, kind, 0, length(sequence))


@inline
def checked_index(sequence: Value, index: int) -> int:
    if index < 0:
        index += length(sequence)
    if not below(index, length(sequence)):
        raise IndexError
    return index


@cold
def joined(left: Value, right: Value) -> Value:
    if family(left) != family(right) or family(left) == RANGE:
        raise Unsupported
    result = new_sequence(family(left), length(left) + length(right))
    fill_newest(items(result), items(left), length(left))
    fill_newest(items(result) + WORD * length(left), items(right), length(right))
    return finished(result)


def repeated(sequence: Value, times: int) -> Value:
    count, times = length(sequence), max(times, 0)
    if family(sequence) == RANGE or product_overflows(count, times) or count * times > MAX_LENGTH:
        raise Unsupported
    result = new_sequence(family(sequence), count * times)
    for index in range(count):
        for copy in range(times):
            set_item(result, copy * count + index, item(sequence, index))
    return finished(result)


@inline
def steps(start: int, stop: int, step: int) -> int:
    """How many numbers a range has."""
    if step == 0:
        raise ValueError
    return max(0, (stop - start + step - (1 if step > 0 else -1)) // step)


def new_range(start: int, stop: int, step: int) -> Value:
    count = steps(start, stop, step)
    if count > MAX_LENGTH:
        raise Unsupported
    result = new_fixed(RANGE, count)
    for index in range(count):
        set_new_item(result, index, start + index * step << 1)
    return result


@inline
def new_slice(start: Value, stop: Value, step: Value) -> Value:
    result = new_fixed(SLICE, 3)
    set_new_item(result, 0, start)
    set_new_item(result, 1, stop)
    set_new_item(result, 2, step)
    return result


@inline
def slice_step(step: Value) -> int:
    return 1 if step == NONE else as_index(step)


@inline
def slice_bound(bound: Value, count: int, step: int, is_start: bool) -> int:
    lowest = 0 if step > 0 else -1
    if bound == NONE:
        return lowest if (step > 0) == is_start else count + lowest
    index = as_index(bound)
    return max(index + count, lowest) if index < 0 else min(index, count + lowest)


@inline
def stretch(sequence: Value, start: Value, stop: Value) -> Value:
    """A slice with no step."""
    first = slice_bound(start, length(sequence), 1, True)
    count = max(0, slice_bound(stop, length(sequence), 1, False) - first)
    return part(sequence, family(sequence), first, count)


@inline
def glimpse(sequence: Value, start: Value, stop: Value) -> Value:
    """A slice that shares the sequence's items, for a function that only reads them at once."""
    first = slice_bound(start, length(sequence), 1, True)
    count = max(0, slice_bound(stop, length(sequence), 1, False) - first)
    return new_view(RANGE, sequence, first, count)


def sliced(sequence: Value, bounds: Value) -> Value:
    step = slice_step(item(bounds, 2))
    first = slice_bound(item(bounds, 0), length(sequence), step, True)
    count = steps(first, slice_bound(item(bounds, 1), length(sequence), step, False), step)
    result = new_sequence(family(sequence), count)
    for index in range(count):
        set_item(result, index, item(sequence, first + index * step))
    return finished(result)


def set_slice(target: Value, bounds: Value, source: Value) -> None:
    """`source` is a list of its own."""
    step = slice_step(item(bounds, 2))
    first = slice_bound(item(bounds, 0), length(target), step, True)
    count = steps(first, slice_bound(item(bounds, 1), length(target), step, False), step)
    if step == 1:
        lists.resize_stretch(target, first, count, length(source))
    elif count != length(source):
        raise ValueError
    make_writable(target)
    for index in range(length(source)):
        set_item(target, first + index * step, item(source, index))


def delete_slice(target: Value, bounds: Value) -> None:
    doomed = sliced(new_range(0, length(target), 1), bounds)
    last = length(doomed) - 1
    for index in range(last + 1):
        place = last - index if slice_step(item(bounds, 2)) > 0 else index
        lists.pop(target, item(doomed, place) >> 1)
