"""Cuts PGN text, however untidy, into games and their tokens.

python-chess's own reader skips what it does not know and ends a game at a blank line, so it can
lose moves without a word. Here every character of a game lands in some token.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from plywise.errors import LimitError

MAX_NESTING = 200
MAX_GAME_TOKENS = 1_000_000

_DASH = "[-‐-―−]"
_TAG = r'\[[ \t]*(?P<name>\w{1,60})[ \t]*["“”](?P<value>[^\n]{0,2000}?)["“”][ \t]*\]'
_HALF = r"(?:1/2|½|0\.5)"
_ASSESSMENT = r"\+/?-|-/?\+|\+/?=|=/?\+|\+\+?|[=\#~∞±∓⩲⩱]|N"
_TOKEN = re.compile(
    rf"""\s*+(?:
      (?P<tag>{_TAG})
    | (?P<bad_tag>\[[^\n\]]*\]?)
    | (?P<comment>\{{(?:[^}}\n]++|\n(?![ \t]*\[\w+[ \t]+"))*+\}}|;[^\n]*)
    | (?P<open_comment>\{{(?:[^\n]++|\n(?![ \t]*\[\w+[ \t]+"))*+)
    | (?P<ignored>(?m:^%[^\n]*)|\(=\)|e\.p\.?|ep\b|,)
    | (?P<result>(?:1\ ?{_DASH}\ ?0|0\ ?{_DASH}\ ?1|1:0|0:1|{_HALF}\ ?{_DASH}\ ?{_HALF}|1/2)
                 (?![\w/-])|\*)
    | (?P<number>\d{{1,5}}[ ]*[.…]+|[1-9]\d{{0,4}}(?=\s)|[.…]+)
    | (?P<glyph>\$\d{{1,3}}(?!\d)|[!?]{{1,3}}|(?:{_ASSESSMENT})(?![^\s)]))
    | (?P<open>\()
    | (?P<close>\))
    | (?P<word>[^\s(){{\[;$!?,]+?(?=e\.p|[\s(){{\[;$!?,]|\Z)|\S)
    )""",
    re.VERBOSE,
)
_MOVE = r"(?:[KQRBN♔-♟]?[a-h]?[1-8]?[-x:]?[a-h][1-8](?:=?[QRBN])?|[O0]-[O0](?:-[O0])?)(?!\w)"
_NUMBERED_MOVE = re.compile(rf"(?<![\w.])\d{{1,4}} ?[.…]+[ .]{{0,6}}{_MOVE}", re.IGNORECASE)
_BARE_MOVES = re.compile(rf"(?:1 )?{_MOVE}[+#!?]*(?:[ \t]+{_MOVE}|[ \t]*$)", re.I | re.M)
_KNOWN_TAG = re.compile(
    r'(?m)^[ \t]*\[[ \t]*(?:event|white|black|result|fen|variant)[ \t]*["“”]', re.IGNORECASE
)
_LAST_COMMENT = re.compile(r"[ \t]*(\{[^}\n]*\})")
_BACKGAMMON = re.compile(r"\d\)\s+[1-6]-?[1-6]:|\(;\s*[A-Z]{2}\[")
_OTHER_RECORDS = re.compile(
    r"^[ \t]*game[ \t]*:[ \t]*(?:fanorona|minesweeper)|\b[a-i]\d[-–—][a-i]\d[aw]\b", re.I | re.M
)
"""A Fanorona paika, such as a1-a2, would pass for a chess move."""


class Token(NamedTuple):
    kind: str
    """The name of a group in `_TOKEN`."""
    text: str
    line: int


@dataclass
class RawGame:
    line: int
    tags: dict[str, str] = field(default_factory=dict)
    tokens: list[Token] = field(default_factory=list)

    def tag(self, name: str) -> str | None:
        """A tag's value, whatever the case of its name."""
        return next((value for key, value in self.tags.items() if key.lower() == name), None)


def looks_like_pgn(text: str) -> bool:
    head = text[:100_000]
    if _OTHER_RECORDS.search(head) and not _KNOWN_TAG.search(head):
        return False
    if _BACKGAMMON.search(head) and not _NUMBERED_MOVE.search(head):
        return False
    return bool(
        _KNOWN_TAG.search(head) or _NUMBERED_MOVE.search(head) or _BARE_MOVES.match(head.lstrip())
    )


def split(text: str) -> Iterator[RawGame]:
    """The games, lazily. Titles and other prose between them are passed over."""
    game: RawGame | None = None
    moves = depth = place = counted = 0
    line = 1
    while found := _TOKEN.match(text, place):
        kind = found.lastgroup or ""
        start, place = found.start(kind), found.end()
        line += text.count("\n", counted, start)
        counted = start
        if game and _starts_anew(game, found, moves, depth):
            yield game
            game = None
        if game is None:
            if kind in ("comment", "ignored"):
                continue
            tagged = kind == "tag" or (kind == "bad_tag" and '"' in found[kind])
            if not tagged and (beginning := _past_prose(text, start)) > start:
                place = beginning
                continue
            game, moves, depth = RawGame(line), 0, 0
        if kind == "tag":
            game.tags[found["name"]] = re.sub(r'\\(["\\])', r"\1", found["value"]).strip()
        elif kind != "ignored":
            game.tokens.append(Token(kind, found[kind], line))
        moves += kind in ("word", "result")
        depth = max(0, depth + (kind == "open") - (kind == "close"))
        if depth > MAX_NESTING:
            raise LimitError(f"line {line}: variations are nested over {MAX_NESTING} deep")
        if len(game.tokens) + len(game.tags) > MAX_GAME_TOKENS:
            raise LimitError(
                f"line {game.line}: a game has over {MAX_GAME_TOKENS:,} moves and notes"
            )
        if kind == "result" and depth == 0:
            if last_word := _LAST_COMMENT.match(text, place):
                game.tokens.append(Token("comment", last_word[1], line))
                place = last_word.end()
            yield game
            game = None
    if game:
        yield game


def _starts_anew(game: RawGame, found: re.Match[str], moves: int, depth: int) -> bool:
    if found["tag"]:
        return moves > 0 or found["name"] in game.tags
    if found["bad_tag"]:
        return moves > 0 and "\n" in found[0] and '"' in found[0]
    return found["number"] == "1." and moves > 1 and depth == 0 and "\n" in found[0]


def _past_prose(text: str, start: int) -> int:
    """Where moves begin on this line, or else where it ends."""
    end = text.find("\n", start)
    end = len(text) if end < 0 else end
    if _BARE_MOVES.match(text, start):
        return start
    numbered = _NUMBERED_MOVE.search(text, start, end)
    if numbered:
        return start if text[start : start + 2] == "1." else numbered.start()
    return end
