"""Hands out a node's moves, likeliest first, generating and sorting no more than is asked for.

A move waits in one integer with its rank above it, so that the largest integer is the best move.
"""

from typing import NamedTuple

import numpy as np

from plywise import jit
from plywise.games.chess import movegen
from plywise.games.chess.attacks import (
    EVERYWHERE,
    bishop_attacks,
    knight_attacks,
    rook_attacks,
    their_pawn_attacks,
)
from plywise.games.chess.engine import tuning
from plywise.games.chess.engine.exchange import material_won, wins_at_least
from plywise.games.chess.engine.worker import Worker
from plywise.games.chess.movegen import Constraints
from plywise.games.chess.pieces import (
    BISHOP,
    KNIGHT,
    NO_MOVE,
    PAWN,
    QUEEN,
    ROOK,
    origin_of,
    promotion_of,
    target_of,
)
from plywise.games.chess.rules import Position
from plywise.jit import bit

HINT, LIST_NOISY, GOOD_NOISY, QUIET, BAD_NOISY = range(5)
_MOVE_BITS = 16
_MOVE = (1 << _MOVE_BITS) - 1


class Picker(NamedTuple):
    """Where a node is in its moves. Losing captures are set aside at the front of the list."""

    move: int
    """The one to search now; NO_MOVE when there are no more."""
    stage: int
    hint: int
    """The table's move, which is tried before any is generated."""
    taken: int
    listed: int
    losing: int


def new_picker(hint: int) -> Picker:
    return Picker(NO_MOVE, HINT, hint, 0, 0, 0)


def _generate(
    position: Position, limits: Constraints, origins: int, kinds: int, out: jit.Array
) -> int:
    """The one copy of the generator that the search holds."""
    return movegen.generate(position, limits, origins, kinds, out)


def _is_legal(position: Position, limits: Constraints, move: int, room: jit.Array) -> bool:
    for index in range(_generate(position, limits, bit(origin_of(move)), movegen.ALL, room)):
        if room[index] == move:
            return True
    return False


@jit.inline
def list_noisy(worker: Worker, position: Position, limits: Constraints, moves: jit.Array) -> int:
    count = _generate(position, limits, EVERYWHERE, movegen.NOISY, moves)
    for index in range(count):
        move = int(moves[index])
        rank = tuning.VICTIM_WEIGHT * material_won(position, move)
        moves[index] = rank + worker.history.of_noisy(position, move) << _MOVE_BITS | move
    return count


def _list_quiet(
    worker: Worker, position: Position, limits: Constraints, ply: int, moves: jit.Array
) -> int:
    count = _generate(position, limits, EVERYWHERE, movegen.QUIET, moves)
    before, killer, king = worker.before(ply), worker.frame(ply).killer, position.their_king
    guarded = their_pawn_attacks(position.pawns & position.theirs)
    checks = jit.scratch(np.int64, 8)
    checks[:] = 0
    checks[PAWN], checks[KNIGHT] = their_pawn_attacks(bit(king)), knight_attacks(king)
    checks[BISHOP] = bishop_attacks(king, position.occupied)
    checks[ROOK] = rook_attacks(king, position.occupied)
    checks[QUEEN] = checks[BISHOP] | checks[ROOK]
    for index in range(count):
        move = int(moves[index])
        origin, target = origin_of(move), target_of(move)
        piece = position.piece_on(origin)
        rank = worker.history.of_quiet(position, move, limits.attacked, before)
        rank += tuning.KILLER_BONUS * int(move == killer)
        rank += tuning.CHECK_BONUS * ((checks[piece] & ~limits.attacked) >> target & 1)
        if piece != PAWN:
            rank += tuning.PAWN_GUARDED_PENALTY * (
                (guarded >> origin & 1) - (guarded >> target & 1)
            )
        moves[index] = rank << _MOVE_BITS | move
    return count


@jit.inline
def take_best(moves: jit.Array, first: int, end: int) -> int:
    """Removes and returns the best of `moves[first:end]`, with no branch to mispredict."""
    best = int(moves[first])
    for index in range(np.uint64(first + 1), np.uint64(end)):
        other = int(moves[index])
        moves[index] = min(best, other)
        best = max(best, other)
    return best & _MOVE


@jit.inline
def advance(
    picker: Picker,
    worker: Worker,
    position: Position,
    limits: Constraints,
    ply: int,
    moves: jit.Array,
    quiet_too: bool,
) -> Picker:
    """The picker with its next move. `moves` is the node's own room for a list."""
    _, stage, hint, taken, listed, losing = picker
    if stage == HINT:
        stage = LIST_NOISY
        if hint != NO_MOVE and _is_legal(position, limits, hint, moves):
            return Picker(hint, stage, hint, 0, 0, 0)
    if stage == LIST_NOISY:
        stage, listed = GOOD_NOISY, list_noisy(worker, position, limits, moves)
    if stage == GOOD_NOISY:
        while taken < listed:
            move = take_best(moves, taken, listed)
            taken += 1
            if move == hint:
                continue
            if promotion_of(move) in (0, QUEEN) and wins_at_least(position, move, 0):
                return Picker(move, stage, hint, taken, listed, losing)
            moves[losing] = move
            losing += 1
        stage = QUIET
        if quiet_too:
            listed += _list_quiet(worker, position, limits, ply, moves[listed:])
    if stage == QUIET:
        while quiet_too and taken < listed:
            move = take_best(moves, taken, listed)
            taken += 1
            if move != hint:
                return Picker(move, stage, hint, taken, listed, losing)
        stage, taken = BAD_NOISY, 0
    move = int(moves[taken]) if taken < losing else NO_MOVE
    return Picker(move, stage, hint, taken + 1, listed, losing)
