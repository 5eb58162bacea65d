"""Writes and reads the positions of a class that has no notation: `Nim(stones=5, player=0)`.

The text looks like Python, but it is only parsed. It can name nothing but the classes, functions
and constant objects of the user's own code, and no code runs but the position's constructor.
"""

from __future__ import annotations

import ast
import dataclasses
import enum
import inspect
import re
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from numbers import Integral
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from plywise import text as texts
from plywise.errors import PositionError
from plywise.game import CHANCE
from plywise.games.custom import protocol
from plywise.games.custom.positions import TWO_PLAYERS, Own
from plywise.jit import digest
from plywise.jit.frontend import canonical

MAX_LENGTH = 100_000
_BETWEEN_VALUES = re.compile(r"""('[^']*'|"[^"]*")|(?<=[\w.)\]}'"]) +(?=[\w(\[{'"-])""")
"""A string, which is to be left as it is, or else the space between two values."""
_CONTAINERS: dict[str, Callable[..., object]] = {
    kind.__name__: kind for kind in (set, frozenset, deque, Counter, OrderedDict, defaultdict)
}
_CONTAINERS |= {
    "array": lambda items, dtype: np.array(items, np.dtype(str(dtype)).name),
    "bytearray": lambda data: bytearray(b"" + data),
    "Fraction": lambda above, below: Fraction(above + 0, below + 0),
}
_NAMES: dict[str, object] = {"inf": float("inf"), "nan": float("nan")}
_NAMES |= {kind.__name__: kind for kind in (int, float, bool, str, list, set, dict, tuple)}
_UNREADABLE = (ValueError, TypeError, SyntaxError, LookupError, ArithmeticError, AttributeError)


def fields_of(record: object) -> dict[str, object]:
    """Those that the constructor takes come first."""
    found = canonical.attributes(record)
    return {name: found[name] for name in _parameters(type(record)) if name in found} | found


def _parameters(cls: type) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(cls).parameters
    except (ValueError, TypeError):
        return {}


