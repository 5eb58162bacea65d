"""Strings, as sequences of characters. `library.strings` has the methods that need no speed."""

from __future__ import annotations

from plywise.jit.frontend.runtime.machine import Count, Unsupported, Value, below
from plywise.jit.frontend.runtime.sequences import finished, in_arena
from plywise.jit.frontend.runtime.values import (
    CHARACTER,
    STRING,
    is_string,
    item,
    kind,
    length,
    new_fixed,
    plain,
    set_new_item,
    tagged,
)
from plywise.jit.kernels import inline

_CAPITAL_A, _SMALL_A, _LETTERS = ord("A"), ord("a"), 26
_LAST_CODE = 0x10FFFF
_ASCII_END = 128
_SYMBOLS, _SYMBOLS_END = 0x2500, 0x2C00
"""Box drawing, shapes and chessmen, which have no case."""


@inline
def character(code: int) -> Value:
    if not 0 <= code <= _LAST_CODE:
        raise ValueError
    return tagged(code, CHARACTER)


@inline
def code_of(value: Value) -> Count:
    if kind(plain(value)) != CHARACTER:
        raise Unsupported
    return plain(value) >> 8


@inline
def is_text(value: Value) -> bool:
    """Not a member of an enum of strings."""
    return is_string(value)


def checked(value: Value) -> Value:
    if not is_string(plain(value)):
        raise Unsupported
    return in_arena(plain(value))


def find(text: Value, wanted: Value, start: int) -> Count:
    whole, needle = checked(text), checked(wanted)
    for first in range(start, length(whole) - length(needle) + 1):
        matched = 0
        while matched < length(needle) and item(whole, first + matched) == item(needle, matched):
            matched += 1
        if matched == length(needle):
            return first
    return -1


def join(separator: Value, parts: Value) -> Value:
    """`parts` is a sequence in the arena."""
    glue, total, count = checked(separator), 0, length(parts)
    for index in range(count):
        total += 1 if kind(item(parts, index)) == CHARACTER else length(checked(item(parts, index)))
    result, end = new_fixed(STRING, total + length(glue) * max(count - 1, 0)), 0
    if total == count and length(glue) == 0 and _all_characters(parts):
        for index in range(count):
            set_new_item(result, index, item(parts, index))
        return finished(result)
    for index in range(count):
        if index:
            end = _copy_into(result, end, glue)
        end = _copy_into(result, end, checked(item(parts, index)))
    return finished(result)


def _all_characters(parts: Value) -> bool:
    others = 0
    for index in range(length(parts)):
        others |= kind(item(parts, index)) ^ CHARACTER
    return others == 0


def _copy_into(result: Value, end: int, string: Value) -> int:
    for index in range(length(string)):
        set_new_item(result, end + index, item(string, index))
    return end + length(string)


@inline
def _simple_code(letter: Value) -> int:
    """Only the interpreter knows the letters and digits of the rest of Unicode."""
    code = letter >> 8
    if code >= _ASCII_END and not _SYMBOLS <= code < _SYMBOLS_END:
        raise Unsupported
    return code


@inline
def _recased(letter: Value, old: int, new: int) -> Value:
    return letter + (new - old << 8) if below(_simple_code(letter) - old, _LETTERS) else letter


def _all_recased(text: Value, old: int, new: int) -> Value:
    source = checked(text)
    result = new_fixed(STRING, length(source))
    for index in range(length(source)):
        set_new_item(result, index, _recased(item(source, index), old, new))
    return finished(result)


@inline
def lower(text: Value) -> Value:
    if kind(text) == CHARACTER:
        return _recased(text, _CAPITAL_A, _SMALL_A)
    return text if length(text) == 0 else _all_recased(text, _CAPITAL_A, _SMALL_A)


@inline
def upper(text: Value) -> Value:
    if kind(text) == CHARACTER:
        return _recased(text, _SMALL_A, _CAPITAL_A)
    return _all_recased(text, _SMALL_A, _CAPITAL_A)


@inline
def count_between(text: Value, first: int, last: int) -> Count:
    """How many of its characters have codes in a range of ASCII."""
    if kind(text) == CHARACTER:
        return int(first <= _simple_code(text) <= last)
    count = 0
    for index in range(length(text)):
        count += first <= _simple_code(item(text, index)) <= last
    return count
