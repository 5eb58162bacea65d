"""How a player did in one part of their play: a phase, a kind of error, an opening."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

from plywise.game import Json


@dataclass(frozen=True)
class Topic:
    dimension: str
    name: str
    games: int
    """In which it came up."""
    games_with_errors: int
    decisions: int
    loss: float
    inaccuracies: int
    mistakes: int
    blunders: int

    @classmethod
    def total(cls, dimension: str, name: str, parts: Sequence["Topic"]) -> "Topic":
        return cls(
            dimension, name, *map(sum, zip(*(astuple(one)[2:] for one in parts), strict=True))
        )

    @property
    def errors(self) -> int:
        return self.inaccuracies + self.mistakes + self.blunders

    def to_json(self) -> Json:
        counts = ("games", "decisions", "inaccuracies", "mistakes", "blunders", "errors")
        return (
            {self.dimension: self.name}
            | {key: getattr(self, key) for key in counts}
            | {
                "error_rate": round(self.errors / self.decisions, 4),
                "loss": round(self.loss, 3),
                "mean_loss": round(self.loss / self.decisions, 4),
            }
        )


@dataclass(frozen=True)
class Results:
    """Of finished games, as the player sees them."""

    wins: int = 0
    draws: int = 0
    losses: int = 0

    def __add__(self, other: "Results") -> "Results":
        return Results(self.wins + other.wins, self.draws + other.draws, self.losses + other.losses)

    @property
    def finished(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def score(self) -> float | None:
        """From 0 to 1. A draw is half a win."""
        return round((self.wins + self.draws / 2) / self.finished, 4) if self.finished else None

    def to_json(self) -> Json:
        return {"score": self.score} | vars(self)