class Literals:
    """The text form of one class. `example` supplies whatever a text leaves out."""

    def __init__(self, example: Own) -> None:
        self._example = example
        self._class = type(example)

    @cached_property
    def _names(self) -> dict[str, object]:
        """The user's classes and functions, and constants that are told apart by identity."""
        names: dict[str, object] = {self._class.__name__: self._class}
        scopes = [function.__globals__ for function in digest.refresh(self._class)]
        scopes = [scope for scope in scopes if not scope["__name__"].startswith("plywise.")]
        for scope in [dict(vars(self._class)), *{id(scope): scope for scope in scopes}.values()]:
            for name, value in list(scope.items()):
                if isinstance(value, ModuleType) and not digest.from_library(value):
                    inner = [one for one in vars(value).values() if isinstance(one, type)]
                    names = {one.__name__: one for one in inner if _is_users(one)} | names
                elif isinstance(value, type | FunctionType):
                    names = ({value.__name__: value} if _is_users(value) else {}) | names
                elif _is_sentinel(value) and not isinstance(value, self._class):
                    names.setdefault(name, value)
        return names

    def write(self, position: Own) -> str:
        fields = fields_of(position)
        for name, value in fields.items():
            like = getattr(self._example, name, None)
            if isinstance(value, np.ndarray) and isinstance(like, np.ndarray):
                if (value.dtype, value.shape) == (like.dtype, like.shape):
                    fields[name] = value.tolist()
        return self._call(type(position), fields, (id(position),))

    def _call(self, cls: type, fields: dict[str, object], within: tuple[int, ...]) -> str:
        parts = (f"{name}={self._text(value, within)}" for name, value in fields.items())
        return f"{cls.__name__}({', '.join(parts)})"

    def _text(self, value: object, within: tuple[int, ...]) -> str:
        """`...` stands for what has no text, and reads back as what the example has there."""

        def joined(items: Iterable[object], order: Callable[..., Iterable[str]] = list) -> str:
            return ", ".join(order(self._text(item, (*within, id(value))) for item in items))

        kind = type(value).__name__
        if isinstance(value, enum.Enum):
            is_named = value.name in type(value).__members__
            return f"{kind}.{value.name}" if is_named else f"{kind}({value.value!r})"
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, str | bytes | bytearray):
            text = repr(value)
            return text if texts.one_line(text) == text else ascii(value).replace(" ", r"\x20")
        if value is None or isinstance(value, int | float | Fraction):
            return repr(value)
        if id(value) in within:
            return "..."
        if isinstance(value, np.ndarray):
            return f"array({joined([value.tolist(), value.dtype.name])})"
        if isinstance(value, tuple) and not hasattr(value, "_fields"):
            return f"({joined(value)}{',' * (len(value) == 1)})"
        if isinstance(value, list | range):
            return f"[{joined(value)}]"
        if isinstance(value, deque):
            return f"deque({joined([list(value), value.maxlen])})"
        if isinstance(value, set | frozenset):
            items = f"{{{joined(value, sorted)}}}" if value else ""
            return items if items and isinstance(value, set) else f"{kind}({items})"
        if isinstance(value, dict):
            pairs = ", ".join(f"{joined([key])}: {joined([item])}" for key, item in value.items())
            factory = f"{joined([value.default_factory])}, " if type(value) is defaultdict else ""
            return f"{kind}({factory}{{{pairs}}})" if kind in _CONTAINERS else f"{{{pairs}}}"
        if isinstance(value, type | FunctionType) or _is_sentinel(value):
            for name, known in (_NAMES | self._names).items():
                if known is value:
                    return name
        if _is_users(type(value)):
            self._names.setdefault(kind, type(value))
            return self._call(type(value), fields_of(value), (*within, id(value)))
        return "..."

    def read(self, text: str) -> Own:
        """The class's name, the brackets and the commas may be left out."""
        if len(text) > MAX_LENGTH:
            raise PositionError(f"a position is at most {MAX_LENGTH:,} characters long")
        text, name, written = texts.one_line(text), self._class.__name__, self.write(self._example)
        whole = text.lower().startswith(f"{name.lower()}(")
        try:
            if not text:
                raise ValueError("it is empty")
            call = _parsed(text[len(name) :].strip() if whole else f"({text})")
            named = self._names.get(text.partition("(")[0])
            if isinstance(named, type) and hasattr(named, "play") and not whole:
                position = self._value(call.args[0], None, "it")  # Of another phase of the game.
            else:
                position = self._position(call, text)
        except (*_UNREADABLE, RecursionError, MemoryError) as error:
            why = f" ({error})" if isinstance(error, ValueError | TypeError) else ""
            raise PositionError(
                f"{texts.quoted(text)} is no position of {name}{why}; "
                f"write it as {texts.quoted(written, 200)}"
            ) from None
        check(position)
        return position

    def _position(self, call: ast.Call, text: str) -> Own:
        """What `write` wrote is taken as it stands. What a person typed must fit the example."""
        models = fields_of(self._example)
        exact = None
        with suppress(*_UNREADABLE):
            made = _built(self._class, self._arguments(call, models))
            exact = made if self.write(made) == text else None
        if exact is not None and not isinstance(exact, tuple):
            return exact
        try:
            given = self._arguments(call, models)
            if unknown := given.keys() - models.keys():
                raise ValueError(f"{min(unknown)} is no field")
            shaped = {name: _shaped(value, models[name], name) for name, value in given.items()}
            typed = _constructed(self._example, shaped)
        except ValueError:
            if exact is None:
                raise
            return exact
        same = exact is None or canonical.fingerprint(typed) == canonical.fingerprint(exact)
        return typed if same else exact

    def _arguments(self, call: ast.Call, models: dict[str, object]) -> dict[str, object]:
        if len(call.args) > len(models):
            raise ValueError(f"it has {len(call.args)} values, but there are {len(models)} fields")
        given = dict(zip(models, call.args, strict=False))
        for keyword in call.keywords:
            if keyword.arg is None or keyword.arg in given or keyword.arg.startswith("__"):
                raise ValueError(f"{keyword.arg} is no field, or is given twice")
            given[keyword.arg] = keyword.value
        return {name: self._value(node, models.get(name), name) for name, node in given.items()}

    def _value(self, node: ast.expr, model: object, field: str) -> Any:
        def values(nodes: Iterable[ast.expr | None]) -> list[Any]:
            return [self._value(one or ast.Name(""), None, field) for one in nodes]

        match node:
            case ast.Constant(value):
                return model if value is ... else value
            case ast.UnaryOp(ast.USub(), ast.Constant(int() | float()) | ast.Name("inf")):
                return -self._value(node.operand, None, field)
            case ast.Tuple(items):
                return tuple(values(items))
            case ast.Set(items):
                return set(values(items))
            case ast.List(items) if isinstance(model, np.ndarray):
                return np.array(values(items), model.dtype).reshape(model.shape)
            case ast.List(items):
                return values(items)
            case ast.Dict(keys, items):
                return dict(zip(values(keys), values(items), strict=True))
            case ast.Name(name) if name in _NAMES or name in self._names:
                return (_NAMES | self._names)[name]
            case ast.Attribute(ast.Name(name), member):
                members = getattr(self._names.get(name), "__members__", {})
                if member in members:
                    return members[member]
            case ast.Call(ast.Name("defaultdict"), [ast.Constant(), items]):
                return defaultdict(getattr(model, "default_factory", None), *values([items]))
            case ast.Call(ast.Name(name), items, []) if name in _CONTAINERS:
                return _CONTAINERS[name](*values(items))
            case ast.Call(ast.Name(name), items) if isinstance(cls := self._names.get(name), type):
                if issubclass(cls, enum.Enum):
                    return cls(*values(items))
                models = dict.fromkeys(canonical.declared_fields(cls))
                models |= fields_of(model) if type(model) is cls else {}
                return _built(cls, models | self._arguments(node, models))
        raise ValueError(f"{field} is not a plain value")


