"""Runs any functions through the compiler's front end, to compare their results with CPython's."""

import struct
from collections import Counter, defaultdict, deque
from copy import deepcopy
from enum import Enum
from typing import NamedTuple

import numpy as np

from plywise.jit.frontend import canonical, native
from plywise.jit.frontend.library import array_layout, dtypes, ndarray
from plywise.jit.frontend.passes.source import synthesized
from plywise.jit.frontend.runtime import integers, machine, positions, tables, values


class Box(NamedTuple):
    """A position that holds a function's arguments, or its result."""

    content: object
    player: int = 0


class GaveUp(Exception):
    """Compiled code has left a call to the interpreter."""


class CompiledFunctions:
    """All in one program, since each program takes seconds to compile."""

    def __init__(self, functions, samples=()):
        self._functions = list(functions)
        names = {f"f{index}": function for index, function in enumerate(self._functions)}
        cases = "".join(
            f"\n    if move == {index}: return Box({name}(*copy(box.content)))"
            for index, name in enumerate(names)
        )
        nothing = synthesized("def nothing(box): return ()")
        entries = {
            "player": synthesized("def player(box): return 0"),
            "play": synthesized(f"def play(box, move):{cases}", Box=Box, copy=deepcopy, **names),
            **dict.fromkeys(("moves", "chances", "outcome"), nothing),
            "hook": {},
        }
        self.executable = native.Executable(entries, [Box(samples)], (__file__, 1))

    def call(self, function, *arguments):
        """Raises the class of error that compiled code raised, or GaveUp."""
        self._machine = own = self.executable.machine()
        self._words = self.executable.packed(Box(arguments))
        own.words[machine.DEPTH] = -1
        try:
            move = self._functions.index(function)
            self._stamp = own.call(positions.PLAY, 0, self._words.ctypes.data, move) >> 2
        except native.Fault:
            failure = self.executable.failure(own)
            if failure.error in machine.FATAL:
                raise GaveUp(failure.error, failure.site) from None
            raise failure.error from None
        frame = int(own.words[machine.FRAMES]) + machine.WORD * positions.FRAME_WORDS
        return self._read(self._load(frame + positions.FRAME_POSITION)).content

    def last_key(self):
        """The fingerprint of the box that held the last result."""
        self._machine.call(positions.KEY, 1, self._stamp, 0)
        return int(self._machine.words[machine.RESULT])

    def last_fields(self):
        out = np.empty((4096, 2), np.int64)
        self._machine.words[machine.ROOM] = len(out)
        count = self._machine.call(positions.LIST_FIELDS, 1, self._stamp, out.ctypes.data)
        return sorted(map(tuple, out[:count].tolist()))

    def _load(self, address):
        return int(self._machine.words[(address - self._machine.address) // machine.WORD])

    def _read(self, word):
        program, kind, payload = self.executable.program, word & 0xFF, word >> 8
        if word % 2 == 0:
            return word >> 1
        if values.is_short(word):
            return struct.unpack("7b", struct.pack("q", word)[1:])[: word >> 1 & 7]
        match kind:
            case values.NONE | values.BOOL:
                return None if kind == values.NONE else bool(payload)
            case values.CHARACTER:
                return chr(payload)
            case values.MEMBER | values.MIXED_MEMBER:
                return program.members[payload]
            case values.CALLABLE:
                return program.callables[payload]
            case values.NARROW:
                return np.dtype(dtypes.NAMES[payload & 0xFF]).type(payload >> 8)
            case values.FLOAT:
                return struct.unpack("d", struct.pack("q", self._load(payload)))[0]
            case values.WIDE:
                limbs = [self._load(payload + 8 * limb) for limb in range(integers.LIMBS)]
                return int.from_bytes(struct.pack("4q", *limbs), "little", signed=True)
            case values.DICT | values.SET | values.FROZENSET:
                return self._read_table(kind, payload)
        first, count = self._load(payload + values.ITEMS), self._load(payload)
        words = [self._load(first + 8 * index) for index in range(count)]
        items = [None if one == values.UNBOUND else self._read(one) for one in words]
        plain = {values.LIST: list, values.DEQUE: deque, values.TUPLE: tuple}
        if make := (plain | {values.STRING: "".join}).get(kind):
            return make(items)
        (layout,) = [one for one in program.layouts.values() if one.kind == kind]
        if layout.is_tuple:
            return layout.cls(*items)
        record = object.__new__(layout.cls)
        for name, item, one in zip(layout.fields, items, words, strict=True):
            if one != values.UNBOUND:
                object.__setattr__(record, name, item)
        return _to_numpy(record) if layout.cls is ndarray.Array else record

    def _read_table(self, kind, header):
        first = self._load(header + values.ITEMS)
        entries = [
            first + tables.ENTRY_BYTES * at for at in range(self._load(header + tables.USED))
        ]
        pairs = {
            self._read(self._load(entry + tables.KEY)): self._read(self._load(entry + tables.VALUE))
            for entry in entries
            if self._load(entry) != values.UNBOUND
        }
        if kind != values.DICT:
            return (set if kind == values.SET else frozenset)(pairs)
        factory = self._load(header + tables.FACTORY)
        if factory == values.COUNTER:
            return Counter(pairs)
        return pairs if factory == values.NONE else defaultdict(None, pairs)


def _to_numpy(array):
    cells = [array._cells[place] for place in array_layout.places_of(array)]
    return np.array(cells, dtypes.NAMES[array._code]).reshape(array.shape)


def exactly(value):
    """A form in which equal values are equal only if their classes and their orders are too."""
    if isinstance(value, np.ndarray):
        return value.dtype.name, value.shape, value.tolist()
    if isinstance(value, np.int64 | np.float64 | np.bool_ | np.str_):
        value = value.item()
    if isinstance(value, set | frozenset):
        return type(value), sorted(map(repr, map(exactly, value)))
    if isinstance(value, dict | list | tuple | deque):
        parts = value.items() if isinstance(value, dict) else value
        return type(value), [exactly(part) for part in parts]
    if not isinstance(value, type | Enum) and (fields := canonical.attributes(value)):
        return type(value), [(name, exactly(fields[name])) for name in sorted(fields)]
    return type(value), repr(value)
