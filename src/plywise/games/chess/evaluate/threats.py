"""What one side threatens: their pieces and their king."""

from plywise import jit
from plywise.games.chess.attacks import (
    RANK_3,
    between,
    bishop_attacks,
    diagonals,
    file_of,
    king_attacks,
    knight_attacks,
    our_pawn_attacks,
    rook_attacks,
    sideways,
    straights,
)
from plywise.games.chess.evaluate import terms
from plywise.games.chess.evaluate.activity import Reach, king_zone
from plywise.games.chess.evaluate.terms import PIECES, Scales
from plywise.games.chess.pieces import BISHOP, KNIGHT, PAWN, QUEEN, ROOK
from plywise.games.chess.rules import Position
from plywise.jit import lowest, popcount, shl, without_lowest

_THEIR_CAMP = -1 << 24


def _victims(scales: Scales, position: Position, term: int, victims: int, defended: int) -> int:
    score = 0
    while victims:
        square = lowest(victims)
        victims = without_lowest(victims)
        score += scales.weigh(
            term + (defended >> square & 1) * PIECES + position.piece_on(square), 1
        )
    return score


@jit.inline
def threats(scales: Scales, position: Position, ours: Reach, theirs: Reach, waiting: int) -> int:
    """`waiting` is 1 if it is their move, when a threat can still be parried."""
    targets = position.theirs & ~position.kings
    pieces = position.theirs & position.officers
    defended = theirs.pawns | theirs.twice & ~ours.twice
    safe = ~theirs.once | ours.once
    by_minors = targets & (ours.knights | ours.bishops)
    row = waiting * PIECES
    score = _victims(scales, position, terms.PAWN_THREAT + row, pieces & ours.pawns, 0)
    score += _victims(scales, position, terms.MINOR_THREAT + 2 * row, by_minors, defended)
    score += _victims(scales, position, terms.ROOK_THREAT + 2 * row, targets & ours.rooks, defended)

    loose = targets & ours.once & ~defended
    hanging = loose & (~theirs.once | ours.twice)
    score += scales.weigh(
        terms.KING_THREAT + waiting, popcount(loose & king_attacks(position.king))
    )
    score += scales.weigh(terms.HANGING + 2 * waiting, popcount(hanging & position.pawns))
    score += scales.weigh(terms.HANGING + 2 * waiting + 1, popcount(hanging & pieces))

    steps = shl(position.pawns & position.ours, 8) & ~position.occupied
    steps |= shl(steps & RANK_3, 8) & ~position.occupied
    pushed = our_pawn_attacks(steps & safe & ~theirs.pawns) & pieces
    score += scales.weigh(terms.PUSH_THREAT + waiting, popcount(pushed))
    score += scales.weigh(terms.RESTRICTED, popcount(theirs.once & ours.once & ~defended))

    if position.queens & position.theirs:
        queen, free = lowest(position.queens & position.theirs), ~defended & ~position.ours
        slides = bishop_attacks(queen, position.occupied) & ours.bishops
        slides |= rook_attacks(queen, position.occupied) & ours.rooks
        score += scales.weigh(
            terms.QUEEN_HUNT, popcount(knight_attacks(queen) & ours.knights & free)
        )
        score += scales.weigh(terms.QUEEN_HUNT + 1, popcount(slides & ours.twice & free))
    return score + _pins(scales, position)


@jit.inline
def _pins(scales: Scales, position: Position) -> int:
    king = position.their_king
    snipers = diagonals(king) & position.diagonal_sliders
    snipers = (snipers | straights(king) & position.straight_sliders) & position.ours
    pinned = 0
    while snipers:
        blockers = between(king, lowest(snipers)) & position.occupied
        pinned |= 0 if without_lowest(blockers) else blockers
        snipers = without_lowest(snipers)
    score = scales.weigh(terms.PINNED, popcount(pinned & position.theirs & position.pawns))
    return score + scales.weigh(terms.PINNED + 1, popcount(pinned & position.officers))


@jit.inline
def danger(scales: Scales, position: Position, ours: Reach, theirs: Reach) -> int:
    """To their king, beyond what each attacker adds alone."""
    king = position.their_king
    zone, ring = king_zone(king), king_attacks(king)
    weak = ours.once & ~theirs.twice & (~theirs.once | ring | theirs.queens)
    safe = ~position.ours & (~theirs.once | weak & ours.twice)
    straight = rook_attacks(king, position.occupied)
    diagonal = bishop_attacks(king, position.occupied)
    by_knight, by_bishop = knight_attacks(king) & ours.knights, diagonal & ours.bishops
    by_rook, by_queen = straight & ours.rooks, (straight | diagonal) & ours.queens
    unsafe = (by_knight | by_bishop | by_rook) & ~safe & ~position.ours
    flank = (file_of(king) | sideways(file_of(king))) & _THEIR_CAMP
    minors = (position.knights | position.bishops) & position.theirs
    flights = popcount(ring & ~position.theirs & ~ours.once)
    return (
        scales.weigh(terms.DANGER, 1)
        + scales.weigh(terms.ZONE_ATTACKS + PAWN, popcount(zone & ours.pawns))
        + scales.weigh(terms.WEAK_ZONE, popcount(zone & weak))
        + scales.weigh(terms.SAFE_CHECKS + KNIGHT, min(2, popcount(by_knight & safe)))
        + scales.weigh(terms.SAFE_CHECKS + BISHOP, min(2, popcount(by_bishop & safe)))
        + scales.weigh(terms.SAFE_CHECKS + ROOK, min(2, popcount(by_rook & safe)))
        + scales.weigh(terms.SAFE_CHECKS + QUEEN, min(2, popcount(by_queen & safe)))
        + scales.weigh(terms.UNSAFE_CHECKS, popcount(unsafe))
        + scales.weigh(terms.NO_QUEEN, int(position.queens & position.ours == 0))
        + scales.weigh(terms.FLANK, popcount(flank & ours.once))
        + scales.weigh(terms.FLANK + 1, popcount(flank & ours.twice))
        + scales.weigh(terms.FLANK + 2, popcount(flank & theirs.once))
        + scales.weigh(terms.COVER, popcount(zone & position.pawns & position.theirs))
        + scales.weigh(terms.COVER + 1, popcount(zone & minors))
        + scales.weigh(terms.FLIGHTS + min(flights, 3), 1)
    )
