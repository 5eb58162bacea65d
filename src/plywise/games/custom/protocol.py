"""Which optional parts of the Game protocol a user's class has."""

import inspect
from functools import cached_property
from types import FunctionType
from typing import Any

from plywise.jit.frontend import canonical

HOOKS = {
    "chances": 0,
    "evaluate": 0,
    "engine_evaluate": 0,
    "forced": 0,
    "noisy": 0,
    "key": 0,
    "symmetric_key": 0,
    "count_moves": 0,
    "probe": 0,
    "probe_leaf": 0,
    "features": 0,
    "symmetries": 0,
    "begin_turn": 0,
    "priority": 1,
    "gain": 1,
    "hopeless": 1,
    "list_moves": 1,
    "search_moves": 1,
    "spare_moves": 1,
    "proof_moves": 1,
}
"""The optional methods that searches call, and how many arguments each takes."""
CONSTANTS = (
    "max_score",
    "max_moves",
    "repetitions",
    "score_range",
    "textbook_depth",
    "perft_ignores_outcome",
    "full_depth_moves",
    "ordered_moves",
    "quiescence_depth",
    "quiescence_width",
    "futility_margin",
)


def start_of(cls: type[Any]) -> Any:
    """The starting position: what a class method `start` gives, or else the class by itself."""
    has_start = isinstance(inspect.getattr_static(cls, "start", None), classmethod | staticmethod)
    return cls.start() if has_start else cls()


def has_method(position: object, name: str, arguments: int = 0) -> bool:
    """Not if the name is that of a field, a property or a method that takes other arguments."""
    member = inspect.getattr_static(type(position), name, None)
    is_method = isinstance(member, FunctionType | classmethod | staticmethod) or callable(member)
    if not is_method or name in canonical.attributes(position):
        return False
    try:
        inspect.signature(getattr(position, name)).bind(*range(arguments))
    except (TypeError, ValueError):
        return False
    return True


def constant(position: object, name: str) -> object:
    """A class constant, or None if the name is that of a field or a method, or of nothing."""
    member = inspect.getattr_static(type(position), name, None)
    if member is None or name in canonical.attributes(position):
        return None
    if isinstance(member, property | cached_property):
        return getattr(position, name)
    return None if hasattr(member, "__get__") else member


def hooks_of(position: object) -> tuple[str, ...]:
    cls = type(position)
    return tuple(
        name
        for name, arguments in HOOKS.items()
        if hasattr(cls, name) and has_method(position, name, arguments)
    )


def constants_of(position: object) -> tuple[tuple[str, object], ...]:
    cls = type(position)
    found = ((name, constant(position, name)) for name in CONSTANTS if hasattr(cls, name))
    return tuple(
        (name, tuple(value) if isinstance(value, list) else value)
        for name, value in found
        if isinstance(value, int | float | tuple | list)
    )
