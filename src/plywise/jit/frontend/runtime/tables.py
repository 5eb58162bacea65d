"""The hash table under dicts and sets. It keeps its entries in the order of their insertion.

An entry is a token, a key and a value. Equal keys have one token: the exact value that they equal,
if there is one, and otherwise a hash. So most searches compare single words.
"""

from __future__ import annotations

from plywise.jit.bits import GOLDEN, shr
from plywise.jit.frontend.runtime.machine import (
    WORD,
    Value,
    allocate,
    cold,
    fill_newest,
    linked,
    load,
    move_words,
    store,
)
from plywise.jit.frontend.runtime.trail import (
    ENTRY_WORDS,
    LARGEST_UNINDEXED,
    TABLE_HEADER_WORDS,
    make_writable,
    table_words,
)
from plywise.jit.frontend.runtime.values import (
    CAPACITY,
    HASHED,
    ITEMS,
    NONE,
    UNBOUND,
    address_of,
    is_exact,
    items,
    kind,
    length,
    reference,
    set_length,
)
from plywise.jit.kernels import inline

USED, FACTORY = 3 * WORD, 4 * WORD
"""The entries taken, removed ones too; and what a defaultdict calls."""
TOKEN, KEY, VALUE = 0, WORD, 2 * WORD
ENTRY_BYTES = ENTRY_WORDS * WORD
_FIRST_CAPACITY = 4


@inline
def new_table(kind: int) -> Value:
    header = allocate(TABLE_HEADER_WORDS)
    table = reference(header, kind)
    set_length(table, 0)
    store(header + ITEMS, header)
    store(header + CAPACITY, 0)
    store(header + USED, 0)
    store(header + FACTORY, NONE)
    return table


@inline
def used(table: Value) -> int:
    return load(address_of(table) + USED)


@inline
def factory(table: Value) -> Value:
    return load(address_of(table) + FACTORY)


def set_factory(table: Value, maker: Value) -> None:
    store(address_of(table) + FACTORY, maker)


@inline
def entry_at(table: Value, index: int) -> int:
    return items(table) + ENTRY_BYTES * index


@inline
def is_live(entry: int) -> bool:
    return load(entry + TOKEN) != UNBOUND


@inline
def next_live(table: Value, index: int) -> int:
    while index < used(table) and not is_live(entry_at(table, index)):
        index += 1
    return index


@inline
def key_of(entry: int) -> Value:
    return load(entry + KEY)


@inline
def value_of(entry: int) -> Value:
    return load(entry + VALUE)


@inline
def token_of(key: Value) -> int:
    return key if is_exact(key) else linked("token", key)


@inline
def _first_slot(token: int, capacity: int) -> int:
    return shr(token * GOLDEN, 32) * 2 * capacity >> 32


@inline
def _matches(entry: int, token: int, key: Value) -> bool:
    if load(entry + TOKEN) != token:
        return False
    return kind(token) != HASHED or linked("equal", key_of(entry), key) != 0


@cold
def find_token(table: Value, token: int, key: Value) -> int:
    """The address of a key's entry, or 0. The index has an entry's offset plus 1, or 0."""
    capacity, entries = load(address_of(table) + CAPACITY), items(table)
    if capacity <= LARGEST_UNINDEXED:
        for entry in range(entries, entries + ENTRY_BYTES * used(table), ENTRY_BYTES):
            if _matches(entry, token, key):
                return entry
        return 0
    index, slot = entries + ENTRY_BYTES * capacity, _first_slot(token, capacity)
    while load(index + WORD * slot):
        entry = entries + load(index + WORD * slot) - 1
        if _matches(entry, token, key):
            return entry
        slot = slot + 1 & 2 * capacity - 1
    return 0


@inline
def find(table: Value, key: Value) -> int:
    return find_token(table, token_of(key), key)


@inline
def _add(table: Value, token: int, key: Value, value: Value) -> None:
    header, entry = address_of(table), entry_at(table, used(table))
    store(entry + TOKEN, token)
    store(entry + KEY, key)
    store(entry + VALUE, value)
    store(header + USED, used(table) + 1)
    set_length(table, length(table) + 1)
    capacity = load(header + CAPACITY)
    if capacity > LARGEST_UNINDEXED:
        index, slot = entry_at(table, capacity), _first_slot(token, capacity)
        while load(index + WORD * slot):
            slot = slot + 1 & 2 * capacity - 1
        store(index + WORD * slot, entry - items(table) + 1)


def _rebuild(table: Value) -> None:
    """Moves the live entries to new memory, with room for more."""
    header, old, count = address_of(table), items(table), used(table)
    capacity = _FIRST_CAPACITY
    while capacity < length(table) + (length(table) >> 2) + 2:
        capacity *= 2
    entries = allocate(table_words(capacity))
    for word in range(ENTRY_WORDS * capacity, table_words(capacity)):
        store(entries + WORD * word, 0)
    store(header + ITEMS, entries)
    store(header + CAPACITY, capacity)
    store(header + USED, 0)
    set_length(table, 0)
    for entry in range(old, old + ENTRY_BYTES * count, ENTRY_BYTES):
        if is_live(entry):
            _add(table, load(entry + TOKEN), key_of(entry), value_of(entry))


def put(table: Value, key: Value, value: Value) -> None:
    make_writable(table)
    token = token_of(key)
    entry = find_token(table, token, key)
    if entry:
        store(entry + VALUE, value)
        return
    if used(table) == load(address_of(table) + CAPACITY):
        _rebuild(table)
    _add(table, token, key, value)


def remove(table: Value, key: Value) -> Value:
    """Returns the key's value, or UNBOUND if it is not there."""
    make_writable(table)
    entry = find(table, key)
    if not entry:
        return UNBOUND
    store(entry + TOKEN, UNBOUND)
    set_length(table, length(table) - 1)
    return value_of(entry)


def clear(table: Value) -> None:
    make_writable(table)
    store(address_of(table) + USED, 0)
    set_length(table, 0)
    _rebuild(table)


def last_key(table: Value) -> Value:
    for index in range(used(table) - 1, -1, -1):
        if is_live(entry_at(table, index)):
            return key_of(entry_at(table, index))
    raise KeyError


def copied(table: Value, kind: int) -> Value:
    """A table of some kind with the same entries, and no default factory."""
    copy, capacity = new_table(kind), load(address_of(table) + CAPACITY)
    if length(table):
        move_words(address_of(copy), address_of(table), TABLE_HEADER_WORDS - 1)
        if used(table) == capacity:
            _rebuild(copy)
        else:
            store(address_of(copy) + ITEMS, allocate(table_words(capacity)))
            fill_newest(items(copy), items(table), table_words(capacity))
    return copy
