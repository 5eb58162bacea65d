"""Part of pass 2: rewrites calls whose meaning is in their syntax, or that need no generator."""

import ast
import copy
import dataclasses
import operator
from collections import Counter, deque
from collections.abc import Callable

from plywise.jit.frontend.library import builtins, stand_ins
from plywise.jit.frontend.passes import syntax
from plywise.jit.frontend.passes.syntax import call, known, statements
from plywise.jit.frontend.runtime import containers, operators, records

Loops = Callable[[ast.GeneratorExp, Callable[[ast.expr], list[ast.stmt]], str], list[ast.stmt]]
"""Writes an expression's loops around the use of each item, and leaves them once a flag is set."""

_USE_EVERY_ITEM = (list, tuple, set, frozenset, dict, sorted, min, max, Counter, deque)
_ONLY_READ = (sum, any, all, min, max, len)
_REPLACERS = (dataclasses.replace, getattr(copy, "replace", dataclasses.replace))


def rewritten(node: ast.Call, callee: object, fresh: Callable[[], str], loops: Loops) -> ast.expr:
    """The call itself if it is no idiom."""
    arguments, first = node.args, node.args[0] if node.args else None
    if any(map(syntax.is_starred, arguments)):
        return node
    if isinstance(first, ast.GeneratorExp):
        if callee in (any, all, sum, next) and not node.keywords:
            return _reduction(callee, first, arguments[1:], fresh, loops)
        if callee in _USE_EVERY_ITEM or getattr(node.func, "attr", "") == "join":
            arguments[0] = ast.ListComp(first.elt, first.generators)
            return arguments[0] if callee is list else node
    match arguments:
        case [ast.Subscript(owner, ast.Slice(start, stop, None))] if not node.keywords:
            if callee in _ONLY_READ:
                bounds = [one or ast.Constant(None) for one in (start, stop)]
                return ast.Call(node.func, [call(containers.glimpse, owner, *bounds)], [])
    if callee in (min, max) and len(arguments) == 2 and not node.keywords:
        return call(builtins.smaller if callee is min else builtins.larger, *arguments)
    if callee is deque and len(arguments) + len(node.keywords) > bool(arguments):
        return ast.Call(known(stand_ins.BoundedDeque), arguments, node.keywords)
    names = [str(one.value) for one in arguments if isinstance(one, ast.Constant)]
    if callee is operator.attrgetter and names and len(names) == len(arguments):
        if all(part.isidentifier() for name in names for part in name.split(".")):
            return syntax.expression(
                f"lambda owner: ({', '.join(f'owner.{one}' for one in names)})"
            )
    if callee in _REPLACERS and first:
        return ast.Call(ast.Attribute(first, "__replace__", ast.Load()), [], node.keywords)
    match callee, arguments:
        case _, [owner, ast.Constant(str(name)), value] if callee in (setattr, object.__setattr__):
            attribute = ast.Attribute(owner, name, ast.Store())
            return syntax.block([ast.Assign([attribute], value)], ast.Constant(None))
        case _, [owner, ast.Constant(str(name))] if callee is getattr:
            return ast.Attribute(owner, name, ast.Load())
    match node:
        case ast.Call(ast.Attribute(ast.Attribute(target, "__dict__"), "update"), [source]):
            if owner_of_dict := dict_owner(source):
                return call(records.copy_fields, target, owner_of_dict)
    return node


def dict_owner(node: ast.expr) -> ast.expr | None:
    """The x of `x.__dict__`, or of a copy of that."""
    match node:
        case ast.Call(ast.Attribute(inner, "copy"), []) | ast.Call(ast.Name("dict"), [inner]):
            return dict_owner(inner)
        case ast.Attribute(owner, "__dict__") | ast.Call(ast.Name("vars"), [owner]):
            return owner
    return None


def _reduction(
    callee: object,
    items: ast.GeneratorExp,
    more: list[ast.expr],
    fresh: Callable[[], str],
    loops: Loops,
) -> ast.expr:
    result, done = fresh(), "" if callee is sum else fresh()
    last: list[ast.stmt] = []
    if callee is sum:
        first, step = more[0] if more else ast.Constant(0), "result = add(result, item)"
    elif callee is next:
        first, step = more[0] if more else ast.Constant(None), "result = item\ndone = True"
        last = (
            []
            if more
            else statements("if not done: raise end", done=done, end=known(StopIteration))
        )
    elif callee is any:
        first, step = ast.Constant(False), "if item: result = done = True"
    else:
        first, step = ast.Constant(True), "if not item: result, done = False, True"

    def use(item: ast.expr) -> list[ast.stmt]:
        return statements(
            step, result=result, done=done, item=item, add=known(operators.accumulate)
        )

    begin = statements("result = first", result=result, first=first)
    begin += statements("done = False", done=done) if done else []
    return syntax.block(begin + loops(items, use, done) + last, ast.Name(result, ast.Load()))
