"""Static exchange evaluation (SEE): what a move wins if both sides recapture on its square."""

import numpy as np

from plywise.games.chess.rules import Position
from plywise.games.chess.rules.attacks import (
    bishop_attacks,
    king_attacks,
    knight_attacks,
    our_pawn_attacks,
    rook_attacks,
    their_pawn_attacks,
)
from plywise.games.chess.rules.pieces import (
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
from plywise.jit import bit, lowest

_SEE_VALUES = np.zeros(8, np.int64)
_SEE_VALUES[[PAWN, KNIGHT, BISHOP, ROOK, QUEEN]] = 100, 340, 340, 540, 1050


def see_value(piece: int) -> int:
    return int(_SEE_VALUES[piece & 7])


def material_gain(position: Position, move: int) -> int:
    promoted = see_value(promotion_of(move)) - see_value(PAWN) if promotion_of(move) else 0
    return see_value(position.victim(move)) + promoted


def _least_valuable(position: Position, pieces: int) -> int:
    """The square of the least valuable of some pieces."""
    minors = position.knights | position.bishops
    for kind in (position.pawns, minors, position.rooks, position.queens):
        if pieces & kind:
            return lowest(pieces & kind)
    return lowest(pieces)


def see_at_least(position: Position, move: int, threshold: int) -> bool:
    """Whether a legal move's SEE reaches `threshold`: the swap algorithm, ignoring pins."""
    origin, target = origin_of(move), target_of(move)
    balance = material_gain(position, move) - threshold
    if balance < 0:
        return False
    # From here on, `balance` is what the side that has just captured can spare.
    balance -= see_value(promotion_of(move) or position.piece_on(origin))
    if balance >= 0:
        return True
    occupied = position.occupied & ~bit(origin) & ~bit(target)
    non_sliders = (
        our_pawn_attacks(bit(target)) & position.pawns & position.theirs
        | their_pawn_attacks(bit(target)) & position.pawns & position.ours
        | knight_attacks(target) & position.knights
        | king_attacks(target) & position.kings
    )
    side, succeeds = position.theirs, True
    while True:
        attackers = occupied & (
            non_sliders
            | bishop_attacks(target, occupied) & position.diagonal_sliders
            | rook_attacks(target, occupied) & position.straight_sliders
        )
        if not attackers & side:
            return succeeds
        square = _least_valuable(position, attackers & side)
        piece = position.piece_on(square)
        if piece == KING and attackers & ~side:
            return succeeds
        succeeds = not succeeds
        balance = -balance - 1 - see_value(piece)
        if balance >= 0:
            return succeeds
        occupied ^= bit(square)
        side ^= position.occupied
