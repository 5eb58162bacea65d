"""What a generic search returns: bare integers, which a game's notation then names."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Line:
    moves: list[int]
    """The expected play from the root, chance events included. Never empty."""
    value: float
    """For the side to move at the root, on the game's own scale."""
    plies: int | None = None
    """Moves to the end of the game, where a win or loss is forced."""
    visits: int | None = None
    win_rate: float | None = None
    proved: bool | None = None
    """From the engine's MCTS: the simulations through this move, the share of them that the mover
    won, with draws as halves, and whether its value is certain."""


@dataclass(frozen=True)
class Findings:
    lines: list[Line]
    """Best first. Never empty: a search that is stopped at once still offers a legal move."""
    depth: int
    nodes: int
    seconds: float
    interrupted: bool = False
    value: float | None = None
    """Of the position, where that is not the value of its best line."""
    proved: bool = False
    """Whether the search saw the end of every line that matters."""
    method: str | None = None
    """Which of the engine's searches this is from."""
