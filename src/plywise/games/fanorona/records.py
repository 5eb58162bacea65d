"""What Fanorona's records add to `Tag: value`: numbered turns, and results as in chess."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from plywise import games
from plywise.base import record
from plywise.base.record import DASHES, SCORES, Line, TaggedRecord
from plywise.base.review import Problem
from plywise.base.reviewer import RecordReviewer
from plywise.errors import PositionError
from plywise.game import Result
from plywise.games.fanorona.rules import BLACK, Position

SUFFIX = ".fan"

_NUMBER = re.compile(r"^[0-9]{1,5}(?:[.)…]+|$)")
_CAPTURE = r"[a-i][1-9][-–—][a-i][1-9][aw]\b"
_FIRST_CAPTURE = re.compile(rf"^[ \t]*(?:1[.)]?[ \t]*)?{_CAPTURE}", re.IGNORECASE | re.MULTILINE)
_TURN = re.compile(r"(?:[0-9]{1,5}[.)…]* ?)?[a-z][0-9][-–—−x]?[a-z][0-9]", re.IGNORECASE)
_LOOKED_AT = 2**16


def starts_with_capture(text: str) -> bool:
    return bool(_FIRST_CAPTURE.search(text[:_LOOKED_AT]))


def position_reached(text: str) -> str | None:
    """The position at the end of a recorded game, or None if the text is no record."""
    named = record.by_game(text)
    if not (named or starts_with_capture(text)):
        return None
    reviewer = RecordReviewer(games.built_in(next(iter(named), "fanorona")))
    first, *others = islice((one for game in split(text) for one in reviewer.checked(game)), 2)
    if isinstance(first, Problem):
        raise PositionError(f"line {first.line}: {first.message}")
    if others:
        raise PositionError("the file holds several games; put one in a file of its own")
    return reviewer.notation.format(reviewer.positions(first)[-1])


def score_text(result: Result | None) -> str:
    return f"{record.result_text(result.score)} ({result.reason})" if result else "*"


def write(start: Position, tags: Mapping[str, str], turns: Sequence[str]) -> str:
    notation = games.of(start).notation
    header = {**tags, "Start": None if start == notation.start() else notation.format(start)}
    lines = [numbered(start, index, turn) for index, turn in enumerate(turns)]
    return record.write(start.game_name(), header, lines)


def numbered(start: Position, index: int, turn: str) -> str:
    """A turn with its number, which it shares with the reply: "3. a1-a2", then "3... b5-b4"."""
    number, side = divmod(index + start.player, 2)
    return f"{number + 1}{'...' if side == BLACK else '.'} {turn}"


def split(text: str) -> Iterator[TaggedRecord]:
    """The games, each with one turn an action. A result among the turns ends a game."""
    count = 0
    for tagged in record.read(text, _TURN):
        count += 1
        game, closed = replace(tagged, number=count, actions=[]), False
        for line in tagged.actions:
            for word in DASHES.sub("-", line.text).replace(",", " ").replace(";", " ").split():
                if closed:
                    yield game
                    count += 1
                    game = TaggedRecord(count, line.number)
                if closed := word in SCORES:
                    game.tags.setdefault("Result", word)
                elif turn := _NUMBER.sub("", word).rstrip("?!"):
                    game.actions.append(Line(line.number, turn, turn))
        yield game
