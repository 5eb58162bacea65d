"""A user's function or object, from a file or a running program, in a form that can be sent."""

from __future__ import annotations

import ast
import hashlib
import importlib.util
import inspect
import io
import linecache
import pickle
import re
import sys
import sysconfig
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

import cloudpickle

from plywise import text
from plywise.errors import InputError
from plywise.games.custom.loading import MAX_SOURCE_BYTES
from plywise.jobs import pickling

_FILE_AND_NAME = re.compile(r"(.*\.py)(?::\s*(\w*))?", re.IGNORECASE)
_INSTALLED = (
    str(Path(text.__file__).parent),
    *(sysconfig.get_path(part) for part in ("stdlib", "purelib", "platlib")),
)


@dataclass(frozen=True)
class UserFile:
    """FILE.py:NAME. The file is read at once, and runs only in `load`."""

    path: Path
    name: str
    """Empty for the usual name, or else for the file's only function."""
    source: str = field(repr=False)
    fingerprint: str
    """Changes with the file, and with the files beside it that it imports."""

    @classmethod
    def read(cls, path: Path, name: str) -> UserFile:
        source = _source_of(path)
        texts = [name, source, *(_source_of(helper) for helper in helpers_of(path))]
        return cls(path.resolve(), name, source, _hash(repr(texts).encode()))

    def load(self, usual_name: str) -> object:
        module = self._module()
        name = self.name or usual_name
        if hasattr(module, name):
            return getattr(module, name)
        functions = {
            key: value
            for key, value in vars(module).items()
            if isinstance(value, FunctionType) and value.__module__ == module.__name__
        }
        public = [key for key in functions if not key.startswith("_")]
        choosers = {
            value
            for value in vars(module).values()
            if isinstance(value, type)
            and value.__module__ == module.__name__
            and hasattr(value, "choose")
        }
        if not self.name and usual_name == "agent" and len(choosers) == 1:
            return choosers.pop()
        if not self.name and len(public) == 1:
            return functions[public[0]]
        has = f"; its functions are {', '.join(public)}" if public else ""
        raise InputError(f"{self.path.name} has no {text.quoted(name)}{has}")

    def _module(self) -> ModuleType:
        file, source = str(self.path), self.source
        if str(self.path.parent) not in sys.path:
            # Last, so that a neighbour called random.py hides no library.
            sys.path.append(str(self.path.parent))
        name = f"plywise_code_{self.fingerprint}"
        same = sys.modules.get(self.path.stem)
        if same and getattr(same, "__file__", None) == file and same.__spec__ is None:
            return same  # The game's own file, whose classes must not be made twice.
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = file
        pickling.remember_source(file, source.splitlines(True))
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))
        return module


@dataclass(frozen=True)
class UserObject:
    """A function, class or object of the running program, as it was when it was given."""

    pickled: bytes = field(repr=False)
    fingerprint: str

    @classmethod
    def of(cls, value: object) -> UserObject:
        inner = getattr(value, "func", value)
        name = getattr(inner, "__name__", type(inner).__name__).strip("<>")
        module = inspect.getmodule(inner) or sys.modules.get(type(inner).__module__)
        try:
            pickled, stable = _pickled(value, module)
        except Exception as error:
            raise InputError(
                f"{name} cannot be sent to a process of its own ({error}); put it in a file and "
                'name it as "FILE.py:NAME"'
            ) from error
        return cls(pickled, _hash(stable))

    def load(self, usual_name: str) -> object:
        return pickle.loads(self.pickled)


UserCode = UserFile | UserObject


def user_code(given: object) -> UserCode:
    """From "FILE.py:NAME", "FILE.py", or the function or object itself."""
    if not isinstance(given, str | Path):
        return UserObject.of(given)
    found = _FILE_AND_NAME.fullmatch(str(given).strip())
    if not found:
        raise InputError(f"{text.quoted(str(given))} names no function; write FILE.py:NAME")
    code = UserFile.read(Path(found[1]).expanduser(), found[2] or "")
    if not re.search(rf"\b{code.name}\b|import \*", code.source) and code.name:
        raise InputError(f"{found[1]} has no {text.quoted(code.name)}")
    return code


def helpers_of(path: Path) -> list[Path]:
    """The files beside `path` that it imports, directly or through one another."""
    found = [path]
    for file in found:
        with suppress(SyntaxError, ValueError, RecursionError):
            for node in ast.walk(ast.parse(_source_of(file))):
                names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
                names += [node.module or ""] if isinstance(node, ast.ImportFrom) else []
                beside = (path.with_name(f"{name}.py") for name in names if name)
                found += [one for one in beside if one not in found and one.is_file()]
    return found[1:]


def is_installed(file: str) -> bool:
    """Whether a file of code belongs to Python, a library or Plywise, and so not to the user."""
    return file.startswith((*_INSTALLED, "<frozen", "<string"))


def _source_of(path: Path) -> str:
    data = text.read_bytes(path, MAX_SOURCE_BYTES)
    try:
        return importlib.util.decode_source(data)
    except (SyntaxError, UnicodeError):
        return text.decode(data)


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _pickled(value: object, module: ModuleType | None) -> tuple[bytes, bytes]:
    """The pickle to send, and one to compare. The user's module goes by value if it can."""
    file = getattr(module, "__file__", None)
    if module and file and not is_installed(file) and module.__name__ in sys.modules:
        cloudpickle.register_pickle_by_value(module)
        try:
            with suppress(Exception):
                return pickling.dumps(value), _StablePickler.dumps(value)
        finally:
            cloudpickle.unregister_pickle_by_value(module)
    source = "".join(linecache.getlines(file or "")).encode(errors="replace")
    return pickling.dumps(value), _StablePickler.dumps(value) + source


class _StablePickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Leaves out what differs between two runs of one notebook: file names, lines, class ids."""

    @classmethod
    def dumps(cls, value: object) -> bytes:
        file = io.BytesIO()
        cls(file).dump(value)
        return file.getvalue()

    def reducer_override(self, value: object) -> object:
        if isinstance(value, CodeType):
            return tuple, ((value.co_code, value.co_consts, value.co_names),)
        reduced = super().reducer_override(value)
        if isinstance(value, type) and isinstance(reduced, tuple) and len(reduced) > 2:
            return type, (value.__name__,), *reduced[2:]
        return reduced
