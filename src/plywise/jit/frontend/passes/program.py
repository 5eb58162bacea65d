"""What the passes know of the whole program: its functions, classes, constants and obstacles."""

from __future__ import annotations

import enum
import inspect
import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from inspect import Parameter
from types import FunctionType, MethodType

from plywise.jit import digest
from plywise.jit.errors import Obstacle
from plywise.jit.frontend import canonical, library, packing
from plywise.jit.frontend.packing import Packer, Unpackable
from plywise.jit.frontend.passes import enums, link, source
from plywise.jit.frontend.passes.classes import Layout
from plywise.jit.frontend.passes.targets import Lowered, Target
from plywise.jit.frontend.runtime import machine, values

MAX_CONSTANTS = 4000
_LAST_NAMED_TUPLE, _LAST_OBJECT = 0x7F, 0xFF


def identifier(name: str) -> str:
    """A name of the user's, as one that word-level Python and LLVM both take."""
    return re.sub(r"[^A-Za-z0-9_]", lambda other: f"_{ord(other[0]):x}_", name)


def described(value: object) -> str:
    name = getattr(value, "__name__", None) or type(value).__name__
    owner = getattr(value, "__self__", None)
    module = getattr(value, "__module__", None) or type(owner).__module__
    return f"{name}()" if module == "builtins" else f"{module.lstrip('_')}.{name}()"


@dataclass(frozen=True)
class Dispatcher:
    """A function that `dispatch` will write, such as ("attribute", "board")."""

    symbol: str
    job: str
    details: tuple[Hashable, ...]

    def call(self, *arguments: str) -> str:
        return f"{self.symbol}({', '.join(arguments)})"


