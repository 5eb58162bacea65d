"""Plays out captures and checks' answers, so that only quiet positions are evaluated."""

import numpy as np

from plywise import jit
from plywise.games.chess.engine import picker, tuning
from plywise.games.chess.engine.exchange import material_won, wins_at_least
from plywise.games.chess.engine.scores import (
    INFINITE,
    MATE,
    MATE_FOUND,
    MAX_PLY,
    NO_SCORE,
    is_mate,
    moved,
)
from plywise.games.chess.engine.table import LOWER, UPPER, Record
from plywise.games.chess.engine.worker import Worker, has_moves
from plywise.games.chess.movegen import constraints_of
from plywise.games.chess.pieces import MAX_MOVES, NO_MOVE
from plywise.games.chess.rules import Position


def quiesce(worker: Worker, position: Position, alpha: int, beta: int, ply: int) -> int:
    frame = worker.frame(ply)
    if worker.must_stop() or ply >= MAX_PLY or worker.is_draw(position, ply):
        return 0
    in_check, principal = bool(frame.in_check), beta - alpha > 1
    record = worker.table.read(frame.key)
    recalled = moved(record.score, -ply)
    if not principal and record.settles(recalled, beta):
        return recalled

    best, standing, estimate = -INFINITE, -INFINITE, record.estimate
    if not in_check:
        if not jit.without_lowest(position.ours) and not has_moves(position):
            return 0
        if estimate == NO_SCORE:
            estimate = worker.estimate(position)
        best = standing = worker.corrected(position, estimate, ply)
        if record.settles(recalled, best) and not is_mate(recalled):
            best = recalled
        if best >= beta:
            if record.estimate == NO_SCORE:
                worker.table.write(frame.key, Record(NO_MOVE, 0, estimate, 0, 0, False))
            return best
        alpha = max(alpha, best)

    limits, moves = constraints_of(position), jit.scratch(np.int64, MAX_MOVES)
    hint = record.move if in_check or position.is_noisy(record.move) else NO_MOVE
    picked, best_move = picker.new_picker(hint), NO_MOVE
    while best < beta:
        # In check, quiet answers are tried only until one is found that is not mated.
        desperate = best <= -MATE_FOUND
        picked = picker.advance(picked, worker, position, limits, ply, moves, desperate)
        move = picked.move
        if move == NO_MOVE or (picked.stage == picker.BAD_NOISY and not desperate):
            break
        if not in_check and _is_futile(position, move, standing, alpha):
            best = max(best, min(alpha, standing + tuning.QUIESCENCE_MARGIN))
            continue
        child = worker.descend(position, move, ply)
        score = -quiesce(worker, child, -beta, -alpha, ply + 1)
        if worker.stopped:
            return 0
        best = max(best, score)
        if score > alpha:
            alpha, best_move = score, move
            if principal:
                worker.extend_line(ply, move)
    if best == -INFINITE:
        return ply - MATE
    bound = LOWER if best >= beta else UPPER
    found = Record(best_move, moved(best, ply), estimate, 0, bound, record.principal)
    worker.table.write(frame.key, found)
    return best


@jit.inline
def _is_futile(position: Position, move: int, standing: int, alpha: int) -> bool:
    """Whether a capture cannot lift the score to alpha. One that checks might, by mating."""
    shortfall = alpha - standing - tuning.QUIESCENCE_MARGIN
    if shortfall < 0:
        return False
    if material_won(position, move) > shortfall and wins_at_least(position, move, 1):
        return False
    return position.play(move).checkers() == 0
