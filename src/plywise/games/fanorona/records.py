"""Recorded games as text: lines of `Tag: value`, then the turns."""

from __future__ import annotations

import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from plywise import games
from plywise import text as texts
from plywise.base.review import Problem
from plywise.errors import InputError, LimitError
from plywise.game import Result
from plywise.games.fanorona.rules import BLACK, Position
from plywise.search import hooks

VERSION = "1"
SUFFIX = ".fan"
MAX_TURNS = 10_000

_SCORES = {"1-0": 1.0, "0-1": -1.0, "1/2-1/2": 0.0, "½-½": 0.0, "*": None}
_TAG = re.compile(r"([A-Za-z][A-Za-z ]{0,40}):(.*)")
_NUMBER = re.compile(r"^[0-9]{1,5}(?:[.)…]+|$)")
_DASHES = re.compile("[–—−]")
_OUR_TAG = re.compile(r"^[ \t]*game[ \t]*:[ \t]*fanorona", re.IGNORECASE | re.MULTILINE)
_CAPTURE = r"[a-i][1-9][-–—][a-i][1-9][aw]\b"
_FIRST_CAPTURE = re.compile(rf"^[ \t]*(?:1[.)]?[ \t]*)?{_CAPTURE}", re.IGNORECASE | re.MULTILINE)
_TURN = re.compile(r"(?:[0-9]{1,5}[.)…]* ?)?[a-z][0-9][-x]?[a-z][0-9]", re.IGNORECASE)
_LOOKED_AT = 2**16


@dataclass
class Record:
    tags: dict[str, str]
    positions: list[Position]
    """From the start to the end: one more than the moves."""
    moves: list[int] = field(default_factory=list)

    @property
    def players(self) -> list[str]:
        return [self.tags.get(side) or side for side in ("White", "Black")]


def recognises(text: str) -> bool:
    """A record names its game, or else starts with a capture."""
    head = text[:_LOOKED_AT]
    return bool(_OUR_TAG.search(head) or _FIRST_CAPTURE.search(head))


def score_text(result: Result | None) -> str:
    score = result.score if result else None
    written = next(written for written, value in _SCORES.items() if value == score)
    return f"{written} ({result.reason})" if result else written


def write(
    start: Position, tags: Mapping[str, str], turns: Sequence[str], comments: Sequence[str] = ()
) -> str:
    """One turn a line. `turns` are names, and each may have a comment."""
    notation = games.of(start).notation
    header = {"Game": start.game_name(), "Format": VERSION}
    header |= {tag: value for tag, value in tags.items() if tag not in (*header, "Start")}
    if start != notation.start():
        header["Start"] = notation.format(start)
    lines = [f"{tag}: {texts.printable(texts.one_line(value))}" for tag, value in header.items()]
    lines.append("")
    for index, turn in enumerate(turns):
        comment = f"  # {comments[index]}" if comments and comments[index] else ""
        lines.append(numbered(start, index, turn) + comment)
    return "\n".join([*lines, ""])


def numbered(start: Position, index: int, turn: str) -> str:
    """A turn with its number, which it shares with the reply: "3. a1-a2", then "3... b5-b4"."""
    number, side = divmod(index + start.player, 2)
    return f"{number + 1}{'...' if side == BLACK else '.'} {turn}"


@dataclass
class _Draft:
    """One game's text, each part with its line."""

    tags: dict[str, tuple[int, str]] = field(default_factory=dict)
    words: list[tuple[int, str]] = field(default_factory=list)
    closed: bool = False


def read(text: str) -> Iterator[Record | Problem]:
    """A game with a bad turn is kept up to that turn, and comes after its problem."""
    for number, draft in enumerate(_drafts(text), 1):
        replay = _Replay(draft)
        try:
            replay.run()
        except LimitError as error:
            raise LimitError(f"game {number}, line {replay.line}: {error}") from None
        except InputError as error:
            yield Problem(str(error), number, replay.line)
            if not (replay.record and replay.record.moves):
                continue
        assert replay.record
        yield replay.record


def _drafts(text: str) -> Iterator[_Draft]:
    draft, begun = _Draft(), False
    for number, raw in enumerate(io.StringIO(text), 1):
        line = texts.one_line(raw)
        turns = _DASHES.sub("-", line.partition("#")[0])
        if tagged := _TAG.fullmatch(line):
            tag = tagged[1].strip().capitalize()
            if draft.words or tag in draft.tags:
                yield draft
                draft = _Draft()
            draft.tags[tag], begun = (number, tagged[2].strip()), True
        elif begun or _TURN.match(turns):  # Whatever else comes first is a title.
            begun = True
            for word in turns.replace(",", " ").replace(";", " ").split():
                if draft.closed:
                    yield draft
                    draft = _Draft()
                draft.closed = word in _SCORES
                if word := _NUMBER.sub("", word).rstrip("?!"):
                    draft.words.append((number, word))
                if len(draft.words) > MAX_TURNS:
                    raise LimitError(f"line {number}: a game may have at most {MAX_TURNS:,} turns")
    if draft.tags or draft.words:
        yield draft


class _Replay:
    def __init__(self, draft: _Draft) -> None:
        self.draft = draft
        self.record: Record | None = None
        self.line = min(line for line, _ in [*draft.tags.values(), *draft.words[:1]])
        """Where the reading has got to."""

    def run(self) -> None:
        version = self._tag("Format", VERSION)
        if version != VERSION:
            raise InputError(f"the format is {texts.quoted(version)}, but this Plywise reads 1")
        name = self._tag("Game", "fanorona")
        if not name.lower().startswith("fanorona"):
            raise InputError(f"the game is {texts.quoted(name)}, not fanorona")
        notation = games.built_in(name).notation
        position = notation.read(self._tag("Start", "") or None)
        tags = {tag: value for tag, (_, value) in self.draft.tags.items()}
        self.record = record = Record(tags, [position])

        stood = Counter([position])
        for line, word in self.draft.words:
            self.line = line
            if word in _SCORES:
                self._check_score(notation, word)
                tags.setdefault("Result", word)
                break
            try:
                if stood[position] == hooks.repetitions(position):
                    raise InputError("the game is already drawn by threefold repetition")
                move = notation.parse_move(position, word)
            except InputError as error:
                label = numbered(record.positions[0], len(record.moves), "").strip()
                raise InputError(f"turn {label} {error}") from None
            position = position.play(move)
            record.moves.append(move)
            record.positions.append(position)
            stood[position] += 1
        self._check_score(notation, _DASHES.sub("-", self._tag("Result", "*")).partition(" ")[0])

    def _tag(self, name: str, default: str) -> str:
        self.line, value = self.draft.tags.get(name, (self.line, default))
        return value or default

    def _check_score(self, notation: Any, written: str) -> None:
        assert self.record
        if written not in _SCORES:
            raise InputError(f"{texts.quoted(written)} is no result: write 1-0, 0-1, 1/2-1/2 or *")
        *history, final = self.record.positions
        result = notation.result(final, history)
        if result and _SCORES[written] not in (None, result.score):
            raise InputError(f"the result is given as {written}, but it is {score_text(result)}")
