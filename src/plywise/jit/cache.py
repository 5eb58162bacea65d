"""Compiled kernels on disk. A cache that is missing, damaged or read-only only costs a compile."""

import hashlib
import pickle
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from plywise import paths
from plywise.errors import StorageError

_MAGIC = b"plywise kernel 1\n"
MAX_FILES = 2000
"""Each edit to a game's rules leaves files behind; past this the oldest go."""


class Compiled(NamedTuple):
    machine_code: bytes
    imports: list[str]
    """The symbols that the code takes from the process."""
    environments: dict[str, list[object]]
    """Python objects that the code uses, by the symbol through which it finds them."""
    portable: bool
    """False if the code holds addresses of this process, as it does for an array of over 1 MB."""


def _path(name: str, key: str) -> Path:
    label = "".join(char if char.isalnum() or char in "._" else "_" for char in name)
    return paths.cache_folder() / "kernels" / f"{label[-80:]}-{key}.bin"


def read(name: str, key: str) -> Compiled | None:
    try:
        data = _path(name, key).read_bytes()
    except OSError:
        return None
    checksum, body = data[len(_MAGIC) :][:32], data[len(_MAGIC) + 32 :]
    if not data.startswith(_MAGIC) or hashlib.sha256(key.encode() + body).digest() != checksum:
        return None
    return Compiled(*pickle.loads(body))


def write(name: str, key: str, compiled: Compiled) -> None:
    if not compiled.portable:
        return
    path = _path(name, key)
    with suppress(OSError, StorageError, pickle.PicklingError):
        body = pickle.dumps(tuple(compiled))
        paths.write_atomically(path, _MAGIC + hashlib.sha256(key.encode() + body).digest() + body)
        files = list(path.parent.glob("*.bin"))
        if len(files) > MAX_FILES:
            for old in sorted(files, key=lambda file: file.stat().st_mtime)[: MAX_FILES // 4]:
                old.unlink()
