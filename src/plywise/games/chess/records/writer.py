"""Writes games as PGN."""

import re
from collections.abc import Mapping

import chess.pgn

from plywise import text

START_TAGS = ("FEN", "SetUp", "Variant")
_STANDARD_NAMES = {name.lower(): name for name in (*chess.pgn.TAG_ROSTER, *START_TAGS)}
_BRACES = str.maketrans("{}", "()")


class Exporter(chess.pgn.StringExporter):
    """Keeps what PGN cannot hold in a comment readable, for other programs too."""

    def visit_comment(self, comment: str | list[str]) -> None:
        comments = [comment] if isinstance(comment, str) else comment
        # A line that starts with [ or % would be taken for a tag or an escape.
        safe = (re.sub(r"\n\s*+(?=[\[%])", " ", one.translate(_BRACES)) for one in comments)
        super().visit_comment(list(safe))


def set_tags(game: chess.pgn.Game, tags: Mapping[str, str]) -> None:
    """Any text as a tag can hold it. The tags of the starting position are left to `game.setup`."""
    for name, value in tags.items():
        name = _STANDARD_NAMES.get(name.lower(), name)
        if re.fullmatch(r"[A-Za-z0-9][\w+#=:-]*", name, re.A) and name not in START_TAGS:
            is_iso_date = name == "Date" and re.fullmatch(r"\d{4}-\d\d-\d\d", value)
            value = value.replace("-", ".") if is_iso_date else value
            game.headers[name] = text.printable(text.one_line(value))


def exported(game: chess.pgn.Game) -> str:
    return game.accept(Exporter(columns=80)) + "\n"
