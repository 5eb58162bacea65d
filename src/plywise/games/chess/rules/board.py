"""Where the pieces stand, as bitboards."""

from typing import NamedTuple

from plywise import jit
from plywise.games.chess.rules.pieces import NO_MOVE, PAWN, origin_of, promotion_of, target_of
from plywise.jit import bit


class Board(NamedTuple):
    """The board as the mover sees it: for Black it is mirrored top to bottom.

    So the mover's pawns always go up, and no rule or evaluation term is written for two colours.
    """

    ours: int
    """The mover's pieces."""
    low: int
    """With `middle` and `high`: the three bits of the code of the piece on each square."""
    middle: int
    high: int
    castling: int
    """The rooks that may still castle."""
    passant: int
    """The square on which a pawn can legally take en passant, as a bitboard, or 0."""
    player: int
    """0 for White."""
    halfmoves: int
    """Since the last capture or pawn move."""
    fullmove: int
    chess960: int
    """1 if castling is written as in Chess960. The rules are the same."""

    @property
    def occupied(self) -> int:
        return self.low | self.middle | self.high

    @property
    def theirs(self) -> int:
        return self.occupied ^ self.ours

    @property
    def pawns(self) -> int:
        return self.low & ~self.middle & ~self.high

    @property
    def knights(self) -> int:
        return self.low & self.middle

    @property
    def bishops(self) -> int:
        return self.middle & ~self.low & ~self.high

    @property
    def rooks(self) -> int:
        return self.high & ~self.low & ~self.middle

    @property
    def queens(self) -> int:
        return self.middle & self.high

    @property
    def kings(self) -> int:
        return self.low & self.high

    @property
    def diagonal_sliders(self) -> int:
        return self.middle & ~self.low

    @property
    def straight_sliders(self) -> int:
        return self.high & ~self.low

    @property
    def non_pawns(self) -> int:
        """Every piece but pawns and kings."""
        return self.middle | self.straight_sliders

    @property
    def king(self) -> int:
        """The square of the mover's king."""
        return jit.lowest(self.kings & self.ours)

    @property
    def their_king(self) -> int:
        return jit.lowest(self.kings & ~self.ours)

    def piece_on(self, square: int) -> int:
        low, middle, high = self.low >> square, self.middle >> square, self.high >> square
        return low & 1 | (middle & 1) << 1 | (high & 1) << 2

    def victim(self, move: int) -> int:
        """The piece that a move takes, or EMPTY."""
        target = target_of(move)
        if self.theirs & bit(target):
            return self.piece_on(target)
        return PAWN if self.passant & bit(target) and self.pawns & bit(origin_of(move)) else 0

    def is_noisy(self, move: int) -> bool:
        """Whether a move captures or promotes. NO_MOVE does neither."""
        passant = self.passant if self.pawns & bit(origin_of(move)) else 0
        captures = (self.theirs | passant) & bit(target_of(move))
        return (move != NO_MOVE) & (captures | promotion_of(move) != 0)
