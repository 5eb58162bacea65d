"""Sets and frozensets: tables whose values mean nothing."""

from __future__ import annotations

from plywise.jit.frontend.runtime import tables
from plywise.jit.frontend.runtime.integers import AND, OR, SUBTRACT, XOR
from plywise.jit.frontend.runtime.machine import Unsupported, Value, load
from plywise.jit.frontend.runtime.values import NONE, SET, UNBOUND, kind, length
from plywise.jit.kernels import inline


@inline
def new_set() -> Value:
    return tables.new_table(SET)


@inline
def add(target: Value, member: Value) -> None:
    tables.put(target, member, NONE)


def discard(target: Value, member: Value) -> None:
    tables.remove(target, member)


def remove(target: Value, member: Value) -> None:
    if tables.remove(target, member) == UNBOUND:
        raise KeyError


def pop(target: Value) -> Value:
    member = tables.last_key(target)
    tables.remove(target, member)
    return member


@inline
def _holds(table: Value, entry: int) -> bool:
    """Whether a table has the key of another's entry."""
    return tables.find_token(table, load(entry + tables.TOKEN), tables.key_of(entry)) != 0


def is_subset(left: Value, right: Value) -> bool:
    if length(left) > length(right):
        return False
    for index in range(tables.used(left)):
        entry = tables.entry_at(left, index)
        if tables.is_live(entry) and not _holds(right, entry):
            return False
    return True


def combined(operation: int, left: Value, right: Value) -> Value:
    """`left | right`, or &, - or ^."""
    if operation == AND:
        result = tables.new_table(kind(left))
        if length(right) <= length(left):
            left, right = right, left
        for index in range(tables.used(left)):
            entry = tables.entry_at(left, index)
            if tables.is_live(entry) and _holds(right, entry):
                add(result, tables.key_of(entry))
        return result
    result = tables.copied(left, kind(left))
    update(operation, result, right)
    return result


def update(operation: int, target: Value, other: Value) -> None:
    """`target |= other`, or &=, -= or ^=."""
    if operation == AND:
        operation, other = SUBTRACT, combined(SUBTRACT, target, other)
    elif operation != OR and operation != SUBTRACT and operation != XOR:
        raise Unsupported
    for index in range(tables.used(other)):
        entry = tables.entry_at(other, index)
        if tables.is_live(entry):
            was_there = operation != OR and tables.remove(target, tables.key_of(entry)) != UNBOUND
            if operation != SUBTRACT and not was_there:
                add(target, tables.key_of(entry))
