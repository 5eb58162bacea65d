"""The KPK bitbase: king and pawn against king, by retrograde analysis when this is imported.

The tables are indexed by the pawn and its king. Each entry is a bitboard: the squares of the lone
king on which it loses.
"""

import numpy as np

from plywise import jit
from plywise.games.chess.rules.attacks import FILE_A, FILE_H

_SQUARES = np.uint64(1) << np.arange(64, dtype=np.uint64)
_NOT_A, _NOT_H = np.array([~FILE_A, ~FILE_H]).view(np.uint64)


def _sideways(squares: jit.Array) -> jit.Array:
    return np.asarray((squares & _NOT_A) >> 1 | (squares & _NOT_H) << 1)


def _king_steps(squares: jit.Array) -> jit.Array:
    row = squares | _sideways(squares)
    return np.asarray(_sideways(squares) | row << 8 | row >> 8)


def _solve() -> jit.Array:
    pawn, king = _SQUARES[:, None], _SQUARES[None, :]
    guarded = _king_steps(king) | _sideways(pawn) << 8
    legal = ~(_king_steps(king) | king | pawn) * (pawn != king)
    steps = [np.flatnonzero(around & _SQUARES) for around in _king_steps(_SQUARES)]
    neighbours = np.array([np.resize(squares, 8) for squares in steps])

    pawn_moves, king_moves = np.zeros((2, 64, 64), np.uint64)
    # A new queen or rook wins unless it is taken at once.
    king_moves[56:] = (legal & ~_king_steps(pawn & ~guarded))[56:]
    while True:
        wins = np.bitwise_or.reduce(king_moves[:, neighbours], axis=2)
        wins[8:56] |= king_moves[16:]
        wins[8:16] |= king_moves[24:32] & legal[16:24]
        wins &= legal & ~guarded
        if np.array_equal(wins[8:56], pawn_moves[8:56]):
            return np.stack([pawn_moves, king_moves]).view(np.int64)
        pawn_moves[8:56] = wins[8:56]
        trapped = legal & _king_steps(~guarded) & ~_king_steps(~guarded & ~pawn_moves)
        king_moves[8:56] = trapped[8:56]


_LOST = _solve()


def pawn_wins(pawn: int, king: int, lone_king: int, their_turn: int) -> bool:
    """The pawn goes up the board. `their_turn` is 1 if the lone king is to move."""
    return bool(_LOST[their_turn, pawn, king] >> lone_king & 1)
