"""Pass 5, dispatch: writes the functions that choose by a value's class.

Each is a chain of tests over all that the program has. They are written anew until no more classes
or functions turn up. Small ones are inlined, and vanish where LLVM knows the kind.
"""

from __future__ import annotations

import enum
import functools
from collections.abc import Iterable, Iterator
from dataclasses import replace
from types import FunctionType

from plywise.jit.frontend import canonical, library
from plywise.jit.frontend.packing import Unpackable
from plywise.jit.frontend.passes import enums
from plywise.jit.frontend.passes.classes import ABSENT, Layout
from plywise.jit.frontend.passes.expressions import BINARY
from plywise.jit.frontend.passes.program import Dispatcher, Program
from plywise.jit.frontend.passes.targets import Shape, Target
from plywise.jit.frontend.runtime import machine, values

Case = tuple[str, str]
"""A test, and the expression to return if it holds."""
MOST_INLINED_CASES = 3
_IS_CLOSURE = "values.kind(callee) == values.CLOSURE"
_UNSUPPORTED = "containers.unsupported()"
_OPERATORS = [method for _, method, _ in BINARY.values()] + ["matmul"]
_MIRRORS = {"eq": "eq", "ne": "ne", "lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}
_SPECIAL_METHODS = {
    **dict.fromkeys(
        ("neg", "invert", "abs", "bool", "len", "iter", "hash", "copy", "canonical", "float"), 1
    ),
    **dict.fromkeys(("getitem", "delitem", "contains", "deepcopy", *_MIRRORS, *_OPERATORS), 2),
    **{f"i{name}": 2 for name in _OPERATORS},
    "setitem": 3,
}


def _function(
    symbol: str, parameters: Iterable[str], cases: list[Case], last: str, inline: bool | None = None
) -> str:
    inline = len(cases) <= MOST_INLINED_CASES if inline is None else inline
    lines = ["@dispatcher", *["@inline"] * inline, f"def {symbol}({', '.join(parameters)}):"]
    lines += [f"    if {test}: return {result}" for test, result in cases]
    return "\n".join([*lines, f"    return {last}"])


def _numbered(count: int) -> list[str]:
    return [f"a{index}" for index in range(count)]


class Dispatch:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.unanswered: set[Dispatcher] = set()
        """Those that found nothing with the name that they look for."""

    def write(self, dispatcher: Dispatcher) -> None:
        text = getattr(self, f"_{dispatcher.job}")(dispatcher.symbol, *dispatcher.details)
        self.program.functions[dispatcher.symbol] = text
        self.unanswered.discard(dispatcher)
        if "    if " not in text:
            self.unanswered.add(dispatcher)

    def _layouts(self) -> list[Layout]:
        return list(self.program.layouts.values())

    def _is(self, layout: Layout, subject: str) -> str:
        if not issubclass(layout.cls, enum.Enum):
            return f"values.kind({subject}) == {layout.kind}"
        words = [
            self.program.word_of_member(member) for member in enums.every_member(layout.cls)
        ] or [0]
        is_member = f"values.kind({subject}) == {values.kind(words[0])}"
        return f"({is_member} and {words[0]} <= {subject} <= {words[-1]})"

    def _called(self, function: object, shape: Shape, arguments: list[str]) -> str | None:
        try:
            return self.program.target(function).call(shape, arguments, self.program)
        except Unpackable:
            return None

    def _constant(self, value: object) -> str:
        try:
            return self.program.constant(value)
        except Unpackable:
            return _UNSUPPORTED

    def _class_objects(self) -> Iterator[tuple[str, Layout]]:
        """The classes that are used as values, each with the test that `subject` is it."""
        for layout in self._layouts():
            if layout.cls in self.program.callables:
                yield f"subject == {self.program.word_of_callable(layout.cls)}", layout

    # Making things.

    def _display(self, symbol: str, kind: str, count: int) -> str:
        parts = _numbered(count)
        lines = ["@inline"] * (count <= 16) + [f"def {symbol}({', '.join(parts)}):"]
        if kind == "tuple" and count <= canonical.SHORT_LENGTH:
            misfits = " | ".join(["0", *(f"tuples.misfit({part})" for part in parts)])
            bits = [f" | tuples.short_part({part}, {at})" for at, part in enumerate(parts)]
            lines.append(f"    if {misfits} == 0: return {values.SHORT + 2 * count}{''.join(bits)}")
        if kind == "dict":
            new, steps = (
                "dicts.new_dict()",
                [f"tables.put(new, a{at}, a{at + 1})" for at in range(0, count, 2)],
            )
        elif kind == "set":
            new, steps = "sets.new_set()", [f"sets.add(new, {part})" for part in parts]
        else:
            new = (
                f"lists.new_list({count}, {count})"
                if kind == "list"
                else f"values.new_fixed(values.{kind.upper()}, {count})"
            )
            steps = [f"values.set_item(new, {at}, {part})" for at, part in enumerate(parts)]
        return "\n".join(
            [*lines, f"    new = {new}", *(f"    {step}" for step in steps), "    return new"]
        )

    def _construct(self, symbol: str, cls: type, initialiser: str, count: int) -> str:
        layout, parts = self.program.layout(cls), _numbered(count)
        steps = [
            f"values.set_new_item(new, {at}, {part})"
            for at, part in enumerate(parts)
            if layout.is_tuple
        ]
        steps += [f"{initialiser}({', '.join(['new', *parts])})"] * bool(initialiser)
        lines = [
            f"new = records.new_record({layout.kind}, {len(layout.fields)})",
            *steps,
            "return new",
        ]
        return "\n    ".join([f"@cold\ndef {symbol}({', '.join(parts)}):", *lines])

    def _allocate(self, symbol: str) -> str:
        cases = [
            (test, f"records.new_record({layout.kind}, {len(layout.fields)})")
            for test, layout in self._class_objects()
            if layout.kind and not layout.is_tuple
        ]
        return _function(symbol, ["subject"], cases, _UNSUPPORTED)

    # Attributes.

    def _attribute(self, symbol: str, name: str) -> str:
        """`default` is UNBOUND, but for `getattr` and `hasattr`."""
        absent = "records.or_default(default)"
        if name == "__class__":
            cases = [
                (self._is(one, "subject"), self._constant(library.public_class(one.cls)))
                for one in self._layouts()
            ]
            cases += [
                (test.format("subject"), self._constant(cls))
                for cls, test in library.EXACT_TESTS.items()
            ]
            return _function(symbol, ["subject", "default"], cases, _UNSUPPORTED, False)
        cases = []
        for layout in self._layouts():
            if issubclass(layout.cls, enum.Enum):
                cases += self._member_attributes(layout.cls, name)
            found = self._class_attribute(layout, name)
            if name in layout.fields:
                own = f"values.item(subject, {layout.fields.index(name)})"
                found = f"{own} if {own} != values.UNBOUND else {found or absent}"
            if found:
                cases.append((self._is(layout, "subject"), found))
        for test, layout in self._class_objects():
            if name == "__name__":
                cases.append((test, self._constant(layout.cls.__name__)))
            member = (
                getattr(layout.cls, name, ABSENT)
                if layout.member(name) is not ABSENT or issubclass(layout.cls, enum.Enum)
                else ABSENT
            )
            if (
                member is not ABSENT
                and not isinstance(member, property)
                and not (cases and callable(member))
            ):
                cases.append((test, self._constant(member)))
        if not cases:
            cases = [(test, self._bound(name)) for test in self._method_owners(name)]
        last = f"{absent} if values.has_methods(subject) else {_UNSUPPORTED}"
        return _function(symbol, ["subject", "default"], cases, last)

    def _member_attributes(self, cls: type[enum.Enum], name: str) -> list[Case]:
        return [
            (
                f"subject == {self.program.word_of_member(member)}",
                self._constant(getattr(member, name)),
            )
            for member in enums.every_member(cls)
            if name in ("name", "value") or name in vars(member) or name in cls.__members__
        ]

    def _class_attribute(self, layout: Layout, name: str) -> str | None:
        member = layout.member(name)
        if isinstance(member, property | functools.cached_property):
            getter = member.fget if isinstance(member, property) else member.func
            return self._called(getter, Shape(1), ["subject"])
        if member is ABSENT or (isinstance(member, enum.Enum) and not layout.kind):
            return None
        return (
            None
            if isinstance(member, FunctionType | staticmethod | classmethod)
            else self._constant(member)
        )

    def _method_owners(self, name: str) -> list[str]:
        owners = [
            self._is(one, "subject") for one in self._layouts() if one.member(name) is not ABSENT
        ]
        return owners + [
            library.TESTS[cls].format("subject") for cls in library.METHODS.get(name, ())
        ]

    def _bound(self, name: str) -> str:
        return self.program.display("closure", [str(self.program.bound_method(name)), "subject"])

    def _assign(self, symbol: str, name: str) -> str:
        cases = []
        for layout in self._layouts():
            member = layout.member(name)
            if isinstance(member, property) and member.fset:
                setter = self._called(member.fset, Shape(2), ["subject", "value"])
                cases.append((self._is(layout, "subject"), setter or _UNSUPPORTED))
            elif name in layout.fields and not layout.is_tuple:
                cases.append(
                    (
                        self._is(layout, "subject"),
                        f"records.set_field(subject, {layout.fields.index(name)}, value)",
                    )
                )
        return _function(symbol, ["subject", "value"], cases, _UNSUPPORTED)

    # Calls.

    def _method(self, symbol: str, name: str, shape: Shape) -> str:
        arguments = _numbered(shape.size)
        found: list[tuple[str, str | None]] = []
        for layout in self._layouts():
            member = layout.member(name)
            if isinstance(member, FunctionType):
                text = self._called(member, shape.with_receiver(), ["subject", *arguments])
            elif isinstance(member, staticmethod | classmethod):
                text = self._called(getattr(layout.cls, name), shape, arguments)
            elif name in layout.fields or member is not ABSENT:
                held = (
                    f"{self.program.dispatcher('attribute', name).symbol}(subject, values.UNBOUND)"
                )
                text = self.program.dispatcher("call", shape).call(held, *arguments)
            else:
                continue
            found.append((self._is(layout, "subject"), text))
        for test, layout in self._class_objects():
            if isinstance(layout.member(name), staticmethod | classmethod):
                found.append((test, self._called(getattr(layout.cls, name), shape, arguments)))
        for cls, function in library.METHODS.get(name, {}).items():
            receiver = "values.plain(subject)" if cls is str else "subject"
            text = self._called(function, shape.with_receiver(), [receiver, *arguments])
            found.append((library.TESTS[cls].format("subject"), text))
        tests: dict[str, list[str]] = {}
        for test, text in found:
            if text:
                tests.setdefault(text, []).append(f"({test})")
        cases = [(" or ".join(alike), text) for text, alike in tests.items()]
        return _function(symbol, ["subject", *arguments], cases, _UNSUPPORTED)

    def _call(self, symbol: str, shape: Shape) -> str:
        arguments, program = _numbered(shape.size), self.program
        found = [
            (
                f"callee == {program.word_of_callable(function)}",
                self._called(function, shape, arguments),
            )
            for function in list(program.callables)
            if not isinstance(function, type) or self.calls_classes
        ]
        for number, closure in enumerate(list(program.closures)):
            if isinstance(closure, Target):
                text = replace(closure, leading=("callee",)).call(shape, arguments, program)
            else:
                dispatcher = program.dispatcher("method", closure, shape)
                text = dispatcher.call("values.item(callee, 1)", *arguments)
            found.append(
                (
                    f"{_IS_CLOSURE} and values.item(callee, 0) == {number << 1}",
                    text,
                )
            )
        for layout in self._layouts():
            if isinstance(method := layout.member("__call__"), FunctionType):
                found.append(
                    (
                        self._is(layout, "callee"),
                        self._called(method, shape.with_receiver(), ["callee", *arguments]),
                    )
                )
        return _function(
            symbol,
            ["callee", *arguments],
            [(t, text) for t, text in found if text],
            _UNSUPPORTED,
            False,
        )

    calls_classes = False
    """Whether to compile the constructors of classes that are used only as values."""

    # Tests.

    def _instance(self, symbol: str, cls: type) -> str:
        tests = [self._is(one, "subject") for one in self._layouts() if issubclass(one.cls, cls)]
        tests += [library.TESTS[cls].format("subject")] if cls in library.TESTS else []
        return _function(symbol, ["subject"], [(" or ".join(tests) or "False", "1")], "0")

    def _instance_of_any(self, symbol: str) -> str:
        cases = [
            (
                f"cls == {self.program.word_of_callable(cls)}",
                self.program.dispatcher("instance", library.CLASSES.get(cls, cls)).call("subject"),
            )
            for cls in list(self.program.callables)
            if isinstance(cls, type) and library.is_testable(library.CLASSES.get(cls, cls))
        ]
        return _function(symbol, ["subject", "cls"], cases, _UNSUPPORTED)

    def _catches(self, symbol: str, classes: type | tuple[type, ...]) -> str:
        failures = list(enumerate(self.program.failures))[len(machine.FATAL) :]
        cases = [(f"code == {code}", "1") for code, error in failures if issubclass(error, classes)]
        return _function(symbol, ["code"], cases, "0" if classes else _UNSUPPORTED)

    # What the runtime calls by name.

    def write_linked(self) -> None:
        program, functions = self.program, self.program.functions
        for name, count in _SPECIAL_METHODS.items():
            functions[f"special_{name}"] = self._special(name, count)
        members = [
            (f"subject == {program.word_of_member(one)}", one) for one in list(program.members)
        ]
        named = [
            (f"subject == {program.word_of_callable(one)}", one) for one in list(program.callables)
        ]
        enum_classes = [(test, one) for test, one in named if isinstance(one, enum.EnumMeta)]
        tables: dict[str, list[Case]] = {
            "member_field": [(test, str(canonical.member_field(one))) for test, one in members],
            "name_hash": [(test, str(canonical.fingerprint(one))) for test, one in members + named],
            "members_of": [
                (test, self._constant(enums.listed(cls)[0])) for test, cls in enum_classes
            ],
            "members_by_name": [
                (test, self._constant(enums.listed(cls)[1])) for test, cls in enum_classes
            ],
            "class_hash": [
                (f"subject == {one.kind}", str(canonical.name_hash(one.cls.__name__)))
                for one in self._layouts()
            ],
        }
        for symbol, cases in tables.items():
            functions[symbol] = _function(symbol, ["subject"], cases, _UNSUPPORTED, False)
        mixed = [
            (test, self._constant(one.value)) for test, one in members if isinstance(one, int | str)
        ]
        functions["member_value"] = _function("member_value", ["subject"], mixed, "0", not mixed)
        hashes = [
            (
                f"subject << 16 | index == {layout.kind << 16 | index}",
                str(canonical.name_hash(name)),
            )
            for layout in self._layouts()
            for index, name in enumerate(layout.fields)
        ]
        functions["field_hash"] = _function("field_hash", ["subject", "index"], hashes, "0", False)
        private = [
            (f"subject << 16 | index == {layout.kind << 16 | index}", "1")
            for layout in self._layouts()
            for index, name in enumerate(layout.fields)
            if name.startswith("_")
        ]
        functions["is_private"] = _function("is_private", ["subject", "index"], private, "0", False)
        resumers = [
            (
                f"iteration.generator_code(subject) == {code}",
                f"{symbol}(values.address_of(subject))",
            )
            for code, symbol in enumerate(program.generators)
        ]
        functions["resume"] = _function("resume", ["subject"], resumers, _UNSUPPORTED, False)
        for symbol, parameters, result in (
            ("call_0", ["callee"], f"{program.dispatcher('call', Shape(0)).symbol}(callee)"),
            ("token", ["key"], "comparison.token(key)"),
            ("equal", ["left", "right"], "comparison.equal(left, right)"),
            ("uses_numpy", [], str(int(library.ndarray.Array in program.layouts))),
        ):
            functions[symbol] = _function(symbol, parameters, [], result)

    def _special(self, name: str, count: int) -> str:
        """A special method of the first argument, or else the reflected one of the second."""
        arguments = _numbered(count)
        attempts = [(f"__{name}__", arguments)]
        if name in _MIRRORS or name in _OPERATORS:
            attempts.append((f"__{_MIRRORS.get(name, f'r{name}')}__", arguments[::-1]))
        lines = ["@dispatcher", f"def special_{name}({', '.join(arguments)}):"]
        for method, given in attempts:
            for layout in self._layouts():
                member = layout.member(method)
                if isinstance(member, FunctionType):
                    answer = self._called(member, Shape(count), given) or _UNSUPPORTED
                    lines.append(f"    if {self._is(layout, given[0])}:")
                    lines.append(f"        answer = {answer}")
                    lines.append("        if answer != values.NOT_IMPLEMENTED: return answer")
        return "\n".join([*lines, "    return values.NOT_IMPLEMENTED"])
