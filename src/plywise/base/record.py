"""The one writer and reader of Plywise's own records: lines of `Tag: value`, then the actions.

A file may hold several games. All after a "#" is a comment. Format 1 lists what the players did,
so its dice follow only from the `Seed` tag. Format 2 adds a line such as `chance 4` for each throw.
A record names its game, but nothing here finds or loads one.
"""

from __future__ import annotations

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from plywise import text as texts
from plywise.base.entry import Variant
from plywise.errors import InputError
from plywise.game import CHANCE

FORMATS = ("1", "2")
USUAL_START = "usual"
CHANCE_WORD = "chance "
SCORES = {"1-0": 1.0, "0-1": -1.0, "1/2-1/2": 0.0, "½-½": 0.0, "*": None}

_SEATS = ("First player", "Second player")
_TAG = re.compile(r"([A-Za-z][A-Za-z _-]{0,40}):(.*)")
_GAME_TAG = re.compile(r"^[ \t]*game[ \t]*:[ \t]*(\S.*)", re.IGNORECASE | re.MULTILINE)
_FORMAT_TAG = re.compile(r"^[ \t]*format[ \t]*:[ \t]*[0-9]+[ \t]*$", re.IGNORECASE | re.MULTILINE)
_SCORE = re.compile(r"[-+]?[0-9]+(?:\.[0-9]+)?(?:e[-+][0-9]+)?")
DASHES = re.compile("[–—−]")


class Line(NamedTuple):
    number: int
    text: str
    """Without its comment."""
    whole: str
    """With it, for a game that has "#" in the name of a move."""


@dataclass
class TaggedRecord:
    """One game's text, not yet checked against any rules."""

    number: int
    """From 1, in the file's order."""
    line: int
    tags: dict[str, str] = field(default_factory=dict)
    """Names are spelt as in "First click", however they were typed."""
    actions: list[Line] = field(default_factory=list)
    repeated: list[str] = field(default_factory=list)
    """Tags that were given two different values."""

    def check(self) -> None:
        """Refuses a header that is ambiguous, or from a later Plywise."""
        if self.repeated:
            raise InputError(f"it gives {self.repeated[0]} twice; keep one of the lines")
        if (version := self.tags.get("Format") or FORMATS[0]) not in FORMATS:
            known = " and ".join(FORMATS)
            raise InputError(f"its format is {texts.quoted(version)}; this Plywise reads {known}")


def write(game: str, tags: Mapping[str, str | None], lines: Sequence[str]) -> str:
    """In the oldest format that holds the game. Tags without a value are left out."""
    version = FORMATS[any(line.startswith(CHANCE_WORD) for line in lines)]
    header: dict[str, str | None] = {"Game": game, "Format": version}
    header |= {tag: value for tag, value in tags.items() if value and tag not in header}
    written = [f"{tag}: {texts.printable(texts.one_line(str(header[tag])))}" for tag in header]
    return "\n".join([*written, "", *lines, ""])


def game_tag(game: Variant) -> str:
    """A user's game is never mistaken for a built-in one, and its folder is nobody's business."""
    if ".py" not in game.name.lower() and not (game.position_class and game.name.isidentifier()):
        return game.name
    file = re.split(r"[/\\]", game.name)[-1].rpartition(":")[0]
    return f"{file or 'FILE.py'}:{game.entry.title}"


def action_line(name: str, player: int, comment: str = "") -> str:
    return CHANCE_WORD * (player == CHANCE) + name + (f"  # {comment}" if comment else "")


def read(text: str, first_action: re.Pattern[str] | None = None) -> Iterator[TaggedRecord]:
    """The games, lazily. Text above the first tag is a title, unless `first_action` matches it."""
    record, after_tag = None, False
    for number, raw in enumerate(io.StringIO(text), 1):
        line = texts.one_line(raw)
        name, value = _tag(line, after_tag)
        after_tag = bool(name)
        if name:
            if record and (record.actions or (name == "Game" and name in record.tags)):
                yield record
                record = TaggedRecord(record.number + 1, number)
            record = record or TaggedRecord(1, number)
            if record.tags.setdefault(name, value) != value:
                record.repeated.append(name)
        elif action := line.partition("#")[0].strip():
            if record or (first_action and first_action.match(action)):
                record = record or TaggedRecord(1, number)
                record.actions.append(Line(number, action, line))
    if record:
        yield record


def _tag(line: str, after_tag: bool) -> tuple[str, str]:
    """A line's tag and value. Outside a header, "take:3" is a move."""
    if not (found := _TAG.fullmatch(line)):
        return "", ""
    name = re.sub("[ _-]+", " ", found[1].strip()).capitalize()
    is_tag = after_tag or name == "Game" or line[0].isupper() or found[2][:1] in ("", " ")
    return (name, found[2].strip()) if is_tag else ("", "")


def states_format(text: str) -> bool:
    """Whether the text has both the tags with which `write` begins."""
    return bool(_GAME_TAG.search(text) and _FORMAT_TAG.search(text))


def by_game(text: str) -> dict[str, str]:
    """The text of each game that a file names, with others' lines blank to keep the numbering."""
    names = {texts.one_line(name) for name in _GAME_TAG.findall(text)}
    if len(names) <= 1:
        return dict.fromkeys(names, text)
    lines, records = text.split("\n"), list(read(text))
    parts: dict[str, list[str]] = {}
    name = min(names)
    for record, end in zip(records, [*(one.line - 1 for one in records[1:]), None], strict=True):
        name = record.tags.get("Game") or name
        part = parts.setdefault(name, [])
        part += [""] * (record.line - 1 - len(part)) + lines[record.line - 1 : end]
    return {name: "\n".join(part) for name, part in parts.items()}


def player_tags(players: Sequence[str]) -> dict[str, str]:
    """`Players: Ann - Ben`, and a tag for each if that line could be read in two ways."""
    tags = {"Players": " - ".join(players)}
    if tags["Players"].split(" - ") != list(players):
        tags |= zip(_SEATS, players, strict=False)
    return tags


def players_of(tags: Mapping[str, str], sides: Sequence[str]) -> list[str]:
    """From `player_tags`, or from tags named after the sides, or else the sides' own names."""
    listed = [*tags.get("Players", "").split(" - ", len(sides) - 1), ""]
    return [
        tags.get(seat) or tags.get(side.capitalize()) or name or side
        for seat, side, name in zip(_SEATS, sides, listed, strict=False)
    ]


def result_text(score: float | None) -> str:
    """A score for player 0 as chess writes it: 1-0, 0-1, 1/2-1/2 or *."""
    sign = score and (1.0 if score > 0 else -1.0)
    return next(written for written, value in SCORES.items() if value == sign)


def score_of(written: str) -> float | None:
    """The score for player 0 in a `Result` tag, such as "1-0" or "-1 (resignation)"."""
    word = DASHES.sub("-", written).partition(" ")[0] or "*"
    if word not in SCORES and not _SCORE.fullmatch(word):
        raise InputError(f"{texts.quoted(word)} is no result: write 1-0, 0-1, 1/2-1/2 or *")
    return SCORES[word] if word in SCORES else float(word)
