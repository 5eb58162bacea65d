"""Pawn structure, the king's shelter and passed pawns."""

from plywise.games.chess.evaluate import terms
from plywise.games.chess.evaluate.placement import on_square, placed, wing_of
from plywise.games.chess.evaluate.terms import DISTANCES, RANKS, WINGS, Weigher
from plywise.games.chess.rules import Position
from plywise.games.chess.rules.attacks import (
    above,
    below,
    distance,
    file_of,
    our_pawn_attacks,
    sideways,
    their_pawn_attacks,
)
from plywise.games.chess.rules.pieces import KING, PAWN
from plywise.jit import bit, lowest, popcount, shl, shr, without_lowest


def passed_pawns(ours: int, theirs: int) -> int:
    return ours & ~below(ours | theirs | sideways(theirs))


def structure(weigher: Weigher, ours: int, theirs: int, king: int, their_king: int) -> int:
    """All that depends on pawns and kings alone, and so goes in the pawn hash."""
    score = weigher.weigh(terms.MATERIAL + PAWN, popcount(ours))
    score += on_square(weigher, KING, king, king) + _shelter(weigher, ours, theirs, king)
    beside, passed, opposed = sideways(ours), passed_pawns(ours, theirs), below(theirs)
    isolated = ~(beside | above(beside) | below(beside))
    backward = ~(beside | above(beside)) & shr(their_pawn_attacks(theirs) | theirs, 8) & ~isolated
    pawns = ours
    while pawns:
        square = lowest(pawns)
        pawns = without_lowest(pawns)
        rank, wing, is_open = square >> 3, wing_of(square), ~opposed >> square & 1
        ranked = is_open * RANKS + rank
        score += placed(weigher, PAWN, square, king, their_king)
        score += weigher.weigh(terms.ISOLATED + is_open * WINGS + wing, isolated >> square & 1)
        score += weigher.weigh(terms.BACKWARD + ranked, backward >> square & 1)
        score += weigher.weigh(terms.DOUBLED + wing, below(ours) >> square & 1)
        score += weigher.weigh(terms.PHALANX + ranked, beside >> square & 1)
        score += weigher.weigh(terms.SUPPORTED + ranked, our_pawn_attacks(ours) >> square & 1)
        score += weigher.weigh(terms.RAMMED + rank, shr(theirs, 8) >> square & 1)
    while passed:
        square = lowest(passed)
        passed = without_lowest(passed)
        rank = square >> 3
        score += weigher.weigh(terms.PASSED + rank, 1)
        score += weigher.weigh(terms.PASSED_WING + wing_of(square), 1)
        escort, guard = distance(king, square + 8), distance(their_king, square + 8)
        score += weigher.weigh(terms.PASSED_ESCORT + rank * DISTANCES + escort, 1)
        score += weigher.weigh(terms.PASSED_GUARD + rank * DISTANCES + guard, 1)
    return score


def _shelter(weigher: Weigher, ours: int, theirs: int, king: int) -> int:
    """The nearest pawn of each side on the three files about the king. Rank 0 stands for none."""
    ahead = shl(-1, king & 56)
    centre = min(max(king & 7, 1), 6)
    score = 0
    for file in range(centre - 1, centre + 2):
        shield, stormers = ours & ahead & file_of(file), theirs & ahead & file_of(file)
        our_rank = lowest(shield) >> 3 if shield else 0
        their_rank = lowest(stormers) >> 3 if stormers else 0
        own_file, blocked = int(file == king & 7), int(their_rank == our_rank + 1)
        wing = wing_of(file)
        score += weigher.weigh(terms.SHELTER + (own_file * WINGS + wing) * RANKS + our_rank, 1)
        score += weigher.weigh(terms.STORM + (blocked * WINGS + wing) * RANKS + their_rank, 1)
    return score


def passer_freedom(
    weigher: Weigher, position: Position, ours: int, theirs: int, their_turn: int
) -> int:
    """How freely the passed pawns can run, given the squares that each side attacks."""
    passed = passed_pawns(position.pawns & position.ours, position.pawns & position.theirs)
    backers = position.rooks & below(passed)
    score = weigher.weigh(terms.PASSED_ROOK, popcount(backers & position.ours))
    score += weigher.weigh(terms.PASSED_ROOK + 1, popcount(backers & position.theirs))
    king_alone = position.non_pawns & position.theirs == 0
    unstoppable = 0
    while passed:
        square = lowest(passed)
        passed = without_lowest(passed)
        rank, step, path = square >> 3, square + 8, above(bit(square))
        blocked = position.occupied >> step & 1
        score += weigher.weigh(terms.PASSED_BLOCKED + rank, blocked)
        score += weigher.weigh(terms.PASSED_SAFE_STEP + rank, ~theirs >> step & 1 & ~blocked)
        score += weigher.weigh(terms.PASSED_BACKED_STEP + rank, ours >> step & 1 & ~blocked)
        free = path & (theirs | position.theirs) == 0
        score += weigher.weigh(terms.PASSED_FREE_PATH + rank, int(free))
        if king_alone and not path & position.occupied:
            chase = distance(position.their_king, square | 56) - their_turn
            unstoppable |= int(min(7 - rank, 5) < chase)
    return score + weigher.weigh(terms.UNSTOPPABLE, unstoppable)
