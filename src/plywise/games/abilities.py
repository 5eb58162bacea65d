"""The abilities that a game may register, a small protocol each, and what they return."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, Protocol

from plywise.game import Extensible, Json, Limit, MoveName, Request

if TYPE_CHECKING:
    from plywise.games.session import Session

Verdict = Literal["inaccuracy", "mistake", "blunder"]
Progress = Callable[[str, float, float], None]
"""Called with what is being done, how much of it is done, and how much there is."""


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
        return {key: value for key, value in vars(self).items() if key != "extra"} | self.extra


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
        answer = {key: value for key, value in vars(self).items() if key != "extra"}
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


class Trainer(Protocol):
    def train(
        self,
        options: Mapping[str, Any],
        seed: int,
        executor: Executor,
        workers: int,
        progress: Progress,
    ) -> Json:
        """Rebuilds weights or tables, resuming a stopped run. Returns a flat summary."""


class Trial(Protocol):
    """Measures a solver on a game for one player."""

    def setting(self, options: Mapping[str, Any]) -> Json:
        """What the win rate is a rate of: the board, the rules in force."""

    def play(self, request: Request, seeds: range, options: Mapping[str, Any]) -> list[bool]:
        """Plays a game for each seed, and tells which were won."""


class Player(Protocol):
    """Whatever can take a seat. Every `Analyst` is one."""

    def choose(self, session: Session, request: Request) -> str:
        """An action for `session.apply`."""

    def reset(self) -> None:
        """Forgets everything, so that the next game does not depend on the last."""

    def close(self) -> None: ...


class OutsidePlayers(Protocol):
    """Seats other programs."""

    scheme: str
    """What their names start with, such as "uci"."""

    def open(self, path: str, settings: Mapping[str, str]) -> Player: ...


@dataclass(frozen=True)
class Measurement:
    name: str
    work: int
    """Nodes, leaves or positions. The same on every machine, so it shows when a search changes."""
    unit: str
    seconds: float
    extra: Json = field(default_factory=dict)


class Benchmark(Protocol):
    def measure(self) -> Iterator[Measurement]:
        """A few seconds of fixed work for each of the game's engines, compiled beforehand."""
