"""Which function of the library stands for each built-in function and method."""

from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., object])

Dynamic = Any
"""A value of the rules, whose class is known only when they run."""

MISSING: Dynamic = type("Missing", (), {"__slots__": ()})()
"""The default of an argument for which None is a value like any other."""

FUNCTIONS: dict[object, Callable[..., object]] = {}
METHODS: dict[str, dict[type, Callable[..., object]]] = {}
"""By name, and then by class."""


def implements(*originals: object) -> Callable[[F], F]:
    def register(function: F) -> F:
        FUNCTIONS.update(dict.fromkeys(originals, function))
        return function

    return register


def method(*classes: type, name: str = "") -> Callable[[F], F]:
    """The method has the function's own name, unless another is given."""

    def register(function: F) -> F:
        by_class = METHODS.setdefault(name or function.__name__, {})
        by_class.update(dict.fromkeys(classes, function))
        return function

    return register


def methods(*classes: type, **functions: Callable[..., object]) -> None:
    for name, function in functions.items():
        method(*classes, name=name)(function)
