"""Endings whose result is known, and scale factors for drawish ones. "Us" is the stronger side.

The mop-up terms, which drive a lone king to the edge or the right corner and bring ours close,
follow Stockfish's formulas.
"""

from plywise.games.chess.evaluate import kpk, terms
from plywise.games.chess.evaluate.pawns import passed_pawns
from plywise.games.chess.evaluate.placement import wing_of
from plywise.games.chess.evaluate.terms import PAWN_COUNTS, Weigher, middlegame_of
from plywise.games.chess.rules import Position, material
from plywise.games.chess.rules.attacks import FILE_A, FILE_H, LIGHT_SQUARES, distance
from plywise.jit import bit, lowest, popcount

UNKNOWN = -1
WON_PAWN_ENDING, PAWN_STEP = 500, 30
FORCED_MATE, KING_TO_EDGE, KING_TO_CORNER, KINGS_CLOSE = 700, 20, 60, 12

(
    USUAL,
    OPPOSITE_BISHOPS,
    OPPOSITE_BISHOPS_AND_MORE,
    PAWNS_ONLY,
    MINOR_EACH,
    ROOK_EACH,
    QUEEN_EACH,
    LITTLE_AHEAD,
    FAR_AHEAD,
    LONE_MINOR,
    FORTRESS,
) = range(terms.ENDINGS)
_DECISIVE_LEAD = 350
_QUEENSIDE = 0x0F0F0F0F0F0F0F0F


def is_pawnless_with_lone_king(position: Position) -> bool:
    return min(popcount(position.ours), popcount(position.theirs)) == 1 and not position.pawns


def against_lone_king(position: Position, their_turn: int) -> int:
    """In centipawns, or UNKNOWN. A win is scored so that progress towards mate raises it."""
    king, lone = position.king, position.their_king
    bishops = position.bishops
    if popcount(position.ours) == 2 and position.pawns:
        pawn = lowest(position.pawns)
        won = kpk.pawn_wins(pawn, king, lone, their_turn)
        return WON_PAWN_ENDING + PAWN_STEP * (pawn >> 3) if won else 0
    both_colours = bishops & LIGHT_SQUARES != 0 and bishops & ~LIGHT_SQUARES != 0
    if position.straight_sliders or both_colours or popcount(position.knights) > 2:
        cornered = KING_TO_EDGE * (6 - wing_of(lone) - wing_of(lone >> 3))
    elif bishops and position.knights:
        # Mate needs a corner of the bishop's colour: the furthest from the other long diagonal.
        file = ~lone & 7 if bishops & LIGHT_SQUARES else lone & 7
        cornered = KING_TO_CORNER * abs(7 - (lone >> 3) - file)
    else:
        return UNKNOWN if position.pawns else 0
    lead = material.total(position, position.ours)
    return FORCED_MATE + lead + cornered + KINGS_CLOSE * (7 - distance(king, lone))


def _is_fortress(position: Position) -> bool:
    """Rook's pawns whose corner the defender holds, with no bishop to drive it out."""
    pawns, pieces = position.pawns & position.ours, position.non_pawns & position.ours
    if not pawns or (pawns & ~FILE_A and pawns & ~FILE_H) or pieces & ~position.bishops:
        return False
    corner = lowest(pawns) | 56
    colour = LIGHT_SQUARES if LIGHT_SQUARES & bit(corner) else ~LIGHT_SQUARES
    return not pieces & colour and distance(position.their_king, corner) <= 1


def _kind(position: Position) -> int:
    pieces = position.non_pawns
    ours, theirs = pieces & position.ours, pieces & position.theirs
    one_each = popcount(ours) == 1 and popcount(theirs) == 1
    bishops = position.bishops
    if _is_fortress(position):
        return FORTRESS
    lead = material.total(position, ours) - material.total(position, theirs)
    if lead > _DECISIVE_LEAD:
        return FAR_AHEAD
    if lead > 100:
        lone_minor = popcount(ours) == 1 and not ours & position.straight_sliders
        return LONE_MINOR if lone_minor else LITTLE_AHEAD
    if (
        popcount(bishops) == 2
        and popcount(bishops & ours) == popcount(bishops & LIGHT_SQUARES) == 1
    ):
        return OPPOSITE_BISHOPS if one_each else OPPOSITE_BISHOPS_AND_MORE
    if one_each and not position.straight_sliders:
        return MINOR_EACH
    if one_each and pieces in (position.rooks, position.queens):
        return ROOK_EACH if position.rooks else QUEEN_EACH
    return USUAL if pieces else PAWNS_ONLY


def scale(weigher: Weigher, position: Position) -> int:
    """How much of our lead in the ending counts, as a weight that stands for a percentage."""
    pawns = position.pawns & position.ours
    row = terms.SCALE + _kind(position) * PAWN_COUNTS
    one_flank = not position.pawns & _QUEENSIDE or not position.pawns & ~_QUEENSIDE
    passers = passed_pawns(pawns, position.pawns & position.theirs)
    percent = (
        weigher.weigh(row + min(popcount(pawns), PAWN_COUNTS - 1), 1)
        + weigher.weigh(terms.ONE_FLANK, int(one_flank))
        + weigher.weigh(terms.SCALE_PASSERS, min(popcount(passers), 2))
    )
    return max(0, middlegame_of(percent))
