"""Says in one sentence why some rules do not compile, where, and what to write instead."""

import dis
import inspect
import linecache
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np

from plywise import jit

_PACKAGE = str(Path(jit.__file__).parent.parent)
_INSTEAD = {
    "list": "a list does not compile; use a tuple (and plywise.replaced to change it), or yield",
    "dict": "a dict does not compile; use a tuple indexed by numbers",
    "set": "a set does not compile; use the bits of an integer",
    "frozenset": "a set does not compile; use the bits of an integer",
    "str": "a string does not compile; use integers, such as 0, 1 and 2 for the cells",
    "NoneType": "None does not compile in a position; use a number, such as -1",
    "slice": "a tuple cannot be sliced or built at run time; use plywise.replaced(cells, i, value)",
    "delegation": "`yield from` does not compile; write a for loop that yields each move",
    "bin": "bin() does not compile; count bits with number.bit_count()",
    "reversed": "reversed() does not compile; count down with range(last, -1, -1)",
    "int": "integers past 64 bits do not compile; split the number into a tuple of smaller ones",
}
_OPCODES = {
    "BUILD_LIST": "list",
    "BUILD_MAP": "dict",
    "BUILD_CONST_KEY_MAP": "dict",
    "BUILD_SET": "set",
    "BUILD_STRING": "str",
    "GET_YIELD_FROM_ITER": "delegation",
    "BUILD_SLICE": "slice",
    "BINARY_SLICE": "slice",
}
_NAMES = {"list": "list", "sorted": "list", "dict": "dict", "set": "set", "tuple": "slice"}
_NAMES |= {"str": "str", "bin": "bin", "reversed": "reversed"}
_INNER_CODE = {"<listcomp>": "list", "<dictcomp>": "dict", "<setcomp>": "set"}


@dataclass(frozen=True)
class Advice:
    file: str
    line: int
    words: str
    overflow: bool = False
    """Whether all that is wrong is a number past 64 bits."""

    def __str__(self) -> str:
        return f"{Path(self.file).name}, line {self.line}: {self.words}"


def place_of(cls: type, member: str = "") -> tuple[str, int]:
    """Where a method, a field or the class itself is written."""
    code = getattr(getattr(cls, member, None), "__code__", None)
    if code:
        return code.co_filename, code.co_firstlineno
    codes = [getattr(value, "__code__", None) for value in vars(cls).values()]
    own = [code for code in codes if code and code.co_name in ("moves", "play", "outcome")]
    if not own:
        return cls.__name__, 1
    file, first = own[0].co_filename, min(code.co_firstlineno for code in own)
    pattern = rf"\s*{re.escape(member)}\s*:" if member else r"\s*class\s"
    earlier = range(first, 0, -1)
    return file, next((n for n in earlier if re.match(pattern, linecache.getline(file, n))), first)


def of_fields(position: Any) -> Advice | None:
    cls = type(position)
    if not hasattr(cls, "_fields"):
        what = "a dataclass" if hasattr(cls, "__dataclass_fields__") else "a plain class"
        words = f"{what} does not compile; write `class {cls.__name__}(NamedTuple):`"
        return Advice(*place_of(cls), words)
    for name, value in zip(position._fields, position, strict=True):
        if kind := _foreign(value):
            other = f"a {kind} does not compile; use numbers and tuples of numbers"
            words = f"in the field {name}, {_INSTEAD.get(kind, other)}"
            return Advice(*place_of(cls, name), words, overflow=kind == "int")
    return None


def _foreign(value: Any) -> str | None:
    """The name of the first type in a field that compiled code cannot hold."""
    if isinstance(value, tuple):
        return next(filter(None, map(_foreign, value)), None)
    if isinstance(value, int):
        return None if -(2**63) <= value < 2**63 else "int"
    fits = isinstance(value, float | np.number | np.bool_ | jit.Struct)
    return None if fits else type(value).__name__


def of_move(position: Any, move: int) -> Advice | None:
    if _foreign(move):
        return Advice(*place_of(type(position), "moves"), "a move must fit in 64 bits to compile")
    return None


def of_difference(position: Any, answer: str) -> Advice:
    words = (
        f"{answer} gives other results when compiled, most likely because an integer outgrows 64 "
        "bits; keep numbers below 2**63"
    )
    return Advice(*place_of(type(position), answer.partition("(")[0]), words)


def of_error(position: Any, error: jit.CompileError) -> Advice:
    theirs = [place for place in error.places if not place[0].startswith(_PACKAGE)]
    if not theirs:
        words = (
            "play() must return a position whose fields keep their types and lengths, and "
            "outcome() a number or None"
        )
        return Advice(*place_of(type(position), "play"), words)
    file, line = theirs[-1]
    suspects = list(_suspects(type(position), file, line))
    if suspects:
        found, kind = min(suspects, key=lambda suspect: abs(suspect[0] - line))
        return Advice(file, found, _INSTEAD[kind])
    reason = re.split(r"[.:] | found for| During", error.reason)[0][:100].rstrip(".")
    return Advice(file, line, f"this does not compile ({reason}); keep to numbers and tuples")


def _suspects(cls: type, file: str, line: int) -> Iterator[tuple[int, str]]:
    """The lines, in the function around a line, that make or use something that cannot compile."""
    methods = [value for value in vars(cls).values() if inspect.isfunction(value)]
    scopes = [method.__globals__ for method in methods if method.__code__.co_filename == file]
    scope = scopes[0] if scopes else {}
    for function in [*methods, *filter(inspect.isfunction, scope.values())]:
        code = function.__code__
        last = max((at for *_, at in code.co_lines() if at), default=0)
        if code.co_filename == file and code.co_firstlineno <= line <= last:
            yield from _made_in(code, scope)


def _made_in(code: CodeType, scope: dict[str, Any]) -> Iterator[tuple[int, str]]:
    for step in dis.get_instructions(code):
        at = (step.positions and step.positions.lineno) or code.co_firstlineno
        kind = _OPCODES.get(step.opname)
        if step.opname == "LOAD_GLOBAL":
            held = scope.get(step.argval)
            kind = _NAMES.get(step.argval) if held is None else _foreign(held)
        elif step.opname == "LOAD_CONST" and isinstance(step.argval, CodeType):
            kind = _INNER_CODE.get(step.argval.co_name)
        elif step.opname == "LOAD_CONST" and isinstance(step.argval, str | int):
            kind = _foreign(step.argval)
        if kind in _INSTEAD:
            yield at, kind
