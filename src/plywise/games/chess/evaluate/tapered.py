"""Tapered evaluation: sums both sides' terms, and blends middlegame into endgame by phase."""

from plywise import jit
from plywise.games.chess.evaluate import endings, pawns, terms
from plywise.games.chess.evaluate.activity import Activity, AttackMaps, activity
from plywise.games.chess.evaluate.terms import WEIGHT_SCALE, Weigher, endgame_of, middlegame_of
from plywise.games.chess.evaluate.threats import danger, threats
from plywise.games.chess.rules import Position
from plywise.jit import popcount

FULL_PHASE = 24
DANGER_UNIT = 512 * WEIGHT_SCALE
"""The danger at which squaring leaves it unchanged."""
WHOLE = 100 * WEIGHT_SCALE


def phase_of(position: Position) -> int:
    """From FULL_PHASE with all the pieces on, down to 0 with none."""
    weight = popcount(position.non_pawns) + popcount(position.rooks) + 3 * popcount(position.queens)
    return min(weight, FULL_PHASE)


def our_structure(weigher: Weigher, position: Position, sign: int) -> int:
    weigher.set_side(sign)
    ours, theirs = position.pawns & position.ours, position.pawns & position.theirs
    return pawns.structure(weigher, ours, theirs, position.king, position.their_king)


def structures(weigher: Weigher, position: Position) -> int:
    """The mover's lead in what depends on pawns and kings alone."""
    return our_structure(weigher, position, 1) - our_structure(weigher, position.null_move(), -1)


def _side(
    weigher: Weigher, position: Position, ours: Activity, theirs: AttackMaps, their_turn: int
) -> int:
    attack = ours.danger + danger(weigher, position, ours.attack_maps, theirs)
    king_danger = middlegame_of(attack)
    threat = threats(weigher, position, ours.attack_maps, theirs, their_turn)
    passers = pawns.passer_freedom(
        weigher, position, ours.attack_maps.once, theirs.once, their_turn
    )
    weigher.note(their_turn, terms.MOBILITY_GROUP, ours.mobility)
    weigher.note(their_turn, terms.THREAT_GROUP, threat)
    weigher.note(their_turn, terms.DANGER_GROUP, terms.packed(king_danger, king_danger))
    weigher.note(their_turn, terms.PASSER_GROUP, passers)
    return (
        ours.score
        + ours.mobility
        + threat
        + passers
        + terms.packed(max(king_danger, 0) * king_danger // DANGER_UNIT, endgame_of(attack))
    )


@jit.inline
def tapered(weigher: Weigher, position: Position, structure: int) -> int:
    """The mover's lead in centipawns, given that of `structures`."""
    mirrored = position.null_move()
    weigher.set_side(1)
    ours = activity(weigher, position)
    weigher.set_side(-1)
    theirs = activity(weigher, mirrored)
    score = structure - _side(weigher, mirrored, theirs, ours.attack_maps.mirrored(), 1)
    weigher.set_side(1)
    score += _side(weigher, position, ours, theirs.attack_maps.mirrored(), 0)
    score += weigher.weigh(terms.TEMPO, 1)

    ending, phase = endgame_of(score), phase_of(position)
    ending *= endings.scale(weigher, position if ending > 0 else mirrored)
    blend = middlegame_of(score) * WHOLE * phase + ending * (FULL_PHASE - phase)
    return int(blend / (FULL_PHASE * WHOLE * WEIGHT_SCALE))
