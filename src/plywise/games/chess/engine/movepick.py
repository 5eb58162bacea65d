"""The staged move picker: TT move, good captures, quiet moves, bad captures.

A stage is generated only when it is reached. A listed move shares one integer with its ordering
score, which is in the high bits, so that the largest integer is the best move.
"""

from typing import NamedTuple

import numpy as np

from plywise import jit
from plywise.games.chess.engine import tuning
from plywise.games.chess.engine.see import material_gain, see_at_least
from plywise.games.chess.engine.worker import Worker
from plywise.games.chess.rules import Position, movegen
from plywise.games.chess.rules.attacks import (
    EVERYWHERE,
    bishop_attacks,
    knight_attacks,
    rook_attacks,
    their_pawn_attacks,
)
from plywise.games.chess.rules.movegen import Constraints
from plywise.games.chess.rules.pieces import (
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
from plywise.jit import bit

TT_MOVE, GENERATE_NOISY, GOOD_NOISY, QUIET, BAD_NOISY = range(5)
_MOVE_BITS = 16
_MOVE = (1 << _MOVE_BITS) - 1


class MovePicker(NamedTuple):
    """Where a node is in its moves. Bad captures are set aside at the front of the list."""

    move: int
    """The one to search now; NO_MOVE when there are no more."""
    stage: int
    tt_move: int
    """Tried before any is generated."""
    taken: int
    listed: int
    bad_noisy: int


def new_move_picker(tt_move: int) -> MovePicker:
    return MovePicker(NO_MOVE, TT_MOVE, tt_move, 0, 0, 0)


def _generate(
    position: Position, constraints: Constraints, origins: int, kinds: int, out: jit.Array
) -> int:
    """The one copy of the generator that the search holds."""
    return movegen.generate(position, constraints, origins, kinds, out)


def _is_legal(position: Position, constraints: Constraints, move: int, room: jit.Array) -> bool:
    for index in range(_generate(position, constraints, bit(origin_of(move)), movegen.ALL, room)):
        if room[index] == move:
            return True
    return False


@jit.inline
def score_noisy(
    worker: Worker, position: Position, constraints: Constraints, moves: jit.Array
) -> int:
    """Lists captures and promotions, scored by most valuable victim and capture history."""
    count = _generate(position, constraints, EVERYWHERE, movegen.NOISY, moves)
    for index in range(count):
        move = int(moves[index])
        score = tuning.MVV_WEIGHT * material_gain(position, move)
        moves[index] = score + worker.history.noisy_score(position, move) << _MOVE_BITS | move
    return count


def _score_quiet(
    worker: Worker, position: Position, constraints: Constraints, ply: int, moves: jit.Array
) -> int:
    """Lists quiet moves, scored by history, the killer, safe checks and threats by pawns."""
    count = _generate(position, constraints, EVERYWHERE, movegen.QUIET, moves)
    previous, killer, king = worker.previous(ply), worker.at_ply(ply).killer, position.their_king
    guarded = their_pawn_attacks(position.pawns & position.theirs)
    checks, margins = jit.scratch(np.int64, 8), worker.margins()
    checks[:] = 0
    checks[PAWN], checks[KNIGHT] = their_pawn_attacks(bit(king)), knight_attacks(king)
    checks[BISHOP] = bishop_attacks(king, position.occupied)
    checks[ROOK] = rook_attacks(king, position.occupied)
    checks[QUEEN] = checks[BISHOP] | checks[ROOK]
    for index in range(count):
        move = int(moves[index])
        origin, target = origin_of(move), target_of(move)
        piece = position.piece_on(origin)
        score = worker.history.quiet_score(position, move, constraints.attacked, previous)
        score += margins.killer_bonus * int(move == killer)
        score += margins.check_bonus * ((checks[piece] & ~constraints.attacked) >> target & 1)
        if piece != PAWN:
            score += margins.pawn_threat_penalty * (
                (guarded >> origin & 1) - (guarded >> target & 1)
            )
        moves[index] = score << _MOVE_BITS | move
    return count


@jit.inline
def select_best(moves: jit.Array, first: int, end: int) -> int:
    """One pass of selection sort over `moves[first:end]`, with no branch to mispredict."""
    best = int(moves[first])
    for index in range(np.uint64(first + 1), np.uint64(end)):
        other = int(moves[index])
        moves[index] = min(best, other)
        best = max(best, other)
    return best & _MOVE


@jit.inline
def next_move(
    movepick: MovePicker,
    worker: Worker,
    position: Position,
    constraints: Constraints,
    ply: int,
    moves: jit.Array,
    with_quiets: bool,
) -> MovePicker:
    """The picker with its next move. `moves` is the node's own room for a list."""
    _, stage, tt_move, taken, listed, bad_noisy = movepick
    if stage == TT_MOVE:
        stage = GENERATE_NOISY
        if tt_move != NO_MOVE and _is_legal(position, constraints, tt_move, moves):
            return MovePicker(tt_move, stage, tt_move, 0, 0, 0)
    if stage == GENERATE_NOISY:
        stage, listed = GOOD_NOISY, score_noisy(worker, position, constraints, moves)
    if stage == GOOD_NOISY:
        while taken < listed:
            move = select_best(moves, taken, listed)
            taken += 1
            if move == tt_move:
                continue
            history = worker.history.noisy_score(position, move)
            allowance = max(0, worker.margins().noisy_see_history * history >> 10)
            if promotion_of(move) in (0, QUEEN) and see_at_least(position, move, -allowance):
                return MovePicker(move, stage, tt_move, taken, listed, bad_noisy)
            moves[bad_noisy] = move
            bad_noisy += 1
        stage = QUIET
        if with_quiets:
            listed += _score_quiet(worker, position, constraints, ply, moves[listed:])
    if stage == QUIET:
        while with_quiets and taken < listed:
            move = select_best(moves, taken, listed)
            taken += 1
            if move != tt_move:
                return MovePicker(move, stage, tt_move, taken, listed, bad_noisy)
        stage, taken = BAD_NOISY, 0
    move = int(moves[taken]) if taken < bad_noisy else NO_MOVE
    return MovePicker(move, stage, tt_move, taken + 1, listed, bad_noisy)
