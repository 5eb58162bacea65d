"""Part of pass 4: lowers calls, directly if the callee is known and else by a dispatcher."""

from __future__ import annotations

import ast
import numbers
import typing
from types import UnionType

import numpy as np

from plywise.jit.frontend import library
from plywise.jit.frontend.packing import Unpackable
from plywise.jit.frontend.passes import syntax
from plywise.jit.frontend.passes.classes import HARMLESS_BASES
from plywise.jit.frontend.passes.desugar import UNKNOWN, outer_value
from plywise.jit.frontend.passes.expressions import Expressions
from plywise.jit.frontend.passes.program import described
from plywise.jit.frontend.passes.targets import Shape


class Calls(Expressions):
    def call(self, node: ast.Call) -> str:
        callee, line = self.known(node.func), self.line
        if special := self._special_form(callee, node):
            return special
        match node.func:
            case _ if callee is not UNKNOWN:
                return self._direct(callee, node)
            case ast.Attribute(ast.Call(ast.Name("super")), name):
                return self._inherited(name, node)
            case ast.Attribute(owner, name):
                receiver = self.read_only(owner) if name == "get" else self.value(owner)
                shape, arguments = self._arguments(node)
                self.line = line
                what = f"the method {name}()" + " with these arguments" * (name in library.METHODS)
                symbol = self.need(self.program.dispatcher("method", name, shape), what)
            case _:
                receiver = self.value(node.func)
                shape, arguments = self._arguments(node)
                symbol = self.program.dispatcher("call", shape).symbol
        return self.hold(f"{symbol}({', '.join([receiver, *arguments])})")

    def _arguments(self, node: ast.Call) -> tuple[Shape, list[str]]:
        stars = [at for at, part in enumerate(node.args) if isinstance(part, ast.Starred)]
        plain, rest = (
            node.args[: min(stars, default=len(node.args))],
            node.args[min(stars, default=len(node.args)) :],
        )
        arguments = [self.value(part) for part in plain]
        match rest:
            case [ast.Starred(only)]:
                arguments.append(self.hold(f"iteration.indexable({self.value(only)})"))
            case [_, *_]:
                arguments.append(self.spread(rest))
        named = [keyword for keyword in node.keywords if keyword.arg]
        arguments += [self.value(keyword.value) for keyword in named]
        if mappings := [keyword.value for keyword in node.keywords if not keyword.arg]:
            arguments.append(self.value(ast.Dict([None] * len(mappings), mappings)))
        return Shape(
            len(plain), bool(rest), tuple(str(one.arg) for one in named), bool(mappings)
        ), arguments

    def _direct(self, callee: object, node: ast.Call, receiver: str = "") -> str:
        line = self.line
        shape, arguments = self._arguments(node)
        self.line = line
        if receiver:
            shape, arguments = shape.with_receiver(), [receiver, *arguments]
        try:
            if (
                callable(callee)
                and not hasattr(callee, "__name__")
                and not library.written_out(callee)
            ):
                symbol = self.program.dispatcher("call", shape).symbol
                return self.hold(
                    f"{symbol}({', '.join([self.program.constant(callee), *arguments])})"
                )
            text = self.program.target(callee).call(shape, arguments, self.program)
        except Unpackable as what:
            return self.refuse(str(what))
        return self.hold(text) if text else self.refuse(f"{described(callee)} with these arguments")

    def _inherited(self, name: str, node: ast.Call) -> str:
        owner = outer_value(self.function, "__class__")
        bases = [
            one for one in getattr(owner, "__bases__", ()) if one.__name__ not in HARMLESS_BASES
        ]
        if (
            not isinstance(owner, type)
            or len(bases) > 1
            or any(map(_has_mixin, owner.__subclasses__()))
        ):
            return self.refuse("super() among classes with several bases")
        base = bases[0] if bases else object
        if name == "__init__" and base.__init__ is object.__init__:
            return self.constant(None)
        try:
            method = self.program.layout(base).member(name)
        except Unpackable as what:
            return self.refuse(str(what))
        return self._direct(method, node, self.read(self.function.__code__.co_varnames[0]))

    def _special_form(self, callee: object, node: ast.Call) -> str | None:
        """The calls that ask about classes, which only the whole program can answer."""
        dispatcher = self.program.dispatcher
        match node.args:
            case [subject, classes] if callee is isinstance:
                return self._instance_test(self.value(subject), classes)
            case [subject] if callee is type:
                return self.hold(
                    dispatcher("attribute", "__class__").call(self.value(subject), "values.UNBOUND")
                )
            case [cls] if getattr(node.func, "attr", "") == "__new__":
                return self.hold(f"{dispatcher('allocate').symbol}({self.value(cls)})")
            case [subject, ast.Constant(str(name)), default] if callee is getattr:
                return self.hold(
                    dispatcher("attribute", name).call(self.value(subject), self.value(default))
                )
            case [subject, ast.Constant(str(name))] if callee is hasattr:
                found = (
                    f"{dispatcher('attribute', name).symbol}({self.value(subject)}, values.DONE)"
                )
                return self.hold(f"values.boolean({found} != values.DONE)")
            case [subject] if callee is hash and self.function.__name__ == "__hash__":
                return self.hold(f"comparison.hash_of({self.value(subject)})")
        return None

    def _instance_test(self, subject: str, node: ast.expr) -> str:
        tests, parts = [], _alternatives(node)
        has_int = any(self.known(part) is int for part in parts)
        for part in parts:
            known = self.known(part)
            if known is numbers.Integral or (known is np.integer and has_int):
                tests.append(f"integers.is_integral({subject})")
                continue
            if known is UNKNOWN:
                tests.append(
                    self.program.dispatcher("instance_of_any").call(subject, self.value(part))
                )
                continue
            classes = typing.get_args(known) if isinstance(known, UnionType) else known
            for cls in classes if isinstance(classes, tuple) else [classes or type(None)]:
                cls = library.CLASSES.get(cls, cls)
                if not isinstance(cls, type) or not library.is_testable(cls):
                    return self.refuse(f"isinstance() of {getattr(cls, '__name__', cls)}")
                tests.append(f"{self.program.dispatcher('instance', cls).symbol}({subject})")
        return self.hold(f"values.boolean({' or '.join(tests)} or False)")


def _has_mixin(cls: type) -> bool:
    """If so, `super()` in a base of this class may lead to another of its bases."""
    bases = [one for one in cls.__bases__ if one.__name__ not in HARMLESS_BASES]
    return len(bases) > 1 or any(map(_has_mixin, cls.__subclasses__()))


def _alternatives(node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.BinOp(left, ast.BitOr(), right):
            return _alternatives(left) + _alternatives(right)
        case ast.Tuple(parts):
            return [one for part in parts for one in _alternatives(part)]
        case ast.Call(ast.Name("type"), [ast.Constant(None)]):
            return [syntax.known(type(None))]
    return [node]
