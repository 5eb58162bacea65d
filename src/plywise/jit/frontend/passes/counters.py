"""Pass 7, counters: lays out the profile that baseline code records.

A routine has a block of counters: one for its calls, and two for each of its conditions. The block
of an inline or cold callee lies within its caller's, once for each call. So `a + b` on one line of
the rules has counts of its own, apart from those of `a + b` on another.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from plywise.jit.frontend.passes.link import Linker, Routine
from plywise.jit.frontend.runtime import machine

LARGEST_NESTED_BLOCK = 3000
_MARKERS = ("UNBOUND", "NOT_IMPLEMENTED")


class Counters:
    def __init__(self, linker: Linker, routines: list[Routine]) -> None:
        self._linker = linker
        self.offsets: dict[ast.expr, int] = {}
        """Of a call's nested block, within the block of the routine that makes the call."""
        self.branches: dict[ast.expr, int] = {}
        """Likewise, of the counters for a condition's being false and true."""
        self.guesses: set[ast.expr] = set()
        """The conditions that test a value's kind, and so will go on as they have begun."""
        self.sizes: dict[Routine, int] = {}
        self.homes: dict[Routine, int] = {}
        """Where each routine counts when it has no block within its caller's."""
        self.total = 0
        self._unfinished: set[Routine] = set()
        # A circle of calls is cut where it closes. From an inline routine, that is in a cold one.
        for routine in sorted(routines, key=lambda one: "inline" not in one.marks):
            self.homes[routine] = self.total
            self.total += self._size(routine)
        if self.total > machine.MAX_COUNTERS:
            raise MemoryError("the program is too large")

    def _size(self, routine: Routine) -> int:
        if routine not in self.sizes:
            self._unfinished.add(routine)
            self.sizes[routine] = self._lay_out(routine)
            self._unfinished.remove(routine)
        return self.sizes[routine]

    def _lay_out(self, routine: Routine) -> int:
        size = 1
        for condition in _conditions(routine.tree):
            is_guess = "dispatcher" in routine.marks or self._tests_kind(condition, routine)
            if is_guess or not routine.is_nested:
                self.branches[condition], size = size, size + 2
            if is_guess:
                self.guesses.add(condition)
        for call, callee in routine.calls.items():
            if callee.is_nested and callee not in self._unfinished:
                if self._size(callee) <= LARGEST_NESTED_BLOCK:
                    self.offsets[call], size = size, size + self.sizes[callee]
        is_trivial = size == 1 and routine.is_always_inlined
        return 0 if is_trivial else size

    def _tests_kind(self, condition: ast.expr, routine: Routine) -> bool:
        if isinstance(condition, ast.Call):
            return self._is_kind_test(condition, routine)
        return isinstance(condition, ast.Compare) and any(
            self._is_kind_test(node, routine)
            if isinstance(node, ast.Call)
            else getattr(node, "attr", getattr(node, "id", "")) in _MARKERS
            for node in ast.walk(condition)
        )

    def _is_kind_test(self, call: ast.Call, routine: Routine) -> bool:
        target = self._linker.callee(call, routine)[0]
        if isinstance(target, Routine):
            return "kind_test" in target.marks
        return hasattr(target, "jit_kind_test")


def _conditions(tree: ast.FunctionDef) -> Iterator[ast.expr]:
    """The expressions on which `emit` branches."""
    for node in ast.walk(tree):
        match node:
            case ast.If(test) | ast.While(test) | ast.IfExp(test) | ast.UnaryOp(ast.Not(), test):
                parts = [test]
            case ast.BoolOp(_, parts):
                pass
            case _:
                continue
        for part in parts:
            is_negation = isinstance(part, ast.UnaryOp) and isinstance(part.op, ast.Not)
            if not (is_negation or isinstance(part, ast.BoolOp | ast.Constant)):
                yield part
