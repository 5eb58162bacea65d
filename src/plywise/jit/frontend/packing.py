"""Packs Python's values into the words from which `runtime.packing` builds them in the arena."""

from __future__ import annotations

import enum
import struct
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterable
from types import MappingProxyType
from typing import Protocol

import numpy as np

from plywise.jit.bits import wrap
from plywise.jit.frontend import canonical
from plywise.jit.frontend.library import dtypes, ndarray, stand_ins
from plywise.jit.frontend.library.registry import MISSING
from plywise.jit.frontend.runtime import integers, values
from plywise.jit.structs import Array

_KINDS: dict[type, int] = {
    list: values.LIST,
    deque: values.DEQUE,
    str: values.STRING,
    range: values.RANGE,
    tuple: values.TUPLE,
    set: values.SET,
    frozenset: values.FROZENSET,
    slice: values.SLICE,
    **dict.fromkeys((dict, OrderedDict, defaultdict, Counter), values.DICT),
}
_FACTORY_MARKERS: dict[type, int] = {Counter: values.COUNTER, OrderedDict: values.ORDERED}
_SINGLETONS = {
    id(None): values.NONE,
    id(MISSING): values.UNBOUND,
    id(NotImplemented): values.NOT_IMPLEMENTED,
    id(Ellipsis): values.ELLIPSIS,
}
MAX_WORDS = 2**23
_MOST_COMPARED = 32


class Unpackable(Exception):
    """The message names what compiled code cannot hold."""


class Numbering(Protocol):
    """The numbers that a program gives to what it knows by name. Each may raise Unpackable."""

    def word_of_member(self, member: enum.Enum) -> int: ...

    def word_of_callable(self, function: object) -> int: ...

    def layout_of(self, record: object) -> tuple[int, list[str]]:
        """The kind of an object's class, and its fields in order."""


def immediate(value: object, numbering: Numbering) -> int | None:
    """The word of a value that needs no memory."""
    if isinstance(value, np.generic):
        code, value = dtypes.code_of_numpy(value.dtype), value.item()
        if code is None and not isinstance(value, str):
            raise Unpackable("a NumPy number of this dtype")
        if code and code < dtypes.INT:
            return values.tagged(value << 8 | code, values.NARROW)
    if isinstance(value, enum.Enum):
        return numbering.word_of_member(value)
    if isinstance(value, bool):
        return values.TRUE if value else values.FALSE
    if id(value) in _SINGLETONS:
        return _SINGLETONS[id(value)]
    if type(value) is int and -(2**62) <= value < 2**62:
        return value << 1
    if type(value) is str and len(value) == 1:
        return values.tagged(ord(value), values.CHARACTER)
    if type(value) is tuple:
        return canonical.short_tuple(value)
    is_function = isinstance(value, type) or (callable(value) and hasattr(value, "__name__"))
    is_function |= type(value).__module__ in ("operator", "functools") and callable(value)
    return numbering.word_of_callable(value) if is_function else None


class Packer:
    """Values that one packer packs keep what they share. So do those of a program's `constants`."""

    def __init__(self, numbering: Numbering, constants: Packer | None = None) -> None:
        self.words: list[int] = []
        self._numbering = numbering
        self._numbers: dict[int, int] = {}
        self._constants = constants._numbers if constants else {}
        self._alive: list[object] = []
        self._arrays: list[Array] = []

    def pack(self, value: object) -> None:
        if (word := immediate(value, self._numbering)) is not None:
            self.words.append(word)
        elif id(value) in self._constants:
            self.words.append(values.tagged(self._constants[id(value)], values.PACKED_CONSTANT))
        elif id(value) in self._numbers:
            self.words.append(values.tagged(self._numbers[id(value)], values.PACKED_REFERENCE))
        elif isinstance(value, int | float | np.generic):
            self._pack_number(value.item() if isinstance(value, np.generic) else value)
        else:
            kind, count, parts = self._parts(value)
            if len(self.words) + count > MAX_WORDS:
                raise Unpackable(f"a value of over {MAX_WORDS:,} items")
            self._numbers[id(value)] = len(self._alive)
            self._alive.append(value)
            self.words.append(values.tagged(count, kind))
            if type(value) in _FACTORY_MARKERS:
                self.words.append(_FACTORY_MARKERS[type(value)])
            for part in parts:
                self.pack(part)

    def _pack_number(self, number: object) -> None:
        if type(number) is float and number == number:
            self.words += [
                values.tagged(1, values.FLOAT),
                *struct.unpack("q", struct.pack("d", number)),
            ]
        elif type(number) is str:
            self.pack(number)
        elif type(number) is not int:
            raise Unpackable(f"the number {number!r}")
        elif number.bit_length() > integers.MAX_BITS:
            raise Unpackable(f"an integer of over {integers.MAX_BITS} bits")
        else:
            self.words.append(values.tagged(integers.LIMBS, values.WIDE))
            self.words += [wrap(number >> 64 * limb) for limb in range(integers.LIMBS)]

    def _parts(self, value: object) -> tuple[int, int, Iterable[object]]:
        value = stand_ins.stand_in(dict(value) if type(value) is MappingProxyType else value)
        kind = _KINDS.get(type(value))
        if isinstance(value, np.ndarray):
            if (array := ndarray.from_numpy(value)) is None:
                raise Unpackable(f"an array of {value.dtype}")
            others = self._arrays[-_MOST_COMPARED:]
            if any(
                np.may_share_memory(value, one) and np.shares_memory(value, one) for one in others
            ):
                raise Unpackable("a view of another array")
            self._arrays.append(value)
            value = array
        if kind and isinstance(value, dict):
            factory = (
                [] if type(value) in _FACTORY_MARKERS else [getattr(value, "default_factory", None)]
            )
            return kind, len(value), factory + [part for pair in value.items() for part in pair]
        if kind and isinstance(value, slice):
            return kind, 3, (value.start, value.stop, value.step)
        if kind and isinstance(value, list | deque | str | range | tuple | set | frozenset):
            return kind, len(value), value
        kind, names = self._numbering.layout_of(value)
        found = canonical.attributes(value)
        return kind, len(names), [found.get(name, MISSING) for name in names]
