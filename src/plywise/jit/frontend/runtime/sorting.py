"""A stable merge sort, with insertion sort for short runs."""

from __future__ import annotations

from plywise.jit.frontend.runtime import lists
from plywise.jit.frontend.runtime.comparison import is_less
from plywise.jit.frontend.runtime.machine import WORD, Value, allocate, load, move_words, store
from plywise.jit.frontend.runtime.values import item, length, set_item

SHORT_RUN = 12
_PAIR = 2 * WORD


def sorted_by(values: Value, keys: Value) -> Value:
    """A new list of the items of one list, in the order of the items of another."""
    count = length(values)
    pairs, spare = allocate(2 * count), allocate(count + 2)
    for index in range(count):
        store(pairs + _PAIR * index, item(keys, index))
        store(pairs + _PAIR * index + WORD, item(values, index))
    _sort(pairs, count, spare)
    result = lists.new_list(count, count)
    for index in range(count):
        set_item(result, index, load(pairs + _PAIR * index + WORD))
    return result


def _sort(pairs: int, count: int, spare: int) -> None:
    if count <= SHORT_RUN:
        _insertion_sort(pairs, count)
        return
    half = count >> 1
    middle, end = pairs + _PAIR * half, pairs + _PAIR * count
    _sort(pairs, half, spare)
    _sort(middle, count - half, spare)
    if not is_less(load(middle), load(middle - _PAIR)):
        return
    move_words(spare, pairs, 2 * half)
    left, right, out = spare, middle, pairs
    while out < right:
        if right < end and is_less(load(right), load(left)):
            move_words(out, right, 2)
            right += _PAIR
        else:
            move_words(out, left, 2)
            left += _PAIR
        out += _PAIR


def _insertion_sort(pairs: int, count: int) -> None:
    for index in range(1, count):
        place = pairs + _PAIR * index
        key, value = load(place), load(place + WORD)
        while place > pairs and is_less(key, load(place - _PAIR)):
            move_words(place, place - _PAIR, 2)
            place -= _PAIR
        store(place, key)
        store(place + WORD, value)
