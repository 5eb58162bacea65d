"""Pass 3, scopes: finds each function's variables, and those that its inner functions share."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from plywise.jit.frontend.passes import syntax


class Scope:
    def __init__(self, definition: ast.FunctionDef, outer: frozenset[str] = frozenset()) -> None:
        """`outer` has the variables of the functions around this one."""
        given = definition.args
        listed = (*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg)
        self.parameters = [one.arg for one in listed if one]
        nodes = [node for statement in definition.body for node in _own_nodes(statement)]
        self.is_generator = any(isinstance(node, ast.Yield) for node in nodes)
        names = [node for node in nodes if isinstance(node, ast.Name)]
        declared = [node for node in nodes if isinstance(node, ast.Nonlocal | ast.Global)]
        elsewhere = {name for node in declared for name in node.names}
        stored = [one.id for one in names if not isinstance(one.ctx, ast.Load)]
        self.variables = list(
            dict.fromkeys(self.parameters + [n for n in stored if n not in elsewhere])
        )
        self.inner = {
            node: Scope(node.definition, outer | {*self.variables})
            for node in nodes
            if isinstance(node, syntax.Function)
        }
        shared = {name for scope in self.inner.values() for name in scope.free}
        self.cells = shared & {*self.variables}
        """Variables that live in the arena, since an inner function uses them."""
        used = {one.id for one in names} | shared
        self.free: list[str] = sorted(used & (outer - {*self.variables}))
        """The cells that it takes from the functions around it."""


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Of an inner function, only the defaults belong to the function around it."""
    yield node
    if isinstance(node, syntax.Function):
        given = node.definition.args
        children: list[ast.AST] = [one for one in (*given.defaults, *given.kw_defaults) if one]
    else:
        children = list(ast.iter_child_nodes(node))
    for child in children:
        yield from _own_nodes(child)
