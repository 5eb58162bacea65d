"""The worth of a piece on a square: on the board, and as each king sees it."""

from plywise.games.chess.evaluate import terms
from plywise.games.chess.evaluate.terms import OFFSETS, SQUARES, Scales


def _offset(king: int, square: int) -> int:
    return (square & 56) - (king & 56) + 56 + abs((square & 7) - (king & 7))


def on_square(scales: Scales, piece: int, square: int, king: int) -> int:
    """The board is turned so that our king is on the right, so both wings share their weights."""
    return scales.weigh(terms.PLACE + piece * SQUARES + (square ^ (0 if king & 4 else 7)), 1)


def placed(scales: Scales, piece: int, square: int, king: int, their_king: int) -> int:
    return (
        on_square(scales, piece, square, king)
        + scales.weigh(terms.BY_OUR_KING + piece * OFFSETS + _offset(king, square), 1)
        + scales.weigh(terms.BY_THEIR_KING + piece * OFFSETS + _offset(their_king, square), 1)
    )


def wing_of(square: int) -> int:
    """Files from the nearer edge."""
    return min(square & 7, ~square & 7)
