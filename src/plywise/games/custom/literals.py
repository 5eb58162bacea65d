"""Writes and reads the positions of a class that has no notation: `Nim(stones=5, player=0)`."""

import ast
import dataclasses
import inspect
import re
from typing import Any

import numpy as np

from plywise import text as texts
from plywise.errors import PositionError
from plywise.game import CHANCE

MAX_LENGTH = 100_000
_SETS = {"frozenset": frozenset, "set": set}
_BETWEEN_VALUES = re.compile(r"(?<=[\w.)\]]) +(?=[\w(\[-])")


def fields_of(record: Any) -> dict[str, Any]:
    if hasattr(record, "_fields"):
        return {name: getattr(record, name) for name in record._fields}
    if dataclasses.is_dataclass(record):
        return {one.name: getattr(record, one.name) for one in dataclasses.fields(record)}
    names = [name for name in inspect.signature(type(record)).parameters if hasattr(record, name)]
    return {name: getattr(record, name) for name in names}


def write(position: Any) -> str:
    fields = ", ".join(f"{name}={_plain(value)!r}" for name, value in fields_of(position).items())
    return texts.one_line(f"{type(position).__name__}({fields})")


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return tuple(map(_plain, value)) if type(value) is tuple else value


def read(text: str, example: Any) -> Any:
    """A position of the example's class. The class's name, brackets and commas may be left out."""
    name = type(example).__name__
    advice = f"write it as {texts.quoted(write(example), 200)}"
    if len(text) > MAX_LENGTH:
        raise PositionError(f"a position is at most {MAX_LENGTH:,} characters long")
    text = texts.one_line(text)
    inner = (
        text[len(name) :].strip() if text.lower().startswith(f"{name.lower()}(") else f"({text})"
    )
    try:
        if not text:
            raise ValueError("it is empty")
        position = _record(_call(inner), example)
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError) as error:
        why = f" ({error})" if isinstance(error, ValueError | TypeError) else ""
        raise PositionError(
            f"{texts.quoted(text)} is no position of {name}{why}; {advice}"
        ) from None
    check(position)
    return position


def check(position: Any) -> None:
    if position.player not in (0, 1, CHANCE):
        raise PositionError(f"player must be 0, 1 or plywise.CHANCE (-1), not {position.player!r}")
    if position.player == CHANCE and not hasattr(position, "chances"):
        raise PositionError("player is CHANCE, but the class has no chances() method")


def _call(arguments: str) -> ast.Call:
    try:
        call = ast.parse(f"f{arguments}", mode="eval").body
    except SyntaxError:
        call = ast.parse(f"f{_BETWEEN_VALUES.sub(', ', arguments)}", mode="eval").body
    if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name)):
        raise SyntaxError
    return call


def _record(call: ast.Call, example: Any) -> Any:
    models = fields_of(example)
    if len(call.args) > len(models):
        raise ValueError(f"it has {len(call.args)} values, but there are {len(models)} fields")
    given = dict(zip(models, call.args, strict=False))
    for keyword in call.keywords:
        if keyword.arg not in models or keyword.arg in given:
            raise ValueError(f"{keyword.arg} is no field, or is given twice")
        given[keyword.arg] = keyword.value
    values = {name: _value(node, models[name], name) for name, node in given.items()}
    return type(example)(**(models | values))


def _value(node: ast.expr, model: Any, name: str) -> Any:
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        if node.func.id == type(model).__name__ and node.func.id not in _SETS:
            return _record(node, model)
        if node.func.id in _SETS:
            return _SETS[node.func.id](*map(ast.literal_eval, node.args))
    try:
        value = ast.literal_eval(node)
    except ValueError:
        raise ValueError(f"{name} is not a plain value") from None
    return _shaped(value, model, name)


def _shaped(value: Any, model: Any, name: str) -> Any:
    """`value` as the type that the field has in the example."""
    if isinstance(model, np.ndarray):
        return np.array(value, model.dtype).reshape(model.shape)
    if isinstance(model, tuple):
        if not isinstance(value, tuple | list):
            raise ValueError(f"{name} must be a tuple")
        if len(value) != len(model):
            return tuple(value)
        items = [_shaped(item, like, name) for item, like in zip(value, model, strict=True)]
        return type(model)(*items) if hasattr(model, "_fields") else tuple(items)
    if isinstance(model, int | float):
        if not isinstance(value, int | type(model)) or (
            type(model) is bool and value not in (0, 1)
        ):
            kinds = {bool: "True or False", int: "a whole number"}
            raise ValueError(f"{name} must be {kinds.get(type(model), 'a number')}")
        return type(model)(value)
    return value
