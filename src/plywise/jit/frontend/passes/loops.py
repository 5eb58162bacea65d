"""Part of pass 4: lowers what a `for` loop runs over. The usual iterators need no object."""

from __future__ import annotations

import ast
from collections.abc import Callable

from plywise.jit.frontend.passes import syntax
from plywise.jit.frontend.passes.calls import Calls
from plywise.jit.frontend.passes.desugar import UNKNOWN
from plywise.jit.frontend.passes.targets import Shape

BRIEF_LOOP = 256
"""A range within this bound burns all its fuel at the start."""

Item = str | tuple["Item", ...]
"""A value, or a tuple that has not been built since it may only be taken apart again."""
Step = Callable[[], Item]
"""Writes the code that finds the next item, or leaves the loop."""


class Loops(Calls):
    live: list[str]
    """The temporaries that last from one statement to the next, which a `yield` must save."""

    def lasting(self, text: str) -> str:
        self.live.append(self.hold(text))
        return self.live[-1]

    def built(self, item: Item) -> str:
        if isinstance(item, str):
            return item
        return self.hold(self.program.display("tuple", [self.built(part) for part in item]))

    def iterate(self, node: ast.expr, leave: Callable[[], None]) -> Step:
        if isinstance(node, ast.Call) and not any(map(syntax.is_starred, node.args)):
            callee, given = self.known(node.func), node.args
            named = {keyword.arg: keyword.value for keyword in node.keywords}
            if callee is range and 1 <= len(given) <= 3:
                return self._range(given, leave)
            if callee is enumerate and given and named.keys() <= {"start"}:
                start = given[1] if given[1:] else named.get("start", ast.Constant(0))
                return self._enumerate(self.iterate(given[0], leave), start)
            if callee is reversed and len(given) == 1 and not named:
                return self._reversed(given[0], leave)
            if callee is zip and given and not named:
                steps = [self.iterate(part, leave) for part in given]
                return lambda: tuple(step() for step in steps)
            if callee is UNKNOWN and isinstance(node.func, ast.Attribute):
                if node.func.attr in ("items", "values") and not given and not named:
                    return self._entries(node.func.value, node.func.attr, leave)
        return self._any(self.lasting(f"iteration.looped({self.read_only(node)})"), leave)

    def _any(self, source: str, leave: Callable[[], None], index: str = "") -> Callable[[], str]:
        index = index or self.lasting("0")

        def step() -> str:
            item = self.new_name()
            with self.indented(f"if values.is_sequence({source})"):
                with self.indented(f"if {index} >= values.length({source})"):
                    leave()
                self.write(f"{item} = values.item({source}, {index})")
                self.write(f"{index} += 1")
            with self.indented(f"elif values.is_short({source})"):
                with self.indented(f"if {index} >= tuples.short_length({source})"):
                    leave()
                self.write(f"{item} = tuples.short_item({source}, {index})")
                self.write(f"{index} += 1")
            with self.indented("else"):
                self.write("machine.burn_fuel(1, machine.FULL_TANK)")
                self.write(f"{item} = resume({source})")
                with self.indented(f"if {item} == values.DONE"):
                    leave()
            return item

        return step

    def _range(self, given: list[ast.expr], leave: Callable[[], None]) -> Step:
        number, stop, stride = map(self.lasting, self.range_bounds(given))
        with self.indented(f"if {stride} == 0"):
            self.write("raise ValueError")
        bounds = [self.known(part) for part in given]
        is_brief = all(type(bound) is int and abs(bound) <= BRIEF_LOOP for bound in bounds)
        if is_brief:
            self.write(f"machine.burn_fuel(abs({stop} - {number}), machine.FULL_TANK)")

        def step() -> Item:
            with self.indented(f"if {number} >= {stop} if {stride} > 0 else {number} <= {stop}"):
                leave()
            item = self.hold(f"machine.raised({number}, 1)")
            self.write(f"{number} += {stride}")
            if not is_brief:
                self.write("machine.burn_fuel(1, machine.FULL_TANK)")
            return item

        return step

    def _enumerate(self, inner: Step, start: ast.expr) -> Step:
        number = self.lasting(f"integers.as_index({self.value(start)})")

        def step() -> Item:
            item, index = inner(), self.hold(f"machine.raised({number}, 1)")
            self.write(f"{number} += 1")
            return index, item

        return step

    def _reversed(self, node: ast.expr, leave: Callable[[], None]) -> Step:
        source = self.lasting(f"containers.reversible({self.value(node)})")
        index = self.lasting(f"containers.size({source})")

        def step() -> Item:
            self.write(f"{index} -= 1")
            self.write("machine.burn_fuel(1, machine.FULL_TANK)")
            item = self.hold(f"containers.step_back({source}, {index})")
            with self.indented(f"if {item} == values.DONE"):
                leave()
            return item

        return step

    def _entries(self, node: ast.expr, view: str, leave: Callable[[], None]) -> Step:
        """A dict's own entries, so that the loop sees new values. Anything else has its method."""
        table = self.lasting(self.read_only(node))
        with self.indented(f"if values.kind({table}) != values.DICT"):
            method = self.program.dispatcher("method", view, Shape(0)).symbol
            self.write(f"{table} = iteration.iterable({method}({table}))")
        with self.indented("else"):
            self.write(f"machine.burn_fuel(values.length({table}), machine.FULL_TANK)")
        index = self.lasting("0")
        next_item = self._any(table, leave, index)

        def step() -> Item:
            key, value = self.new_name(), self.new_name()
            with self.indented(f"if values.kind({table}) == values.DICT"):
                self.write(f"{index} = tables.next_live({table}, {index}) + 1")
                with self.indented(f"if {index} > tables.used({table})"):
                    leave()
                self.write(f"{key} = tables.key_of(tables.entry_at({table}, {index} - 1))")
                self.write(f"{value} = tables.value_of(tables.entry_at({table}, {index} - 1))")
            with self.indented("else"):
                self.write(f"{value} = {next_item()}")
                if view == "items":
                    pair = self.hold(f"iteration.unpackable({value}, 2)")
                    self.write(f"{key} = iteration.unpacked({pair}, 0)")
                    self.write(f"{value} = iteration.unpacked({pair}, 1)")
            return (key, value) if view == "items" else value

        return step
