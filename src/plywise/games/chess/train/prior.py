"""Where fitting starts, and what it falls back on for a term that games seldom show."""

import numpy as np

from plywise import jit
from plywise.games.chess.evaluate import endings, terms
from plywise.games.chess.evaluate.terms import (
    MAX_MOBILITY,
    PAWN_COUNTS,
    PIECES,
    RANKS,
    WEIGHT_SCALE,
)
from plywise.games.chess.rules import material
from plywise.games.chess.rules.pieces import BISHOP, KNIGHT, QUEEN, ROOK

_MOBILITY = {KNIGHT: (4, 22), BISHOP: (6, 22), ROOK: (6, 18), QUEEN: (12, 14)}
"""A piece's usual number of moves, and what each unit of their square root is worth."""
_PASSED = (0, 0, 5, 15, 35, 70, 120, 0)
_ENDING_MARKUP = 1.15


def prior() -> jit.Array:
    """Textbook material, and a first idea of mobility, passed pawns, attacks and dead draws."""
    weights = np.zeros((terms.SIZE, 2))

    def run(start: int, length: int) -> jit.Array:
        return weights[start : start + length]

    run(terms.MATERIAL, PIECES)[:] = np.outer(material.CENTIPAWNS[:PIECES], (1, _ENDING_MARKUP))
    for piece, (usual, worth) in _MOBILITY.items():
        curve = worth * (np.sqrt(np.arange(MAX_MOBILITY)) - np.sqrt(usual))
        run(terms.MOBILITY + piece * MAX_MOBILITY, MAX_MOBILITY)[:] = curve[:, None]
    run(terms.PASSED, RANKS)[:] = np.outer(_PASSED, (0.5, 1))
    weights[terms.TEMPO] = 15
    # Squared danger has no slope at zero, so it needs a push to start learning.
    run(terms.ZONE_ATTACKERS, PIECES)[:, 0] = 25
    run(terms.SAFE_CHECKS, PIECES)[:, 0] = 60
    weights[terms.WEAK_ZONE, 0] = 20
    weights[terms.DANGER, 0] = 40

    percent = np.full((terms.ENDINGS, PAWN_COUNTS), 100)
    percent[:, 0] = 15
    percent[endings.FAR_AHEAD] = 100
    percent[endings.OPPOSITE_BISHOPS, 1:] = 55
    percent[endings.LONE_MINOR, 0] = percent[endings.FORTRESS] = 3
    run(terms.SCALE, percent.size)[:, 0] = percent.ravel()
    return weights * WEIGHT_SCALE
