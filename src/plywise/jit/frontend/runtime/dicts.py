"""Dicts, with defaultdict and Counter, which differ only in what a missing key gives."""

from __future__ import annotations

from plywise.jit.frontend.runtime import lists, tables, tuples
from plywise.jit.frontend.runtime.machine import Value, cold, linked, load
from plywise.jit.frontend.runtime.values import (
    COUNTER,
    DICT,
    FROZENSET,
    NONE,
    ORDERED,
    RANGE,
    UNBOUND,
    address_of,
    length,
    set_item,
    tagged,
)
from plywise.jit.kernels import inline


@inline
def new_dict() -> Value:
    return tables.new_table(DICT)


def new_defaultdict(factory: Value) -> Value:
    table = new_dict()
    tables.set_factory(table, factory)
    return table


def new_counter() -> Value:
    return new_defaultdict(COUNTER)


def new_ordered_dict() -> Value:
    return new_defaultdict(ORDERED)


def is_ordered(table: Value) -> bool:
    return tables.factory(table) == ORDERED


def is_counter(table: Value) -> bool:
    return tables.factory(table) == COUNTER


def has_factory(table: Value) -> bool:
    return tables.factory(table) != NONE


def plain_copy(table: Value) -> Value:
    return tables.copied(table, DICT)


def copy(table: Value) -> Value:
    result = tables.copied(table, DICT)
    tables.set_factory(result, tables.factory(table))
    return result


@inline
def get(table: Value, key: Value, default: Value = NONE) -> Value:
    entry = tables.find(table, key)
    return tables.value_of(entry) if entry else default


@inline
def look_up(table: Value, key: Value) -> Value:
    entry = tables.find(table, key)
    return tables.value_of(entry) if entry else _missing(table, key)


@cold
def _missing(table: Value, key: Value) -> Value:
    if is_counter(table):
        return 0
    if tables.factory(table) == NONE or is_ordered(table):
        raise KeyError
    value = linked("call_0", tables.factory(table))
    tables.put(table, key, value)
    return value


def pop(table: Value, key: Value, default: Value = UNBOUND) -> Value:
    value = tables.remove(table, key)
    if value == UNBOUND and default == UNBOUND:
        raise KeyError
    return default if value == UNBOUND else value


@inline
def _column(table: Value, offset: int) -> Value:
    result, count = lists.new_list(length(table), length(table)), 0
    for index in range(tables.used(table)):
        entry = tables.entry_at(table, index)
        if tables.is_live(entry):
            set_item(result, count, load(entry + offset))
            count += 1
    return result


def keys(table: Value) -> Value:
    """As a list. It serves sets too."""
    return _column(table, tables.KEY)


def key_view(table: Value) -> Value:
    """The dict itself as a frozenset, which follows its changes and compares as a set does."""
    return tagged(address_of(table), FROZENSET)


def values(table: Value) -> Value:
    """As a range, which can be looped over but not changed or compared. So are the `pairs`."""
    return tagged(address_of(_column(table, tables.VALUE)), RANGE)


def pairs(table: Value) -> Value:
    result, count = lists.new_list(length(table), length(table)), 0
    for index in range(tables.used(table)):
        entry = tables.entry_at(table, index)
        if tables.is_live(entry):
            set_item(result, count, tuples.pair(tables.key_of(entry), tables.value_of(entry)))
            count += 1
    return tagged(address_of(result), RANGE)
