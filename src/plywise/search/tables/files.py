"""One file for a game's tables: three lines of text, then their bytes in the order of the numbers.

    plywise tables 1
    the game's title for them, which changes with its rules or its numbering
    each table's CRC-32, in hexadecimal

A table is believed only if its checksum is right. Damage to one leaves the others usable.
"""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from plywise import jit, paths
from plywise.search.tables.retrograde import Table

VERSION = 1
_MAX_LINE = 2**16


class Stored(NamedTuple):
    results: jit.Array
    """Mapped from the file, and read-only. It may end short of a table that is not sound."""
    sound: list[bool]
    """For each table that the file claims to hold."""


def read(path: Path, title: str, tables: Sequence[Table]) -> Stored:
    """A file that is missing, unreadable or of another version holds nothing."""
    nothing, head = Stored(np.empty(0, np.int8), []), _head(title)
    try:
        with path.open("rb") as file:
            if file.read(len(head)) != head:
                return nothing
            checksums = file.readline(_MAX_LINE).split()
            results = np.asarray(np.memmap(file, np.int8, "r", offset=file.tell()))
    except (OSError, ValueError):
        return nothing
    claims = zip(tables, checksums, strict=False)
    return Stored(results, [_checksum(results, table) == claim for table, claim in claims])


def write(path: Path, title: str, tables: Sequence[Table], results: jit.Array) -> None:
    with paths.atomic_file(path) as file:
        file.write(_head(title))
        file.write(b" ".join(_checksum(results, table) for table in tables) + b"\n")
        file.write(results[: tables[-1].stop].data)


def _head(title: str) -> bytes:
    return f"plywise tables {VERSION}\n{title}\n".encode()


def _checksum(results: jit.Array, table: Table) -> bytes:
    return b"%08x" % zlib.crc32(results[table.start : table.stop].data)
