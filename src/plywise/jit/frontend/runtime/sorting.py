"""A stable merge sort, with insertion sort for short runs.

It sorts pairs of a rank and an index. A rank is one word that orders keys as far as it can, so the
keys themselves are compared only where their ranks are equal.
"""

from __future__ import annotations

from plywise.jit.frontend.runtime import lists, tuples
from plywise.jit.frontend.runtime.comparison import LESS, is_ordered
from plywise.jit.frontend.runtime.machine import WORD, Value, allocate, load, store
from plywise.jit.frontend.runtime.values import (
    CHARACTER,
    TUPLE,
    is_short,
    is_small,
    item,
    kind,
    length,
    set_item,
)
from plywise.jit.kernels import inline

SHORT_RUN = 32
_PAIR = 2 * WORD
_UNRANKED, _INTEGERS, _WITHIN_TUPLES = -1, 0, 1 << 8


def sorted_by(values: Value, keys: Value) -> Value:
    """A new list of the items of one list, in the order of the items of another."""
    count = length(values)
    pairs, spare = allocate(2 * count), allocate(count + 2)
    family = _family(item(keys, 0)) if count else _UNRANKED
    for index in range(count):
        store(pairs + _PAIR * index, _rank(item(keys, index)))
        store(pairs + _PAIR * index + WORD, index)
        if _family(item(keys, index)) != family:
            family = _UNRANKED
    for index in range(count if family == _UNRANKED else 0):
        store(pairs + _PAIR * index, 0)
    _sort(pairs, count, spare, keys)
    result = lists.new_list(count, count)
    for index in range(count):
        set_item(result, index, item(values, load(pairs + _PAIR * index + WORD)))
    return result


@inline
def _leader(key: Value) -> Value:
    return item(key, 0) if kind(key) == TUPLE else key


@inline
def _family(key: Value) -> int:
    """Ranks order only keys of one family."""
    leader, within = _leader(key), _WITHIN_TUPLES if kind(key) == TUPLE else 0
    if is_small(leader):
        return within + _INTEGERS
    return within + kind(leader) if is_short(leader) or kind(leader) == CHARACTER else _UNRANKED


@inline
def _rank(key: Value) -> int:
    return tuples.short_rank(_leader(key)) if is_short(_leader(key)) else _leader(key)


@inline
def _precedes(rank: int, index: int, pair: int, keys: Value) -> bool:
    if rank != load(pair):
        return rank < load(pair)
    return is_ordered(LESS, item(keys, index), item(keys, load(pair + WORD)))


@inline
def _copy_pair(target: int, source: int) -> None:
    store(target, load(source))
    store(target + WORD, load(source + WORD))


def _sort(pairs: int, count: int, spare: int, keys: Value) -> None:
    if count <= SHORT_RUN:
        _insertion_sort(pairs, count, keys)
        return
    half = count >> 1
    middle, end = pairs + _PAIR * half, pairs + _PAIR * count
    _sort(pairs, half, spare, keys)
    _sort(middle, count - half, spare, keys)
    for offset in range(0, _PAIR * half, _PAIR):
        _copy_pair(spare + offset, pairs + offset)
    left, right, out = spare, middle, pairs
    while out < right:
        if right < end and _precedes(load(right), load(right + WORD), left, keys):
            _copy_pair(out, right)
            right += _PAIR
        else:
            _copy_pair(out, left)
            left += _PAIR
        out += _PAIR


def _insertion_sort(pairs: int, count: int, keys: Value) -> None:
    for first in range(pairs + _PAIR, pairs + _PAIR * count, _PAIR):
        place, rank, index = first, load(first), load(first + WORD)
        while place > pairs and _precedes(rank, index, place - _PAIR, keys):
            _copy_pair(place, place - _PAIR)
            place -= _PAIR
        store(place, rank)
        store(place + WORD, index)
