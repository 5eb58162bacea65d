"""Subscripts, `in` and `len`, for any value: a quick path and a cold one."""

from __future__ import annotations

from plywise.jit.frontend.runtime import (
    comparison,
    dicts,
    lists,
    sequences,
    strings,
    tables,
    tuples,
)
from plywise.jit.frontend.runtime.integers import as_index
from plywise.jit.frontend.runtime.iteration import iterable, listed, step, to_list
from plywise.jit.frontend.runtime.machine import (
    Count,
    Unsupported,
    Value,
    below,
    cold,
    linked,
)
from plywise.jit.frontend.runtime.trail import make_writable
from plywise.jit.frontend.runtime.values import (
    CALLABLE,
    CHARACTER,
    DEQUE,
    DICT,
    DONE,
    GENERATOR,
    LIST,
    NONE,
    NOT_IMPLEMENTED,
    RANGE,
    SHORT,
    SLICE,
    STRING,
    TUPLE,
    UNBOUND,
    address_of,
    answered,
    has_methods,
    is_record,
    is_sequence,
    is_set,
    is_short,
    is_small,
    is_string,
    is_table,
    item,
    kind,
    length,
    plain,
    reference,
    set_item,
)
from plywise.jit.kernels import inline


@inline
def bound(value: Value) -> Value:
    """The value of a variable that may have none."""
    if value == UNBOUND:
        raise Unsupported
    return value


@inline
def unsupported() -> Value:
    raise Unsupported


@inline
def size(value: Value) -> Count:
    if is_sequence(value):
        return length(value)
    return tuples.short_length(value) if is_short(value) else _size(value)


@cold
def _size(value: Value) -> int:
    if is_table(value):
        return length(value)
    if has_methods(value) and not is_string(plain(value)):
        return as_index(linked("special_len", value))
    return length(
        linked("members_of", value) if kind(value) == CALLABLE else sequences.in_arena(value)
    )


@inline
def get(container: Value, key: Value) -> Value:
    if is_sequence(container) and is_small(key):
        index = key >> 1
        if below(index, length(container)):
            return item(container, index)
        return item(container, sequences.checked_index(container, index))
    if is_short(container) and is_small(key) and below(key >> 1, tuples.short_length(container)):
        return tuples.short_item(container, key >> 1)
    return _get(container, key)


@cold
def _get(container: Value, key: Value) -> Value:
    if kind(container) == DICT:
        return dicts.look_up(container, key)
    if is_record(container) and not is_sequence(container):
        return answered(linked("special_getitem", container, key))
    if is_short(container) and key == -2 and container != SHORT:
        return tuples.short_item(container, tuples.short_length(container) - 1)
    if kind(container) == CALLABLE:
        return dicts.look_up(linked("members_by_name", container), key)
    sequence = sequences.in_arena(container)
    if kind(key) == SLICE and kind(sequence) != DEQUE:
        return sequences.sliced(sequence, key)
    return item(sequence, sequences.checked_index(sequence, as_index(key)))


@inline
def get_stretch(container: Value, start: Value, stop: Value) -> Value:
    """`container[start:stop]`."""
    if kind(container) == LIST:
        return sequences.stretch(reference(address_of(container), LIST), start, stop)
    return _get_stretch(container, start, stop)


@inline
def glimpse(container: Value, start: Value, stop: Value) -> Value:
    """`container[start:stop]` as the argument of `sum`, `any` and the like."""
    if kind(container) == LIST:
        return sequences.glimpse(container, start, stop)
    return _get_stretch(container, start, stop)


@cold
def _get_stretch(container: Value, start: Value, stop: Value) -> Value:
    if is_short(container):
        count = tuples.short_length(container)
        first = sequences.slice_bound(start, count, 1, True)
        return tuples.short_slice(container, first, sequences.slice_bound(stop, count, 1, False))
    if sequences.is_any_sequence(container) and kind(container) != DEQUE:
        return sequences.stretch(sequences.in_arena(container), start, stop)
    return _get(container, sequences.new_slice(start, stop, NONE))


@inline
def put(container: Value, key: Value, value: Value) -> None:
    if kind(container) == LIST and is_small(key) and below(key >> 1, length(container)):
        make_writable(container)
        set_item(container, key >> 1, value)
    else:
        _put(container, key, value)


@cold
def _put(container: Value, key: Value, value: Value) -> None:
    if kind(container) == DICT:
        tables.put(container, key, value)
    elif kind(container) == LIST and kind(key) == SLICE:
        sequences.set_slice(container, key, to_list(value))
    elif kind(container) == LIST or kind(container) == DEQUE:
        make_writable(container)
        set_item(container, sequences.checked_index(container, as_index(key)), value)
    else:
        answered(linked("special_setitem", container, key, value))


@cold
def delete(container: Value, key: Value) -> None:
    if kind(container) == DICT:
        dicts.pop(container, key, NONE if dicts.is_counter(container) else UNBOUND)
    elif kind(container) == LIST and kind(key) == SLICE:
        sequences.delete_slice(container, key)
    elif kind(container) == LIST or kind(container) == DEQUE:
        lists.pop(container, as_index(key))
    else:
        answered(linked("special_delitem", container, key))


@inline
def contains(container: Value, wanted: Value) -> bool:
    if is_table(container):
        return tables.find(container, wanted) != 0
    if is_sequence(container) and (kind(container) != STRING or kind(wanted) == CHARACTER):
        return comparison.index_in(container, wanted, 0) >= 0
    if is_short(container) and is_small(wanted):
        return tuples.short_holds(container, wanted)
    return _contains(container, wanted)


@inline
def is_in_range(wanted: Value, start: int, stop: int, step: int) -> bool:
    if is_small(wanted) and step == 1:
        return start <= wanted >> 1 < stop
    return contains(sequences.new_range(start, stop, step), wanted)


@cold
def _contains(container: Value, wanted: Value) -> bool:
    if is_string(plain(container)):
        return strings.find(container, wanted, 0) >= 0
    answer = linked("special_contains", container, wanted)
    if answer != NOT_IMPLEMENTED:
        return comparison.truth(answer)
    if kind(container) == CALLABLE and is_small(wanted):
        raise Unsupported  # Python's versions differ on a value in an enum.
    source, index = iterable(container), 0
    value = step(source, 0)
    while value != DONE:
        if comparison.equal(value, wanted):
            return True
        index += 1
        value = step(source, index)
    return False


def is_range(value: Value) -> bool:
    return kind(value) == RANGE


def is_plain_tuple(value: Value) -> bool:
    return is_short(value) or kind(value) == TUPLE


def reversible(value: Value) -> Value:
    """What `reversed` can index."""
    if is_set(value) or kind(value) == GENERATOR:
        raise Unsupported
    return value if is_record(value) else iterable(value)


@inline
def step_back(source: Value, index: int) -> Value:
    """An item of what `reversible` gave, or DONE if it has no such item."""
    return get(source, index << 1) if below(index, size(source)) else DONE


def tail(sequence: Value, start: int) -> Value:
    """A tuple of its items from `start` on, for `*args`."""
    return sequences.part(listed(sequence), TUPLE, start, size(sequence) - start)


def count(container: Value, wanted: Value) -> Count:
    return comparison.count_in(sequences.in_arena(container), wanted)


def index_of(container: Value, wanted: Value, start: int = 0) -> Count:
    sequence = sequences.in_arena(container)
    found = comparison.index_in(sequence, wanted, max(0, start + length(sequence) * (start < 0)))
    if found < 0:
        raise ValueError
    return found
