"""Part of pass 2: rewrites the patterns of a `match` as tests, which bind names as they go."""

import ast
from collections.abc import Callable

from plywise.jit.frontend.library import builtins
from plywise.jit.frontend.passes import syntax
from plywise.jit.frontend.passes.syntax import call, expression

_MATCH_THEMSELVES = (bool, int, float, str, list, tuple, dict, set, frozenset)


class Patterns:
    def __init__(self, fresh: Callable[[], str], resolve: Callable[[ast.expr], object]) -> None:
        self._fresh, self._resolve = fresh, resolve

    def test(self, pattern: ast.pattern, subject: ast.expr) -> ast.expr:
        name = self._fresh()
        tests = self._tests(pattern, ast.Name(name, ast.Load()))
        whole = ast.BoolOp(ast.And(), [ast.Constant(True), *tests]) if tests else ast.Constant(True)
        return syntax.block(syntax.statements("name = subject", name=name, subject=subject), whole)

    def _tests(self, pattern: ast.pattern, subject: ast.expr) -> list[ast.expr]:
        match pattern:
            case ast.MatchValue(value):
                return [expression("subject == value", subject=subject, value=value)]
            case ast.MatchSingleton(constant):
                return [
                    expression("subject is value", subject=subject, value=ast.Constant(constant))
                ]
            case ast.MatchAs(inner, name):
                return (self._tests(inner, subject) if inner else []) + _binding(name, subject)
            case ast.MatchOr(choices):
                return [ast.BoolOp(ast.Or(), [self.test(choice, subject) for choice in choices])]
            case ast.MatchSequence(parts):
                return self._sequence(parts, subject)
            case ast.MatchMapping(keys, parts, rest):
                tests: list[ast.expr] = [call(isinstance, subject, syntax.known(dict))]
                for key, part in zip(keys, parts, strict=True):
                    tests.append(expression("key in subject", key=key, subject=subject))
                    tests.append(self.test(part, ast.Subscript(subject, key, ast.Load())))
                others = call(builtins.without_keys, subject, ast.List(keys, ast.Load()))
                return tests + _binding(rest, others)
            case ast.MatchClass():
                return self._instance(pattern, subject)
        return [syntax.refused("this pattern")]

    def _sequence(self, parts: list[ast.pattern], subject: ast.expr) -> list[ast.expr]:
        stars = [index for index, part in enumerate(parts) if isinstance(part, ast.MatchStar)]
        size = f"size >= {len(parts) - 1}" if stars else f"size == {len(parts)}"
        tests = [call(builtins.is_sequence, subject), expression(size, size=call(len, subject))]
        for index, part in enumerate(parts):
            place = index - len(parts) if stars and index > stars[0] else index
            if isinstance(part, ast.MatchStar):
                rest = f"items[{index} : {index + 1 - len(parts) or None}]"
                tests += _binding(part.name, expression(rest, items=call(list, subject)))
            else:
                tests.append(self.test(part, expression(f"subject[{place}]", subject=subject)))
        return tests

    def _instance(self, pattern: ast.MatchClass, subject: ast.expr) -> list[ast.expr]:
        cls = self._resolve(pattern.cls)
        tests: list[ast.expr] = [call(isinstance, subject, pattern.cls)]
        if cls in _MATCH_THEMSELVES:
            return tests + [self.test(part, subject) for part in pattern.patterns]
        names = getattr(cls, "__match_args__", ())[: len(pattern.patterns)]
        if len(names) < len(pattern.patterns):
            return [syntax.refused("a pattern with more parts than __match_args__")]
        parts = zip(
            (*names, *pattern.kwd_attrs), pattern.patterns + pattern.kwd_patterns, strict=True
        )
        return tests + [
            self.test(part, ast.Attribute(subject, name, ast.Load())) for name, part in parts
        ]


def _binding(name: str | None, value: ast.expr) -> list[ast.expr]:
    if name is None:
        return []
    assignment = syntax.statements("name = value", name=name, value=value)
    return [syntax.block(assignment, ast.Constant(True))]
