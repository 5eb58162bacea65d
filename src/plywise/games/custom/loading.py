"""A user's own game: a class from a file, a script or a notebook, made into a GameType."""

from __future__ import annotations

import hashlib
import importlib.util
import linecache
import sys
import weakref
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from plywise import text
from plywise.base.entry import Entry
from plywise.base.game_type import GameType
from plywise.errors import InputError, RulesError
from plywise.games.custom import protocol, teaching
from plywise.games.custom.blame import blaming_rules as blaming_rules
from plywise.games.custom.blame import told
from plywise.games.custom.blame import where as where
from plywise.games.custom.notation import UserNotation
from plywise.games.custom.positions import Own, Position
from plywise.games.custom.rules import Evaluation, in_worker
from plywise.jit import digest

MAX_SOURCE_BYTES = 4 * 2**20
REQUIRED = ("moves", "play", "outcome")

_ABILITIES = {
    "notation": "plywise.games.custom.notation:UserNotation",
    "analyst": "plywise.games.custom.fallback:FallbackAnalyst",
    **teaching.ABILITIES,
}
_sources: weakref.WeakKeyDictionary[type, tuple[str, str]] = weakref.WeakKeyDictionary()
"""For a class that was loaded from a file: the name that finds it, and the file's text."""
_modules: dict[str, ModuleType] = {}


def from_file(name: str) -> GameType:
    """Runs the file of "FILE.py:CLASS". CLASS may be left out if the file holds one game."""
    file, class_name = _split(name)
    return _load(Path(file).resolve(), class_name, read_source(Path(file)), shared=False)


def read_source(path: Path) -> str:
    data = text.read_bytes(path, MAX_SOURCE_BYTES)
    try:
        return importlib.util.decode_source(data)
    except (SyntaxError, UnicodeError):
        return text.decode(data)


def from_source(name: str, source: str) -> GameType:
    """The same on a worker, which may not be able to see the file."""
    in_worker.set()
    file, class_name = _split(name)
    return _load(Path(file), class_name, source, shared=True)


def source_of(game: GameType) -> str | None:
    """What `from_source` needs. None for a class from a script or a notebook."""
    cls = game.position_class
    return _sources[cls][1] if cls and cls in _sources else None


def with_evaluation(game: GameType, function: Evaluation) -> GameType:
    """A user's game in which `function(position)` stands for the class's `evaluate`."""
    evaluated = replace(game)
    notation = evaluated.notation
    assert isinstance(notation, UserNotation)
    notation.evaluation = function
    digest.refresh(function)
    return evaluated


def from_position(position: Own) -> GameType:
    if isinstance(position, Position):
        game, evaluation = from_position(position.own), type(position).evaluation
        return with_evaluation(game, evaluation) if evaluation else game
    cls = type(position)
    _require_protocol(cls, position)
    module = sys.modules.get(cls.__module__)
    file = getattr(module, "__file__", None) or ""
    importable = cls.__module__ != "__main__" and getattr(module, cls.__name__, None) is cls
    if cls not in _sources and importable and (lines := linecache.getlines(file)):
        _sources[cls] = f"{file}:{cls.__name__}", "".join(lines)
    return _game(cls, position)


def _split(name: str) -> tuple[str, str]:
    file, colon, class_name = name.strip().rpartition(":")
    return (file, class_name.strip()) if colon and ".py" in file.lower() else (name.strip(), "")


def _load(path: Path, class_name: str, source: str, shared: bool) -> GameType:
    key = hashlib.sha256(f"{path}\n{source}".encode(errors="replace")).hexdigest()[:16]
    # Outside a worker the file is run afresh, since a module that it imports may have changed.
    if not (shared and key in _modules):
        _modules[key] = _run(path, source, f"plywise_game_{key}")
    found = {
        name: value
        for name, value in vars(_modules[key]).items()
        if isinstance(value, type) and (name == class_name or hasattr(value, "play"))
    }
    if not class_name and len(found) == 1:
        class_name = next(iter(found))
    if class_name not in found:
        advice = f"choose from {', '.join(found)}" if found else "it holds no class with play()"
        wanted = (
            f"has no class {text.quoted(class_name)}" if class_name else "needs :CLASS after it"
        )
        raise InputError(f"{path} {wanted}; {advice}")
    cls = found[class_name]
    _sources[cls] = f"{path}:{class_name}", source
    start = start_of(cls)
    _require_protocol(cls, start)
    return _game(cls, start)


def _run(path: Path, source: str, module_name: str) -> ModuleType:
    module = sys.modules[module_name] = ModuleType(module_name)
    module.__file__ = str(path)
    linecache.cache[str(path)] = (len(source), None, source.splitlines(True), str(path))
    before = set(sys.modules)
    sys.path.insert(0, str(path.parent))
    writing, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
    except SyntaxError as error:
        raise InputError(f"{error.filename}, line {error.lineno}: {error.msg}") from None
    except (Exception, SystemExit) as error:
        raise InputError(f"{where(error) or path}: {told(error)}") from error
    finally:
        sys.dont_write_bytecode = writing
        sys.path.remove(str(path.parent))
        for name in set(sys.modules) - before:
            if Path(getattr(sys.modules[name], "__file__", None) or "/").parent == path.parent:
                del sys.modules[name]
    return module


def start_of(cls: type[Own]) -> Own:
    try:
        with blaming_rules():
            return protocol.start_of(cls)
    except TypeError as error:
        raise RulesError(
            f"{cls.__name__}() must be the starting position: give every field a default, or "
            f"write a classmethod start() ({error})"
        ) from None


def _require_protocol(cls: type, position: Own) -> None:
    missing = [f"{name}()" for name in REQUIRED if not callable(getattr(cls, name, None))]
    missing += [] if hasattr(position, "player") else ["a field player"]
    if missing:
        raise RulesError(f"{cls.__name__} is not a game: it lacks {', '.join(missing)}")


def _game(cls: type, start: Own) -> GameType:
    digest.refresh(cls)
    _show_in_notebooks(cls)
    name = _sources[cls][0] if cls in _sources else cls.__name__
    entry = Entry(name, cls.__name__, "", _ABILITIES, options=teaching.OPTIONS)
    return GameType(entry, position_class=cls, start=start)


def _show_in_notebooks(cls: type) -> None:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell and not hasattr(cls, "_repr_svg_"):
        formatter = shell.display_formatter.formatters["image/svg+xml"]
        formatter.for_type(cls, lambda position: from_position(position).notation.svg(position))
