"""Where data and caches live, and how files are written without ever being half there."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import platformdirs

from plywise.errors import StorageError


def data_folder() -> Path:
    """Holds what cannot be rebuilt: saved games, matches, training runs. It may not exist yet."""
    home = os.environ.get("PLYWISE_HOME")
    return Path(home) if home else platformdirs.user_data_path("plywise", appauthor=False)


def cache_folder() -> Path:
    """Holds what can be rebuilt: compiled code and tables. It may not exist yet."""
    home = os.environ.get("PLYWISE_HOME")
    return Path(home, "cache") if home else platformdirs.user_cache_path("plywise", appauthor=False)


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` only if the block ends without an error."""
    partial = path.parent / f".{path.name}.{secrets.token_hex(4)}.partial"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise StorageError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            partial.unlink()


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace `path` with `content`, whole or not at all. Text is written as UTF-8."""
    with atomic_file(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)
