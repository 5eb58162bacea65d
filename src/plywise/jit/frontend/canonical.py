"""The canonical form of a value: its leaves and their places, whatever the order of dicts and sets.

A position's key, its fields for learning and the codes of its moves all follow from that form. They
are the same in every process, and `runtime.canonical` gives the same numbers in compiled code.
"""

import dataclasses
import enum
import functools
import struct
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from types import (
    BuiltinFunctionType,
    FunctionType,
    MappingProxyType,
    MemberDescriptorType,
    ModuleType,
)
from weakref import WeakKeyDictionary

import numpy as np

from plywise.jit.bits import mix, wrap
from plywise.jit.primitives import fixed_point
from plywise.jit.structs import Struct

STRIDE = wrap(0xD6E8FEB86659FD93)
"""A large odd number, which spreads indexes over 64 bits."""
NONE_HASH, CHARACTER_HASH, FLOAT_HASH, SEQUENCE_HASH, DICT_HASH, SET_HASH = map(mix, range(6))
NONE_FIELD = -(2**15)
CLASS_FIELD_MASK = 2**15 - 1

SHORT_LENGTH = 6
SHORT_KIND = 0x11
"""Up to six numbers from -128 to 127 fit in a word: a byte for their count, and one each."""
CODE_BITS = 56
SHORT_CODE, HASHED_CODE = 0x5A, 0x5B
"""The top byte of the code of a move that is no 64-bit integer."""

_SEQUENCES = (tuple, list, str, deque, range, bytes, bytearray)
_declared: WeakKeyDictionary[type, tuple[str, ...]] = WeakKeyDictionary()
_KNOWN_BY_NAME = (type, FunctionType, BuiltinFunctionType, ModuleType)


@functools.cache
def name_hash(name: str) -> int:
    return mix(zlib.crc32(name.encode()))


def attributes(record: object) -> dict[str, object]:
    """The fields of a NamedTuple, a dataclass or a plain object, but for cached properties."""
    cls = type(record)
    if isinstance(record, tuple):
        return dict(zip(getattr(cls, "_fields", ()), record, strict=False))
    found = {name: getattr(record, name) for name in declared_fields(cls) if hasattr(record, name)}
    for name, value in getattr(record, "__dict__", {}).items():
        if not isinstance(getattr(cls, name, None), functools.cached_property):
            found[name] = value
    return found


def declared_fields(cls: type) -> tuple[str, ...]:
    """Those of a NamedTuple or a dataclass, and slots."""
    if cls not in _declared:
        _declared[cls] = _read_fields(cls)
    return _declared[cls]


def _read_fields(cls: type) -> tuple[str, ...]:
    names = list(getattr(cls, "_fields", ())) if issubclass(cls, tuple) else []
    if dataclasses.is_dataclass(cls):
        names += [field.name for field in dataclasses.fields(cls)]
    for base in reversed(cls.__mro__):
        if "__slots__" in vars(base):
            names += [k for k, slot in vars(base).items() if isinstance(slot, MemberDescriptorType)]
    return tuple(dict.fromkeys(names))


def short_tuple(items: tuple[object, ...]) -> int | None:
    """The word that holds a tuple, if it fits in one."""
    if len(items) > SHORT_LENGTH:
        return None
    word: int = SHORT_KIND + 2 * len(items)
    for index, item in enumerate(items, 1):
        if not ((type(item) is int or isinstance(item, np.integer)) and -128 <= item < 128):
            return None
        word |= (int(item) & 0xFF) << 8 * index
    return word


def move_code(move: object) -> int:
    """The 64-bit integer that stands for a move in a search. An integer stands for itself."""
    if (type(move) is int or isinstance(move, np.integer)) and -(2**63) <= int(move) < 2**63:
        return int(move)
    if type(move) is tuple and (word := short_tuple(move)):
        return SHORT_CODE << CODE_BITS | word
    return HASHED_CODE << CODE_BITS | fingerprint(move) & ((1 << CODE_BITS) - 1)


def is_own_code(code: int) -> bool:
    return code >> CODE_BITS not in (SHORT_CODE, HASHED_CODE)


def _plain(value: object) -> object:
    """A value as the built-in one that it stands for."""
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray):
        return value.ravel().tolist()
    if isinstance(value, enum.Enum) and isinstance(value, int | str):
        return value.value
    return value


