"""Pass 2, desugaring: rewrites a function into a smaller language.

Comprehensions become loops, `match` becomes `if`, lambdas and generator expressions become inner
functions, and f-strings become joins. What has no such form becomes `Refused`.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import functools
import importlib
import itertools
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

from plywise.jit.frontend.library import strings
from plywise.jit.frontend.passes import idioms, source, syntax
from plywise.jit.frontend.passes.patterns import Patterns
from plywise.jit.frontend.passes.syntax import call, known, refused, statements
from plywise.jit.frontend.runtime import dicts, iteration, lists, records, sets, tables

UNKNOWN = object()
_REFUSED_STATEMENTS = {
    ast.ClassDef: "a class inside a function",
    ast.AsyncFunctionDef: "`async`",
    ast.TryStar: "`except*`",
}
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def outer_value(function: FunctionType, name: str) -> object:
    """What a name that is no local variable stands for, or UNKNOWN."""
    free = function.__code__.co_freevars
    if name in free and function.__closure__:
        try:
            return function.__closure__[free.index(name)].cell_contents
        except ValueError:
            return UNKNOWN
    return function.__globals__.get(name, vars(builtins).get(name, UNKNOWN))


def desugared(function: FunctionType) -> ast.FunctionDef:
    tree = source.definition(function)
    tree.args.defaults, tree.args.kw_defaults = [], []  # The function object has their values.
    return _Desugarer(function, tree).definition(tree)


class _Desugarer(ast.NodeTransformer):
    def __init__(self, function: FunctionType, tree: source.Definition) -> None:
        self._function = function
        self._numbers = itertools.count()
        self._imported: dict[str, object] = {}
        self._variables = {
            node.id
            if isinstance(node, ast.Name)
            else node.arg
            if isinstance(node, ast.arg)
            else node.name
            for node in ast.walk(tree)
            if isinstance(node, ast.arg | ast.FunctionDef | ast.MatchAs)
            or (isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load))
            if node is not tree
        }
        owner = function.__qualname__.split(".")[-2:-1]
        self._private = f"_{owner[0].lstrip('_')}" if owner and owner != ["<locals>"] else ""

    def _fresh(self, stem: str = "") -> str:
        return f"{stem}.{next(self._numbers)}"

    def _resolve(self, node: ast.expr) -> object:
        match node:
            case syntax.Known(value=value):
                return value
            case ast.Name(name) if name in self._imported:
                return self._imported[name]
            case ast.Name(name) if name not in self._variables:
                return outer_value(self._function, name)
            case ast.Attribute(owner, name):
                if isinstance(found := self._resolve(owner), ModuleType | type):
                    return getattr(found, name, UNKNOWN)
        return UNKNOWN

    def visit(self, node: ast.AST) -> Any:
        if type(node) in _REFUSED_STATEMENTS:
            result: Any = ast.Expr(refused(_REFUSED_STATEMENTS[type(node)]))
        else:
            result = super().visit(node)
        for new in result if isinstance(result, list) else [result]:
            if hasattr(node, "lineno") and not hasattr(new, "lineno"):
                new.lineno = node.lineno
        return result

    def _all(self, body: list[ast.stmt]) -> list[ast.stmt]:
        module: ast.Module = self.visit(ast.Module(body, []))
        return module.body

    # Functions.

    def definition(self, node: source.Definition) -> ast.FunctionDef:
        body: list[ast.stmt] = node.body if isinstance(node.body, list) else [ast.Return(node.body)]
        if hasattr(node, "lineno"):
            vars(body[0]).setdefault("lineno", node.lineno)
        node.args.defaults = [self.visit(default) for default in node.args.defaults]
        node.args.kw_defaults = [one and self.visit(one) for one in node.args.kw_defaults]
        for parameter in ast.iter_child_nodes(node.args):
            vars(parameter).update(annotation=None) if isinstance(parameter, ast.arg) else None
        return _definition(getattr(node, "name", "lambda"), node.args, self._all(body))

    def visit_Lambda(self, node: ast.Lambda) -> ast.expr:
        return syntax.function(self.definition(node))

    def visit_FunctionDef(self, node: ast.FunctionDef) -> list[ast.stmt]:
        value: ast.expr = syntax.function(self.definition(node))
        for decorator in reversed(node.decorator_list):
            maker = decorator.func if isinstance(decorator, ast.Call) else decorator
            if self._resolve(maker) not in (functools.cache, functools.lru_cache):
                value = call(self.visit(decorator), value)
        return statements("name = value", name=node.name, value=value)

    def visit_Import(self, node: ast.Import) -> ast.stmt:
        return self._import(
            node,
            lambda name, whole: __import__(name) if not whole else importlib.import_module(name),
        )

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.stmt:
        module = "." * node.level + (node.module or "")
        package = self._function.__globals__.get("__package__")
        return self._import(
            node, lambda name, _: getattr(importlib.import_module(module, package), name)
        )

    def _import(
        self, node: ast.Import | ast.ImportFrom, find: Callable[[str, bool], object]
    ) -> ast.stmt:
        try:
            for one in node.names:
                self._imported[one.asname or one.name.partition(".")[0]] = find(
                    one.name, bool(one.asname)
                )
        except (ImportError, AttributeError):
            return ast.Expr(refused("this import"))
        return ast.Pass()

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return known(self._imported[node.id]) if node.id in self._imported else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if node.attr.startswith("__") and not node.attr.endswith("__"):
            node.attr = self._private + node.attr
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        callee = self._resolve(node.func)
        new = idioms.rewritten(node, callee if callable(callee) else None, self._fresh, self._loops)
        return self.generic_visit(node) if new is node else self.visit(new)

    # Statements.

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.stmt:
        statement: ast.stmt = self.visit(
            ast.Assign([node.target], node.value) if node.value else ast.Pass()
        )
        return statement

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        match node.targets, idioms.dict_owner(node.value):
            case [ast.Attribute(target, "__dict__")], ast.expr() as owner:
                return self.generic_visit(ast.Expr(call(records.copy_fields, target, owner)))
        return self.generic_visit(node)

    def visit_Assert(self, node: ast.Assert) -> list[ast.stmt]:
        error = known(AssertionError)
        return self._all(statements("if not test: raise error", test=node.test, error=error))

    def visit_Expr(self, node: ast.Expr) -> list[ast.stmt] | ast.AST:
        if isinstance(node.value, ast.YieldFrom):
            template = "for item in items: yield item"
            return self._all(statements(template, item=self._fresh(), items=node.value.value))
        return ast.Pass() if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_With(self, node: ast.With) -> ast.AST:
        match node.items:
            case [ast.withitem(ast.Call(callee, errors, []), None)]:
                if self._resolve(callee) is contextlib.suppress:
                    handler = ast.ExceptHandler(ast.Tuple(errors, ast.Load()), None, [ast.Pass()])
                    return self.generic_visit(ast.Try(node.body, [handler], [], []))
        return ast.Expr(refused("`with`"))

    def visit_Match(self, node: ast.Match) -> list[ast.stmt]:
        subject, patterns = self._fresh(), Patterns(self._fresh, self._resolve)
        rest: list[ast.stmt] = []
        for case in reversed(node.cases):
            test = patterns.test(case.pattern, ast.Name(subject, ast.Load()))
            test = ast.BoolOp(ast.And(), [test, case.guard]) if case.guard else test
            rest = [ast.If(test, case.body, rest)]
            rest[0].lineno = case.pattern.lineno
        return self._all(statements("name = subject", name=subject, subject=node.subject) + rest)

    # Expressions.

    def visit_NamedExpr(self, node: ast.NamedExpr) -> ast.AST:
        assignment = ast.Assign([node.target], node.value)
        return self.generic_visit(syntax.block([assignment], ast.Name(node.target.id, ast.Load())))

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        match node:
            case ast.BinOp(ast.Constant(str()) as template, ast.Mod(), values):
                return call(strings.interpolated, template, self.visit(values))
        return self.generic_visit(node)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.expr:
        parts = ast.List([self.visit(part) for part in node.values], ast.Load())
        return call(iteration.join, ast.Constant(""), parts)

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.expr:
        value: ast.expr = self.visit(node.value)
        if node.conversion != -1:
            value = call({"s": str, "r": repr, "a": ascii}[chr(node.conversion)], value)
        return (
            call(format, value, self.visit(node.format_spec))
            if node.format_spec
            else call(str, value)
        )

    def visit_ListComp(self, node: ast.ListComp) -> ast.AST:
        return self._collected(node, lists.roomy_list, lists.append, ["elt"])

    def visit_SetComp(self, node: ast.SetComp) -> ast.AST:
        return self._collected(node, sets.new_set, sets.add, ["elt"])

    def visit_DictComp(self, node: ast.DictComp) -> ast.AST:
        return self._collected(node, dicts.new_dict, tables.put, ["key", "value"])

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.expr:
        """Its first iterable is evaluated at once, and all else lazily."""
        name, first = self._fresh(), node.generators[0]
        looped, first.iter = self.visit(first.iter), ast.Name(name, ast.Load())
        body = self._loops(node, lambda item: [ast.Expr(ast.Yield(item))], "")
        parameters = ast.arguments([], [ast.arg(name)], None, [], [], None, [])
        return call(syntax.function(_definition("generator", parameters, self._all(body))), looped)

    def _collected(
        self, node: Comprehension, new: object, add: object, parts: list[str]
    ) -> ast.AST:
        name = self._fresh()
        result = ast.Name(name, ast.Load())
        item = ast.Tuple([getattr(node, part) for part in parts], ast.Load())
        items = ast.GeneratorExp(item, node.generators)
        loops = self._loops(items, lambda _: [ast.Expr(call(add, result, *item.elts))], "")
        begin = statements("name = empty", name=name, empty=call(new))
        return self.generic_visit(syntax.block(begin + loops, result))

    def _loops(
        self, node: ast.GeneratorExp, use: Callable[[ast.expr], list[ast.stmt]], done: str
    ) -> list[ast.stmt]:
        """The loops' variables get new names, since they are not the function's."""
        targets = [name for loop in node.generators for name in ast.walk(loop.target)]
        names = {one.id: self._fresh(one.id) for one in targets if isinstance(one, ast.Name)}
        outside = {id(one) for one in ast.walk(node.generators[0].iter)}
        for one in ast.walk(node):
            if isinstance(one, ast.Name) and id(one) not in outside:
                one.id = names.get(one.id, one.id)
            elif isinstance(one, ast.arg) and id(one) not in outside:
                one.arg = names.get(one.arg, one.arg)
        body = use(node.elt)
        for loop in reversed(node.generators):
            for test in reversed(loop.ifs):
                body = [ast.If(test, body, [])]
            body += statements("if done: break", done=done) if done else []
            body = [ast.For(loop.target, loop.iter, body, [])]
        return body


def _definition(name: str, parameters: ast.arguments, body: list[ast.stmt]) -> ast.FunctionDef:
    (node,) = statements("def name(): pass")
    assert isinstance(node, ast.FunctionDef)
    node.name, node.args, node.body = name, parameters, body
    return node
