"""The packed form of a value, which holds no address and so outlives the arena.

A value that fits in a word is that word. Any other is a header, its count above its kind, and then
its parts. An object that has come before is a reference to it. `frontend.packing` writes this too.
"""

from __future__ import annotations

from plywise.jit.frontend.runtime import dicts, integers, lists, sequences, tables
from plywise.jit.frontend.runtime.machine import (
    CONSTANT_OBJECTS,
    CONSTANTS_END,
    RESULT,
    ROOM,
    WORD,
    Unsupported,
    Value,
    allocate,
    load,
    register,
    set_register,
    store,
)
from plywise.jit.frontend.runtime.values import (
    CLOSURE,
    DICT,
    FIRST_IN_ARENA,
    FLOAT,
    GENERATOR,
    NONE,
    PACKED_CONSTANT,
    PACKED_POINTER,
    PACKED_REFERENCE,
    UNBOUND,
    WIDE,
    address_of,
    is_small,
    is_table,
    item,
    kind,
    length,
    set_item,
    tagged,
)
from plywise.jit.kernels import inline


@inline
def _read() -> int:
    """RESULT is the cursor, here and in `_write`."""
    set_register(RESULT, register(RESULT) + WORD)
    return load(register(RESULT) - WORD)


@inline
def _write(word: int) -> None:
    """Past ROOM it only counts."""
    if register(RESULT) < register(ROOM):
        store(register(RESULT), word)
    set_register(RESULT, register(RESULT) + WORD)


def unpack(objects: Value) -> Value:
    """`objects` is a list of the containers so far, to which references are indexes."""
    word = _read()
    sort, count = kind(word), word >> 8
    if sort == PACKED_REFERENCE:
        return item(objects, count)
    if sort == PACKED_CONSTANT:
        return item(register(CONSTANT_OBJECTS), count)
    if sort == PACKED_POINTER:
        return _read()
    if is_small(word) or sort < FIRST_IN_ARENA:
        return word
    if sort == FLOAT or sort == WIDE:
        address = allocate(count)
        for index in range(count):
            store(address + WORD * index, _read())
        return tagged(address, sort)
    value = tables.new_table(sort) if is_table(word) else sequences.new_sequence(sort, count)
    lists.append(objects, value)
    if sort == DICT:
        tables.set_factory(value, unpack(objects))
    for index in range(count):
        part = unpack(objects)
        if is_table(value):
            tables.put(value, part, unpack(objects) if sort == DICT else NONE)
        else:
            set_item(value, index, part)
    return value


def pack(value: Value, numbers: Value) -> None:
    """`numbers` is a dict of the containers so far, by address."""
    sort = kind(value)
    if is_small(value) or sort < FIRST_IN_ARENA:
        _write(value)
    elif address_of(value) < register(CONSTANTS_END):
        _write(PACKED_POINTER)
        _write(value)
    elif sort == FLOAT or sort == WIDE:
        count = 1 if sort == FLOAT else integers.LIMBS
        _write(tagged(count, sort))
        for index in range(count):
            _write(load(address_of(value) + WORD * index))
    elif sort == GENERATOR or (sort == CLOSURE and length(value) > 1):
        raise Unsupported
    else:
        _pack_container(value, numbers)


def _pack_container(value: Value, numbers: Value) -> None:
    number = dicts.get(numbers, address_of(value) << 1, UNBOUND)
    if number != UNBOUND:
        _write(tagged(number >> 1, PACKED_REFERENCE))
        return
    tables.put(numbers, address_of(value) << 1, length(numbers) << 1)
    _write(tagged(length(value), kind(value)))
    if not is_table(value):
        for index in range(length(value)):
            pack(item(value, index), numbers)
        return
    if kind(value) == DICT:
        pack(tables.factory(value), numbers)
    for index in range(tables.used(value)):
        entry = tables.entry_at(value, index)
        if tables.is_live(entry):
            pack(tables.key_of(entry), numbers)
            if kind(value) == DICT:
                pack(tables.value_of(entry), numbers)
