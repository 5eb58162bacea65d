"""Copy on write, for objects that are older than the present call of the rules.

A child shares what it has not changed with its parent, so a parent must never change. Rules may
still make a move on their own board and take it back. The first write gives the object a copy of
its items and leaves its old header on the trail, from which `positions` checks and restores it.
"""

from __future__ import annotations

from plywise.jit.frontend.runtime.machine import (
    TRAIL,
    WORD,
    Value,
    allocate,
    cold,
    is_fresh,
    load,
    move_words,
    register,
    set_register,
    store,
)
from plywise.jit.frontend.runtime.values import (
    CAPACITY,
    DEQUE,
    ITEMS,
    LIST,
    address_of,
    is_table,
    items,
    kind,
    length,
    tagged,
)
from plywise.jit.kernels import inline

TABLE_HEADER_WORDS = 5
ENTRY_WORDS = 3
LARGEST_UNINDEXED = 8
_NEXT, _OBJECT, _HEADER = 0, WORD, 2 * WORD


@inline
def table_words(capacity: int) -> int:
    """A table's entries, and after them its index if it has one."""
    return capacity * (ENTRY_WORDS + (2 if capacity > LARGEST_UNINDEXED else 0))


def _header_words(container: Value) -> int:
    if is_table(container):
        return TABLE_HEADER_WORDS
    return 3 if kind(container) == LIST or kind(container) == DEQUE else 2


@inline
def make_writable(container: Value) -> None:
    if not is_fresh(items(container)):
        _preserve(container)


@cold
def _preserve(container: Value) -> None:
    header, header_words = address_of(container), _header_words(container)
    link = allocate(2 + header_words)
    store(link + _NEXT, register(TRAIL))
    store(link + _OBJECT, container)
    move_words(link + _HEADER, header, header_words)
    set_register(TRAIL, link)
    words = table_words(load(header + CAPACITY)) if is_table(container) else length(container)
    copy = allocate(words)
    move_words(copy, items(container), words)
    store(header + ITEMS, copy)
    if header_words == 3:
        store(header + CAPACITY, words)


def next_link(link: int) -> int:
    return load(link + _NEXT)


def written(link: int) -> Value:
    return load(link + _OBJECT)


def original(link: int) -> Value:
    """The object as it was."""
    return tagged(link + _HEADER, kind(written(link)))


def restore_all() -> None:
    link = register(TRAIL)
    while link:
        move_words(address_of(written(link)), link + _HEADER, _header_words(written(link)))
        link = next_link(link)
    set_register(TRAIL, 0)
