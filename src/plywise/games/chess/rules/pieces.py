"""The codes of pieces and moves.

A piece's code is three bits, chosen so that each group of pieces is one operation away from the
three bitboards that hold those bits. Sliders are even: 2 slides diagonally and 4 straight.

A move is its origin, its target and the piece that a pawn becomes, in 15 bits. Its squares are seen
from the mover's side, as in `board.Board`. Castling is the king moving onto its own rook.
"""

EMPTY, PAWN, BISHOP, KNIGHT, ROOK, KING, QUEEN = range(7)
LETTERS = ".pbnrkq"
NO_MOVE = 0
MAX_MOVES = 256
MIRROR = 56
"""`square ^ MIRROR` is the square as the other side sees it."""


def move_of(origin: int, target: int, promotion: int) -> int:
    return origin | target << 6 | promotion << 12


def origin_of(move: int) -> int:
    return move & 63


def target_of(move: int) -> int:
    return move >> 6 & 63


def promotion_of(move: int) -> int:
    return move >> 12 & 7
