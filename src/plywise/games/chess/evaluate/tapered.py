"""Sums both sides' terms, and blends the middlegame's score into the ending's as pieces go."""

from plywise import jit
from plywise.games.chess.evaluate import endings, pawns, terms
from plywise.games.chess.evaluate.activity import Activity, Reach, activity
from plywise.games.chess.evaluate.terms import GRAIN, Scales, ending_of, middlegame_of
from plywise.games.chess.evaluate.threats import danger, threats
from plywise.games.chess.rules import Position
from plywise.jit import popcount

FULL_PHASE = 24
DANGER_UNIT = 512 * GRAIN
"""The danger at which squaring leaves it unchanged."""
WHOLE = 100 * GRAIN


def phase_of(position: Position) -> int:
    """From FULL_PHASE with all the pieces on, down to 0 with none."""
    weight = popcount(position.officers) + popcount(position.rooks) + 3 * popcount(position.queens)
    return min(weight, FULL_PHASE)


def _structure(scales: Scales, position: Position, sign: int) -> int:
    scales.turn_to(sign)
    ours, theirs = position.pawns & position.ours, position.pawns & position.theirs
    return pawns.structure(scales, ours, theirs, position.king, position.their_king)


def structures(scales: Scales, position: Position) -> int:
    """The mover's lead in what depends on pawns and kings alone."""
    return _structure(scales, position, 1) - _structure(scales, position.passed(), -1)


def _side(scales: Scales, position: Position, ours: Activity, theirs: Reach, waiting: int) -> int:
    attack = ours.danger + danger(scales, position, ours.reach, theirs)
    heat = middlegame_of(attack)
    return (
        ours.score
        + threats(scales, position, ours.reach, theirs, waiting)
        + pawns.runners(scales, position, ours.reach.once, theirs.once, waiting)
        + terms.packed(max(heat, 0) * heat // DANGER_UNIT, ending_of(attack))
    )


@jit.inline
def tapered(scales: Scales, position: Position, structure: int) -> int:
    """The mover's lead in centipawns, given that of `structures`."""
    mirrored = position.passed()
    scales.turn_to(1)
    ours = activity(scales, position)
    scales.turn_to(-1)
    theirs = activity(scales, mirrored)
    score = structure - _side(scales, mirrored, theirs, ours.reach.mirrored(), 1)
    scales.turn_to(1)
    score += _side(scales, position, ours, theirs.reach.mirrored(), 0)
    score += scales.weigh(terms.TEMPO, 1)

    ending, phase = ending_of(score), phase_of(position)
    ending *= endings.scale(scales, position if ending > 0 else mirrored)
    blend = middlegame_of(score) * WHOLE * phase + ending * (FULL_PHASE - phase)
    return int(blend / (FULL_PHASE * WHOLE * GRAIN))
