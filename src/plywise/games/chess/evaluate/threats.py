"""Threats and king safety: terms that follow Stockfish's classical ones, with our weights."""

from plywise import jit
from plywise.games.chess.evaluate import terms
from plywise.games.chess.evaluate.activity import AttackMaps, king_zone
from plywise.games.chess.evaluate.terms import PIECES, Weigher
from plywise.games.chess.rules import Position
from plywise.games.chess.rules.attacks import (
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
from plywise.games.chess.rules.pieces import BISHOP, KNIGHT, PAWN, QUEEN, ROOK
from plywise.jit import lowest, popcount, shl, without_lowest

_THEIR_CAMP = -1 << 24


def _victims(weigher: Weigher, position: Position, term: int, victims: int, defended: int) -> int:
    score = 0
    while victims:
        square = lowest(victims)
        victims = without_lowest(victims)
        score += weigher.weigh(
            term + (defended >> square & 1) * PIECES + position.piece_on(square), 1
        )
    return score


@jit.inline
def threats(
    weigher: Weigher, position: Position, ours: AttackMaps, theirs: AttackMaps, their_turn: int
) -> int:
    """`their_turn` is 1 if it is their move, when a threat can still be parried."""
    targets = position.theirs & ~position.kings
    pieces = position.theirs & position.non_pawns
    defended = theirs.pawns | theirs.twice & ~ours.twice
    safe = ~theirs.once | ours.once
    by_minors = targets & (ours.knights | ours.bishops)
    row = their_turn * PIECES
    score = _victims(weigher, position, terms.PAWN_THREAT + row, pieces & ours.pawns, 0)
    score += _victims(weigher, position, terms.MINOR_THREAT + 2 * row, by_minors, defended)
    score += _victims(
        weigher, position, terms.ROOK_THREAT + 2 * row, targets & ours.rooks, defended
    )

    loose = targets & ours.once & ~defended
    hanging = loose & (~theirs.once | ours.twice)
    score += weigher.weigh(
        terms.KING_THREAT + their_turn, popcount(loose & king_attacks(position.king))
    )
    score += weigher.weigh(terms.HANGING + 2 * their_turn, popcount(hanging & position.pawns))
    score += weigher.weigh(terms.HANGING + 2 * their_turn + 1, popcount(hanging & pieces))

    steps = shl(position.pawns & position.ours, 8) & ~position.occupied
    steps |= shl(steps & RANK_3, 8) & ~position.occupied
    pushed = our_pawn_attacks(steps & safe & ~theirs.pawns) & pieces
    score += weigher.weigh(terms.PUSH_THREAT + their_turn, popcount(pushed))
    score += weigher.weigh(terms.RESTRICTED, popcount(theirs.once & ours.once & ~defended))

    if position.queens & position.theirs:
        queen, free = lowest(position.queens & position.theirs), ~defended & ~position.ours
        slides = bishop_attacks(queen, position.occupied) & ours.bishops
        slides |= rook_attacks(queen, position.occupied) & ours.rooks
        score += weigher.weigh(
            terms.QUEEN_HUNT, popcount(knight_attacks(queen) & ours.knights & free)
        )
        score += weigher.weigh(terms.QUEEN_HUNT + 1, popcount(slides & ours.twice & free))
    return score + _pins(weigher, position)


@jit.inline
def _pins(weigher: Weigher, position: Position) -> int:
    king = position.their_king
    snipers = diagonals(king) & position.diagonal_sliders
    snipers = (snipers | straights(king) & position.straight_sliders) & position.ours
    pinned = 0
    while snipers:
        blockers = between(king, lowest(snipers)) & position.occupied
        pinned |= 0 if without_lowest(blockers) else blockers
        snipers = without_lowest(snipers)
    score = weigher.weigh(terms.PINNED, popcount(pinned & position.theirs & position.pawns))
    return score + weigher.weigh(terms.PINNED + 1, popcount(pinned & position.non_pawns))


@jit.inline
def danger(weigher: Weigher, position: Position, ours: AttackMaps, theirs: AttackMaps) -> int:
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
        weigher.weigh(terms.DANGER, 1)
        + weigher.weigh(terms.ZONE_ATTACKS + PAWN, popcount(zone & ours.pawns))
        + weigher.weigh(terms.WEAK_ZONE, popcount(zone & weak))
        + weigher.weigh(terms.SAFE_CHECKS + KNIGHT, min(2, popcount(by_knight & safe)))
        + weigher.weigh(terms.SAFE_CHECKS + BISHOP, min(2, popcount(by_bishop & safe)))
        + weigher.weigh(terms.SAFE_CHECKS + ROOK, min(2, popcount(by_rook & safe)))
        + weigher.weigh(terms.SAFE_CHECKS + QUEEN, min(2, popcount(by_queen & safe)))
        + weigher.weigh(terms.UNSAFE_CHECKS, popcount(unsafe))
        + weigher.weigh(terms.NO_QUEEN, int(position.queens & position.ours == 0))
        + weigher.weigh(terms.FLANK, popcount(flank & ours.once))
        + weigher.weigh(terms.FLANK + 1, popcount(flank & ours.twice))
        + weigher.weigh(terms.FLANK + 2, popcount(flank & theirs.once))
        + weigher.weigh(terms.COVER, popcount(zone & position.pawns & position.theirs))
        + weigher.weigh(terms.COVER + 1, popcount(zone & minors))
        + weigher.weigh(terms.FLIGHTS + min(flights, 3), 1)
    )
