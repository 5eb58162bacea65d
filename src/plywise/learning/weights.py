"""The file of named arrays that holds weights, checkpoints and samples, and says what made them.

It is a NumPy archive or, under a name that ends in .json, JSON with one array a line. Version 1 had
no `about`, and in JSON each game marked the version in its own way.
"""

import io
import json
import subprocess
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from pathlib import Path

import numpy as np
import numpy.typing as npt

from plywise import paths, text
from plywise.errors import InputError
from plywise.game import Json
from plywise.jit import Array

FORMAT = 2
MAX_BYTES = 2**30
Arrays = Mapping[str, Array]

_DAMAGE = (
    *(OSError, ValueError, TypeError, KeyError, EOFError, RuntimeError, MemoryError),
    *(OverflowError, AttributeError, zipfile.BadZipFile, zlib.error),
)


@dataclass(frozen=True)
class Weights:
    arrays: Arrays
    about: Json = field(default_factory=dict)
    """`game`, `command`, `seed` and `commit`, and whatever else the trainer noted."""
    source: str = ""
    """What an error calls the file."""

    def array(
        self, name: str, shape: tuple[int, ...], dtype: npt.DTypeLike, largest: float = 1e4
    ) -> Array:
        """One array, if it has that shape and no weight beyond ±`largest`."""
        values = self.arrays.get(name)
        if values is None or values.shape != shape or values.dtype.kind not in "iuf":
            size = "×".join(map(str, shape))
            raise InputError(
                f"{self.source} has no {size} numbers for {name!r}; "
                "give weights that `plywise train` wrote for this game"
            )
        if not (np.abs(values.astype(np.float64)) <= largest).all():
            raise InputError(f"{self.source} must have numbers within ±{largest:g} for {name!r}")
        return np.ascontiguousarray(values, dtype)

    def origin(self) -> Json:
        """What a run that goes on from these weights notes of them."""
        return {"checksum": checksum(self.arrays)} | self.about

    def write(self, path: Path) -> None:
        if path.suffix.lower() == ".json":
            lists = {name: values.tolist() for name, values in self.arrays.items()}
            lines = [
                f"{json.dumps(name)}: {json.dumps(value, separators=(',', ':'))}"
                for name, value in ({"format": FORMAT, "about": self.about} | lists).items()
            ]
            paths.write_atomically(path, "{\n" + ",\n".join(lines) + "\n}\n")
            return
        about = np.array(json.dumps(self.about))
        with paths.atomic_file(path) as file:
            np.savez(file, allow_pickle=False, format=np.array(FORMAT), about=about, **self.arrays)


def checksum(arrays: Arrays) -> int:
    return zlib.crc32(b"".join(values.tobytes() for values in arrays.values()))


def read(path: Path, game: str | None = None) -> Weights:
    """A file of any version. One that names another game than `game`, at any size, is refused."""
    content = text.read_bytes(path, MAX_BYTES)
    try:
        version, about, arrays = (_archive if content.startswith(b"PK") else _json)(content)
        owner = str(about.get("game", game))
    except _DAMAGE as error:
        raise InputError(f"{path} is damaged, or holds no weights from `plywise train`") from error
    if version > FORMAT:
        raise InputError(f"{path} is in format {version}, which needs a newer Plywise")
    if game and owner.partition(":")[0] != game:
        raise InputError(f"{path} holds weights for {text.quoted(owner)}, not for {game}")
    return Weights(arrays, about, str(path))


def _archive(content: bytes) -> tuple[int, Json, Arrays]:
    with np.lib.npyio.NpzFile(io.BytesIO(content)) as file:
        arrays = {key: np.asarray(file[key]) for key in file}
    return int(arrays.pop("format")), json.loads(str(arrays.pop("about", "{}"))), arrays


def _json(content: bytes) -> tuple[int, Json, Arrays]:
    stored = json.loads(text.decode(content))
    arrays = {name: np.array(value) for name, value in stored.items() if isinstance(value, list)}
    if isinstance(stored.get("format"), int):
        return stored["format"], stored["about"], arrays
    return 1, {name: value for name, value in stored.items() if name not in arrays}, arrays


@cache
def commit() -> str:
    """The commit of the running source, or failing that the release."""
    root = Path(__file__).parents[3]
    with suppress(OSError, subprocess.SubprocessError):
        if (root / "src" / "plywise").is_dir() and (root / ".git").exists():
            ask = ["git", "describe", "--always", "--dirty", "--exclude=*"]
            return subprocess.check_output(ask, cwd=root, text=True, timeout=30).strip()
    installed = metadata.distribution("plywise")
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    return str(origin.get("vcs_info", {}).get("commit_id", f"release {installed.version}"))
