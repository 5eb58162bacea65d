"""The user's classes as the compiler sees them: their fields, and methods that have no source."""

from __future__ import annotations

import dataclasses
import dis
import enum
import functools
import inspect
from types import FunctionType, SimpleNamespace

from plywise.jit import digest
from plywise.jit.frontend import canonical
from plywise.jit.frontend.library.registry import MISSING
from plywise.jit.frontend.packing import Unpackable
from plywise.jit.frontend.passes import enums
from plywise.jit.frontend.passes.source import synthesized
from plywise.jit.frontend.runtime.machine import Unsupported

ABSENT = object()
_ORDERINGS = {"__lt__": "<", "__le__": "<=", "__gt__": ">", "__ge__": ">="}
HARMLESS_BASES = ("object", "tuple", "ABC", "Generic", "Protocol", "SimpleNamespace")
_NEVER = ("__getattr__", "__getattribute__", "__setattr__", "__new__", "__reversed__")
_NEVER_ON_TUPLES = ("__getitem__", "__len__", "__iter__", "__contains__", "__bool__", "__init__")


def is_written_out(function: object) -> bool:
    """Whether it has source of the user's, unlike the methods that `dataclass` makes."""
    if not isinstance(function, FunctionType) or digest.from_library(function):
        return False
    return inspect.unwrap(function).__code__.co_filename != "<string>" and "__dataclass" not in (
        function.__code__.co_qualname
    )


class Layout:
    """A class, with its kind. Fields are added as they are found, and keep their places."""

    def __init__(self, cls: type, kind: int = 0) -> None:
        self.cls, self.kind = cls, kind
        self.is_tuple = issubclass(cls, tuple)
        self.fields = list(canonical.declared_fields(cls))
        self._made: dict[str, object] = {}
        if issubclass(cls, enum.Enum):
            return
        _require_plain(cls)
        if not self.is_tuple:
            self.add_fields(_assigned_in(cls))

    def add_fields(self, names: list[str]) -> None:
        for name in names:
            is_computed = isinstance(self._static(name), property | functools.cached_property)
            if name not in self.fields and not is_computed and not name.startswith("__"):
                self.fields.append(name)

    def _static(self, name: str) -> object:
        return next((vars(base)[name] for base in self.cls.__mro__ if name in vars(base)), ABSENT)

    def member(self, name: str) -> object:
        """What the class has under a name: a function, a descriptor, a constant or ABSENT."""
        found = self._static(name)
        if hasattr(found, "cache_clear"):
            found = inspect.unwrap(found)  # type: ignore[arg-type]
        if is_written_out(found) or isinstance(found, property | functools.cached_property):
            return found
        if isinstance(found, staticmethod | classmethod):
            return found if not digest.from_library(found.__func__) and name[:2] != "__" else ABSENT
        if name not in self._made:
            self._made[name] = self._written(name, found)
        if self._made[name]:
            return self._made[name]
        return ABSENT if hasattr(found, "__get__") or name.startswith("__") else found

    def _written(self, name: str, found: object) -> FunctionType | None:
        cls, is_made = self.cls, isinstance(found, FunctionType)
        if issubclass(cls, enum.Flag):
            return enums.flag_method(cls, name)
        if cls is SimpleNamespace and name == "__eq__":
            return synthesized("def __eq__(self, other): raise error", error=Unsupported)
        if name in _ORDERINGS and is_made and found.__module__ == "functools":
            return _ordering(
                name, next(one for one in _ORDERINGS if is_written_out(self._static(one)))
            )
        if self.is_tuple and name in ("_replace", "__replace__"):
            return _replacer(cls, self.fields)
        if self.is_tuple and name == "_asdict":
            return synthesized(
                "def as_dict(self): return dict(zip(names, self))", names=self.fields
            )
        if not dataclasses.is_dataclass(cls):
            return None
        fields = dataclasses.fields(cls)
        compared = "".join(f"{{0}}.{one.name}, " for one in fields if one.compare)
        if name == "__replace__":
            return _replacer(cls, [one.name for one in fields if one.init])
        if name == "__init__" and is_made:
            return _initialiser(cls, found)  # type: ignore[arg-type]
        if name == "__hash__" and is_made:
            return synthesized(f"def __hash__(self): return ({compared.format('self')})")
        if is_made and (name == "__eq__" or name in _ORDERINGS):
            ours, theirs = compared.format("self"), compared.format("other")
            test = f"({ours}) {_ORDERINGS.get(name, '==')} ({theirs})"
            body = f"return {test} if type(other) is type(self) else NotImplemented"
            return synthesized(f"def {name}(self, other): {body}")
        return None


