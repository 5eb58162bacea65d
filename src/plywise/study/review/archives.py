"""Opens zip archives, such as the library's own export of several games."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePath, PurePosixPath

from plywise import text as texts
from plywise.errors import InputError, LimitError
from plywise.study.review.sources import Source, Upload, name_of

MAX_MEMBERS = 100_000


def unpacked(source: Source) -> Iterator[Source]:
    """The files in an archive, one at a time; any other file as it is. Raises InputError."""
    if not _is_archive(source):
        yield source
        return
    name = name_of(source)
    try:
        with zipfile.ZipFile(_file(source)) as archive:
            for member in _members(archive, name):
                yield Upload(f"{name}/{texts.printable(member.filename)}", archive.read(member))
    except InputError:
        raise
    except Exception as error:  # Each compression, and a password, fails in its own way.
        raise InputError(f"{name} cannot be unpacked: {error}") from None


def unpacked_size(source: Source) -> int:
    """0 for a pipe, and for a file that will turn out to be unreadable."""
    try:
        if _is_archive(source):
            with zipfile.ZipFile(_file(source)) as archive:
                return sum(member.file_size for member in _members(archive, name_of(source)))
        return len(source.data) if isinstance(source, Upload) else Path(source).stat().st_size
    except Exception:
        return 0


def _file(source: Source) -> io.BytesIO | Path:
    return io.BytesIO(source.data) if isinstance(source, Upload) else Path(source)


def _is_archive(source: Source) -> bool:
    """By its suffix, since documents and several foreign formats are zip archives inside."""
    return PurePath(name_of(source)).suffix.lower() == ".zip"


def _members(archive: zipfile.ZipFile, name: str) -> list[zipfile.ZipInfo]:
    members = [
        member
        for member in archive.infolist()
        if not member.is_dir()
        and not any(part.startswith(".") for part in PurePosixPath(member.filename).parts)
    ]
    if len(members) > MAX_MEMBERS or sum(one.file_size for one in members) > texts.MAX_FILE_BYTES:
        raise LimitError(
            f"{name} holds over {texts.MAX_FILE_BYTES // 2**20} MB or {MAX_MEMBERS:,} files; "
            "unpack it, and give the files that were inside"
        )
    if not members:
        raise InputError(f"{name} is an empty archive")
    return members
