"""What a generic search returns: bare integers, which a game's notation then names."""

from dataclasses import dataclass, field

from plywise.game import Json


@dataclass(frozen=True)
class Line:
    moves: list[int]
    """The expected play from the root, chance events included. Never empty."""
    value: float
    """For the side to move at the root, on the game's own scale."""
    plies: int | None = None
    """Moves to the end of the game, where a win or loss is forced."""


@dataclass(frozen=True)
class Findings:
    lines: list[Line]
    """Best first. Never empty: a search that is stopped at once still offers a legal move."""
    depth: int
    nodes: int
    seconds: float
    interrupted: bool = False
    extra: Json = field(default_factory=dict)
    """Further keys for the JSON answer."""
    value: float | None = None
    """Of the position, where that is not the value of its best line."""
