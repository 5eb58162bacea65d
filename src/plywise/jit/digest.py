"""Names compiled code by everything that went into it, so that an edit always takes effect."""

import enum
import hashlib
import sys
import weakref
from collections.abc import Hashable, Iterable, Iterator
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import cast

import numpy as np

from plywise.jit.structs import Field

_LIBRARIES = {*sys.stdlib_module_names, "numpy", "numba"}
_ABSENT = object()

_era = 0
_last_seen: weakref.WeakKeyDictionary[object, dict[str, int]] = weakref.WeakKeyDictionary()


def era() -> int:
    """Changes when a function, class or constant that was digested before is found changed."""
    return _era


def refresh(cls: object) -> list[FunctionType]:
    """Notices edits made in a running program to a class or function, or to anything it uses.

    Returns the functions among those.
    """
    walk, bases = _Walk(), getattr(cls, "__mro__", ())
    walk.names.update(name for base in bases for name in vars(base) if name[0] != "_")
    walk.digest(cls)
    return [item for item in walk.reached if isinstance(item, FunctionType)]


def of_call(function: object, arguments: tuple[object, ...], setting: object) -> str:
    """A digest of a function, the types of its arguments, and all code and constants they reach."""
    return _Walk().digest((function, kind_of(arguments), repr(setting), _own_source()))


def from_library(value: object) -> bool:
    """Whether a module, function or class is one that Numba knows by itself, or not at all."""
    module = value.__name__ if isinstance(value, ModuleType) else value.__module__
    return (module or "").partition(".")[0] in _LIBRARIES


def in_package(function: object) -> bool:
    return (function.__module__ or "").partition(".")[0] == "plywise"


@cache
def _own_source() -> bytes:
    files = sorted(Path(__file__).with_name("backend").glob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).digest()


def kind_of(value: object) -> Hashable:
    """Equal for two values exactly when one compiled version serves both."""
    kind = type(value)
    if isinstance(value, np.ndarray):
        flags = value.flags
        return value.dtype, value.ndim, flags.c_contiguous, flags.f_contiguous, flags.writeable
    if isinstance(value, tuple):
        return kind, *[int if type(item) is int else kind_of(item) for item in value]
    if isinstance(value, np.void):
        return value.dtype
    if kind is np.int64:
        return int
    if kind is np.float64:
        return float
    return cast("Hashable", value if callable(value) else kind)


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


class _Walk:
    """Follows names. A method counts as reached when any reached code mentions its name."""

    def __init__(self) -> None:
        self.names: set[str] = set()
        self._hash = hashlib.sha256()
        self._numbers: dict[int, int] = {}
        self.reached: list[type | FunctionType] = []
        self._mentions: list[int] = []
        self._arrays: dict[int, str] = {}

    def digest(self, root: object) -> str:
        text = self._text(root, set())
        self._hash.update(f"{text}{[self._numbers[item] for item in self._mentions]}".encode())
        visited = 0
        members: set[tuple[type, str]] = set()
        while visited < len(self.reached):
            while visited < len(self.reached):
                item = self.reached[visited]
                self._class(item) if isinstance(item, type) else self._function(item)
                visited += 1
            for cls in [item for item in self.reached if isinstance(item, type)]:
                for base in [base for base in cls.__mro__ if not from_library(base) or base is cls]:
                    for name in sorted(self.names & vars(base).keys()):
                        if (base, name) not in members and not name.startswith("__"):
                            members.add((base, name))
                            self._note(base, name, vars(base)[name], self.names)
        return self._hash.hexdigest()[:32]

    def _note(self, owner: object, part: str, value: object, names: set[str]) -> None:
        global _era
        self._mentions = []
        text = self._text(value, names)
        numbers = [self._numbers[mention] for mention in self._mentions]
        self._hash.update(f"{self._numbers.get(id(owner))}.{part}={text}{numbers}".encode())
        state = hash((text, *self._mentions))
        seen = _last_seen.setdefault(owner, {})
        if seen.get(part, state) != state:
            _era += 1
        seen[part] = state

    def _function(self, function: FunctionType) -> None:
        codes = list(_codes(function.__code__))
        names = {name for code in codes for name in code.co_names}
        self.names |= names | {function.__name__}
        self.names |= {text for code in codes for text in code.co_consts if isinstance(text, str)}
        scope = function.__globals__
        cells = []
        for cell in function.__closure__ or ():
            try:
                cells.append(cell.cell_contents)
            except ValueError:
                cells.append(None)
        parts = (
            function.__code__,
            (function.__defaults__, function.__kwdefaults__, cells),
            (in_package(function), vars(function), str(function.__annotations__.get("return"))),
            [(name, scope[name]) for name in sorted(names) if name in scope],
        )
        self._note(function, "", parts, names)

    def _class(self, cls: type) -> None:
        fields = getattr(cls, "_fields", ())
        defaults = getattr(cls, "_field_defaults", {})
        hints = [
            str(hint)
            for base in cls.__mro__
            for hint in vars(base).get("__annotations__", {}).values()
        ]
        members = sorted(name for name in vars(cls) if name[0] != "_")
        self._note(cls, "", (fields, defaults, hints, members), set())

    def _text(self, value: object, names: set[str], modules: tuple[ModuleType, ...] = ()) -> str:
        def texts(items: Iterable[object]) -> list[str]:
            return [self._text(item, names, modules) for item in items]

        if value is None or isinstance(value, int | float | complex | str | bytes | range | slice):
            return repr(value)
        if isinstance(value, np.generic | np.dtype | enum.Enum):
            return repr(value)
        if isinstance(value, np.ndarray):
            if id(value) not in self._arrays:
                content = hashlib.sha256(value.tobytes()).hexdigest()
                self._arrays[id(value)] = f"{value.dtype!r}{value.shape}{content}"
            return self._arrays[id(value)]
        if isinstance(value, tuple):
            return f"({','.join(texts((type(value), *value)))})"
        if isinstance(value, list | dict) and not any(item is value for item in value):
            return f"[{','.join(texts(value.items() if isinstance(value, dict) else value))}]"
        if isinstance(value, set | frozenset):
            return f"{{{','.join(sorted(texts(value)))}}}"
        if isinstance(value, CodeType):
            shape = (value.co_argcount, value.co_kwonlyargcount, value.co_flags, value.co_varnames)
            return "".join(texts((value.co_code, value.co_consts, value.co_names, shape)))
        if isinstance(value, ModuleType):
            if from_library(value) or value in modules:
                return value.__name__
            found = [(name, vars(value)[name]) for name in sorted(names & vars(value).keys())]
            return self._text(found, names, (*modules, value))
        if isinstance(value, Field):
            return "".join(texts((value.kind, value.dtype, value.shape, value.offset)))
        if isinstance(value, FunctionType | type) and not from_library(value):
            if id(value) not in self._numbers:
                self._numbers[id(value)] = len(self.reached)
                self.reached.append(value)
            self._mentions.append(id(value))
            return value.__name__
        for wrapper in ("fget", "__func__", "plain", "py_func"):
            if isinstance(inner := getattr(value, wrapper, _ABSENT), FunctionType):
                return type(value).__name__ + self._text(inner, names, modules)
        return str(getattr(value, "__name__", type(value).__name__))
