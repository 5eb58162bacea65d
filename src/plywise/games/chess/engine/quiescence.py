"""Quiescence search: captures and check evasions, so that only quiet positions are evaluated."""

import numpy as np

from plywise import jit
from plywise.games.chess.engine import movepick, tuning
from plywise.games.chess.engine.scores import (
    INFINITE,
    MATE,
    MATE_FOUND,
    MAX_PLY,
    NO_SCORE,
    is_decisive,
    mate_adjusted,
)
from plywise.games.chess.engine.see import material_gain, see_at_least
from plywise.games.chess.engine.transposition import LOWER, UPPER, TranspositionEntry
from plywise.games.chess.engine.worker import Worker, has_moves
from plywise.games.chess.rules import Position
from plywise.games.chess.rules.movegen import constraints_of
from plywise.games.chess.rules.pieces import MAX_MOVES, NO_MOVE, target_of


def quiescence(worker: Worker, position: Position, alpha: int, beta: int, ply: int) -> int:
    here = worker.at_ply(ply)
    if worker.must_stop() or ply >= MAX_PLY or worker.is_draw(position, ply):
        return 0
    in_check, is_pv = bool(here.in_check), beta - alpha > 1
    entry = worker.table.probe(here.key)
    tt_score = mate_adjusted(entry.score, -ply)
    if not is_pv and entry.bound_holds(tt_score, beta):
        return tt_score

    best, stand_pat, static_eval = -INFINITE, -INFINITE, entry.static_eval
    if not in_check:
        if not jit.without_lowest(position.ours) and not has_moves(position):
            return 0
        if static_eval == NO_SCORE:
            static_eval = worker.static_eval(position)
        best = stand_pat = worker.corrected_eval(position, static_eval, ply)
        if entry.bound_holds(tt_score, best) and not is_decisive(tt_score):
            best = tt_score
        if best >= beta:
            if entry.static_eval == NO_SCORE:
                worker.table.store(
                    here.key, TranspositionEntry(NO_MOVE, 0, static_eval, 0, 0, False)
                )
            return best if is_decisive(beta) else (best + beta) // 2
        alpha = max(alpha, best)

    constraints, moves = constraints_of(position), jit.scratch(np.int64, MAX_MOVES)
    tt_move = entry.move if in_check or position.is_noisy(entry.move) else NO_MOVE
    picker, best_move = movepick.new_move_picker(tt_move), NO_MOVE
    hope, move_count = stand_pat + worker.margins().delta, 0
    while best < beta:
        # In check, quiet evasions are tried only until one is found that is not mated.
        needs_evasion = best <= -MATE_FOUND
        picker = movepick.next_move(
            picker, worker, position, constraints, ply, moves, needs_evasion
        )
        move = picker.move
        if move == NO_MOVE or (picker.stage == movepick.BAD_NOISY and not needs_evasion):
            break
        if not in_check and _delta_pruning(position, move, hope, alpha):
            best = max(best, min(alpha, hope))
            continue
        move_count += 1
        if (
            move_count > tuning.QUIESCENCE_MOVES
            and not in_check
            and _is_idle(worker, position, move, ply)
        ):
            continue
        child = worker.make_move(position, move, ply)
        score = -quiescence(worker, child, -beta, -alpha, ply + 1)
        if worker.stopped:
            return 0
        best = max(best, score)
        if score > alpha:
            alpha, best_move = score, move
            if is_pv:
                worker.update_pv(ply, move)
    if best == -INFINITE:
        return ply - MATE
    bound = LOWER if best >= beta else UPPER
    found = TranspositionEntry(
        best_move, mate_adjusted(best, ply), static_eval, 0, bound, entry.was_pv
    )
    worker.table.store(here.key, found)
    return best


@jit.inline
def _is_idle(worker: Worker, position: Position, move: int, ply: int) -> bool:
    """Whether a capture neither recaptures nor checks."""
    last_target = (worker.at_ply(ply - 1).piece_to ^ 56) & 63
    return target_of(move) != last_target and position.play(move).checkers() == 0


@jit.inline
def _delta_pruning(position: Position, move: int, hope: int, alpha: int) -> bool:
    """Delta pruning: the capture cannot lift the score to alpha. One that checks might mate."""
    shortfall = alpha - hope
    if shortfall < 0:
        return False
    if material_gain(position, move) > shortfall and see_at_least(position, move, 1):
        return False
    return position.play(move).checkers() == 0
