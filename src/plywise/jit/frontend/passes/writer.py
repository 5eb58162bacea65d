"""Part of pass 4: one word-level function's lines, its variables, and what is known of names."""

from __future__ import annotations

import ast
import enum
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from types import FunctionType, ModuleType

from plywise.jit import digest
from plywise.jit.errors import Obstacle
from plywise.jit.frontend.packing import Unpackable
from plywise.jit.frontend.passes import syntax
from plywise.jit.frontend.passes.desugar import UNKNOWN, outer_value
from plywise.jit.frontend.passes.program import Dispatcher, Program, identifier
from plywise.jit.frontend.passes.scopes import Scope


class Writer:
    """Lowering an expression writes its steps, and returns a name or number with its value."""

    def __init__(self, program: Program, function: FunctionType, scope: Scope, line: int) -> None:
        self.program, self.function, self.scope = program, function, scope
        self.lines: list[str] = []
        self.line = line
        self.is_users = not digest.in_package(function)
        self._depth = 1
        self._temporaries = 0
        self._bound = {*scope.parameters}
        """The variables that surely have a value here."""

    def write(self, text: str) -> None:
        self.lines.append("    " * self._depth + text)

    @contextmanager
    def indented(self, head: str) -> Iterator[None]:
        self.write(f"{head}:")
        self._depth += 1
        count, bound = len(self.lines), self._bound.copy()
        yield
        self._bound = bound
        if len(self.lines) == count:
            self.write("pass")
        self._depth -= 1

    def new_name(self) -> str:
        self._temporaries += 1
        return f"t{self._temporaries}"

    def hold(self, text: str) -> str:
        """Evaluates an expression now."""
        name = self.new_name()
        self.write(f"{name} = {text}")
        return name

    def mark(self, what: str = "") -> None:
        """Says which of the user's lines follows."""
        if self.is_users:
            site = self.program.site(self.function.__code__.co_filename, self.line, what)
            self.write(f"machine.at({site})")

    def refuse(self, what: str) -> str:
        """Notes an obstacle. Lowering goes on, to find the others."""
        self.mark(what)
        return self.hold("containers.unsupported()")

    def need(self, dispatcher: Dispatcher, what: str) -> str:
        if self.is_users:
            place = Obstacle(self.function.__code__.co_filename, self.line, what)
            self.program.needs.setdefault(dispatcher, place)
        return dispatcher.symbol

    def constant(self, value: object, name: str = "") -> str:
        try:
            return self.program.constant(value)
        except Unpackable as what:
            return self.refuse(
                f"{name} holds {what}" if name and not callable(value) else str(what)
            )

    # Variables.

    def is_variable(self, name: str) -> bool:
        return name in self.scope.variables or name in self.scope.free

    def _is_cell(self, name: str) -> bool:
        return name in self.scope.cells or name in self.scope.free

    @staticmethod
    def slot(name: str) -> str:
        """The word-level variable that has a variable's value, or the address of its cell."""
        return f"v_{identifier(name)}"

    def read(self, name: str) -> str:
        """The library's variables may hold MISSING, which is the mark of an unbound one."""
        text = f"machine.load({self.slot(name)})" if self._is_cell(name) else self.slot(name)
        is_doubtful = self.is_users and name not in self._bound
        return self.hold(f"containers.bound({text})" if is_doubtful else text)

    def assign_name(self, name: str, value: str) -> None:
        self._bound.add(name)
        if not self.is_variable(name):
            self.refuse(f"assigning to the global {name}")
        elif self._is_cell(name):
            self.write(f"machine.store({self.slot(name)}, {value})")
        else:
            self.write(f"{self.slot(name)} = {value}")

    # What is known before the program runs.

    def known(self, node: ast.expr) -> object:
        """The value of a constant expression, or UNKNOWN."""
        match node:
            case ast.Constant(value) | syntax.Known(value=value):
                return value
            case ast.Name(name) if not self.is_variable(name):
                return self.program.depend_on(partial(outer_value, self.function, name))
            case ast.Attribute(inner, name):
                owner = self.known(inner)
                if isinstance(owner, ModuleType):
                    return self.program.depend_on(partial(getattr, owner, name, UNKNOWN))
                if isinstance(owner, type) and not digest.from_library(owner):
                    self.program.depend_on(partial(vars(owner).get, name))
                if isinstance(owner, type) or (isinstance(owner, enum.Enum) and name == "value"):
                    return getattr(owner, name, UNKNOWN)
            case ast.UnaryOp(ast.USub(), operand):
                number = self.known(operand)
                return -number if type(number) is int or type(number) is float else UNKNOWN
            case ast.Tuple(parts):
                items = tuple(map(self.known, parts))
                return UNKNOWN if any(item is UNKNOWN for item in items) else items
        return UNKNOWN

    def known_if_only_read(self, node: ast.expr) -> object:
        """The same, where a display need not be made anew since nothing can change it."""
        if isinstance(node, ast.List | ast.Set):
            items = self.known(ast.Tuple(node.elts, ast.Load()))
            is_set = isinstance(node, ast.Set) and isinstance(items, tuple)
            return tuple(dict.fromkeys(items)) if is_set else items  # type: ignore[call-overload]
        if isinstance(node, ast.Dict) and all(node.keys):
            keys = self.known(ast.Tuple([key for key in node.keys if key], ast.Load()))
            items = self.known(ast.Tuple(node.values, ast.Load()))
            if isinstance(keys, tuple) and isinstance(items, tuple):
                return dict(zip(keys, items, strict=True))
        return self.known(node)
