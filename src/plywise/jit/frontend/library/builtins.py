"""The built-in functions that take any value or any iterable, with `copy` and `operator`."""

import copy
import functools
import operator
import typing
from collections import deque

from plywise.jit import primitives
from plywise.jit.frontend.library.registry import MISSING, Dynamic, implements
from plywise.jit.frontend.runtime import (
    comparison,
    containers,
    iteration,
    lists,
    operators,
    records,
    sequences,
    sorting,
)
from plywise.jit.frontend.runtime.machine import Unsupported
from plywise.jit.kernels import inline

implements(len)(containers.size)
implements(next)(iteration.advance)
implements(abs, operator.abs)(operators.absolute)
implements(copy.copy)(records.copy)
implements(hash)(comparison.python_hash)
implements(operator.add, operator.concat)(operators.add)
implements(operator.sub)(operators.subtract)
implements(operator.mul)(operators.multiply)
implements(operator.truediv)(operators.divide)
implements(operator.floordiv)(operators.floor_divide)
implements(operator.mod)(operators.modulo)
implements(operator.pow)(operators.power)
implements(operator.lshift)(operators.shift_left)
implements(operator.rshift)(operators.shift_right)
implements(operator.and_)(operators.bitwise_and)
implements(operator.or_)(operators.bitwise_or)
implements(operator.xor)(operators.bitwise_xor)
implements(operator.neg)(operators.negate)
implements(operator.invert)(operators.invert)
implements(operator.eq)(comparison.equals)
implements(operator.ne)(comparison.differs)
implements(operator.getitem)(containers.get)
implements(operator.contains)(containers.contains)


@implements(operator.lt)
def less(left: Dynamic, right: Dynamic) -> Dynamic:
    return left < right


@implements(operator.le)
def at_most(left: Dynamic, right: Dynamic) -> Dynamic:
    return left <= right


@implements(operator.gt)
def greater(left: Dynamic, right: Dynamic) -> Dynamic:
    return left > right


@implements(operator.ge)
def at_least(left: Dynamic, right: Dynamic) -> Dynamic:
    return left >= right


@implements(operator.not_)
def negation(value: Dynamic) -> bool:
    return not value


@implements(operator.itemgetter)
def item_getter(*keys: Dynamic) -> Dynamic:
    return lambda owner: owner[keys[0]] if len(keys) == 1 else tuple(owner[key] for key in keys)


@implements(functools.partial)
def partial(function: Dynamic, *first: Dynamic) -> Dynamic:
    return lambda *more: function(*first, *more)


@implements(functools.reduce)
def reduced(function: Dynamic, items: Dynamic, result: Dynamic = MISSING) -> Dynamic:
    for item in items:
        result = item if result is MISSING else function(result, item)
    if result is MISSING:
        raise Unsupported
    return result


@implements(typing.cast)
@inline
def cast(kind: Dynamic, value: Dynamic) -> Dynamic:
    return value


@implements(copy.deepcopy)
def deep_copy(value: Dynamic, memo: Dynamic = None) -> Dynamic:
    if not (memo is None or isinstance(memo, dict)):
        raise Unsupported
    copies: Dynamic = {} if memo is None else memo
    return records.deep_copy(value, copies)


@implements(primitives.replaced)
def replaced(cells: Dynamic, index: Dynamic, value: Dynamic) -> Dynamic:
    changed = list(cells)
    changed[index] = value
    return tuple(changed)


@implements(bool, operator.truth)
@inline
def to_bool(value: Dynamic = False) -> bool:
    return comparison.truth(value)


@implements(list)
@inline
def to_list(items: Dynamic = MISSING) -> Dynamic:
    return [] if items is MISSING else iteration.to_list(items)


@implements(tuple)
@inline
def to_tuple(items: Dynamic = ()) -> Dynamic:
    return iteration.to_tuple(items)


@implements(deque)
def to_deque(items: Dynamic = ()) -> Dynamic:
    return iteration.to_deque(items)


@implements(range)
def to_range(first: Dynamic, stop: Dynamic = MISSING, step: Dynamic = 1) -> Dynamic:
    if stop is MISSING:
        return sequences.new_range(0, first, 1)
    return sequences.new_range(first, stop, step)


@implements(slice)
def to_slice(first: Dynamic, stop: Dynamic = MISSING, step: Dynamic = None) -> Dynamic:
    if stop is MISSING:
        return sequences.new_slice(None, first, None)  # type: ignore[arg-type]
    return sequences.new_slice(first, stop, step)


@implements(any)
def any_true(items: Dynamic) -> bool:
    return any(item for item in items)


@implements(all)
def all_true(items: Dynamic) -> bool:
    return all(item for item in items)


@implements(sum)
def total(items: Dynamic, start: Dynamic = 0) -> Dynamic:
    for item in items:
        start = operators.accumulate(start, item)
    return start


@inline
def smaller(first: Dynamic, second: Dynamic) -> Dynamic:
    return second if second < first else first


@inline
def larger(first: Dynamic, second: Dynamic) -> Dynamic:
    return second if second > first else first


@inline
def _extreme(given: Dynamic, key: Dynamic, default: Dynamic, largest: bool) -> Dynamic:
    best, best_rank = default, MISSING
    for item in given[0] if len(given) == 1 else given:
        rank = item if key is None else key(item)
        if best_rank is MISSING or (rank > best_rank if largest else rank < best_rank):
            best, best_rank = item, rank
    if best is MISSING:
        raise ValueError
    return best


@implements(min)
def least(*given: Dynamic, key: Dynamic = None, default: Dynamic = MISSING) -> Dynamic:
    return _extreme(given, key, default, False)


@implements(max)
def most(*given: Dynamic, key: Dynamic = None, default: Dynamic = MISSING) -> Dynamic:
    return _extreme(given, key, default, True)


@implements(sorted)
def in_order(items: Dynamic, *, key: Dynamic = None, reverse: Dynamic = False) -> Dynamic:
    """Reversing before and after keeps items that rank alike in their order."""
    values: Dynamic = list(items)
    ranks: Dynamic = values if key is None else [key(value) for value in values]
    if reverse:
        values, ranks = values[::-1], ranks[::-1]
    result = sorting.sorted_by(values, ranks)
    if reverse:
        lists.reverse(result)
    return result


@inline
def is_sequence(value: Dynamic) -> bool:
    """Whether a sequence pattern may match it."""
    return isinstance(value, tuple | list | deque) or containers.is_range(value)


def without_keys(mapping: Dynamic, keys: Dynamic) -> Dynamic:
    """What `**rest` gets in a mapping pattern."""
    return {key: value for key, value in mapping.items() if key not in keys}
