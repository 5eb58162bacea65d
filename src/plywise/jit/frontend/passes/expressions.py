"""Part of pass 4: lowers expressions, all but calls."""

from __future__ import annotations

import ast
from abc import ABC, abstractmethod

from plywise.jit.frontend.passes import syntax
from plywise.jit.frontend.passes.desugar import UNKNOWN
from plywise.jit.frontend.passes.writer import Writer
from plywise.jit.frontend.runtime import comparison, integers, values

BINARY = {
    ast.Add: ("add", "add", integers.ADD),
    ast.Sub: ("subtract", "sub", integers.SUBTRACT),
    ast.Mult: ("multiply", "mul", integers.MULTIPLY),
    ast.Div: ("divide", "truediv", integers.DIVIDE),
    ast.FloorDiv: ("floor_divide", "floordiv", integers.FLOOR_DIVIDE),
    ast.Mod: ("modulo", "mod", integers.MODULO),
    ast.Pow: ("power", "pow", integers.POWER),
    ast.LShift: ("shift_left", "lshift", integers.SHIFT_LEFT),
    ast.RShift: ("shift_right", "rshift", integers.SHIFT_RIGHT),
    ast.BitAnd: ("bitwise_and", "and", integers.AND),
    ast.BitOr: ("bitwise_or", "or", integers.OR),
    ast.BitXor: ("bitwise_xor", "xor", integers.XOR),
}
"""An operator's function in `runtime.operators`, its special method and its number."""
_UNARY = {ast.USub: "negate", ast.UAdd: "positive", ast.Invert: "invert"}
_ORDERS = {
    ast.Lt: comparison.LESS,
    ast.LtE: comparison.LESS + comparison.SAME,
    ast.Gt: comparison.GREATER,
    ast.GtE: comparison.GREATER + comparison.SAME,
}
_REFUSED = {ast.Yield: "the value of a `yield`", ast.YieldFrom: "the value of a `yield from`"}
UNROLLED_CHOICES = 8


