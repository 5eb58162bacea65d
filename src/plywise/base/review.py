"""What a reviewer does, and the judged games that it returns."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Literal, Protocol

from plywise.game import Extensible, Json, Limit, MoveName, Progress

if TYPE_CHECKING:
    pass

Verdict = Literal["inaccuracy", "mistake", "blunder"]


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


class Reviewer(Protocol):
    """Reads and judges recorded games. A record is one game, in any form that pickles."""

    suffix: str
    """Of the files that `annotate` writes."""

    def recognises(self, text: str) -> bool:
        """Whether the text is in one of this game's formats. A file's name is never asked."""

    def read(self, text: str) -> Iterator[Any | Problem]:
        """Yields records and problems, lazily, in the file's order."""

    def judge(
        self,
        record: Any,
        limit: Limit,
        options: Mapping[str, Any],
        progress: Progress | None = None,
    ) -> ReviewedGame:
        """Judges every move. An unset limit means the game's usual effort for a review.

        `progress` is called after each move, and may raise to end the review.
        """

    def totals(self, games: Sequence[ReviewedGame]) -> Json:
        """Keys for the file as a whole, such as the `score` of a match."""

    def annotate(self, record: Any, review: ReviewedGame) -> str:
        """The record with its judgements written in."""
