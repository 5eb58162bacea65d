"""A user's own game: a class from a file, a script or a notebook, made into a GameType."""

from __future__ import annotations

import hashlib
import importlib.util
import linecache
import sys
import threading
import traceback
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from plywise import text
from plywise.base.entry import Entry
from plywise.base.game_type import GameType
from plywise.errors import InputError, PlywiseError, RulesError
from plywise.jit import digest

MAX_SOURCE_BYTES = 4 * 2**20
REQUIRED = ("moves", "play", "outcome")

_ABILITIES = {
    "notation": "plywise.games.custom.notation:ClassNotation",
    "analyst": "plywise.games.custom.fallback:FallbackAnalyst",
}
_sources: weakref.WeakKeyDictionary[type, tuple[str, str]] = weakref.WeakKeyDictionary()
"""For a class that was loaded from a file: the name that finds it, and the file's text."""
_modules: dict[str, ModuleType] = {}
in_worker = threading.Event()
"""Set in a worker, whose parent has given any warning about the rules."""


def from_file(name: str) -> GameType:
    """Runs the file of "FILE.py:CLASS". CLASS may be left out if the file holds one game."""
    file, class_name = _split(name)
    data = text.read_bytes(Path(file), MAX_SOURCE_BYTES)
    try:
        source = importlib.util.decode_source(data)
    except (SyntaxError, UnicodeError):
        source = text.decode(data)
    return _load(Path(file).resolve(), class_name, source, shared=False)


def from_source(name: str, source: str) -> GameType:
    """The same on a worker, which may not be able to see the file."""
    in_worker.set()
    file, class_name = _split(name)
    return _load(Path(file), class_name, source, shared=True)


def source_of(game: GameType) -> str | None:
    """What `from_source` needs. None for a class from a script or a notebook."""
    cls = game.position_class
    return _sources[cls][1] if cls and cls in _sources else None


def from_position(position: Any) -> GameType:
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
        raise InputError(f"{where(error) or path}: {_told(error)}") from error
    finally:
        sys.dont_write_bytecode = writing
        sys.path.remove(str(path.parent))
        for name in set(sys.modules) - before:
            if Path(getattr(sys.modules[name], "__file__", None) or "/").parent == path.parent:
                del sys.modules[name]
    return module


def start_of(cls: Any) -> Any:
    try:
        with blaming_rules():
            return cls.start() if callable(getattr(cls, "start", None)) else cls()
    except TypeError as error:
        raise RulesError(
            f"{cls.__name__}() must be the starting position: give every field a default, or "
            f"write a classmethod start() ({error})"
        ) from None


def _require_protocol(cls: type, position: Any) -> None:
    missing = [f"{name}()" for name in REQUIRED if not callable(getattr(cls, name, None))]
    missing += [] if hasattr(position, "player") else ["a field player"]
    if missing:
        raise RulesError(f"{cls.__name__} is not a game: it lacks {', '.join(missing)}")


def _game(cls: type, start: Any) -> GameType:
    digest.refresh(cls)
    _show_in_notebooks(cls)
    name = _sources[cls][0] if cls in _sources else cls.__name__
    return GameType(Entry(name, cls.__name__, "", _ABILITIES), position_class=cls, start=start)


def _show_in_notebooks(cls: type) -> None:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell and not hasattr(cls, "_repr_svg_"):
        formatter = shell.display_formatter.formatters["image/svg+xml"]
        formatter.for_type(cls, lambda position: from_position(position).notation.svg(position))


def where(error: BaseException) -> str | None:
    """The last line of a user's own code that an error passed through."""
    ours = (
        str(Path(text.__file__).parent),
        sys.prefix,
        sys.base_prefix,
        "<frozen",
        "<string",
    )
    frames = traceback.extract_tb(error.__traceback__)
    inside = next((at for at, frame in enumerate(frames) if frame.filename.startswith(ours)), 0)
    theirs = [frame for frame in frames[inside:] if not frame.filename.startswith(ours)]
    return f"{theirs[-1].filename}, line {theirs[-1].lineno}" if theirs else None


def _told(error: BaseException) -> str:
    return text.one_line(f"{type(error).__name__}: {error}".removesuffix(": "))


@contextmanager
def blaming_rules() -> Iterator[None]:
    """Turns an exception in a user's rules into a RulesError that names the line."""
    try:
        yield
    except PlywiseError:
        raise
    except Exception as error:
        if place := where(error):
            raise RulesError(f"{place}: {_told(error)}") from error
        raise
