"""Taking the items of any value: loops, generators, unpacking and collecting."""

from __future__ import annotations

from plywise.jit.frontend.runtime import (
    dicts,
    lists,
    sequences,
    sets,
    strings,
    tables,
    tuples,
)
from plywise.jit.frontend.runtime.machine import (
    FULL_TANK,
    WORD,
    Unsupported,
    Value,
    allocate,
    burn_fuel,
    cold,
    linked,
    load,
    store,
)
from plywise.jit.frontend.runtime.values import (
    CALLABLE,
    DEQUE,
    DONE,
    FROZENSET,
    GENERATOR,
    LIST,
    SET,
    SHORT,
    TUPLE,
    UNBOUND,
    address_of,
    answered,
    has_methods,
    is_sequence,
    is_set,
    is_short,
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


def has_only(table: Value, keys: Value) -> bool:
    """Whether a function takes all of a call's `**kwargs`."""
    return sets.is_subset(table, to_set(keys))


def join(separator: Value, parts: Value) -> Value:
    return strings.join(separator, listed(parts))
