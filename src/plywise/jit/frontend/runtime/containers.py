"""Subscripts, `in`, `len`, loops and unpacking, for any value: a quick path and a cold one."""

from __future__ import annotations

from plywise.jit.frontend.runtime import (
    comparison,
    dicts,
    lists,
    sequences,
    sets,
    strings,
    tables,
    tuples,
)
from plywise.jit.frontend.runtime.integers import as_index
from plywise.jit.frontend.runtime.machine import (
    FULL_TANK,
    WORD,
    Count,
    Unsupported,
    Value,
    allocate,
    below,
    burn_fuel,
    cold,
    linked,
    load,
    store,
)
from plywise.jit.frontend.runtime.trail import make_writable
from plywise.jit.frontend.runtime.values import (
    CALLABLE,
    CHARACTER,
    DEQUE,
    DICT,
    DONE,
    FROZENSET,
    GENERATOR,
    LIST,
    NONE,
    NOT_IMPLEMENTED,
    RANGE,
    SET,
    SHORT,
    SLICE,
    STRING,
    TUPLE,
    UNBOUND,
    address_of,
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

GENERATOR_STATE, GENERATOR_CODE, GENERATOR_VARIABLES = 0, WORD, 2 * WORD


@inline
def answered(answer: Value) -> Value:
    if answer == NOT_IMPLEMENTED:
        raise Unsupported
    return answer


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


@inline
def iterable(value: Value) -> Value:
    """A sequence in the arena or a generator, which `step` takes."""
    return value if is_sequence(value) else _iterable(value)


@cold
def _iterable(value: Value) -> Value:
    if kind(value) == GENERATOR:
        return value
    if is_table(value):
        return dicts.keys(value)
    if has_methods(value) and not is_string(plain(value)):
        return iterable(answered(linked("special_iter", value)))
    return linked("members_of", value) if kind(value) == CALLABLE else sequences.in_arena(value)


@inline
def indexable(value: Value) -> Value:
    """All the items of anything, in a form that `unpacked` takes."""
    return value if is_short(value) else listed(value)


@inline
def looped(value: Value) -> Value:
    """What a `for` loop takes: a short tuple, or what `iterable` gives."""
    source = value if is_short(value) else iterable(value)
    burn_fuel(length(source) if is_sequence(source) else 1, FULL_TANK)
    return source


@inline
def step(source: Value, index: int) -> Value:
    """The next item of what `iterable` gave, or DONE."""
    if is_sequence(source):
        return item(source, index) if index < length(source) else DONE
    return linked("resume", source)


@inline
def new_generator(code: int, variables: int) -> Value:
    address = allocate(2 + variables)
    store(address + GENERATOR_STATE, 0)
    store(address + GENERATOR_CODE, code)
    return reference(address, GENERATOR)


@inline
def generator_code(generator: Value) -> int:
    return load(address_of(generator) + GENERATOR_CODE)


def is_generator(value: Value) -> bool:
    return kind(value) == GENERATOR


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


def advance(generator: Value, default: Value = UNBOUND) -> Value:
    """`next`."""
    if kind(generator) != GENERATOR:
        raise Unsupported
    value = linked("resume", generator)
    if value == DONE and default == UNBOUND:
        raise StopIteration
    return default if value == DONE else value


@inline
def listed(value: Value) -> Value:
    """All the items of anything, in a sequence in the arena that may be the value itself."""
    return value if is_sequence(value) else _listed(value)


@cold
def _listed(value: Value) -> Value:
    source = iterable(value)
    if is_sequence(source):
        return source
    result, value = lists.empty_list(), step(source, 0)
    while value != DONE:
        lists.append(result, value)
        value = step(source, 0)
    return result


@cold
def to_list(value: Value) -> Value:
    sequence = listed(value)
    if kind(value) == GENERATOR or is_table(value):
        return sequence
    return sequences.part(sequence, LIST, 0, length(sequence))


@cold
def to_tuple(value: Value) -> Value:
    if is_short(value) or kind(value) == TUPLE:
        return value
    return sequences.converted(listed(value), TUPLE)


def to_deque(value: Value) -> Value:
    return sequences.converted(listed(value), DEQUE)


def to_set(value: Value) -> Value:
    if is_table(value):
        return tables.copied(value, SET)
    result, sequence = sets.new_set(), listed(value)
    for index in range(length(sequence)):
        sets.add(result, item(sequence, index))
    return result


def to_frozenset(value: Value) -> Value:
    """A frozenset is copied too, since it may be the view of a dict's keys."""
    return reference(address_of(to_set(value)), FROZENSET)


def as_set(value: Value) -> Value:
    """The value itself if it is a set."""
    return value if is_set(value) else to_set(value)


@inline
def extend(target: Value, more: Value) -> None:
    if kind(more) == GENERATOR:
        _extend_lazily(target, more)
    elif not is_sequence(more) or length(more):
        lists.append_all(target, listed(more))


def _extend_lazily(target: Value, generator: Value) -> None:
    """The generator may be looking at the list."""
    value = step(generator, 0)
    while value != DONE:
        lists.append(target, value)
        value = step(generator, 0)


@inline
def unpackable(value: Value, count: int) -> Value:
    """What `unpacked` takes, once it is known to have so many items."""
    if kind(value) == SHORT + 2 * count and count < 7:
        return value
    if is_sequence(value) and length(value) == count:
        return value
    return _unpackable(value, count)


@cold
def _unpackable(value: Value, count: int) -> Value:
    sequence = listed(value)
    if length(sequence) != count:
        raise ValueError
    return sequence


@inline
def unpacked(source: Value, index: int) -> Value:
    return (
        item(source, index)
        if is_sequence(source) or index > 5
        else tuples.short_item(source, index)
    )


def with_rest(value: Value, before: int, after: int) -> Value:
    """For `a, *rest, b = value`: a list in which the items in the middle have become one list."""
    result = to_list(value)
    count = length(result) - before - after
    if count < 0:
        raise ValueError
    rest = sequences.part(result, LIST, before, count)
    lists.resize_stretch(result, before, count, 1)
    set_item(result, before, rest)
    return result


def tail(sequence: Value, start: int) -> Value:
    """A tuple of its items from `start` on, for `*args`."""
    return sequences.part(listed(sequence), TUPLE, start, size(sequence) - start)


def has_only(table: Value, keys: Value) -> bool:
    """Whether a function takes all of a call's `**kwargs`."""
    return sets.is_subset(table, to_set(keys))


def count(container: Value, wanted: Value) -> Count:
    return comparison.count_in(sequences.in_arena(container), wanted)


def index_of(container: Value, wanted: Value, start: int = 0) -> Count:
    sequence = sequences.in_arena(container)
    found = comparison.index_in(sequence, wanted, max(0, start + length(sequence) * (start < 0)))
    if found < 0:
        raise ValueError
    return found


def join(separator: Value, parts: Value) -> Value:
    return strings.join(separator, listed(parts))
