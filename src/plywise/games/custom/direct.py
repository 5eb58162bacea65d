"""Rules that the back end compiles as they stand: a NamedTuple of numbers, with integer moves."""

from collections.abc import Sequence
from types import FunctionType
from typing import Any

import numpy as np

from plywise import jit
from plywise.games.custom import playout, protocol
from plywise.games.custom.positions import Position
from plywise.jit import cache, digest
from plywise.jit.errors import OverflowTrap, Trap

_REFUSAL = cache.Compiled(b"", [], {}, True)


def holds_only_numbers(own: object) -> bool:
    """Whether a position is a NamedTuple of numbers, with no field that is named like a hook."""
    fields = getattr(own, "_fields", None)
    if fields is None or {*fields} & {*protocol.HOOKS, *protocol.CONSTANTS}:
        return False
    return _is_numeric(own)


def _is_numeric(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_numeric, value))
    if type(value) is int:
        return -(2**63) <= value < 2**63
    return type(value) in (bool, float) or isinstance(value, np.number | np.bool_ | jit.Struct)


def agrees(start: Position, lines: Sequence[Sequence[int]]) -> bool:
    """Whether the class compiles, and gives Python's results along some lines of play.

    A function that overflows on those lines, to no effect, relies on wrapping and is let wrap.
    """
    functions = digest.refresh(type(start.own))
    key = digest.of_call(playout.transcribe, (start.own,), "refusal")
    if cache.read("refusal", key):
        return False
    while True:
        try:
            return not any(playout.first_difference(start, line, _directly) for line in lines)
        except OverflowTrap as trap:
            if not _let_wrap(functions, *trap.args[:2]):
                return False
            digest.refresh(type(start.own))
        except jit.CompileError:
            cache.write("refusal", key, _REFUSAL)  # Finding out takes seconds.
            return False
        except (Trap, ArithmeticError, LookupError, AssertionError, ValueError):
            return False


def _directly(transcript: playout.Transcript, start: Any) -> None:
    playout.transcribe(transcript, start.own)


def let_keys_wrap(cls: type) -> None:
    for name in ("key", "symmetric_key"):
        if isinstance(method := getattr(cls, name, None), FunctionType):
            vars(method)["jit_wraps"] = True


def _let_wrap(functions: list[FunctionType], file: str, line: int) -> bool:
    earlier = [
        function
        for function in functions
        if function.__code__.co_filename == file and function.__code__.co_firstlineno <= line
    ]
    function = max(earlier, key=lambda one: one.__code__.co_firstlineno, default=None)
    if function is None or "jit_wraps" in vars(function):
        return False
    vars(function)["jit_wraps"] = True
    return True
