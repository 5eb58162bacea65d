"""Keys, fields and move codes in compiled code. `frontend.canonical` defines them."""

from __future__ import annotations

from plywise.jit.bits import mix, wrap
from plywise.jit.frontend.canonical import (
    CHARACTER_HASH,
    CLASS_FIELD_MASK,
    CODE_BITS,
    DICT_HASH,
    FLOAT_HASH,
    HASHED_CODE,
    NONE_FIELD,
    NONE_HASH,
    SEQUENCE_HASH,
    SET_HASH,
    SHORT_CODE,
    SHORT_LENGTH,
    STRIDE,
)
from plywise.jit.frontend.runtime import floats, integers, sequences, tables, tuples
from plywise.jit.frontend.runtime.machine import (
    RESULT,
    ROOM,
    WORD,
    Unsupported,
    Value,
    allocate,
    bits_of,
    cold,
    linked,
    load,
    register,
    set_register,
    store,
    widened,
)
from plywise.jit.frontend.runtime.values import (
    CHARACTER,
    DICT,
    FLOAT,
    LIST,
    MEMBER,
    NARROW,
    NONE,
    NOT_IMPLEMENTED,
    TUPLE,
    UNBOUND,
    WIDE,
    is_record,
    is_sequence,
    is_set,
    is_short,
    is_small,
    item,
    kind,
    length,
    plain,
    set_item,
)
from plywise.jit.kernels import inline
from plywise.jit.primitives import FIXED_POINT_LIMIT, FIXED_POINT_ONE

_CODE_MASK = (1 << CODE_BITS) - 1


@inline
def is_own_code(code: int) -> bool:
    return code >> CODE_BITS != SHORT_CODE and code >> CODE_BITS != HASHED_CODE


@inline
def move_code(move: Value) -> int:
    if is_small(move):
        return move >> 1
    return SHORT_CODE << CODE_BITS | move if is_short(move) else _larger_code(move)


@cold
def _larger_code(move: Value) -> int:
    if kind(move) == NARROW:
        return plain(move) >> 1
    if kind(move) == TUPLE and length(move) <= SHORT_LENGTH and integers.may_be_numpys():
        widened_move = sequences.converted(move, LIST)
        for index in range(length(move)):
            if kind(item(move, index)) == NARROW:
                set_item(widened_move, index, plain(item(move, index)))
        if is_short(tuples.shortened(widened_move)):
            return SHORT_CODE << CODE_BITS | tuples.shortened(widened_move)
    if kind(move) == WIDE and integers.fits_word(move):
        if not is_own_code(integers.low_word(move)):
            raise Unsupported
        return integers.low_word(move)
    return HASHED_CODE << CODE_BITS | fingerprint(move) & _CODE_MASK


def fingerprint(value: Value) -> int:
    return _part(value, 0)


@inline
def _part(value: Value, within: int) -> int:
    """`within` is a linked list of the objects that hold the value."""
    if is_small(value):
        return value >> 1
    if kind(value) == CHARACTER:
        return CHARACTER_HASH + (value >> 8)
    return _of_short(value) if is_short(value) else _larger(value, within)


@inline
def _of_short(short: Value) -> int:
    total = SEQUENCE_HASH
    for index in range(tuples.short_length(short)):
        total += mix((tuples.short_item(short, index) >> 1) + STRIDE * (index + 1))
    return mix(total)


def _holds(within: int, record: Value) -> bool:
    while within and load(within) != record:
        within = load(within + WORD)
    return within != 0


def _entered(within: int, record: Value) -> int:
    link = allocate(2)
    store(link, record)
    store(link + WORD, within)
    return link


@inline
def _content(value: Value) -> Value:
    """An array as a list, and a short tuple as one in the arena."""
    if is_record(value):
        content = linked("special_canonical", value)
        return value if content == NOT_IMPLEMENTED else content
    return tuples.expanded(value) if is_short(value) else plain(value)


def _limbs(integer: Value) -> int:
    number, count = integers.as_wide(integer), 1
    while count < integers.LIMBS and (number >> 64 * count - 1) + 1 >> 1 != widened(0):
        count += 1
    return count


