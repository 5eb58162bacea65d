"""File formats that Plywise knows of and does not read, with how to get one that it does."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath
from typing import NamedTuple

from plywise.errors import InputError


class ForeignFormat(NamedTuple):
    what: str
    advice: str
    suffixes: str
    magic: tuple[bytes, ...] = ()
    """What such a file starts with, whatever its name."""


_AS_PGN = "open it there and save or export the games as PGN"
_AS_MAT = "open it there and export the match as a .mat or text file"

FORMATS = (
    ForeignFormat(
        "an eXtreme Gammon position",
        "open it in XG, copy it with Ctrl+C, and paste or save that text, which holds the XGID",
        ".xgp",
    ),
    ForeignFormat(
        "an eXtreme Gammon file",
        "open it in XG and export the match as text (.txt or .mat), or copy a position's XGID",
        ".xg",
        (b"RGMH",),
    ),
    ForeignFormat("a BGBlitz match", _AS_MAT, ".bgf"),
    ForeignFormat("a Snowie or Jellyfish file", _AS_MAT, ".snw .gam .pos"),
    ForeignFormat(
        "part of a ChessBase database",
        _AS_PGN,
        ".cbh .cbg .cba .cbp .cbt .cbc .cbs .cbe .cbj .cbf .cbi .cbv .cbz .cbone .2cbh .2cbg .2cbz",
    ),
    ForeignFormat("part of a Scid database", _AS_PGN, ".si3 .si4 .si5 .sg3 .sg4 .sg5 .sn4 .sn5"),
    ForeignFormat("a Chess Assistant database", _AS_PGN, ".cdp"),
    ForeignFormat(
        "a Minesweeper Clone replay",
        "use the .avf of Minesweeper Arbiter, the .rmv of Viennasweeper or the .evf of "
        "Metasweeper, which can open this file and save it as .evf",
        ".mvf",
    ),
    ForeignFormat("a RenLib library", "open it there and export the games as SGF", ".lib"),
    ForeignFormat(
        "a compressed archive",
        "unpack it, and give the files that were inside",
        ".zip .gz .bz2 .zst .xz .7z .rar",
        (
            b"PK\3\4",
            b"\x1f\x8b",
            b"BZh91AY",
            b"\x28\xb5\x2f\xfd",
            b"\xfd7zXZ",
            b"7z\xbc",
            b"Rar!\x1a",
        ),
    ),
)


@contextmanager
def naming_foreign_formats(name: str, data: bytes) -> Iterator[None]:
    """Goes round the reading of a file, and refuses one in a foreign format by that format's name.

    A suffix alone does not condemn a file of text that the block can read.
    """
    suffix = PurePath(name).suffix.lower()
    named = next((one for one in FORMATS if suffix in one.suffixes.split()), None)
    marked = next((one for one in FORMATS if data.startswith(one.magic)), None)
    found = named or marked
    try:
        if not (marked or (named and b"\0\0\0\0" in data[:4096])):
            yield
            return
    except InputError:
        if not found:
            raise
    assert found
    raise InputError(f"{name} is {found.what}, which Plywise does not read; {found.advice}")
