"""The methods of sets and frozensets."""

from plywise.jit.frontend.library.registry import MISSING, Dynamic, implements, method, methods
from plywise.jit.frontend.runtime import iteration, records, sets, tables
from plywise.jit.frontend.runtime.integers import AND, OR, SUBTRACT, XOR
from plywise.jit.kernels import inline

methods(set, add=sets.add, discard=sets.discard, remove=sets.remove, pop=sets.pop)
methods(set, clear=tables.clear)
methods(set, frozenset, copy=records.copy)


@implements(set)
@inline
def to_set(items: Dynamic = MISSING) -> Dynamic:
    return sets.new_set() if items is MISSING else iteration.to_set(items)


@implements(frozenset)
@inline
def to_frozenset(items: Dynamic = ()) -> Dynamic:
    return iteration.to_frozenset(items)


def _combined(operation: int, members: Dynamic, others: Dynamic) -> Dynamic:
    for other in others:
        members = sets.combined(operation, members, iteration.as_set(other))
    return members if others else records.copy(members)


def _update(operation: int, members: Dynamic, others: Dynamic) -> None:
    for other in others:
        sets.update(operation, members, iteration.as_set(other))


@method(set, frozenset)
def union(members: Dynamic, *others: Dynamic) -> Dynamic:
    return _combined(OR, members, others)


@method(set, frozenset)
def intersection(members: Dynamic, *others: Dynamic) -> Dynamic:
    return _combined(AND, members, others)


@method(set, frozenset)
def difference(members: Dynamic, *others: Dynamic) -> Dynamic:
    return _combined(SUBTRACT, members, others)


@method(set, frozenset)
def symmetric_difference(members: Dynamic, other: Dynamic) -> Dynamic:
    return _combined(XOR, members, (other,))


@method(set)
def update(members: Dynamic, *others: Dynamic) -> None:
    for other in others:
        for member in other:
            sets.add(members, member)


@method(set)
def intersection_update(members: Dynamic, *others: Dynamic) -> None:
    _update(AND, members, others)


@method(set)
def difference_update(members: Dynamic, *others: Dynamic) -> None:
    _update(SUBTRACT, members, others)


@method(set)
def symmetric_difference_update(members: Dynamic, other: Dynamic) -> None:
    _update(XOR, members, (other,))


@method(set, frozenset)
def issubset(members: Dynamic, other: Dynamic) -> bool:
    return sets.is_subset(members, iteration.as_set(other))


@method(set, frozenset)
def issuperset(members: Dynamic, other: Dynamic) -> bool:
    return all(member in members for member in other)


@method(set, frozenset)
def isdisjoint(members: Dynamic, other: Dynamic) -> bool:
    return not any(member in members for member in other)
