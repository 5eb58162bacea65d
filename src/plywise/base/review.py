"""What a reviewer does, and the judged games that it returns."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from enum import IntEnum
from typing import Any, Literal, Protocol

from plywise.game import Extensible, Json, Limit, MoveName, Progress

AnyRecord = Any
"""One game as its reviewer has read it, in any form that pickles."""

Verdict = Literal["inaccuracy", "mistake", "blunder"]
PLURALS: dict[Verdict, str] = {
    "inaccuracy": "inaccuracies",
    "mistake": "mistakes",
    "blunder": "blunders",
}


class Evidence(IntEnum):
    """How sure a reviewer is that a text is in its format. The surest reviewer gets the text."""

    NONE = 0
    WEAK = 1
    """Moves or tags that another game's file could hold too."""
    DISTINCT = 2
    """Notation that is this game's alone."""
    CERTAIN = 3
    """The format's own header, and its moves."""


@dataclass(frozen=True)
class Problem:
    """Something wrong in a file. The rest of the file is still used."""

    message: str
    """Says what is wrong and names the move, if there is one."""
    game: int | None = None
    """From 1, in the file's order."""
    line: int | None = None


@dataclass(frozen=True)
class ReviewedMove(Extensible):
    move: MoveName
    best: MoveName | None
    loss: float
    verdict: Verdict | None
    player: int
    """An index into the game's `players`."""
    label: str
    """The move for people, with its number: "12... Nf6"."""
    position: str
    """Before the move."""
    advantage: float
    """After the move, from -1 to 1 for `players[0]`: the evaluation graph."""
    best_label: str = ""
    comment: str = ""
    """In words, what was lost or missed."""

    def to_json(self) -> Json:
        return {key.name: getattr(self, key.name) for key in fields(ReviewedMove)[1:]} | self.extra


@dataclass(frozen=True)
class ReviewedGame(Extensible):
    game: str
    """The name that `plywise.games.find` takes for this game's positions."""
    players: list[str]
    moves: list[ReviewedMove]
    summary: list[Json]
    """One flat table of figures for each player."""
    final: str
    """The position after the last move."""
    title: str = ""

    def to_json(self) -> Json:
        answer = {key.name: getattr(self, key.name) for key in fields(ReviewedGame)[1:]}
        return answer | {"moves": [move.to_json() for move in self.moves]} | self.extra


def tally(moves: Sequence[ReviewedMove]) -> Json:
    """How many moves there are, and how many of them earned each verdict."""
    verdicts = [move.verdict for move in moves]
    return {"moves": len(moves)} | {plural: verdicts.count(one) for one, plural in PLURALS.items()}


class Converter(Protocol):
    """The `converter` ability, of a game whose records also come as binary files."""

    def convert(self, name: str, data: bytes) -> str | None:
        """The file as a record in text, or None if it is not this game's. Raises InputError."""


class Reviewer(Protocol):
    """Reads and judges recorded games."""

    suffix: str
    """Of the files that `annotate` writes."""

    def recognises(self, text: str) -> Evidence:
        """Looks only for this game's formats. A record with a `Game:` tag never needs it."""

    def read(self, text: str, options: Mapping[str, object]) -> Iterator[AnyRecord | Problem]:
        """Yields records and problems, lazily, in the file's order."""

    def judge(
        self,
        record: AnyRecord,
        limit: Limit,
        options: Mapping[str, object],
        progress: Progress | None = None,
    ) -> ReviewedGame:
        """Judges every move. An unset limit means the game's usual effort for a review.

        `progress` is called after each move, and may raise to end the review.
        """

    def totals(self, games: Sequence[ReviewedGame]) -> Json:
        """Keys for the file as a whole, such as the `score` of a match."""

    def annotate(self, record: AnyRecord, review: ReviewedGame) -> str:
        """The record with its judgements written in."""
