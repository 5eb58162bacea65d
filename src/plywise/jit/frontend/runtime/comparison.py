"""Truth, equality, order, and the tokens by which tables find equal keys."""

from __future__ import annotations

from plywise.jit.bits import mix, shr, wrap
from plywise.jit.frontend.canonical import SHORT_LENGTH
from plywise.jit.frontend.runtime import dicts, floats, integers, sequences, sets, tables, tuples
from plywise.jit.frontend.runtime.machine import Unsupported, Value, bits_of, cold, linked, load
from plywise.jit.frontend.runtime.values import (
    BOOL,
    CHARACTER,
    DEQUE,
    DICT,
    FALSE,
    FLOAT,
    FROZENSET,
    HASHED,
    LIST,
    NONE,
    NOT_IMPLEMENTED,
    RANGE,
    SET,
    SHORT,
    SLICE,
    STRING,
    TRUE,
    TUPLE,
    UNBOUND,
    WIDE,
    are_exact,
    boolean,
    has_methods,
    is_exact,
    is_record,
    is_sequence,
    is_set,
    is_short,
    is_small,
    is_table,
    is_tuple,
    item,
    kind,
    length,
    plain,
    tagged,
)
from plywise.jit.kernels import inline

LESS, SAME, GREATER, UNORDERED = 1, 2, 4, 0
"""A comparison is the sum of those that make it true."""
_HASH_MODULUS = 2**61 - 1
_XXHASH_1, _XXHASH_2 = wrap(11400714785074694791), wrap(14029467366897019727)
_XXHASH_5, _TUPLE_SALT = 2870177450012600261, 3527539


@inline
def truth(value: Value) -> bool:
    if is_small(value):
        return value != 0
    if kind(value) == BOOL:
        return value != FALSE
    if is_sequence(value):
        return length(value) != 0
    return value != NONE and (kind(value) == CHARACTER or _truth(value))


@cold
def _truth(value: Value) -> bool:
    if is_table(value):
        return length(value) != 0
    if kind(value) == FLOAT:
        return floats.as_float(value) != 0.0
    if has_methods(value):
        answer = linked("special_bool", value)
        answer = linked("special_len", value) if answer == NOT_IMPLEMENTED else answer
        if answer != NOT_IMPLEMENTED:
            return truth(answer)
    if value == UNBOUND:
        raise Unsupported
    return truth(plain(value)) if plain(value) != value else value != SHORT


@inline
def is_same(left: Value, right: Value) -> bool:
    """`is`. Equal strings count as one, as those written in a program are."""
    return left == right or (kind(left) == STRING and kind(right) == STRING and equal(left, right))


@inline
def equal(left: Value, right: Value) -> bool:
    """As containers compare their items."""
    return left == right or is_equal(left, right)


@inline
def is_equal(left: Value, right: Value) -> bool:
    """`if left == right`."""
    return left == right if are_exact(left, right) else _is_equal(left, right)


@inline
def is_unequal(left: Value, right: Value) -> bool:
    return left != right if are_exact(left, right) else _is_unequal(left, right)


@cold
def _is_equal(left: Value, right: Value) -> bool:
    if kind(left) == STRING and kind(right) == CHARACTER:
        return False
    return truth(_equals(left, right))


@cold
def _is_unequal(left: Value, right: Value) -> bool:
    return truth(_differs(left, right))


@inline
def equals(left: Value, right: Value) -> Value:
    """`==`, whose result for an array is no bool."""
    if are_exact(left, right):
        return boolean(left == right)
    return _equals(left, right)


@inline
def differs(left: Value, right: Value) -> Value:
    if are_exact(left, right):
        return boolean(left != right)
    return _differs(left, right)


@cold
def _differs(left: Value, right: Value) -> Value:
    if has_methods(left) or has_methods(right):
        answer = linked("special_ne", left, right)
        if answer != NOT_IMPLEMENTED:
            return answer
    return boolean(not truth(_equals(left, right)))


