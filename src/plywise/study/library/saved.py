"""What a saved game consists of. Its setup and its actions decide everything else."""

from dataclasses import dataclass, field
from typing import Literal

from plywise.game import Json, Result

Help = Literal["undo", "hint", "analysis", "known board"]


@dataclass(frozen=True)
class Seat:
    """Who plays one side. All but `kind` concerns an engine."""

    kind: Literal["human", "engine"] = "human"
    algorithm: str = "engine"
    level: int | None = None
    depth: int | None = None
    seconds: float = 1.0
    player: str | None = None
    """The name of a player given to `plywise serve`, who moves in place of the algorithm."""


@dataclass(frozen=True)
class TimeControl:
    """In seconds, for each player."""

    initial: float
    increment: float = 0.0


@dataclass(frozen=True)
class Setup:
    """All that is settled before the first action."""

    game: str
    seats: tuple[Seat, ...]
    seed: int
    start: str | None = None
    options: Json = field(default_factory=dict)
    clock: TimeControl | None = None
    tutor: bool = False
    same_board: tuple[str, Json] | None = None
    """The start and options that replay an earlier game's hidden board. No page is sent them."""

    @classmethod
    def from_json(cls, fields: Json) -> "Setup":
        seats = tuple(Seat(**seat) for seat in fields["seats"])
        clock = fields["clock"] and TimeControl(**fields["clock"])
        return cls(**{**fields, "seats": seats, "clock": clock})


@dataclass(frozen=True)
class Action:
    player: int
    text: str
    """In the form that `LiveGame.act` takes."""
    label: str
    seconds: float
    """How long the player took over it."""


@dataclass(frozen=True)
class Hold:
    """Why nobody may move, and no clock runs."""

    kind: Literal["pause", "tutor", "warning"]
    """A "tutor" has yet to look at the last move; a "warning" is what it then found."""
    judgement: Json | None = None


@dataclass(frozen=True)
class SavedGame:
    id: int
    revision: int
    """Rises with every change. A change made on the strength of an older one is refused."""
    setup: Setup
    players: tuple[str, ...]
    played: int
    """How many of the actions stand. Any after them were undone, and can be redone."""
    result: Result | None
    created: float
    updated: float
    """Seconds since 1970."""
    helped: tuple[str, ...]
    """The kinds of `Help` used, in a game without an opponent."""
    hold: Hold | None
    spent: float
    """The seconds that the present turn had taken when they were last stored."""
