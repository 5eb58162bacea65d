"""Knights, bishops, rooks and queens: where they stand and what they reach."""

from typing import NamedTuple

from plywise import jit
from plywise.games.chess.evaluate import terms
from plywise.games.chess.evaluate.placement import placed
from plywise.games.chess.evaluate.terms import MAX_MOBILITY, Weigher
from plywise.games.chess.rules import Position
from plywise.games.chess.rules.attacks import (
    FILE_A,
    FILE_H,
    LIGHT_SQUARES,
    RANK_2,
    RANK_3,
    RANK_4,
    RANK_5,
    RANK_6,
    above,
    below,
    bishop_attacks,
    king_attacks,
    knight_attacks,
    our_pawn_attacks,
    rook_attacks,
    sideways,
    their_pawn_attacks,
)
from plywise.games.chess.rules.pieces import BISHOP, KNIGHT, QUEEN, ROOK
from plywise.jit import bit, byteswap, lowest, popcount, shl, shr, without_lowest

_CENTRE = 0x0000001818000000
_CENTRE_FILES = 0x3C3C3C3C3C3C3C3C
_THEIR_HALF = -1 << 32


class AttackMaps(NamedTuple):
    """The squares that one side attacks."""

    pawns: int
    knights: int
    bishops: int
    rooks: int
    queens: int
    once: int
    """By anything, the king included."""
    twice: int

    def mirrored(self) -> "AttackMaps":
        return AttackMaps(
            byteswap(self.pawns),
            byteswap(self.knights),
            byteswap(self.bishops),
            byteswap(self.rooks),
            byteswap(self.queens),
            byteswap(self.once),
            byteswap(self.twice),
        )


class Activity(NamedTuple):
    score: int
    mobility: int
    """Not included in the score."""
    danger: int
    """To their king."""
    attack_maps: AttackMaps


class _PieceTerms(NamedTuple):
    """The pieces of one kind."""

    score: int
    mobility: int
    danger: int
    once: int
    twice: int


def king_zone(king: int) -> int:
    """Nine squares about a king, moved in from the edge."""
    centre = min(max(king & 56, 8), 48) | min(max(king & 7, 1), 6)
    return king_attacks(centre) | bit(centre)


@jit.inline
def _attacks(position: Position, piece: int, square: int) -> int:
    """Bishops and rooks see through queens, and rooks through our rooks: those make batteries."""
    if piece == KNIGHT:
        return knight_attacks(square)
    if piece == BISHOP:
        return bishop_attacks(square, position.occupied ^ position.queens)
    if piece == ROOK:
        solid = position.occupied ^ position.queens ^ position.rooks & position.ours
        return rook_attacks(square, solid)
    return bishop_attacks(square, position.occupied) | rook_attacks(square, position.occupied)


@jit.inline
def _piece_terms(
    weigher: Weigher, position: Position, piece: int, pieces: int, mobility_area: int
) -> _PieceTerms:
    """`mobility_area` is the squares that count as moves."""
    king, their_king = position.king, position.their_king
    zone, pawns = king_zone(their_king), position.pawns & position.ours
    score = weigher.weigh(terms.MATERIAL + piece, popcount(pieces))
    score += weigher.weigh(terms.WITH_PAWNS + piece, popcount(pieces) * (popcount(pawns) - 5))
    once = twice = attackers = hits = forward = mobility = 0
    while pieces:
        square = lowest(pieces)
        pieces = without_lowest(pieces)
        attacks = _attacks(position, piece, square)
        twice |= once & attacks
        once |= attacks
        attackers += int(attacks & zone != 0)
        hits += popcount(attacks & zone)
        forward += popcount(attacks & mobility_area & _THEIR_HALF)
        score += placed(weigher, piece, square, king, their_king)
        mobility += weigher.weigh(
            terms.MOBILITY + piece * MAX_MOBILITY + popcount(attacks & mobility_area), 1
        )
        if piece == BISHOP:
            score += _bishop(weigher, position, square)
    mobility += weigher.weigh(terms.FORWARD_MOBILITY + piece, forward)
    danger = weigher.weigh(terms.ZONE_ATTACKERS + piece, attackers)
    danger += weigher.weigh(terms.ZONE_ATTACKS + piece, hits)
    return _PieceTerms(score, mobility, danger, once, twice)


