"""What the generic algorithms know of chess: material, in pawns, for the side to move."""

import numpy as np

from plywise.games.chess.rules.board import Board
from plywise.games.chess.rules.movegen import attacked_squares
from plywise.games.chess.rules.pieces import (
    BISHOP,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    origin_of,
    promotion_of,
)
from plywise.jit import popcount

CENTIPAWNS = np.zeros(8, np.int64)
CENTIPAWNS[[PAWN, KNIGHT, BISHOP, ROOK, QUEEN]] = 100, 300, 325, 500, 900

TIE_BREAK = 1e-3
"""So small that all of a side's material, open to capture, counts for less than any difference in
material: the least is 25 centipawns."""


def total(board: Board, squares: int) -> int:
    return int(
        CENTIPAWNS[PAWN] * popcount(board.pawns & squares)
        + CENTIPAWNS[KNIGHT] * popcount(board.knights & squares)
        + CENTIPAWNS[BISHOP] * popcount(board.bishops & squares)
        + CENTIPAWNS[ROOK] * popcount(board.rooks & squares)
        + CENTIPAWNS[QUEEN] * popcount(board.queens & squares)
    )


def _open_to_capture(board: Board) -> int:
    return total(board, board.ours & attacked_squares(board, board.occupied))


def evaluate(board: Board, flipped: Board) -> float:
    """The lead in material. Among equals, it is better to attack more than is attacked.

    `flipped` is the same board with the other side to move.
    """
    lead = total(board, board.ours) - total(board, board.theirs)
    pressure = _open_to_capture(flipped) - _open_to_capture(board)
    return (lead + TIE_BREAK * pressure) / 100


def gain(board: Board, move: int) -> float:
    promoted = CENTIPAWNS[promotion_of(move)] - CENTIPAWNS[PAWN] if promotion_of(move) else 0
    return float(CENTIPAWNS[board.victim(move)] + promoted) / 100


def priority(board: Board, move: int) -> float:
    """MVV-LVA: the most valuable victim first, taken by the least valuable attacker."""
    won = gain(board, move)
    return won - float(CENTIPAWNS[board.piece_on(origin_of(move))]) / 10_000 if won else 0.0
