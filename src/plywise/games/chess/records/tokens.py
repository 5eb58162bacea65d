"""Cuts PGN text, however untidy, into games and their tokens.

python-chess's own reader skips what it does not know and ends a game at a blank line, so it can
lose moves without a word. Here every character of a game lands in some token.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from plywise.errors import LimitError
from plywise.games.chess.records import glyphs

MAX_NESTING = 200
MAX_GAME_TOKENS = 1_000_000
_MAX_HEADER_TAGS = 200

_DASH = "[-‐-―−]"
_HALF = r"(?:1/2|½|0[.,]5)"
_TAG = (
    r'\[[ \t]*(?P<name>\w[\w+\#=:-]{0,60})[ \t]*["“”](?P<value>[^\n]{0,2000}?)["“”][ \t]*\]'
    r'(?![^\n\[{]{0,200}"[ \t]*\])'
)
_LINE_END = r'\n(?![ \t]*\[\w+[ \t]+")'
"""One that does not lead to a tag, where any open comment ends."""
_UNBRACED = rf"(?:[^{{}}\n\\]++|\\[{{}}]?|{_LINE_END})"
_COMMENT = (
    # Some programs write \} or a pair of braces inside a comment. Otherwise the first } ends it.
    rf"\{{(?:{_UNBRACED}|\{{{_UNBRACED}{{0,50}}+\}}){{0,400}}+\}}"
    rf"|\{{(?:[^}}\n]++|{_LINE_END})*+\}}|;[^\n]*"
)
_WORD_END = rf"\s(){{\[;$!?,{glyphs.SYMBOLS}"
_TOKEN = re.compile(
    rf"""\s*+(?:
      (?P<tag>{_TAG})
    | (?P<comment>{_COMMENT})
    | (?P<remark>\[(?:\#|%[^\n\]]{{1,200}})\]|\(\d+:\d\d[\d:.]*\))
    | (?P<bad_tag>\[[^\n\]]*\]?)
    | (?P<open_comment>\{{(?:[^\n]++|{_LINE_END})*+)
    | (?P<ignored>(?m:^%[^\n]*)|\((?:=|\+|e\.?p\.?)\)|e\.\ ?p\.?|ep\b|,)
    | (?P<result>(?:1\ ?{_DASH}\ ?0|0\ ?{_DASH}\ ?1|1:0|0:1|{_HALF}\ ?(?:{_DASH}|:)\ ?{_HALF}|1/2|½)
                 (?![\w/-])|\*)
    | (?P<number>\d{{1,5}}[ ]*[.…]+(?:[ ]*[.…]+|-(?!-))?|[1-9]\d{{0,4}}(?=\s)|[.…]+)
    | (?P<glyph>\$\d{{1,3}}(?!\d)|[!?]{{1,3}}|{glyphs.PATTERN})
    | (?P<open>\()
    | (?P<close>\))
    | (?P<word>[^{_WORD_END}]+?(?:\([A-Z]\)[+\#]?)?
               (?=e\.p|{glyphs.SUFFIX}|(?!\([A-Z]\))[{_WORD_END}]|\Z)|\S)
    )""",
    re.VERBOSE,
)
_PIECE = "(?:Кр|[A-ZА-ЯŞ♔-♟])"
_TARGET = rf"[a-hасе](?:[18](?:=?{_PIECE})?|[2-7])"
_MOVE = rf"(?:{_PIECE}?[a-h]?[1-8]?[-x:×х]?{_TARGET}|[O0]-[O0](?:-[O0])?)(?![\w-])"
MOVE = re.compile(_MOVE, re.IGNORECASE)
"""What looks like a move, in any language."""
_NUMBERED_MOVE = re.compile(rf"(?<![\w.])\d{{1,4}} ?[.…]+[-\s.…]{{0,6}}{_MOVE}", re.IGNORECASE)
_BARE_MOVES = re.compile(
    rf"(?:1 )?{_MOVE}[+#!?]*(?:,?[ \t]+{_MOVE}|[ \t]*(?:$|[{{($*;]))", re.IGNORECASE | re.MULTILINE
)
_BLANK_LINE = re.compile(r"\n[ \t]*\n")


class Token(NamedTuple):
    kind: str
    """The name of a group in `_TOKEN`, or "second_fen"."""
    text: str
    line: int


@dataclass
class RawGame:
    line: int
    tags: dict[str, str] = field(default_factory=dict)
    tokens: list[Token] = field(default_factory=list)
    main_line: list[str] = field(default_factory=list)
    """The words outside any variation."""
    after_prose: bool = False
    text: str = ""
    """Its part of the file."""

    def tag(self, name: str) -> str | None:
        """A tag's value, whatever the case of its name."""
        return next((value for key, value in self.tags.items() if key.lower() == name), None)

    def known(self, *names: str) -> str:
        """The value of the first of these tags that is more than a placeholder, or ""."""
        return next(filter(_is_known, (self.tag(name) or "" for name in names)), "")

    def set_tag(self, name: str, value: str, line: int) -> None:
        """Of a repeated tag the last value stands, unless it is only a placeholder."""
        if name.lower() == "fen" and self.contradicts(name, value):
            self.tokens.append(Token("second_fen", value, line))
        name = next((key for key in self.tags if key.lower() == name.lower()), name)
        if _is_known(value) or name not in self.tags:
            self.tags[name] = value

    def contradicts(self, name: str, value: str) -> bool:
        held = self.tag(name.lower()) or ""
        return _is_known(held) and _is_known(value) and held != value


def _is_known(value: str) -> bool:
    return bool(value.strip("?.*-"))


def _tag_value(found: re.Match[str]) -> str:
    return re.sub(r'\\(["\\])', r"\1", found["value"]).strip()


def split(text: str) -> Iterator[RawGame]:
    """The games, lazily. Titles and other prose between them are passed over."""
    game: RawGame | None = None
    ended = after_prose = False
    between: list[Token] = []
    """Comments that a blank line has parted from the last game."""
    depth = place = counted = 0
    first = last = between_start = between_end = 0
    """Where the game and those comments are in the text."""
    line = 1
    while found := _TOKEN.match(text, place):
        kind = found.lastgroup or ""
        start, place = found.start(kind), found.end()
        line += text.count("\n", counted, start)
        counted = start
        if kind == "ignored":
            continue
        token = Token(kind, found[kind], line)
        if game is None or ended or _starts_anew(game, found, depth):
            if kind == "comment":
                if game and not between and not _follows_blank_line(found):
                    game.tokens.append(token)
                    last = place
                elif len(between) < MAX_GAME_TOKENS:
                    between_start, between_end = between_start if between else start, place
                    between.append(token)
                continue
            tagged = kind == "tag" or (kind == "bad_tag" and '"' in token.text)
            if not tagged and (beginning := _past_prose(text, start)) > start:
                place, after_prose = beginning, True
                continue
            if game:
                if between and tagged and _follows_blank_line(found):
                    game.tokens, between, last = game.tokens + between, [], between_end
                game.text = text[first:last]
                yield game
            game = RawGame(line, tokens=between, after_prose=after_prose)
            first = between_start if between else start
            between, ended, after_prose, depth = [], False, False, 0
        if kind == "tag":
            game.set_tag(found["name"], _tag_value(found), line)
        elif not game.main_line and token.text == game.tag("result"):
            # A game that was never played has a result such as 0-0 or +/-.
            game.tokens.append(token._replace(kind="result"))
            ended = depth == 0
        else:
            game.tokens.append(token)
            if kind == "word" and depth == 0:
                game.main_line.append(token.text)
            ended = kind == "result" and depth == 0
        depth = max(0, depth + (kind == "open") - (kind == "close"))
        last = place
        _check_limits(game, depth, line)
    if game:
        game.tokens += between
        game.text = text[first : between_end if between else last]
        yield game


def _check_limits(game: RawGame, depth: int, line: int) -> None:
    if depth > MAX_NESTING:
        raise LimitError(f"line {line}: variations are nested over {MAX_NESTING} deep")
    if len(game.tags) > _MAX_HEADER_TAGS:
        raise LimitError(f"line {game.line}: a game has over {_MAX_HEADER_TAGS} tags")
    if len(game.tokens) > MAX_GAME_TOKENS:
        raise LimitError(f"line {game.line}: a game has over {MAX_GAME_TOKENS:,} moves and notes")


def _follows_blank_line(found: re.Match[str]) -> bool:
    return bool(_BLANK_LINE.search(found.string, found.start(), found.start(found.lastgroup or 0)))


def _starts_anew(game: RawGame, found: re.Match[str], depth: int) -> bool:
    """Whether a token begins the next game although this one has had no result."""
    plies = len(game.main_line)
    if found["tag"]:
        return plies > 0 or _starts_another_header(game, found)
    if found["bad_tag"]:
        return plies > 0 and "\n" in found[0] and '"' in found[0]
    if found["number"] != "1." or depth > 0 or "\n" not in found[0]:
        return False
    return plies > 1 or (plies == 1 and not game.tags and _follows_blank_line(found))


def _starts_another_header(game: RawGame, found: re.Match[str]) -> bool:
    """Tells a game with no moves, followed by the next, from a header that repeats some tags."""
    parted = _follows_blank_line(found)
    if not parted and found["name"] != next(iter(game.tags), None):
        return False
    contradictions = sum(
        game.contradicts(tag["name"], _tag_value(tag))
        for tag in islice(_header_from(found), _MAX_HEADER_TAGS)
    )
    return contradictions >= (1 if parted else 2)


def _header_from(first: re.Match[str]) -> Iterator[re.Match[str]]:
    found: re.Match[str] | None = first
    while found and found["tag"] and (found is first or not _follows_blank_line(found)):
        yield found
        found = _TOKEN.match(found.string, found.end())


def _past_prose(text: str, start: int) -> int:
    """Where moves begin on this line, or else where it ends."""
    end = text.find("\n", start)
    end = len(text) if end < 0 else end
    if _BARE_MOVES.match(text, start) or _NUMBERED_MOVE.match(text, start):
        return start
    numbered = _NUMBERED_MOVE.search(text, start, end)
    if numbered:
        return start if text[start : start + 2] == "1." else numbered.start()
    return end
