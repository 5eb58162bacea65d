"""What a saved game consists of. Its setup and its actions decide everything else."""

from dataclasses import dataclass, field
from typing import Literal

from plywise.game import Json, Result


@dataclass(frozen=True)
class Seat:
    """Who plays one side. All but `kind` concerns an engine."""

    kind: Literal["human", "engine"] = "human"
    algorithm: str = "engine"
    level: int | None = None
    depth: int | None = None
    seconds: float = 1.0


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
class SavedGame:
    id: int
    revision: int
    """Rises with every change. A change made on the strength of an older one is refused."""
    setup: Setup
    players: tuple[str, ...]
    played: int
    """How many of the actions stand. Any after them were undone, and can be redone."""
    result: Result | None
    updated: float
    """Seconds since 1970."""
