"""Pass 6, linking: gathers the word-level functions that the entry points reach.

They come from the lowered program and from the runtime's own source files.
"""

from __future__ import annotations

import ast
import builtins
import inspect
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from types import FunctionType

from plywise.jit.frontend import runtime
from plywise.jit.frontend.runtime import machine

LOCAL = object()


@dataclass(eq=False)
class Routine:
    symbol: str
    tree: ast.FunctionDef
    scope: dict[str, object]
    marks: set[str]
    """Its decorators, as `runtime.machine` has them, or else "dispatcher"."""
    calls: dict[ast.Call, Routine] = field(default_factory=dict)
    fails: bool = False
    """Whether it can raise, so that its callers must check."""
    recursive: bool = False
    """Whether it checks the depth of the stack."""

    @property
    def is_nested(self) -> bool:
        """Whether it is specialised for each place from which it is called."""
        return not self.marks.isdisjoint(("inline", "cold", "dispatcher"))

    @property
    def is_always_inlined(self) -> bool:
        return "inline" in self.marks and not self.fails


def is_word_level(function: object) -> bool:
    return isinstance(function, FunctionType) and function.__module__.startswith(runtime.__name__)


@cache
def _definitions(module: str) -> dict[str, ast.FunctionDef]:
    tree = ast.parse(inspect.getsource(sys.modules[module]))
    return {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}


class Linker:
    def __init__(self, source: str, scope: dict[str, object]) -> None:
        """`source` is the lowered program, and `scope` has the names that it takes from outside."""
        self._lowered = {
            node.name: Routine(node.name, node, scope, {*map(ast.unparse, node.decorator_list)})
            for node in ast.parse(source).body
            if isinstance(node, ast.FunctionDef)
        }
        self._runtime: dict[object, Routine] = {}

    def resolve(self, node: ast.expr, owner: Routine) -> object:
        """What a name or a module's attribute stands for in a routine."""
        if isinstance(node, ast.Attribute):
            found = getattr(self.resolve(node.value, owner), node.attr)
        elif not isinstance(node, ast.Name):
            return LOCAL
        elif owner.symbol in self._lowered and node.id in self._lowered:
            return self._lowered[node.id]
        else:
            found = owner.scope.get(node.id, getattr(builtins, node.id, LOCAL))
        is_routine = is_word_level(found) and "jit_primitive" not in vars(found)
        return self.routine(found) if is_routine and isinstance(found, FunctionType) else found

    def callee(self, call: ast.Call, owner: Routine) -> tuple[object, list[ast.expr]]:
        """What is called, and with which arguments."""
        target = self.resolve(call.func, owner)
        if target is machine.linked:
            return self._lowered[ast.literal_eval(call.args[0])], call.args[1:]
        return target, call.args

    def routine(self, function: Callable[..., object]) -> Routine:
        if function not in self._runtime:
            module, name, marks = function.__module__, function.__name__, vars(function)
            self._runtime[function] = Routine(
                f"{module.rpartition('.')[2]}.{name}",
                _definitions(module)[name],
                vars(sys.modules[module]),
                {mark.removeprefix("jit_") for mark in marks},
            )
        return self._runtime[function]

    def reached(self, entries: Iterable[Callable[..., object]]) -> list[Routine]:
        """Also notes which of them can fail, and which can call themselves."""
        routines = [self.routine(entry) for entry in (*entries, machine.check_stack)]
        known = set(routines)
        for routine in routines:
            for node in ast.walk(routine.tree):
                target = self.callee(node, routine)[0] if isinstance(node, ast.Call) else None
                routine.fails |= isinstance(node, ast.Raise) or target is machine.fail
                if isinstance(node, ast.Call) and isinstance(target, Routine):
                    routine.calls[node] = target
                    if target not in known:
                        known.add(target)
                        routines.append(target)
        # One check of the stack in each circle of calls is enough, and the rules' own come first.
        for routine in sorted(routines, key=lambda one: (one.is_nested, "." in one.symbol)):
            routine.recursive = routine in _descendants(routine, lambda one: one.recursive)
            routine.fails |= routine.recursive
        while newly := [
            one for one in routines if not one.fails and any(to.fails for to in one.calls.values())
        ]:
            for routine in newly:
                routine.fails = True
        return routines


def _descendants(routine: Routine, is_barred: Callable[[Routine], bool]) -> set[Routine]:
    found: set[Routine] = set()
    waiting = [routine]
    while waiting:
        new = {one for one in waiting.pop().calls.values() if not is_barred(one)} - found
        found |= new
        waiting += new
    return found
