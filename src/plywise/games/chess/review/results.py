"""What a review of chess adds to a judged move and game."""

from dataclasses import dataclass

from plywise.base.review import ReviewedGame, ReviewedMove
from plywise.game import own_key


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


@dataclass(frozen=True)
class ReviewedChessGame(ReviewedGame):
    number: int = own_key()
    result: str = own_key()
    complete: bool = own_key()
    """False if an illegal move cut the game short."""
