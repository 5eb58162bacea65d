"""Static exchange evaluation: what a move wins if both sides keep capturing on its square."""

import numpy as np

from plywise.games.chess.attacks import (
    bishop_attacks,
    king_attacks,
    knight_attacks,
    our_pawn_attacks,
    rook_attacks,
    their_pawn_attacks,
)
from plywise.games.chess.pieces import (
    BISHOP,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    origin_of,
    promotion_of,
    target_of,
)
from plywise.games.chess.rules import Position
from plywise.jit import bit, lowest

_WORTH = np.zeros(8, np.int64)
_WORTH[[PAWN, KNIGHT, BISHOP, ROOK, QUEEN]] = 100, 340, 340, 540, 1050


def worth(piece: int) -> int:
    return int(_WORTH[piece & 7])


def material_won(position: Position, move: int) -> int:
    promoted = worth(promotion_of(move)) - worth(PAWN) if promotion_of(move) else 0
    return worth(position.victim(move)) + promoted


def _cheapest(position: Position, pieces: int) -> int:
    """The square of the least valuable of some pieces."""
    minors = position.knights | position.bishops
    for kind in (position.pawns, minors, position.rooks, position.queens):
        if pieces & kind:
            return lowest(pieces & kind)
    return lowest(pieces)


def wins_at_least(position: Position, move: int, threshold: int) -> bool:
    """Whether the exchange that a legal move starts nets `threshold`. Pins are ignored."""
    origin, target = origin_of(move), target_of(move)
    surplus = material_won(position, move) - threshold
    if surplus < 0:
        return False
    # From here on, `surplus` is what the side that has just captured can spare.
    surplus -= worth(promotion_of(move) or position.piece_on(origin))
    if surplus >= 0:
        return True
    occupied = position.occupied & ~bit(origin) & ~bit(target)
    steppers = (
        our_pawn_attacks(bit(target)) & position.pawns & position.theirs
        | their_pawn_attacks(bit(target)) & position.pawns & position.ours
        | knight_attacks(target) & position.knights
        | king_attacks(target) & position.kings
    )
    side, we_hold = position.theirs, True
    while True:
        attackers = occupied & (
            steppers
            | bishop_attacks(target, occupied) & position.diagonal_sliders
            | rook_attacks(target, occupied) & position.straight_sliders
        )
        if not attackers & side:
            return we_hold
        square = _cheapest(position, attackers & side)
        piece = position.piece_on(square)
        if piece == KING and attackers & ~side:
            return we_hold
        we_hold = not we_hold
        surplus = -surplus - 1 - worth(piece)
        if surplus >= 0:
            return we_hold
        occupied ^= bit(square)
        side ^= position.occupied
