"""Tuples. A short one, such as a square's (row, column), sits in the word itself."""

from __future__ import annotations

from plywise.jit.bits import byteswap, shr
from plywise.jit.frontend.canonical import SHORT_LENGTH
from plywise.jit.frontend.runtime.machine import Value, kind_test
from plywise.jit.frontend.runtime.values import SHORT, TUPLE, item, length, new_fixed, set_new_item
from plywise.jit.kernels import inline

_SIGN_BITS = 0x80808080808000


@inline
@kind_test
def misfit(value: Value) -> int:
    """0 if the value is an integer that a short tuple can hold."""
    return value + 256 & ~0x1FE


@inline
def short_part(value: Value, index: int) -> int:
    """The bits of a short tuple that hold a value at an index."""
    return (value & 0x1FE) << 8 * index + 7


@inline
def short_length(short: Value) -> int:
    return short >> 1 & 7


@inline
def short_item(short: Value, index: int) -> Value:
    return short << 48 - 8 * index >> 56 << 1


@inline
def short_holds(short: Value, integer: Value) -> bool:
    found = False
    for index in range(short_length(short)):
        found = found or short_item(short, index) == integer
    return found


@inline
def short_slice(short: Value, start: int, stop: int) -> Value:
    count = max(stop - start, 0)
    return (short >> 8 * start + 8 & (1 << 8 * count) - 1) << 8 | SHORT + 2 * count


@inline
def short_rank(short: Value) -> int:
    """A number that orders the short tuples of one length."""
    return shr(byteswap((short ^ _SIGN_BITS) >> 8), 8)


@inline
def pair(first: Value, second: Value) -> Value:
    if misfit(first) | misfit(second) == 0:
        return SHORT + 2 * 2 | short_part(first, 0) | short_part(second, 1)
    result = new_fixed(TUPLE, 2)
    set_new_item(result, 0, first)
    set_new_item(result, 1, second)
    return result


def expanded(short: Value) -> Value:
    """A stand-in in the arena, for code that works on any sequence. It must not reach the rules."""
    result = new_fixed(TUPLE, short_length(short))
    for index in range(short_length(short)):
        set_new_item(result, index, short_item(short, index))
    return result


def shortened(sequence: Value) -> Value:
    """The short tuple with a sequence's items, or else the sequence."""
    if length(sequence) > SHORT_LENGTH:
        return sequence
    short = SHORT + 2 * length(sequence)
    for index in range(length(sequence)):
        if misfit(item(sequence, index)):
            return sequence
        short |= short_part(item(sequence, index), index)
    return short