def check(position: Own) -> None:
    player = position.player
    if not isinstance(player, Integral | np.bool_) or player not in (0, 1, CHANCE):
        raise PositionError(
            f"player must be 0, 1 or plywise.CHANCE (-1), not {player!r}: {TWO_PLAYERS}"
        )
    if player == CHANCE and not protocol.has_method(position, "chances"):
        raise PositionError("player is CHANCE, but the class has no chances() method")


def _is_users(value: type | FunctionType) -> bool:
    return not digest.from_library(value) and not digest.in_package(value)


def _is_sentinel(value: object) -> bool:
    cls = type(value)
    return cls is object or (cls.__eq__ is object.__eq__ and _is_users(cls))


def _parsed(arguments: str) -> ast.Call:
    try:
        call = ast.parse(f"f{arguments}", mode="eval").body
    except SyntaxError:
        with_commas = _BETWEEN_VALUES.sub(lambda found: found[1] or ", ", arguments)
        call = ast.parse(f"f{with_commas}", mode="eval").body
    if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name)):
        raise SyntaxError
    return call


def _built(cls: type[Own], fields: dict[str, object]) -> Own:
    """An object with just these fields, made as pickle would make it."""
    if missing := [name for name in canonical.declared_fields(cls) if name not in fields]:
        if dataclasses.is_dataclass(cls) or issubclass(cls, tuple):
            raise ValueError(f"{missing[0]} is missing")
    if issubclass(cls, tuple):
        return cls(**fields)
    return _with(object.__new__(cls), fields)


def _with(record: Own, fields: dict[str, object]) -> Own:
    for name, value in fields.items():
        if isinstance(getattr(type(record), name, None), FunctionType):
            raise ValueError(f"{name} is no field")
        object.__setattr__(record, name, value)
    return record


def _constructed(example: Own, given: dict[str, object]) -> Own:
    """Through the constructor if it takes what is given, so that it works out the other fields."""
    cls, fields = type(example), fields_of(example) | given
    parameters = _parameters(cls)
    required = {name for name, one in parameters.items() if one.default is one.empty}
    if given.keys() <= parameters.keys() and required <= fields.keys():
        return cls(**{name: value for name, value in fields.items() if name in parameters})
    return _built(cls, fields)


def _shaped(value: Any, model: object, name: str) -> object:
    """`value` as the type that the field has in the example."""
    if isinstance(model, enum.Enum):
        return type(model)(value)
    if isinstance(model, np.ndarray):
        return np.array(value, model.dtype).reshape(model.shape)
    if isinstance(model, tuple | list):
        if not isinstance(value, tuple | list):
            raise ValueError(f"{name} must be a {'list' if isinstance(model, list) else 'tuple'}")
        if len(value) == len(model):
            value = [_shaped(item, like, name) for item, like in zip(value, model, strict=True)]
        cls: type[Own] = type(model)
        return cls(*value) if hasattr(model, "_fields") else cls(value)
    if isinstance(model, int | float) and value is not None:
        is_flag = type(model) is bool
        if not isinstance(value, int | type(model)) or (is_flag and value not in (0, 1)):
            kinds = {bool: "True or False", int: "a whole number"}
            raise ValueError(f"{name} must be {kinds.get(type(model), 'a number')}")
        return type(model)(value)
    return value