class Program:
    def __init__(self) -> None:
        self.functions: dict[str, str] = {}
        """Word-level source, by symbol."""
        self.waiting: list[tuple[FunctionType, str]] = []
        """Functions that have a symbol, and are yet to be lowered."""
        self.dispatchers: dict[tuple[str, tuple[Hashable, ...]], Dispatcher] = {}
        self.layouts: dict[type, Layout] = {}
        self.members: list[enum.Enum] = []
        self.callables: list[object] = []
        self.closures: list[Target | str] = []
        """By number: an inner function, or the name of a method that is bound to its object."""
        self.generators: list[str] = []
        self.failures: list[type[BaseException]] = list(machine.FAILURES)
        self.constants: list[object] = []
        self.sites: list[Obstacle] = []
        """The user's statements. One whose `what` is not empty does not compile."""
        self.needs: dict[Dispatcher, Obstacle] = {}
        """The obstacle that each dispatcher is if nothing has what it looks for."""
        self.bindings: list[tuple[Callable[[], object], object]] = []
        """How to look up each name that the code depends on, and what was found."""
        self.is_finished = False
        self._targets: dict[object, Target] = {}
        self._by_code: dict[object, FunctionType] = {}
        self._constant_texts: dict[int, str] = {}
        self._member_words: dict[int, int] = {}
        self._survey = Packer(self)
        self._count = 0

    def symbol(self, stem: str) -> str:
        self._count += 1
        return f"{identifier(stem.strip('<>_'))}_{self._count}"

    def dispatcher(self, job: str, *details: Hashable) -> Dispatcher:
        if (job, details) not in self.dispatchers:
            stem = "_".join([job, *(one for one in details if isinstance(one, str))])
            self.dispatchers[job, details] = Dispatcher(self.symbol(stem), job, details)
        return self.dispatchers[job, details]

    def display(self, kind: str, parts: Sequence[str]) -> str:
        """A new tuple, list, set or dict. A dict's parts are keys and values in turn."""
        return f"{self.dispatcher('display', kind, len(parts)).symbol}({', '.join(parts)})"

    def site(self, file: str, line: int, what: str = "") -> int:
        self.sites.append(Obstacle(file, line, what))
        return len(self.sites)

    def failure_code(self, error: type[BaseException]) -> int:
        if error not in self.failures:
            self.failures.append(error)
        return self.failures.index(error)

    def depend_on(self, look_up: Callable[[], object]) -> object:
        self.bindings.append((look_up, look_up()))
        return self.bindings[-1][1]

    # Constants.

    def survey(self, value: object) -> None:
        """Learns the classes, fields and enums in a value."""
        Packer(self, self._survey).pack(value)

    def constant(self, value: object) -> str:
        if (word := packing.immediate(value, self)) is not None:
            return str(word)
        if isinstance(value, str | int | float):
            alike = (
                one
                for one in self.constants
                if type(one) is type(value) and repr(one) == repr(value)
            )
            value = next(alike, value)
        if id(value) not in self._constant_texts:
            alone = Packer(self)
            alone.pack(value)
            if len(self.constants) == MAX_CONSTANTS:
                raise Unpackable(f"more than {MAX_CONSTANTS:,} constants")
            text = f"values.constant({len(self.constants)}, {values.kind(alone.words[0])})"
            self._constant_texts[id(value)] = text
            self.constants.append(value)
        return self._constant_texts[id(value)]

    def word_of_member(self, member: enum.Enum) -> int:
        self.layout(type(member))
        if id(member) not in self._member_words:
            raise Unpackable(f"{member!r}, which is no mixture of the flags")
        return self._member_words[id(member)]

    def word_of_callable(self, function: object) -> int:
        if isinstance(function, FunctionType) and not (
            function.__closure__ or function.__defaults__
        ):
            # Each position may have made a lambda of its own, as a defaultdict's factory.
            function = self._by_code.setdefault(
                (function.__code__, id(function.__globals__)), function
            )
        if function not in self.callables:
            self._require_unfinished(described(function))
            if not isinstance(function, type):
                self.target(function)
            elif not digest.from_library(function):
                self.layout(function)
            self.callables.append(function)
        return values.tagged(self.callables.index(function), values.CALLABLE)

    def layout_of(self, record: object) -> tuple[int, list[str]]:
        layout = self.layout(type(record))
        if new := [name for name in canonical.attributes(record) if name not in layout.fields]:
            self._require_unfinished(f"the field {new[0]}")
            layout.add_fields(new)
        return layout.kind, layout.fields

    def _require_unfinished(self, what: str) -> None:
        if self.is_finished:
            raise Unpackable(f"{what}, which no random game had")

    def layout(self, cls: type) -> Layout:
        if cls not in self.layouts:
            self._require_unfinished(f"a {cls.__name__}")
            if issubclass(cls, enum.Enum):
                self._add_enum(cls)
            else:
                is_tuple = issubclass(cls, tuple)
                first = values.FIRST_NAMED_TUPLE if is_tuple else values.FIRST_OBJECT
                alike = [
                    one for one in self.layouts.values() if one.kind and one.is_tuple == is_tuple
                ]
                if first + 2 * len(alike) > (_LAST_NAMED_TUPLE if is_tuple else _LAST_OBJECT):
                    raise Unpackable("so many classes")
                self.layouts[cls] = Layout(cls, first + 2 * len(alike))
            for base in cls.__mro__[:-1]:
                for name in [name for name in vars(base) if not digest.from_library(base)]:
                    self.depend_on(partial(vars(base).get, name))
        return self.layouts[cls]

    def _add_enum(self, cls: type[enum.Enum]) -> None:
        is_mixed = issubclass(cls, int | str)
        members = enums.every_member(cls)
        self.layouts[cls] = Layout(cls)
        for member in members:
            kind = values.MIXED_MEMBER if is_mixed else values.MEMBER
            self._member_words[id(member)] = values.tagged(len(self.members), kind)
            self.members.append(member)
        for member in members:
            self.constant(
                member.value
            )  # Now, so that it is unpacked before any table that needs it.

    # Functions.

    def target(self, function: object) -> Target:
        """Raises Unpackable if it cannot be called."""
        if isinstance(function, MethodType) and not library.written_out(function):
            inner = self.target(function.__func__)
            return replace(inner, leading=(self.constant(function.__self__),))
        if function not in self._targets:
            self._targets[function] = self._new_target(function)
        return self._targets[function]

    def _new_target(self, function: object) -> Target:
        if own := library.implementation(function):
            return self.target(own)
        if written := library.written_out(function):
            return self.target(source.synthesized(written[0], **written[1]))
        if hasattr(function, "cache_clear") or hasattr(function, "prepare"):
            return self.target(vars(function)["__wrapped__"])
        if isinstance(function, FunctionType) and link.is_word_level(function):
            symbol = f"{function.__module__.rpartition('.')[2]}.{function.__name__}"
            return Target(symbol, _parameters(function), types=function.__annotations__)
        if isinstance(function, FunctionType) and not digest.from_library(function):
            self.waiting.append((function, self.symbol(function.__name__)))
            self.depend_on(partial(getattr, function, "__code__"))
            return Target(self.waiting[-1][1], _parameters(function))
        if isinstance(function, type) and issubclass(function, enum.Enum):
            return self.target(enums.lookup(function))
        if isinstance(function, type) and not digest.from_library(function):
            return self._constructor(self.layout(function))
        raise Unpackable(described(function))

    def _constructor(self, layout: Layout) -> Target:
        if layout.is_tuple:
            parameters = list(inspect.signature(layout.cls).parameters.values())
            return Target(
                self.dispatcher("construct", layout.cls, "", len(parameters)).symbol, parameters
            )
        method = layout.member("__init__")
        initialiser = self.target(method) if isinstance(method, FunctionType) else Target("", [])
        details = layout.cls, initialiser.symbol, len(initialiser.parameters[1:])
        return Target(self.dispatcher("construct", *details).symbol, initialiser.parameters[1:])

    def new_closure(self, symbol: str, parameters: list[Parameter]) -> int:
        closure = Parameter("closure", Parameter.POSITIONAL_ONLY)
        self.closures.append(Target(symbol, [closure, *parameters]))
        return len(self.closures) - 1 << 1

    def bound_method(self, name: str) -> int:
        if name not in self.closures:
            self.closures.append(name)
        return self.closures.index(name) << 1


def _parameters(function: FunctionType) -> list[Parameter]:
    return list(inspect.signature(function, follow_wrapped=False).parameters.values())


def captured_default(index: int) -> Lowered:
    """The default of an inner function, which a dispatcher finds in the closure that it calls."""
    return Lowered(f"values.item(callee, {index})")
