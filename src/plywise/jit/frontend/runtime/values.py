"""How a value sits in one word.

An even word is twice an integer. In an odd one the low byte is the kind, and the other seven are
the value itself or its address in the arena. Every container there begins with its length and the
address of its items.
"""

from __future__ import annotations

from plywise.jit.frontend.canonical import SHORT_KIND
from plywise.jit.frontend.runtime.machine import (
    REGISTERS,
    WORD,
    Unsupported,
    Value,
    allocate,
    kind_test,
    linked,
    load,
    raised,
    register,
    store,
)
from plywise.jit.kernels import inline

# Exact kinds: two such values, or small integers, are equal only if their words are.
NONE = 0x01
CHARACTER = 0x03
"""A string of one character. Longer strings hold such words."""
MEMBER = 0x05
"""Of an enum, by its number in the program."""
CALLABLE = 0x07
"""A class, or a function that captures nothing, by its number in the program."""
MARKER = 0x09
SHORT = SHORT_KIND
"""Plus twice the length: a tuple of small integers. A tuple that can be short always is."""
FIRST_INEXACT = 0x21

BOOL = 0x21
MIXED_MEMBER = 0x23
"""Of an enum that is also an int or a str."""
NARROW = 0x25
"""One of NumPy's integers of under 64 bits: its number, above 8 bits for the code of its dtype."""
HASHED = 0x27
"""No value: what stands for a larger key in a table."""

FIRST_IN_ARENA = 0x29
FLOAT = 0x29
WIDE = 0x2B
SLICE = 0x2D
CLOSURE = 0x2F
GENERATOR = 0x31
DICT = 0x33
SET = 0x35
FROZENSET = 0x37

# Sequences, from 0x41 to 0x7F.
LIST = 0x41
DEQUE = 0x43
STRING = 0x45
RANGE = 0x47
TUPLE = 0x49
FIRST_NAMED_TUPLE = 0x4B
FIRST_OBJECT = 0x81
"""Each of the program's classes has a kind of its own, from one of these two on."""

FALSE = BOOL
TRUE = 1 << 8 | BOOL
UNBOUND = MARKER
"""In a variable or a field that has no value, and for an argument that was left out."""
DONE = 1 << 8 | MARKER
"""What a finished generator gives."""
NOT_IMPLEMENTED = 2 << 8 | MARKER
COUNTER = 3 << 8 | MARKER
"""In place of a default factory, in the dict that is a Counter."""
ORDERED = 4 << 8 | MARKER
"""Likewise in an OrderedDict."""
ELLIPSIS = 5 << 8 | MARKER
PACKED_REFERENCE = 0x0B
PACKED_CONSTANT = 0x0D
PACKED_POINTER = 0x0F
"""These three occur only in a packed value."""

LENGTH, ITEMS, CAPACITY = 0, WORD, 2 * WORD


@inline
@kind_test
def kind(value: Value) -> int:
    """Even, and otherwise meaningless, for a small integer."""
    return value & 0xFF


@inline
def address_of(value: Value) -> int:
    return value >> 8


@inline
def tagged(payload: int, kind: int) -> Value:
    return payload << 8 | kind


@inline
def reference(address: int, kind: int) -> Value:
    """The value of what is at an address in the arena."""
    return raised(address, 8) | kind


@inline
def constant(index: int, kind: int) -> Value:
    """Stating the kind again lets the optimiser drop the tests of it."""
    return register(REGISTERS + index) & ~0xFF | kind


@inline
@kind_test
def is_small(value: Value) -> bool:
    return value & 1 == 0


@inline
def is_exact(value: Value) -> bool:
    return is_small(value) or kind(value) < FIRST_INEXACT


@inline
def are_exact(left: Value, right: Value) -> bool:
    """The usual cases come first, so that specialised code is left with one simple test."""
    if is_small(left | right):
        return True
    if kind(left) == CHARACTER and kind(right) == CHARACTER:
        return True
    return is_exact(left) and is_exact(right)


@inline
@kind_test
def is_short(value: Value) -> bool:
    return value & 0xF1 == SHORT


@inline
@kind_test
def is_sequence(value: Value) -> bool:
    """Whether it is one in the arena, which short tuples and characters are not."""
    return value & 0xC1 == LIST


@inline
def is_tuple(value: Value) -> bool:
    return is_short(value) or (is_sequence(value) and kind(value) >= TUPLE)


@inline
def is_string(value: Value) -> bool:
    return kind(value) == CHARACTER or kind(value) == STRING


@inline
def is_set(value: Value) -> bool:
    return kind(value) == SET or kind(value) == FROZENSET


@inline
def is_table(value: Value) -> bool:
    return kind(value) == DICT or is_set(value)


@inline
def is_record(value: Value) -> bool:
    """Whether it belongs to one of the program's classes."""
    return not is_small(value) and kind(value) >= FIRST_NAMED_TUPLE


@inline
def has_methods(value: Value) -> bool:
    return is_record(value) or kind(value) == MEMBER or kind(value) == MIXED_MEMBER


@inline
def boolean(flag: bool) -> Value:
    return TRUE if flag else FALSE


@inline
def plain(value: Value) -> Value:
    """A bool, a narrow integer or a member of a mixed enum, as the plain value that it equals."""
    if kind(value) == BOOL:
        return value >> 8 << 1
    if kind(value) == NARROW:
        return value >> 16 << 1
    if kind(value) == MIXED_MEMBER:
        return linked("member_value", value)
    return value


@inline
def length(container: Value) -> int:
    return load(address_of(container) + LENGTH)


@inline
def set_length(container: Value, count: int) -> None:
    store(address_of(container) + LENGTH, count)


@inline
def items(container: Value) -> int:
    return load(address_of(container) + ITEMS)


@inline
def item(container: Value, index: int) -> Value:
    return load(items(container) + WORD * index)


@inline
def set_item(container: Value, index: int, value: Value) -> None:
    store(items(container) + WORD * index, value)


@inline
def new_fixed(kind: int, count: int) -> Value:
    """A container that never grows. Its items are not set."""
    address = allocate(2 + count)
    store(address + LENGTH, count)
    store(address + ITEMS, address + 2 * WORD)
    return reference(address, kind)


@inline
def new_view(kind: int, sequence: Value, start: int, count: int) -> Value:
    """Part of a sequence, sharing its items."""
    address = allocate(2)
    store(address + LENGTH, count)
    store(address + ITEMS, items(sequence) + WORD * start)
    return reference(address, kind)


@inline
def set_new_item(fixed: Value, index: int, value: Value) -> None:
    """Into what `new_fixed` has just made, where the items follow the header."""
    store(address_of(fixed) + WORD * (2 + index), value)


@inline
def new_cell(value: Value) -> int:
    """The home of a variable that an inner function shares."""
    address = allocate(1)
    store(address, value)
    return address


@inline
def answered(answer: Value) -> Value:
    if answer == NOT_IMPLEMENTED:
        raise Unsupported
    return answer
