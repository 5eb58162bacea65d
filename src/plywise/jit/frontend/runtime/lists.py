"""Lists and deques, which also keep their capacity."""

from __future__ import annotations

from plywise.jit.frontend.runtime.machine import (
    TOP,
    WORD,
    Value,
    allocate,
    cold,
    load,
    move_words,
    register,
    store,
)
from plywise.jit.frontend.runtime.trail import make_writable
from plywise.jit.frontend.runtime.values import (
    CAPACITY,
    ITEMS,
    LENGTH,
    LIST,
    address_of,
    item,
    items,
    length,
    reference,
    set_item,
    set_length,
)
from plywise.jit.kernels import inline

FIRST_CAPACITY = 8


@inline
def new_list(count: int, capacity: int) -> Value:
    """Its items are not set."""
    address = allocate(3 + capacity)
    store(address + LENGTH, count)
    store(address + ITEMS, address + 3 * WORD)
    store(address + CAPACITY, capacity)
    return reference(address, LIST)


@inline
def empty_list() -> Value:
    return new_list(0, 0)


@inline
def roomy_list() -> Value:
    """An empty one that is about to be filled."""
    return new_list(0, FIRST_CAPACITY)


@inline
def _reserve(target: Value, count: int) -> None:
    make_writable(target)
    if count > load(address_of(target) + CAPACITY):
        _grow(target, count)


def _grow(target: Value, count: int) -> None:
    header, old = address_of(target), items(target)
    had, capacity = load(header + CAPACITY), max(2 * count, FIRST_CAPACITY)
    if old + WORD * had == register(TOP):
        allocate(capacity - had)
    else:
        store(header + ITEMS, allocate(capacity))
        if had:
            move_words(items(target), old, length(target))
    store(header + CAPACITY, capacity)


@inline
def append(target: Value, value: Value) -> None:
    count = length(target)
    _reserve(target, count + 1)
    set_item(target, count, value)
    set_length(target, count + 1)


def append_all(target: Value, sequence: Value) -> None:
    count, more = length(target), length(sequence)
    _reserve(target, count + more)
    for index in range(more):
        set_item(target, count + index, item(sequence, index))
    set_length(target, count + more)


def resize_stretch(target: Value, start: int, old: int, new: int) -> None:
    """Makes the `old` items from `start` on into `new` ones, which are not set."""
    count = length(target)
    _reserve(target, count + new - old)
    place = items(target) + WORD * start
    move_words(place + WORD * new, place + WORD * old, count - start - old)
    set_length(target, count + new - old)


def insert(target: Value, index: int, value: Value) -> None:
    count = length(target)
    index = max(0, index + count) if index < 0 else min(index, count)
    resize_stretch(target, index, 0, 1)
    set_item(target, index, value)


@cold
def pop(target: Value, index: int = -1) -> Value:
    count = length(target)
    if not -count <= index < count:
        raise IndexError
    make_writable(target)
    index = index + count if index < 0 else index
    value, header = item(target, index), address_of(target)
    if index == count - 1:
        set_length(target, index)
    elif index == 0:
        store(header + ITEMS, items(target) + WORD)
        store(header + CAPACITY, load(header + CAPACITY) - 1)
        set_length(target, count - 1)
    else:
        resize_stretch(target, index, 1, 0)
    return value


def clear(target: Value) -> None:
    make_writable(target)
    set_length(target, 0)


def reverse(target: Value) -> None:
    make_writable(target)
    last = length(target) - 1
    for index in range((last + 1) >> 1):
        low, high = item(target, index), item(target, last - index)
        set_item(target, index, high)
        set_item(target, last - index, low)