def _require_plain(cls: type) -> None:
    for base in cls.__mro__:
        if digest.from_library(base) and base.__name__ not in HARMLESS_BASES:
            raise Unpackable(
                f"a {base.__name__}" if base is cls else f"a subclass of {base.__name__}"
            )
    if issubclass(cls, tuple) and not hasattr(cls, "_fields"):
        raise Unpackable("a subclass of tuple")
    for name in (*_NEVER, *(_NEVER_ON_TUPLES if issubclass(cls, tuple) else ())):
        method = inspect.getattr_static(cls, name, None)
        if is_written_out(getattr(method, "__func__", method)):
            raise Unpackable(f"{cls.__name__}.{name}")


def _assigned_in(cls: type) -> list[str]:
    """The attributes to which its methods assign."""
    members = [member for base in cls.__mro__[:-1] for member in vars(base).values()]
    functions = [getattr(one, "__func__", getattr(one, "fset", one)) for one in members]
    return [
        step.argval
        for function in filter(is_written_out, functions)
        for step in dis.get_instructions(function)
        if step.opname == "STORE_ATTR"
    ]


def _initialiser(cls: type, made: FunctionType) -> FunctionType:
    names: dict[str, object] = {"MISSING": MISSING}
    parameters, body = [], []
    fields = {one.name: one for one in dataclasses.fields(cls)}
    for name, parameter in list(inspect.signature(made).parameters.items())[1:]:
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in parameters:
            parameters.append("*")
        has_factory = name in fields and fields[name].default_factory is not dataclasses.MISSING
        names[f"default_{name}"] = MISSING if has_factory else parameter.default
        parameters.append(
            name if parameter.default is parameter.empty else f"{name}=default_{name}"
        )
    for name, one in fields.items():
        if one.default_factory is not dataclasses.MISSING:
            names[f"make_{name}"] = one.default_factory
            given = f" if {name} is MISSING else {name}" if one.init else ""
            body.append(f"self.{name} = make_{name}(){given}")
        elif one.init:
            body.append(f"self.{name} = {name}")
    if hasattr(cls, "__post_init__"):
        passed_on = [one.partition("=")[0] for one in parameters]
        body.append(
            f"self.__post_init__({', '.join(n for n in passed_on if n not in (*fields, '*'))})"
        )
    source = f"def __init__(self, {', '.join(parameters)}): {'; '.join(body) or 'pass'}"
    return synthesized(source, **names)


def _replacer(cls: type, names: list[str]) -> FunctionType:
    parameters = "".join(f", {name}=MISSING" for name in names)
    values = ", ".join(f"{name}=self.{name} if {name} is MISSING else {name}" for name in names)
    source = f"def replaced(self{parameters}): return own_class({values})"
    return synthesized(source, own_class=cls, MISSING=MISSING)


def _ordering(name: str, given: str) -> FunctionType:
    """One of those that `functools.total_ordering` adds."""
    same_way, wants_equal = name[2] == given[2], name[3] == "e"
    strictly = f"{'' if same_way else 'not '}self {_ORDERINGS[given]} other"
    test = f"{strictly} or self == other" if wants_equal else f"{strictly} and self != other"
    return synthesized(f"def {name}(self, other): return {test}")
