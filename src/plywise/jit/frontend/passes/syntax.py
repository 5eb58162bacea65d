"""The nodes that desugaring adds to Python's own, and a way to write trees as text."""

import ast
import copy
from collections.abc import Sequence
from functools import cache
from typing import Any


class Block(ast.expr):
    """Statements, and then a value: what a comprehension becomes."""

    _fields = ("body", "value")
    body: list[ast.stmt]
    value: ast.expr


class Function(ast.expr):
    """The value of a lambda or an inner `def`."""

    _fields = ("definition",)
    definition: ast.FunctionDef


class Known(ast.expr):
    """An object that the compiler puts in, which no name of the user's can hide."""

    _fields = ()
    value: object

    def __deepcopy__(self, memo: object) -> "Known":
        return self


class Refused(ast.expr):
    """Stands where something does not compile."""

    _fields = ("what",)
    what: str


def block(body: list[ast.stmt], value: ast.expr) -> Block:
    node = Block()
    node.body, node.value = body, value
    return node


def function(definition: ast.FunctionDef) -> Function:
    node = Function()
    node.definition = definition
    return node


def known(value: object) -> Known:
    node = Known()
    node.value = value
    return node


def refused(what: str) -> Refused:
    node = Refused()
    node.what = what
    return node


def is_starred(node: ast.expr) -> bool:
    return isinstance(node, ast.Starred)


def call(callee: object, *arguments: ast.expr) -> ast.Call:
    return ast.Call(callee if isinstance(callee, ast.expr) else known(callee), list(arguments), [])


Part = ast.expr | str | Sequence[ast.stmt]


def statements(template: str, **parts: Part) -> list[ast.stmt]:
    """The template, in which each name in `parts` becomes a tree, another name or statements."""
    tree = _Filler(parts).visit(copy.deepcopy(_parsed(template)))
    body: list[ast.stmt] = tree.body
    return body


def expression(template: str, **parts: Part) -> ast.expr:
    (statement,) = statements(template, **parts)
    assert isinstance(statement, ast.Expr)
    return statement.value


@cache
def _parsed(template: str) -> ast.Module:
    tree = ast.parse(template)
    for node in ast.walk(tree):
        vars(node).pop("lineno", None)
    return tree


class _Filler(ast.NodeTransformer):
    def __init__(self, parts: dict[str, Part]) -> None:
        self._parts = parts

    def visit_Expr(self, node: ast.Expr) -> Any:
        part = self._parts.get(getattr(node.value, "id", ""))
        return list(part) if isinstance(part, list) else self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> Any:
        part = self._parts.get(node.id, node)
        return ast.Name(part, node.ctx) if isinstance(part, str) else part