class Expressions(Writer, ABC):
    @abstractmethod
    def statements(self, body: list[ast.stmt]) -> None: ...

    @abstractmethod
    def call(self, node: ast.Call) -> str: ...

    @abstractmethod
    def closure(self, node: syntax.Function) -> str: ...

    def value(self, node: ast.expr) -> str:
        self.line = getattr(node, "lineno", self.line)
        if (known := self.known(node)) is not UNKNOWN:
            return self.constant(known, ast.unparse(node) if isinstance(node, ast.Name) else "")
        match node:
            case ast.Name(name):
                return (
                    self.read(name) if self.is_variable(name) else self.refuse(f"the name {name}")
                )
            case ast.Attribute(owner, name):
                reader = self.need(
                    self.program.dispatcher("attribute", name), f"the attribute {name}"
                )
                return self.hold(f"{reader}({self.value(owner)}, values.UNBOUND)")
            case ast.Subscript(container, ast.Slice(start, stop, None)):
                parts = [self.value(one or ast.Constant(None)) for one in (container, start, stop)]
                return self.hold(f"containers.get_stretch({', '.join(parts)})")
            case ast.Subscript(container, key):
                return self.subscript(container, key)
            case ast.Slice(start, stop, step):
                parts = [self.value(one or ast.Constant(None)) for one in (start, stop, step)]
                return self.hold(f"sequences.new_slice({', '.join(parts)})")
            case ast.BinOp(left, operator, right):
                return self.binary(operator, self.value(left), self.value(right))
            case ast.UnaryOp(ast.Not()):
                return self.hold(f"values.boolean({self.test(node)})")
            case ast.UnaryOp(operator, operand):
                return self.hold(f"operators.{_UNARY[type(operator)]}({self.value(operand)})")
            case ast.BoolOp(operator, [first, *more]):
                result, negation = (
                    self.hold(self.value(first)),
                    "not " * isinstance(operator, ast.Or),
                )
                for part in more:
                    with self.indented(f"if {negation}comparison.truth({result})"):
                        self.write(f"{result} = {self.value(part)}")
                return result
            case ast.IfExp(test, body, otherwise):
                result = self.new_name()
                for head, branch in (f"if {self.test(test)}", body), ("else", otherwise):
                    with self.indented(head):
                        self.write(f"{result} = {self.value(branch)}")
                return result
            case ast.Compare():
                return self._comparisons(node)
            case ast.List() | ast.Tuple() | ast.Set():
                return self._display(node)
            case ast.Dict(keys, items):
                return self._dict(keys, items)
            case ast.Call():
                return self.call(node)
            case syntax.Block(body=steps, value=last):
                self.statements(steps)
                return self.value(last)
            case syntax.Function():
                return self.closure(node)
            case syntax.Refused(what=what):
                return self.refuse(what)
        return self.refuse(_REFUSED.get(type(node), f"`{type(node).__name__}`"))

    def read_only(self, node: ast.expr) -> str:
        known = (
            self.known_if_only_read(node)
            if isinstance(node, ast.List | ast.Set | ast.Dict)
            else UNKNOWN
        )
        return self.value(node) if known is UNKNOWN else self.constant(known)

    def subscript(self, container: ast.expr, key: ast.expr) -> str:
        is_display = isinstance(container, ast.List) and isinstance(key, ast.Slice)
        owner = self.value(container) if is_display else self.read_only(container)
        return self.hold(f"containers.get({owner}, {self.value(key)})")

    def binary(self, operator: ast.operator, left: str, right: str) -> str:
        if isinstance(operator, ast.MatMult):
            return self.hold(f"values.answered(special_matmul({left}, {right}))")
        return self.hold(f"operators.{BINARY[type(operator)][0]}({left}, {right})")

    def test(self, node: ast.expr) -> str:
        """Lowers a condition, to a word-level bool."""
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                return self.hold(f"not {self.test(operand)}")
            case ast.BoolOp(operator, [first, *more]):
                result, negation = (
                    self.hold(self.test(first)),
                    "not " * isinstance(operator, ast.Or),
                )
                for part in more:
                    with self.indented(f"if {negation}{result}"):
                        self.write(f"{result} = {self.test(part)}")
                return result
            case ast.Compare():
                return self._comparisons(node, as_test=True)
        return self.hold(f"comparison.truth({self.value(node)})")

    def _comparisons(self, node: ast.Compare, as_test: bool = False) -> str:
        """As a test the result is a word-level bool. As a value it may be an array."""
        left, result = self.hold(self.value(node.left)), self.new_name()
        so_far = result if as_test else f"comparison.truth({result})"
        for index, (operator, other) in enumerate(zip(node.ops, node.comparators, strict=True)):
            with self.indented(f"if {so_far if index else True}"):
                if isinstance(operator, ast.In | ast.NotIn):
                    right, found = self._membership(left, other, index == len(node.ops) - 1)
                    text = f"{'not ' * isinstance(operator, ast.NotIn)}({found})"
                    text = text if as_test else f"values.boolean({text})"
                else:
                    right = self.value(other)
                    text = (_as_test if as_test else _as_value)(operator, left, right)
                self.write(f"{result} = {text}")
                self.write(f"{left} = {right}")
        return result

    def _membership(self, wanted: str, node: ast.expr, is_last: bool) -> tuple[str, str]:
        """A few exact constants are compared one by one, with no loop."""
        match node:
            case ast.Call(callee, [_] | [_, _] | [_, _, _] as given, []) if is_last:
                if self.known(callee) is range and not any(map(syntax.is_starred, given)):
                    bounds = ", ".join(self.range_bounds(given))
                    return "0", f"containers.is_in_range({wanted}, {bounds})"
        known, container = self.known_if_only_read(node), self.read_only(node)
        general = f"containers.contains({container}, {wanted})"
        if type(known) not in (str, tuple) or not 0 < len(known) <= UNROLLED_CHOICES:  # type: ignore[arg-type]
            return container, general
        words = [self.constant(one) for one in known]  # type: ignore[attr-defined]
        if not all(word.lstrip("-").isdigit() and values.is_exact(int(word)) for word in words):
            return container, general
        simple = (
            f"values.kind({wanted}) == values.CHARACTER"
            if type(known) is str
            else f"values.is_exact({wanted})"
        )
        return (
            container,
            f"({' or '.join(f'{wanted} == {word}' for word in words)}) if {simple} else {general}",
        )

    def range_bounds(self, given: list[ast.expr]) -> list[str]:
        """The start, stop and step, as word-level integers."""
        bounds = [self.hold(f"integers.as_index({self.value(part)})") for part in given]
        return ["0", *bounds, "1"] if len(bounds) == 1 else [*bounds, "1"][:3]

    def _display(self, node: ast.List | ast.Tuple | ast.Set) -> str:
        kind = type(node).__name__.lower()
        if not any(map(syntax.is_starred, node.elts)):
            return self.hold(self.program.display(kind, [self.value(part) for part in node.elts]))
        result = self.spread(node.elts)
        return result if kind == "list" else self.hold(f"iteration.to_{kind}({result})")

    def spread(self, parts: list[ast.expr]) -> str:
        """A new list of some values, and of the items of the starred ones."""
        result = self.hold("lists.empty_list()")
        for part in parts:
            if isinstance(part, ast.Starred):
                self.write(f"iteration.extend({result}, {self.value(part.value)})")
            else:
                self.write(f"lists.append({result}, {self.value(part)})")
        return result

    def _dict(self, keys: list[ast.expr | None], items: list[ast.expr]) -> str:
        result = self.hold("dicts.new_dict()")
        for key, item in zip(keys, items, strict=True):
            if key is None:
                self.write(f"update_dict({result}, {self.value(item)})")
            else:
                self.write(f"tables.put({result}, {self.value(key)}, {self.value(item)})")
        return result


def _as_test(operator: ast.cmpop, left: str, right: str) -> str:
    if isinstance(operator, ast.Is | ast.IsNot):
        return f"{'not ' * isinstance(operator, ast.IsNot)}comparison.is_same({left}, {right})"
    if isinstance(operator, ast.Eq | ast.NotEq):
        name = "is_equal" if isinstance(operator, ast.Eq) else "is_unequal"
        return f"comparison.{name}({left}, {right})"
    return f"comparison.is_ordered({_ORDERS[type(operator)]}, {left}, {right})"


def _as_value(operator: ast.cmpop, left: str, right: str) -> str:
    if isinstance(operator, ast.Is | ast.IsNot):
        return f"values.boolean({_as_test(operator, left, right)})"
    if isinstance(operator, ast.Eq | ast.NotEq):
        name = "equals" if isinstance(operator, ast.Eq) else "differs"
        return f"comparison.{name}({left}, {right})"
    return f"comparison.compare({_ORDERS[type(operator)]}, {left}, {right})"
