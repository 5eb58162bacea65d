"""What the generic algorithms know of chess: material, in pawns, for the side to move."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from plywise.games.chess.movegen import attacked_squares
from plywise.games.chess.pieces import BISHOP, KNIGHT, PAWN, QUEEN, ROOK, origin_of, promotion_of
from plywise.jit import popcount

if TYPE_CHECKING:
    from plywise.games.chess.rules import Position

CENTIPAWNS = np.zeros(8, np.int64)
CENTIPAWNS[[PAWN, KNIGHT, BISHOP, ROOK, QUEEN]] = 100, 300, 325, 500, 900

TIE_BREAK = 1e-3
"""So small that all of a side's material, open to capture, counts for less than any difference in
material: the least is 25 centipawns."""


def material(position: Position, squares: int) -> int:
    return int(
        CENTIPAWNS[PAWN] * popcount(position.pawns & squares)
        + CENTIPAWNS[KNIGHT] * popcount(position.knights & squares)
        + CENTIPAWNS[BISHOP] * popcount(position.bishops & squares)
        + CENTIPAWNS[ROOK] * popcount(position.rooks & squares)
        + CENTIPAWNS[QUEEN] * popcount(position.queens & squares)
    )


def _open_to_capture(position: Position) -> int:
    return material(position, position.ours & attacked_squares(position, position.occupied))


def evaluate(position: Position) -> float:
    """The lead in material. Among equals, it is better to attack more than is attacked."""
    lead = material(position, position.ours) - material(position, position.theirs)
    pressure = _open_to_capture(position.passed()) - _open_to_capture(position)
    return (lead + TIE_BREAK * pressure) / 100


def gain(position: Position, move: int) -> float:
    promoted = CENTIPAWNS[promotion_of(move)] - CENTIPAWNS[PAWN] if promotion_of(move) else 0
    return float(CENTIPAWNS[position.victim(move)] + promoted) / 100


def priority(position: Position, move: int) -> float:
    """The most valuable victim first, taken by the least valuable piece."""
    won = gain(position, move)
    return won - float(CENTIPAWNS[position.piece_on(origin_of(move))]) / 10_000 if won else 0.0
