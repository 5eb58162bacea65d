"""Pass 1, source: finds the syntax tree of a function, and makes sure that it is still its own."""

import ast
import copy
import dis
import linecache
import textwrap
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType

Definition = ast.FunctionDef | ast.Lambda


class NoSource(Exception):
    pass


def definition(function: FunctionType) -> Definition:
    """A tree that the caller may change."""
    if "jit_source" in vars(function):
        (node,) = ast.parse(vars(function)["jit_source"]).body
        assert isinstance(node, ast.FunctionDef)
        return node
    code = function.__code__
    for attempt in range(2):
        text = "".join(linecache.getlines(code.co_filename, function.__globals__))
        fitting = [
            node
            for node, compiled in _definitions(text).get(code.co_firstlineno, ())
            if _outline(compiled) == _outline(code)
        ]
        fitting = [node for node in fitting if _holds(node, code)]
        fitting = [
            node for node in fitting if _parameters(node) == code.co_varnames[: code.co_argcount]
        ]
        if fitting:
            return copy.deepcopy(fitting[0])
        if not attempt:
            linecache.checkcache(code.co_filename)
    raise NoSource("whose file has changed" if text else "whose source is not in a file or a cell")


def synthesized(source: str, **names: object) -> FunctionType:
    """A function that the compiler has written, such as the `__init__` of a dataclass."""
    source, scope = textwrap.dedent(source), {**names, "__name__": __name__}
    exec(source, scope)
    function = scope[source.partition("def ")[2].partition("(")[0]]
    assert isinstance(function, FunctionType)
    vars(function).update(jit_source=source, jit_inline=True)
    return function


@lru_cache(maxsize=32)
def _definitions(text: str) -> dict[int, list[tuple[Definition, CodeType]]]:
    """By first line."""
    try:
        tree = ast.parse(text)
        module = compile(tree, "<source>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, True)
    except (SyntaxError, ValueError):
        return {}
    codes: dict[tuple[int, str], list[CodeType]] = {}
    for code in _nested(module):
        codes.setdefault((code.co_firstlineno, code.co_name), []).append(code)
    found: dict[int, list[tuple[Definition, CodeType]]] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            line = min(one.lineno for one in (node, *getattr(node, "decorator_list", ())))
            paired = codes.get((line, getattr(node, "name", "<lambda>")), ())
            found.setdefault(line, []).extend((node, code) for code in paired if _holds(node, code))
    return found


def _parameters(node: Definition) -> tuple[str, ...]:
    return tuple(one.arg for one in (*node.args.posonlyargs, *node.args.args))


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _outline(code: CodeType) -> object:
    """What an edit would change, but for the bytecode of calls, which depends on the imports."""
    operations = [
        (step.opname, step.arg)
        for part in _nested(code)
        for step in dis.get_instructions(part)
        if step.opname.startswith(("BINARY", "COMPARE", "UNARY", "IS_", "CONTAINS"))
    ]
    return operations, [
        (part.co_names, part.co_varnames, [_text(constant) for constant in part.co_consts])
        for part in _nested(code)
    ]


def _text(constant: object) -> object:
    if isinstance(constant, CodeType):
        return constant.co_name
    return constant if isinstance(constant, frozenset) else repr(constant)


def _holds(node: Definition, code: CodeType) -> bool:
    """Whether code was compiled from within a lambda's body. A `def` has its line to itself."""
    if isinstance(node, ast.FunctionDef):
        return True
    body = node.body
    start, end = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
    places = [
        (line or 0, column) for line, _, column, last in code.co_positions() if last and column
    ]
    return not places or any(start <= place < end for place in places)
