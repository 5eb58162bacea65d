"""Writes games as PGN."""

import re
from collections.abc import Mapping

import chess.pgn

from plywise import text

_STANDARD_NAMES = {
    name.lower(): name for name in (*chess.pgn.TAG_ROSTER, "FEN", "SetUp", "Variant")
}


def set_tags(game: chess.pgn.Game, tags: Mapping[str, str]) -> None:
    """Any text as a tag can hold it. The tags of the starting position are left to `game.setup`."""
    for name, value in tags.items():
        name = _STANDARD_NAMES.get(name.lower(), name)
        if re.fullmatch(r"[A-Za-z0-9][\w+#=:-]*", name, re.A) and name not in (
            "FEN",
            "SetUp",
            "Variant",
        ):
            game.headers[name] = text.printable(text.one_line(value))


def exported(game: chess.pgn.Game) -> str:
    return game.accept(chess.pgn.StringExporter(columns=80)) + "\n"