@cold
def _equals(left: Value, right: Value) -> Value:
    if has_methods(left) or has_methods(right):
        answer = linked("special_eq", left, right)
        if answer != NOT_IMPLEMENTED:
            return answer
    left, right = plain(left), plain(right)
    if left == right:
        return TRUE
    if is_sequence(left) and is_sequence(right):
        return boolean(_equal_sequences(left, right))
    if floats.is_number(left) and floats.is_number(right):
        return boolean(_order_of_numbers(left, right) == SAME)
    if is_short(left) and is_sequence(right):
        left, right = right, left
    if is_sequence(left) and is_short(right) and kind(left) >= TUPLE:
        return boolean(_equal_sequences(left, tuples.expanded(right)))
    if is_set(left) and is_set(right):
        return boolean(length(left) == length(right) and sets.is_subset(left, right))
    if (
        (kind(left) == SLICE and kind(right) == SLICE)
        or kind(left) == RANGE
        or kind(right) == RANGE
    ):
        raise Unsupported
    return boolean(kind(left) == DICT and kind(right) == DICT and _equal_dicts(left, right))


def _equal_sequences(left: Value, right: Value) -> bool:
    if kind(left) == RANGE and kind(right) == RANGE:
        raise Unsupported  # They may be views of dicts.
    if length(left) != length(right) or sequences.family(left) != sequences.family(right):
        return False
    for index in range(length(left)):
        if not equal(item(left, index), item(right, index)):
            return False
    return True


def _equal_dicts(left: Value, right: Value) -> bool:
    """Between two Counters, a count of 0 is as good as none."""
    if dicts.is_ordered(left) and dicts.is_ordered(right):
        if not equal(dicts.keys(left), dicts.keys(right)):
            return False
    if dicts.is_counter(left) and dicts.is_counter(right):
        return _has_entries(left, right, 0) and _has_entries(right, left, 0)
    return length(left) == length(right) and _has_entries(left, right, UNBOUND)


def _has_entries(table: Value, other: Value, default: Value) -> bool:
    for index in range(tables.used(other)):
        entry = tables.entry_at(other, index)
        if tables.is_live(entry):
            if not equal(dicts.get(table, tables.key_of(entry), default), tables.value_of(entry)):
                return False
    return True


@inline
def _order_of_words(left: int, right: int) -> int:
    return LESS if left < right else SAME if left == right else GREATER


def _order_of_numbers(left: Value, right: Value) -> int:
    if kind(left) != FLOAT and kind(right) != FLOAT:
        first, second = integers.as_wide(left), integers.as_wide(right)
        return LESS if first < second else SAME if first == second else GREATER
    one, other = floats.as_float(left), floats.as_float(right)
    if one == other and abs(one) >= floats.EXACT_LIMIT and kind(left) != kind(right):
        raise Unsupported
    return LESS if one < other else SAME if one == other else GREATER


@inline
def compare(wanted: int, left: Value, right: Value) -> Value:
    """`<`, `<=`, `>` or `>=`."""
    if is_small(left | right):
        return boolean(_are_words_ordered(wanted, left, right))
    return _compare(wanted, left, right)


@inline
def is_ordered(wanted: int, left: Value, right: Value) -> bool:
    """`if left < right`, and so on."""
    if is_small(left | right):
        return _are_words_ordered(wanted, left, right)
    return _is_ordered(wanted, left, right)


@cold
def _is_ordered(wanted: int, left: Value, right: Value) -> bool:
    return truth(_compare(wanted, left, right))


@inline
def _are_words_ordered(wanted: int, left: int, right: int) -> bool:
    if wanted == LESS:
        return left < right
    if wanted == GREATER:
        return left > right
    return left <= right if wanted == LESS + SAME else left >= right


@cold
def _compare(wanted: int, left: Value, right: Value) -> Value:
    if is_short(left) and kind(left) == kind(right):
        order = _order_of_words(tuples.short_rank(left), tuples.short_rank(right))
        return boolean(order & wanted != 0)
    if has_methods(left) or has_methods(right):
        answer = _special_comparison(wanted, left, right)
        if answer != NOT_IMPLEMENTED:
            return answer
    left, right = plain(left), plain(right)
    if floats.is_number(left) and floats.is_number(right):
        return boolean(_order_of_numbers(left, right) & wanted != 0)
    if kind(left) == CHARACTER and kind(right) == CHARACTER:
        return boolean(_order_of_words(left, right) & wanted != 0)
    if is_set(left) and is_set(right):
        inside = sets.is_subset(left, right) if wanted & LESS else sets.is_subset(right, left)
        return boolean(inside and _order_of_words(length(left), length(right)) & wanted != 0)
    left, right = sequences.in_arena(left), sequences.in_arena(right)
    if sequences.family(left) != sequences.family(right) or kind(left) == RANGE:
        raise Unsupported
    for index in range(min(length(left), length(right))):
        if not equal(item(left, index), item(right, index)):
            return compare(wanted, item(left, index), item(right, index))
    return boolean(_order_of_words(length(left), length(right)) & wanted != 0)


