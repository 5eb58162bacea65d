"""Names a game's rules, so that weights are never used with other rules than they were made for."""

import ast
import hashlib
import inspect
import linecache
import sys
from pathlib import Path

import numpy as np

from plywise import jit
from plywise.base.game_type import GameType
from plywise.errors import RulesError
from plywise.game import Game
from plywise.games.custom import loading
from plywise.learning import features
from plywise.search import hooks

PLAYED_PLIES = 40
_LEAVES = (int, float, complex, str, bytes)
_NOT_RULES = {"__str__", "__repr__", "_repr_svg_", "name", "format", "parse", "evaluate", "cells"}


def of_rules(game: GameType) -> str:
    """A digest of the rules' source, and of how one game goes, which shows data from elsewhere.

    Comments, layout, docstrings and the methods that only give text are left out.
    """
    sources = list(filter(None, map(_essence, _sources(game)))) if game.position_class else []
    start = usual_start(game)
    with loading.blaming_rules():
        played = None if start is None else _played(start)
    return hashlib.sha256(repr((sources, played)).encode(errors="replace")).hexdigest()[:16]


def usual_start(game: GameType) -> Game | None:
    """That of the class, if it has one: a game that was found from a position starts there."""
    if game.position_class:
        try:
            game = loading.from_position(loading.start_of(game.position_class))
        except RulesError:
            return None
    start: Game = game.notation.start()
    return start


def _sources(game: GameType) -> list[str]:
    """The game's file and those beside it that it uses, or in a notebook what its class uses."""
    kind = game.position_class
    assert kind
    scope = vars(sys.modules[kind.__module__]) if kind.__module__ in sys.modules else {}
    if (source := loading.source_of(game)) is None:
        return _reached(list(vars(kind).values()), scope)
    own = Path(scope.get("__file__") or "")
    files = {Path(file) for value in scope.values() if (file := _file_of(value))}
    beside = sorted(file for file in files if file.parent == own.parent and file != own)
    for path in beside:
        linecache.checkcache(str(path))
    return [source, *("".join(linecache.getlines(str(file))) for file in beside)]


def _file_of(value: object) -> str | None:
    if inspect.isclass(value):
        return next(
            filter(None, map(_file_of, filter(inspect.isfunction, vars(value).values()))), None
        )
    if inspect.isfunction(value):
        return value.__code__.co_filename
    return getattr(value, "__file__", None) if inspect.ismodule(value) else None


def _reached(values: list[object], scope: dict[str, object]) -> list[str]:
    """The source of these functions, and of the functions and constants that they name."""
    sources, named = [], set()
    for value in values:
        if isinstance(value, int | float | str):
            sources.append(f"_ = {value!r}")
        elif inspect.isfunction(value) and value.__globals__ is scope:
            try:
                sources.append(inspect.cleandoc("\n" + inspect.getsource(value)))
            except OSError:
                continue
            words = [
                node.id for node in ast.walk(_parsed(sources[-1])) if isinstance(node, ast.Name)
            ]
            for word in dict.fromkeys(words):
                if word in scope and word not in named and value.__name__ not in _NOT_RULES:
                    named.add(word)
                    values.append(scope[word])
    return sources


def _parsed(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError:
        return ast.parse(f"_ = {source!r}")


def _essence(source: str) -> str:
    """The syntax tree's names and constants in order, which is the same in every Python."""
    words: list[object] = []

    def visit(node: ast.AST, in_class: bool) -> None:
        docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        script = isinstance(node, ast.If) and "__name__" in ast.unparse(node.test)
        text = in_class and isinstance(node, ast.FunctionDef) and node.name in _NOT_RULES
        if not (docstring or script or text):
            leaves = [value for _, value in ast.iter_fields(node) if isinstance(value, _LEAVES)]
            words.append((type(node).__name__, *leaves))
            for child in ast.iter_child_nodes(node):
                visit(child, isinstance(node, ast.ClassDef))
            words.append(None)

    for statement in _parsed(source).body:
        visit(statement, False)
    return repr(words) if words else ""


def _played(position: Game) -> list[object]:
    """The order of moves may change from one process to the next, so they are sorted."""
    seen: list[object] = []
    room = np.empty((features.MOST_FIELDS, 2), np.int64)
    while len(seen) < PLAYED_PLIES and position.outcome() is None:
        moves = sorted(hooks.choices(position))
        seen.append((moves, sorted(room[: features.list_inputs(position, room)].tolist())))
        position = position.play(moves[jit.mix(len(seen)) % len(moves)])
    return [*seen, position.outcome()]