@jit.inline
def _bishop(weigher: Weigher, position: Position, square: int) -> int:
    pawns = position.pawns & (LIGHT_SQUARES if LIGHT_SQUARES & bit(square) else ~LIGHT_SQUARES)
    blocked = pawns & position.ours & shr(position.occupied, 8)
    sees_centre = without_lowest(bishop_attacks(square, position.pawns) & _CENTRE) != 0
    return (
        weigher.weigh(terms.BISHOP_PAWNS, popcount(pawns & position.ours))
        + weigher.weigh(terms.BISHOP_PAWNS + 1, popcount(blocked))
        + weigher.weigh(terms.BISHOP_PAWNS + 2, popcount(pawns & position.theirs))
        + weigher.weigh(terms.LONG_DIAGONAL, int(sees_centre))
    )


@jit.inline
def _piece_placement(weigher: Weigher, position: Position, attack_maps: AttackMaps) -> int:
    """What the pawns make of the pieces' squares."""
    ours = position.ours
    pawns, their_pawns = position.pawns & ours, position.pawns & position.theirs
    knights, bishops, rooks = (
        position.knights & ours,
        position.bishops & ours,
        position.rooks & ours,
    )
    outposts = (RANK_4 | RANK_5 | RANK_6) & attack_maps.pawns & ~below(sideways(their_pawns))
    rams = pawns & shr(their_pawns, 8)
    unblocked = rooks & ~below(pawns)
    pair = bishops & LIGHT_SQUARES != 0 and bishops & ~LIGHT_SQUARES != 0
    space = _CENTRE_FILES & (RANK_2 | RANK_3 | RANK_4) & below(pawns)
    space &= ~their_pawn_attacks(their_pawns)
    return (
        weigher.weigh(terms.BISHOP_PAIR, int(pair))
        + weigher.weigh(terms.OUTPOST, popcount(knights & outposts))
        + weigher.weigh(terms.OUTPOST + 1, popcount(bishops & outposts))
        + weigher.weigh(terms.OUTPOST + 2, popcount(attack_maps.knights & outposts & ~ours))
        + weigher.weigh(terms.BEHIND_PAWN, popcount((knights | bishops) & shr(position.pawns, 8)))
        + weigher.weigh(terms.KNIGHT_RAMS, popcount(knights) * popcount(rams))
        + weigher.weigh(terms.ROOK_FILE, popcount(unblocked & ~below(their_pawns) & ~above(pawns)))
        + weigher.weigh(terms.ROOK_FILE + 1, popcount(unblocked & below(their_pawns)))
        + weigher.weigh(terms.ROOK_FILE + 2, popcount(rooks & below(rams)))
        + weigher.weigh(
            terms.ROOK_PAIR, popcount(attack_maps.rooks & position.straight_sliders & ours)
        )
        + weigher.weigh(terms.SPACE, popcount(space) * popcount(position.non_pawns & ours) >> 2)
    )


def activity(weigher: Weigher, position: Position) -> Activity:
    ours = position.ours
    pawns = position.pawns & ours
    stuck = pawns & (shr(position.occupied, 8) | RANK_2) | position.kings & ours
    mobility_area = ~stuck & ~their_pawn_attacks(position.pawns & position.theirs)
    knights = _piece_terms(weigher, position, KNIGHT, position.knights & ours, mobility_area)
    bishops = _piece_terms(weigher, position, BISHOP, position.bishops & ours, mobility_area)
    rooks = _piece_terms(weigher, position, ROOK, position.rooks & ours, mobility_area)
    queens = _piece_terms(weigher, position, QUEEN, position.queens & ours, mobility_area)

    by_pawns, by_king = our_pawn_attacks(pawns), king_attacks(position.king)
    once = by_pawns | by_king
    twice = by_pawns & by_king | shl(pawns & ~FILE_A, 7) & shl(pawns & ~FILE_H, 9)
    score = mobility = danger = 0
    for kind in (knights, bishops, rooks, queens):
        twice |= kind.twice | once & kind.once
        once |= kind.once
        score += kind.score
        mobility += kind.mobility
        danger += kind.danger
    attack_maps = AttackMaps(
        by_pawns, knights.once, bishops.once, rooks.once, queens.once, once, twice
    )
    score += _piece_placement(weigher, position, attack_maps)
    return Activity(score, mobility, danger, attack_maps)