def _special_comparison(wanted: int, left: Value, right: Value) -> Value:
    if wanted == LESS:
        return linked("special_lt", left, right)
    if wanted == GREATER:
        return linked("special_gt", left, right)
    if wanted == LESS + SAME:
        return linked("special_le", left, right)
    return linked("special_ge", left, right)


def token(key: Value) -> int:
    """See `tables`."""
    key = plain(key)
    if is_exact(key):
        return key
    sort = kind(key)
    if has_methods(key):
        own = linked("special_hash", key)
        if own != NOT_IMPLEMENTED:
            return tagged(mix(token(own)), HASHED)
    if sort == FLOAT:
        number = floats.as_float(key)
        return (
            floats.truncated(number) << 1 if floats.is_whole(number) else _hashed(bits_of(number))
        )
    if sort == WIDE:
        return _hashed(wrap(integers.as_wide(key) ^ integers.as_wide(key) >> 61))
    if sort == LIST or sort == DEQUE or sort == DICT or sort == SET or sort == SLICE:
        raise Unsupported
    if sort == FROZENSET:
        total = 0
        for index in range(tables.used(key)):
            entry = tables.entry_at(key, index)
            total += mix(load(entry + tables.TOKEN)) if tables.is_live(entry) else 0
        return _hashed(total)
    return _token_of_sequence(key) if is_sequence(key) else _hashed(key)


def _token_of_sequence(sequence: Value) -> int:
    """A tuple may equal a short one, as a NamedTuple of small integers does."""
    count = length(sequence)
    state, short = count, SHORT + 2 * count
    fits = kind(sequence) >= TUPLE and count <= SHORT_LENGTH
    for index in range(count):
        part = tables.token_of(item(sequence, index))
        state = mix(state ^ part)
        fits = fits and tuples.misfit(part) == 0
        if fits:
            short |= tuples.short_part(part, index)
    return short if fits else tagged(state, HASHED)


@inline
def _hashed(bits: int) -> int:
    return tagged(mix(bits), HASHED)


def hash_of(key: Value) -> Value:
    """`hash`, for a class's own `__hash__`."""
    return token(key) & ~1


def python_hash(key: Value) -> int:
    """`hash` of integers and tuples of them, which CPython makes the same in every process."""
    if is_tuple(key) and not (is_record(key) and linked("special_hash", key) != NOT_IMPLEMENTED):
        sequence, state = sequences.in_arena(key), _XXHASH_5
        for index in range(length(sequence)):
            state += python_hash(item(sequence, index)) * _XXHASH_2
            state = (state << 31 | shr(state, 33)) * _XXHASH_1
        state += length(sequence) ^ _XXHASH_5 ^ _TUPLE_SALT
        if state == -1:
            raise Unsupported
        return state
    number = integers.as_wide(integers.as_integer(key))
    size = abs(number)
    while size > _HASH_MODULUS:
        size = (size & _HASH_MODULUS) + (size >> 61)
    rest = wrap(size) % _HASH_MODULUS
    return rest if number >= 0 else -2 if rest == 1 else -rest


@inline
def index_in(sequence: Value, wanted: Value, start: int) -> int:
    """Of the first equal item in a sequence in the arena, or -1."""
    for index in range(start, length(sequence)):
        if equal(item(sequence, index), wanted):
            return index
    return -1


@inline
def _inexact_kinds(sequence: Value) -> int:
    """Not 0 if some item is inexact. With no branch, the loop vectorises."""
    found = 0
    for index in range(length(sequence)):
        value = item(sequence, index)
        found |= value & 0xE0 & -(value & 1)
    return found


def count_in(sequence: Value, wanted: Value) -> int:
    count = 0
    if is_exact(wanted) and not _inexact_kinds(sequence):
        for index in range(length(sequence)):
            count += item(sequence, index) == wanted
    else:
        for index in range(length(sequence)):
            count += equal(item(sequence, index), wanted)
    return count
