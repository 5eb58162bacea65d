"""Piece-square tables: on the board, and relative to each king."""

from plywise.games.chess.evaluate import terms
from plywise.games.chess.evaluate.terms import OFFSETS, SQUARES, Weigher


def _offset(king: int, square: int) -> int:
    return (square & 56) - (king & 56) + 56 + abs((square & 7) - (king & 7))


def on_square(weigher: Weigher, piece: int, square: int, king: int) -> int:
    """The board is turned so that our king is on the right, so both wings share their weights."""
    return weigher.weigh(terms.PLACE + piece * SQUARES + (square ^ (0 if king & 4 else 7)), 1)


def placed(weigher: Weigher, piece: int, square: int, king: int, their_king: int) -> int:
    return (
        on_square(weigher, piece, square, king)
        + weigher.weigh(terms.BY_OUR_KING + piece * OFFSETS + _offset(king, square), 1)
        + weigher.weigh(terms.BY_THEIR_KING + piece * OFFSETS + _offset(their_king, square), 1)
    )


def wing_of(square: int) -> int:
    """Files from the nearer edge."""
    return min(square & 7, ~square & 7)
