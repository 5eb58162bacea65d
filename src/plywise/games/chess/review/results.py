"""What a review of chess adds to a judged move and game."""

from dataclasses import dataclass

from plywise.base.review import ReviewedGame, ReviewedMove
from plywise.game import Json, own_key


@dataclass(frozen=True)
class ReviewedChessMove(ReviewedMove):
    value: float = own_key()
    """With `mate` and `evaluation`: after the move, as White sees it."""
    mate: int | None = own_key(always=True)
    evaluation: str = own_key()
    accuracy: float | None = own_key(always=True)
    """None for a null move."""
    centipawn_loss: int = own_key()
    line: list[str] = own_key()
    """The best move and the play that follows it."""
    line_label: str = own_key()
    book: bool = own_key()
    """Whether the move leads to a position on a named opening's line."""
    phase: str = own_key()
    kind: str | None = own_key(always=True)
    """Of an error: one of those that `errors.kind_of` names."""
    clock: float | None = own_key(always=True)
    """The mover's seconds left after the move, where the file has clocks."""


@dataclass(frozen=True)
class ReviewedChessGame(ReviewedGame):
    number: int = own_key()
    result: str = own_key()
    complete: bool = own_key()
    """False if an illegal move cut the game short."""
    date: str | None = own_key(always=True)
    opening: Json | None = own_key(always=True)
    """Its `eco` and `name`."""
    variations: Json | None = own_key(always=True)
    """The game as a MoveTree, if the file gave it comments, glyphs or variations."""
