"""Python's built-in functions, methods and usual modules, as compiled rules get them.

These files are ordinary Python, which the passes compile just as they do the rules. They are never
run by the interpreter. They may call `runtime`, but only with the kinds of value that it expects.
"""

import operator
from collections import deque
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from types import MethodDescriptorType, MethodType, NoneType, WrapperDescriptorType

import numpy as np

from plywise.jit import digest
from plywise.jit.frontend.library import (
    array_functions,
    builtins,
    dicts,
    iterators,
    lists,
    ndarray,
    numbers,
    sets,
    stand_ins,
    strings,
)
from plywise.jit.frontend.library.registry import FUNCTIONS, METHODS

__all__ = [
    "METHODS",
    "array_functions",
    "builtins",
    "dicts",
    "iterators",
    "lists",
    "ndarray",
    "numbers",
    "sets",
    "stand_ins",
    "strings",
]

LINKED: dict[str, Callable[..., object]] = {
    "update_dict": dicts.put_all,
    "combined_dicts": dicts.combined,
}
"""What the runtime calls by name."""
CLASSES: dict[object, type] = {np.ndarray: ndarray.Array, Fraction: stand_ins.Fraction}
"""The classes that stand for those of other packages."""

EXACT_TESTS: dict[type, str] = {
    NoneType: "{0} == values.NONE",
    bool: "values.kind({0}) == values.BOOL",
    int: "integers.is_integer({0})",
    float: "values.kind({0}) == values.FLOAT",
    str: "values.is_string({0})",
    list: "values.kind({0}) == values.LIST",
    tuple: "(values.is_short({0}) or values.kind({0}) == values.TUPLE)",
    set: "values.kind({0}) == values.SET",
    frozenset: "values.kind({0}) == values.FROZENSET",
    deque: "values.kind({0}) == values.DEQUE",
    slice: "values.kind({0}) == values.SLICE",
    dict: "(values.kind({0}) == values.DICT and tables.factory({0}) == values.NONE)",
}
"""Word-level tests of `type(value) is cls`."""
TESTS: dict[type, str] = EXACT_TESTS | {
    int: "(values.kind({0}) != values.NARROW and integers.is_integer(values.plain({0})))",
    str: "values.is_string(values.plain({0}))",
    tuple: "values.is_tuple({0})",
    dict: "values.kind({0}) == values.DICT",
    np.integer: "values.kind({0}) == values.NARROW",
}
"""Those of `isinstance(value, cls)`."""


def is_testable(cls: type) -> bool:
    """NumPy's integers of 64 bits are held as Python's, so nothing can tell them apart."""
    return cls is not np.integer and (cls in TESTS or not digest.from_library(cls))


def public_class(cls: type) -> object:
    return next((public for public, own in CLASSES.items() if own is cls), cls)


def implementation(function: object) -> Callable[..., object] | None:
    return FUNCTIONS.get(function)


def written_out(function: object) -> tuple[str, dict[str, object]] | None:
    """The source of a function that does what a callable object does, and the names in it."""
    if isinstance(function, MethodDescriptorType | WrapperDescriptorType):
        if function.__name__ not in METHODS:
            return None
        return f"def unbound(owner, *more): return owner.{function.__name__}(*more)", {}
    if isinstance(function, MethodType) and function.__name__ == "_make":
        return "def make(items): return cls(*items)", {"cls": function.__self__}
    if isinstance(function, partial):
        names = {"function": function.func, "first": function.args, "named": function.keywords}
        keywords = "".join(f", {name}=named[{name!r}]" for name in function.keywords)
        return f"def partial(*more): return function(*first, *more{keywords})", names
    if isinstance(function, operator.itemgetter):
        keys = function.__reduce__()[1]
        parts = ", ".join(f"owner[keys[{index}]]" for index in range(len(keys)))
        return f"def itemgetter(owner): return {parts}", {"keys": keys}
    if isinstance(function, operator.attrgetter):
        parts = ", ".join(f"owner.{name}" for name in function.__reduce__()[1])
        return f"def attrgetter(owner): return {parts}", {}
    return None
