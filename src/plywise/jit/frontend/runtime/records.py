"""Objects of the program's classes. Each class has a kind, and an index for each of its fields."""

from __future__ import annotations

from plywise.jit.frontend.runtime import dicts, sequences, tables
from plywise.jit.frontend.runtime.machine import Unsupported, Value, linked, load, store
from plywise.jit.frontend.runtime.trail import make_writable
from plywise.jit.frontend.runtime.values import (
    DEQUE,
    DICT,
    FIRST_OBJECT,
    GENERATOR,
    LIST,
    NOT_IMPLEMENTED,
    SET,
    UNBOUND,
    address_of,
    is_record,
    is_sequence,
    is_small,
    is_table,
    is_tuple,
    item,
    kind,
    length,
    new_fixed,
    set_item,
    set_new_item,
)
from plywise.jit.kernels import inline


@inline
def new_record(kind: int, count: int) -> Value:
    record = new_fixed(kind, count)
    for index in range(count):
        set_new_item(record, index, UNBOUND)
    return record


@inline
def or_default(default: Value) -> Value:
    """For an attribute that an object lacks."""
    if default == UNBOUND:
        raise Unsupported
    return default


@inline
def set_field(record: Value, index: int, value: Value) -> None:
    make_writable(record)
    set_item(record, index, value)


def copy_fields(target: Value, source: Value) -> None:
    """`target.__dict__.update(source.__dict__)`."""
    if kind(target) != kind(source) or not is_record(target):
        raise Unsupported
    for index in range(length(source)):
        if item(source, index) != UNBOUND:
            set_field(target, index, item(source, index))


def _is_known_by_identity(key: Value) -> bool:
    return is_record(key) and not is_tuple(key) and linked("special_hash", key) == NOT_IMPLEMENTED


def _is_mutable(value: Value) -> bool:
    if is_small(value):
        return False
    sort = kind(value)
    return sort == LIST or sort == DEQUE or sort == DICT or sort == SET or sort >= FIRST_OBJECT


def _duplicate(value: Value) -> Value:
    if kind(value) == DICT:
        return dicts.copy(value)
    if kind(value) == SET:
        return tables.copied(value, SET)
    copy = sequences.new_sequence(kind(value), length(value))
    for index in range(length(value)):
        set_item(copy, index, item(value, index))
    return copy


def copy(value: Value) -> Value:
    if kind(value) == GENERATOR:
        raise Unsupported
    own = linked("special_copy", value) if is_record(value) else NOT_IMPLEMENTED
    if own != NOT_IMPLEMENTED:
        return own
    return _duplicate(value) if _is_mutable(value) else value


def deep_copy(value: Value, copies: Value) -> Value:
    """`copies` is a dict of the copies made so far, by address, so that sharing is kept."""
    if not (is_sequence(value) or is_table(value) or is_record(value)):
        return copy(value)
    if not _is_mutable(value) and not is_tuple(value):
        return value
    name = address_of(value) << 1
    known = dicts.get(copies, name, UNBOUND)
    if known != UNBOUND:
        return known
    result = linked("special_deepcopy", value, copies) if is_record(value) else NOT_IMPLEMENTED
    if result != NOT_IMPLEMENTED:
        tables.put(copies, name, result)
        return result
    result = _duplicate(value)
    tables.put(copies, name, result)
    if is_table(result):
        for index in range(tables.used(result)):
            entry = tables.entry_at(result, index)
            if tables.is_live(entry):
                if _is_known_by_identity(tables.key_of(entry)):
                    raise Unsupported
                store(entry + tables.VALUE, deep_copy(load(entry + tables.VALUE), copies))
    else:
        for index in range(length(result)):
            if _may_hold_more(item(result, index)):
                set_item(result, index, deep_copy(item(result, index), copies))
    return result


@inline
def _may_hold_more(value: Value) -> bool:
    return not is_small(value) and kind(value) >= GENERATOR
