"""Enums as the compiler sees them. Each member has a number, as has each mixture of a few flags."""

from __future__ import annotations

import enum
import functools
from types import FunctionType

from plywise.jit.frontend.packing import Unpackable
from plywise.jit.frontend.passes.source import synthesized
from plywise.jit.frontend.runtime.machine import Unsupported

MOST_FLAGS = 6
_MIXING = {"or": "|", "and": "&", "xor": "^"}


@functools.lru_cache(maxsize=64)
def every_member(cls: type[enum.Enum]) -> tuple[enum.Enum, ...]:
    """Those of a Flag are in the order of their values."""
    if issubclass(cls, tuple | float):
        raise Unpackable(f"{cls.__name__}, an enum of floats or tuples")
    if not issubclass(cls, enum.Flag):
        return tuple(cls)
    if sum(member.value for member in cls) != 2 ** len(cls) - 1 or len(cls) > MOST_FLAGS:
        raise Unpackable(f"{cls.__name__}, whose flags are not the lowest {MOST_FLAGS} bits")
    return tuple(cls(bits) for bits in range(2 ** len(cls)))


@functools.lru_cache(maxsize=64)
def listed(cls: type[enum.Enum]) -> tuple[tuple[enum.Enum, ...], dict[str, enum.Enum]]:
    """What looping over the class gives, and what subscripting it looks in."""
    return tuple(cls), dict(cls.__members__)


def lookup(cls: type[enum.Enum]) -> FunctionType:
    """What calling the class does."""
    source = """
        def lookup(value):
            for member in members:
                if member.value == value or member is value:
                    return member
            raise error
    """
    has_own_way = issubclass(cls, enum.Flag) or "_missing_" in vars(cls)
    return synthesized(
        source, members=every_member(cls), error=Unsupported if has_own_way else ValueError
    )


def flag_method(cls: type[enum.Flag], name: str) -> FunctionType | None:
    word = name.strip("_")
    other = "int(other)" if issubclass(cls, int) else "other.value"
    bodies = {
        **{one: f"members[self.value {sign} {other}]" for one, sign in _MIXING.items()},
        **{f"r{one}": f"members[self.value {sign} {other}]" for one, sign in _MIXING.items()},
        "contains": "other.value & self.value == other.value",
        "invert": "members[-1 - self.value]",
        "bool": "self.value != 0",
        "len": "self.value.bit_count()",
        "iter": "[one for one in cls if one.value & self.value]",
    }
    if name != f"__{word}__" or word not in bodies:
        return None
    parameters = "self, other" if "other" in bodies[word] else "self"
    source = f"def {name}({parameters}): return {bodies[word]}"
    return synthesized(source, cls=cls, members=every_member(cls))