def _limbs(number: int) -> list[int]:
    """Its two's complement, 64 bits at a time from the lowest."""
    return [wrap(number >> shift) for shift in range(0, max(number, ~number).bit_length() + 1, 64)]


def fingerprint(value: object, within: tuple[int, ...] = ()) -> int:
    """A 64-bit hash of a value's content. `within` has the ids of the objects that hold it."""
    if type(value) is int and -(2**63) <= value < 2**63:
        return value
    if type(value) is str and len(value) == 1:
        return CHARACTER_HASH + ord(value)
    value = _plain(value)
    if isinstance(value, float) and not value.is_integer():
        return mix(struct.unpack("q", struct.pack("d", value))[0] ^ FLOAT_HASH)
    if isinstance(value, int | float):
        return functools.reduce(lambda state, limb: mix(state) ^ limb, _limbs(int(value)))
    if isinstance(value, str) and len(value) == 1:
        return CHARACTER_HASH + ord(value)
    if value is None or isinstance(value, Struct) or id(value) in within:
        return NONE_HASH
    if isinstance(value, _SEQUENCES):
        parts = (fingerprint(item, within) + STRIDE * at for at, item in enumerate(value, 1))
        return _combined(parts, SEQUENCE_HASH)
    if isinstance(value, dict | MappingProxyType):
        parts = (
            fingerprint(key, within) * STRIDE + mix(fingerprint(item, within))
            for key, item in value.items()
        )
        return _combined(parts, DICT_HASH)
    if isinstance(value, set | frozenset):
        return _combined((fingerprint(item, within) for item in value), SET_HASH)
    if isinstance(value, enum.Enum):
        return name_hash(f"{type(value).__name__}.{value.name}")
    if isinstance(value, _KNOWN_BY_NAME):
        return name_hash(value.__name__)
    fields, within = attributes(value), (*within, id(value))
    parts = (fingerprint(item, within) ^ name_hash(name) for name, item in fields.items())
    return _combined(parts, name_hash(type(value).__name__ if fields else _opaque(value)))


def _opaque(value: object) -> str:
    """What tells apart objects that have no fields."""
    if hasattr(value, "getstate"):
        return repr(value.getstate())
    text = repr(value)
    is_users = hasattr(value, "__dict__") or dataclasses.is_dataclass(value)
    return type(value).__name__ if is_users or " at 0x" in text else text


def _combined(parts: Iterable[int], salt: int) -> int:
    return mix(sum(map(mix, parts)) + salt)


def member_field(member: enum.Enum) -> int:
    """A member's number among the fields: its value if that is an integer, or else its place."""
    return member.value if type(member.value) is int else list(type(member)).index(member)


def fields(
    value: object, place: int = 0, within: tuple[int, ...] = ()
) -> Iterator[tuple[int, int]]:
    """Yields (place, number) for each leaf. An entry of a dict or a set is placed by its key."""
    value = _plain(value)
    base = wrap(place * STRIDE)
    if isinstance(value, enum.Enum):
        yield place, member_field(value)
    elif isinstance(value, int):
        lowest, *higher = _limbs(value)
        yield place, lowest
        yield from ((wrap(base + at), limb) for at, limb in enumerate(higher, 1) if limb)
    elif isinstance(value, float):
        yield place, fixed_point(value)
    elif isinstance(value, str) and len(value) == 1:
        yield place, ord(value)
    elif value is None:
        yield place, NONE_FIELD
    elif isinstance(value, _SEQUENCES):
        for at, item in enumerate(value, 1):
            yield from fields(item, wrap(base + at), within)
    elif isinstance(value, dict | MappingProxyType):
        for key, item in value.items():
            yield from fields(item, wrap(base + mix(fingerprint(key))), within)
    elif isinstance(value, set | frozenset):
        yield from ((wrap(base + mix(fingerprint(item))), 1) for item in value)
    elif isinstance(value, _KNOWN_BY_NAME):
        yield place, fingerprint(value) & CLASS_FIELD_MASK
    elif not isinstance(value, Struct) and id(value) not in within:
        if place:
            yield place, name_hash(type(value).__name__) & CLASS_FIELD_MASK
        for name, item in attributes(value).items():
            yield from fields(item, wrap(base + name_hash(name)), (*within, id(value)))
