"""The methods of dicts, with `defaultdict` and `Counter`."""

from collections import Counter, OrderedDict, defaultdict

from plywise.jit.frontend.library.registry import MISSING, Dynamic, implements, method, methods
from plywise.jit.frontend.runtime import dicts, tables
from plywise.jit.frontend.runtime.integers import ADD, AND, OR, SUBTRACT
from plywise.jit.frontend.runtime.machine import Unsupported

methods(dict, get=dicts.get, pop=dicts.pop, copy=dicts.copy, clear=tables.clear)
methods(dict, keys=dicts.key_view, values=dicts.values, items=dicts.pairs)


def put_all(table: Dynamic, more: Dynamic) -> None:
    for key, value in more.items() if isinstance(more, dict) else more:
        table[key] = value


@implements(dict)
def to_dict(source: Dynamic = (), /, **named: Dynamic) -> Dynamic:
    table: Dynamic = dicts.plain_copy(source) if isinstance(source, dict) else {}  # type: ignore[arg-type]
    if not isinstance(source, dict):
        put_all(table, source)
    if named:
        put_all(table, named)
    return table


@implements(dict.fromkeys)
def fromkeys(keys: Dynamic, value: Dynamic = None) -> Dynamic:
    table = {}
    for key in keys:
        table[key] = value
    return table


@implements(defaultdict)
def to_defaultdict(factory: Dynamic = None, source: Dynamic = ()) -> Dynamic:
    table = dicts.new_defaultdict(factory)
    put_all(table, source)
    return table


@implements(OrderedDict)
def to_ordered_dict(source: Dynamic = ()) -> Dynamic:
    table = dicts.new_ordered_dict()
    put_all(table, source)
    return table


@method(dict)
def move_to_end(table: Dynamic, key: Dynamic) -> None:
    if not dicts.is_ordered(table):
        raise Unsupported
    table[key] = dicts.pop(table, key)


@implements(Counter)
def to_counter(source: Dynamic = (), /, **named: Dynamic) -> Dynamic:
    counts = dicts.new_counter()
    update(counts, source, **named)
    return counts


def _count(counts: Dynamic, source: Dynamic, sign: int) -> None:
    if isinstance(source, dict):
        for key, count in source.items():
            counts[key] += sign * count
    else:
        for key in source:
            counts[key] += sign


@method(dict)
def update(table: Dynamic, source: Dynamic = (), /, **named: Dynamic) -> None:
    for more in source, named:
        if dicts.is_counter(table):
            _count(table, more, 1)
        else:
            put_all(table, more)


@method(dict)
def setdefault(table: Dynamic, key: Dynamic, default: Dynamic = None) -> Dynamic:
    found = dicts.get(table, key, MISSING)
    if found is MISSING:
        found = table[key] = default
    return found


@method(dict)
def popitem(table: Dynamic) -> Dynamic:
    key = tables.last_key(table)
    return key, dicts.pop(table, key)


def _counter(table: Dynamic) -> Dynamic:
    if not dicts.is_counter(table):
        raise Unsupported
    return table


@method(dict)
def subtract(counts: Dynamic, source: Dynamic) -> None:
    _count(_counter(counts), source, -1)


@method(dict)
def total(counts: Dynamic) -> Dynamic:
    return sum(_counter(counts).values())


@method(dict)
def elements(counts: Dynamic) -> Dynamic:
    return (key for key, count in _counter(counts).items() for _ in range(count))


@method(dict)
def most_common(counts: Dynamic, n: Dynamic = None) -> Dynamic:
    ranked = sorted(_counter(counts).items(), key=lambda pair: pair[1], reverse=True)
    return ranked if n is None else ranked[: max(n, 0)]


def combined(operation: int, left: Dynamic, right: Dynamic) -> Dynamic:
    """`left | right`, and for Counters +, - and & too."""
    if dicts.is_counter(left) or dicts.is_counter(right):
        return _combined_counts(operation, _counter(left), _counter(right))
    if operation != OR or dicts.has_factory(right):
        raise Unsupported
    table = dicts.copy(left)
    put_all(table, right)
    return table


def _combined_counts(operation: int, left: Dynamic, right: Dynamic) -> Dynamic:
    counts: Dynamic = dicts.new_counter()
    for source in left, right:
        for key in source:
            if operation == ADD or operation == SUBTRACT:
                count = left[key] + right[key] if operation == ADD else left[key] - right[key]
            elif operation == OR or operation == AND:
                count = (
                    max(left[key], right[key]) if operation == OR else min(left[key], right[key])
                )
            else:
                raise Unsupported
            if count > 0:
                counts[key] = count
    return counts