def _larger(value: Value, within: int) -> int:
    value, total = _content(value), 0
    if is_record(value) and not is_sequence(value):
        if _holds(within, value):
            return NONE_HASH
        within = _entered(within, value)
        for index in range(length(value)):
            if item(value, index) != UNBOUND:
                name = linked("field_hash", kind(value), index)
                total += mix(_part(item(value, index), within) ^ name)
        return mix(total + linked("class_hash", kind(value)))
    if is_sequence(value):
        for index in range(length(value)):
            total += mix(_part(item(value, index), within) + STRIDE * (index + 1))
        return mix(total + SEQUENCE_HASH)
    if kind(value) == DICT or is_set(value):
        for index in range(tables.used(value)):
            entry = tables.entry_at(value, index)
            if tables.is_live(entry):
                part = _part(tables.key_of(entry), within)
                if kind(value) == DICT:
                    part = part * STRIDE + mix(_part(tables.value_of(entry), within))
                total += mix(part)
        return mix(total + (DICT_HASH if kind(value) == DICT else SET_HASH))
    return _of_leaf(value)


def _of_leaf(value: Value) -> int:
    if is_small(value) or kind(value) == CHARACTER:
        return _part(value, 0)
    if kind(value) == FLOAT:
        number = floats.as_float(value)
        return (
            floats.truncated(number)
            if floats.is_whole(number)
            else mix(bits_of(number) ^ FLOAT_HASH)
        )
    if kind(value) == WIDE:
        state = wrap(integers.as_wide(value))
        for limb in range(1, _limbs(value)):
            state = mix(state) ^ wrap(integers.as_wide(value) >> 64 * limb)
        return state
    return NONE_HASH if value == NONE else linked("name_hash", value)


@inline
def _write(place: int, number: int) -> None:
    """RESULT is where the next row goes, and ROOM where the rows must end."""
    out = register(RESULT)
    if out < register(ROOM):
        store(out, place)
        store(out + WORD, number)
        set_register(RESULT, out + 2 * WORD)


@inline
def write_fields(value: Value, place: int, within: int) -> None:
    if is_small(value):
        _write(place, value >> 1)
    elif kind(value) == CHARACTER:
        _write(place, value >> 8)
    else:
        _write_larger(value, place, within)


def _write_larger(value: Value, place: int, within: int) -> None:
    value, base = _content(value), place * STRIDE
    if is_record(value) and not is_sequence(value):
        if not _holds(within, value):
            if place:
                _write(place, linked("class_hash", kind(value)) & CLASS_FIELD_MASK)
            within = _entered(within, value)
            for index in range(length(value)):
                if item(value, index) != UNBOUND:
                    name = linked("field_hash", kind(value), index)
                    write_fields(item(value, index), base + name, within)
    elif is_sequence(value):
        for index in range(length(value)):
            write_fields(item(value, index), base + index + 1, within)
    elif kind(value) == DICT or is_set(value):
        for index in range(tables.used(value)):
            entry = tables.entry_at(value, index)
            if tables.is_live(entry):
                held = tables.value_of(entry) if kind(value) == DICT else 1 << 1
                write_fields(held, base + mix(fingerprint(tables.key_of(entry))), within)
    elif kind(value) == WIDE:
        for limb in range(_limbs(value)):
            bits = wrap(integers.as_wide(value) >> 64 * limb)
            if bits or limb == 0:
                _write(base + limb if limb else place, bits)
    else:
        _write(place, _leaf_field(value))


def _leaf_field(value: Value) -> int:
    if is_small(value):
        return value >> 1
    if kind(value) == CHARACTER:
        return value >> 8
    if kind(value) == FLOAT:
        number = max(-FIXED_POINT_LIMIT, min(FIXED_POINT_LIMIT, floats.as_float(value)))
        return int(number * FIXED_POINT_ONE)
    if kind(value) == MEMBER:
        return linked("member_field", value)
    return NONE_FIELD if value == NONE else linked("name_hash", value) & CLASS_FIELD_MASK
