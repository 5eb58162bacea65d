"""Principal variation search (PVS), fail-soft, with forward pruning, reductions and extensions.

A score at or below alpha is an upper bound and one at or above beta a lower bound, as far as the
pruning can be trusted. A mate score is never a guess: no pruning step returns one unproved, and no
move is pruned until one has been found that is not mated.

The order of the steps follows Stockfish's search, and so do these formulas, with our own constants:
the aspiration window and how it widens, the null move's reduction and verification, both forms of
ProbCut, the singular search, and the deeper or shallower re-search after a reduction.
"""

import numpy as np

from plywise import jit
from plywise.games.chess.engine import extensions, feedback, movepick, pruning, tuning
from plywise.games.chess.engine.history import NO_PIECE_TO, quiet_index_of
from plywise.games.chess.engine.pruning import Node
from plywise.games.chess.engine.quiescence import quiescence
from plywise.games.chess.engine.scores import (
    INFINITE,
    MATE,
    MAX_PLY,
    NO_SCORE,
    TABLEBASE_WIN,
    WIN_FOUND,
    is_decisive,
    mate_adjusted,
)
from plywise.games.chess.engine.see import material_gain, see_at_least
from plywise.games.chess.engine.syzygy.probe import MISSING, WIN, covers, probe_wdl
from plywise.games.chess.engine.transposition import EXACT, LOWER, UPPER, TranspositionEntry
from plywise.games.chess.engine.worker import Worker
from plywise.games.chess.rules import FIFTY_MOVES, Position
from plywise.games.chess.rules.movegen import constraints_of
from plywise.games.chess.rules.pieces import MAX_MOVES, NO_MOVE

_MAX_PENALISED = 32
_TT_CUTOFF_HALFMOVES = FIFTY_MOVES - 10
"""No TT cutoffs past this, since the table's scores do not know the fifty-move count."""


@jit.kernel
def search_root(
    worker: Worker, position: Position, first_depth: int, last_depth: int, soft_nodes: int
) -> None:
    """Iterative deepening over some depths. No iteration is begun after `soft_nodes`."""
    root = worker.at_ply(0)
    root.key, root.in_check = position.key(), position.checkers() != 0
    root.reversible, root.double_extensions = min(position.halfmoves, FIFTY_MOVES), 0
    for depth in range(first_depth, last_depth + 1):
        _aspiration_search(worker, position, depth)
        if worker.stopped or worker.nodes >= soft_nodes:
            return


def _aspiration_search(worker: Worker, position: Position, depth: int) -> None:
    """One iteration, in a window about the last score that widens on a failure."""
    worker.root_depth = depth
    delta = worker.margins().aspiration_window + worker.best_score * worker.best_score // 10_000
    if depth < tuning.ASPIRATION_DEPTH or worker.best_move == NO_MOVE:
        delta = 2 * INFINITE
    alpha, beta = (
        max(worker.best_score - delta, -INFINITE),
        min(worker.best_score + delta, INFINITE),
    )
    fail_highs = 0
    while True:
        score = search(worker, position, alpha, beta, max(1, depth - fail_highs), 0, False)
        if worker.stopped or alpha < score < beta:
            return
        if score <= alpha:
            alpha, beta, fail_highs = max(score - delta, -INFINITE), (alpha + beta + 1) // 2, 0
        else:
            beta = min(score + delta, INFINITE)
            fail_highs = 0 if is_decisive(score) or worker.full_width else min(fail_highs + 1, 3)
        delta += delta // 2


def search(
    worker: Worker, position: Position, alpha: int, beta: int, depth: int, ply: int, cut_node: bool
) -> int:
    """`cut_node` is whether the node is expected to fail high."""
    if depth <= 0:
        return quiescence(worker, position, alpha, beta, ply)
    here, is_pv = worker.at_ply(ply), beta - alpha > 1
    if ply > 0:
        if worker.must_stop() or ply >= MAX_PLY or worker.is_draw(position, ply):
            return 0
        # Mate distance pruning: nothing here can beat a mate found nearer the root.
        alpha, beta = max(alpha, ply - MATE), min(beta, MATE - ply - 1)
        if alpha >= beta:
            return alpha
    worker.seldepth = max(worker.seldepth, ply)
    worker.at_ply(ply + 1).killer = NO_MOVE
    worker.at_ply(ply + 2).cutoffs = 0

    entry = _probe(worker, ply, is_pv)
    no_exclusion = here.excluded == NO_MOVE
    may_cut = no_exclusion and not is_pv and position.halfmoves < _TT_CUTOFF_HALFMOVES
    if may_cut and entry.depth >= depth and entry.bound_holds(entry.score, beta):
        return entry.score

    known = NO_SCORE
    if position.halfmoves == 0 and ply > 0 and no_exclusion and covers(worker.tablebases, position):
        known = _tablebase_score(worker, position, depth, entry, ply)
        if known == 0 or known >= max(beta, 0) or NO_SCORE < known <= min(alpha, 0):
            return known

    static_eval, here.correction = NO_SCORE, 0
    if not here.in_check:
        if entry.static_eval == NO_SCORE:
            entry = entry._replace(static_eval=worker.static_eval(position))
        static_eval = worker.corrected_eval(position, entry.static_eval, ply)
        parent = worker.at_ply(ply - 1)
        if ply > 0 and no_exclusion and parent.static_eval != NO_SCORE:
            gain = -static_eval - int(parent.static_eval)
            depth = pruning.hindsight(worker, depth, parent.reduction, gain)
            feedback.after_static_eval(worker, ply, gain)
            parent.reduction = 0
    here.static_eval = static_eval
    improving = pruning.is_improving(worker, static_eval, ply)
    node = Node(ply, min(depth, MAX_PLY), is_pv, cut_node, improving, static_eval, entry)

    if not worker.full_width:
        prunable = no_exclusion and not is_pv and not here.in_check and known == NO_SCORE
        if prunable and not is_decisive(beta):
            score = _prune_node(worker, position, node, beta)
            if score != NO_SCORE:
                return score
        # Internal iterative reduction: with no TT move the ordering is poor, so search less deep.
        lacks_tt_move = entry.move == NO_MOVE and (is_pv or cut_node)
        if lacks_tt_move and depth >= tuning.INTERNAL_ITERATIVE_REDUCTION_DEPTH:
            node = node._replace(depth=node.depth - 1)
    score = _search_moves(worker, position, node, alpha, beta)
    if known == NO_SCORE:
        return score
    return max(score, known) if known > 0 else min(score, known)


def _tablebase_score(
    worker: Worker, position: Position, depth: int, entry: TranspositionEntry, ply: int
) -> int:
    """NO_SCORE if a table is missing. A win or a loss is only a bound, since a mate scores more."""
    wdl = probe_wdl(worker.tablebases, position)
    if wdl == MISSING:
        return NO_SCORE
    worker.tablebase_hits += 1
    sign = int(wdl / WIN)
    bound = EXACT if sign == 0 else LOWER if sign > 0 else UPPER
    depth = min(depth + tuning.TABLEBASE_DEPTH_BONUS, MAX_PLY)
    found = TranspositionEntry(
        entry.move, sign * TABLEBASE_WIN, entry.static_eval, depth, bound, entry.was_pv
    )
    worker.table.store(worker.at_ply(ply).key, found)
    return sign * (TABLEBASE_WIN - ply)


@jit.inline
def _probe(worker: Worker, ply: int, is_pv: bool) -> TranspositionEntry:
    """The TT entry, with a mate counted from the root. The root's TT move is its best so far."""
    move, score, static_eval, depth, bound, was_pv = worker.table.probe(worker.at_ply(ply).key)
    if ply == 0 and worker.best_move != NO_MOVE:
        move = worker.best_move
    return TranspositionEntry(
        move, mate_adjusted(score, -ply), static_eval, depth, bound, is_pv or was_pv
    )


@jit.inline
def _prune_node(worker: Worker, position: Position, node: Node, beta: int) -> int:
    """Reverse futility, razoring, null move and ProbCut at a non-PV node: a score or NO_SCORE."""
    entry, depth, estimate = node.entry, node.depth, node.static_eval
    if entry.bound_holds(entry.score, estimate) and not is_decisive(entry.score):
        estimate = entry.score
    tactical = worker.is_tactical()
    if pruning.reverse_futility(worker, node, estimate - beta):
        return (estimate + beta) // 2
    # Razoring: this far below beta only a capture can help, so ask the quiescence search.
    far_below = estimate + worker.margins().razoring * depth < beta
    if far_below and depth <= tuning.RAZOR_DEPTH and not tactical:
        score = quiescence(worker, position, beta - 1, beta, node.ply)
        if score < beta:
            return score
    if depth >= tuning.NULL_MOVE_DEPTH and estimate >= beta:
        score = _null_move(worker, position, node, beta, estimate - beta)
        if score != NO_SCORE:
            return score
    if tactical:
        return NO_SCORE
    raised_beta = beta + worker.margins().tt_probcut
    recent = entry.bound & LOWER != 0 and entry.depth >= depth - tuning.PROBCUT_REDUCTION
    if recent and raised_beta <= entry.score and not is_decisive(entry.score):
        return raised_beta
    return _probcut(worker, position, node, beta) if depth >= tuning.PROBCUT_DEPTH else NO_SCORE


@jit.inline
def _null_move(worker: Worker, position: Position, node: Node, beta: int, lead: int) -> int:
    """Null move pruning: if passing still beats beta, a move will.

    That fails in zugzwang, so the mover needs a piece, and a deep cutoff is verified.
    """
    ply = node.ply
    just_passed = worker.at_ply(ply - 1).piece_to == NO_PIECE_TO
    if just_passed or ply < worker.null_move_min_ply or not position.non_pawns & position.ours:
        return NO_SCORE
    depth = pruning.null_move_depth(worker, node, lead)
    child = worker.make_move(position, NO_MOVE, ply)
    score = -search(worker, child, -beta, 1 - beta, depth, ply + 1, not node.cut_node)
    if score < beta:
        return NO_SCORE
    if node.depth >= tuning.NULL_MOVE_VERIFICATION_DEPTH and worker.null_move_min_ply == 0:
        worker.null_move_min_ply = ply + 1 + 3 * depth // 4
        verified = search(worker, position, beta - 1, beta, depth, ply, False)
        worker.null_move_min_ply = 0
        if verified < beta:
            return NO_SCORE
    return beta if is_decisive(score) else score


def _probcut(worker: Worker, position: Position, node: Node, beta: int) -> int:
    """ProbCut: a capture that beats beta by a margin at low depth will beat it at full depth."""
    entry, ply = node.entry, node.ply
    raised_beta, depth = beta + worker.margins().probcut, node.depth - tuning.PROBCUT_REDUCTION
    if is_decisive(raised_beta) or (
        entry.bound and entry.depth > depth and entry.score < raised_beta
    ):
        return NO_SCORE
    moves = jit.scratch(np.int64, MAX_MOVES)
    count = movepick.score_noisy(worker, position, constraints_of(position), moves)
    for index in range(count):
        move = movepick.select_best(moves, index, count)
        if not see_at_least(position, move, raised_beta - node.static_eval):
            continue
        child = worker.make_move(position, move, ply)
        score = -quiescence(worker, child, -raised_beta, 1 - raised_beta, ply + 1)
        if score >= raised_beta:
            score = -search(
                worker, child, -raised_beta, 1 - raised_beta, depth, ply + 1, not node.cut_node
            )
        if score >= raised_beta and not worker.stopped:
            found = TranspositionEntry(
                move, mate_adjusted(score, ply), entry.static_eval, depth + 1, LOWER, entry.was_pv
            )
            worker.table.store(worker.at_ply(ply).key, found)
            return score
    return NO_SCORE


@jit.inline
def _search_moves(worker: Worker, position: Position, node: Node, alpha: int, beta: int) -> int:
    """The move loop."""
    ply, here = node.ply, worker.at_ply(node.ply)
    constraints, previous = constraints_of(position), worker.previous(ply)
    moves, failures = jit.scratch(np.int64, MAX_MOVES), jit.scratch(np.int64, _MAX_PENALISED)
    may_prune = ply > 0 and not worker.full_width and position.non_pawns & position.ours != 0
    picker, with_quiets = movepick.new_move_picker(node.entry.move), True
    best, best_move, move_count, failed = -INFINITE, NO_MOVE, 0, 0
    tactical = worker.is_tactical()
    while best < beta:
        picker = movepick.next_move(picker, worker, position, constraints, ply, moves, with_quiets)
        move = picker.move
        if move == NO_MOVE:
            break
        if move == here.excluded or (ply == 0 and worker.root_excluded[move]):
            continue
        move_count += 1
        if position.is_noisy(move):
            history = worker.history.noisy_score(position, move)
        else:
            history = worker.history.quiet_score(position, move, constraints.attacked, previous)

        prunable = may_prune and best > -WIN_FOUND
        if prunable and tactical:
            if pruning.tactical_futility(node, position, move, alpha):
                continue
        elif prunable:
            if pruning.late_move_pruning(worker, node, move_count):
                with_quiets = False
            futile = picker.stage == movepick.QUIET and pruning.futility(
                worker, node, move_count, history, alpha
            )
            if futile and not position.play(move).checkers():
                with_quiets = False
                continue
            futile = position.is_noisy(move) and pruning.noisy_futility(
                worker, node, material_gain(position, move), move_count, alpha
            )
            if futile and not position.play(move).checkers():
                continue
            if picker.stage >= movepick.QUIET and pruning.history_or_see_pruning(
                worker, node, position, move, move_count, history
            ):
                continue

        extension = 0
        if move == node.entry.move and extensions.is_singular_candidate(worker, node):
            singular_beta = node.entry.score - (worker.margins().singular * node.depth >> 4)
            others = _exclusion_search(worker, position, node, move, singular_beta)
            if others >= singular_beta and others >= beta and not is_decisive(others):
                return others  # Multi-cut: a second move beats beta too.
            extension = extensions.singular_extension(
                worker, node, position, singular_beta - others, beta
            )
        elif move == node.entry.move and extensions.seems_singular(worker, node, alpha):
            extension = 1

        spent = worker.nodes
        child = worker.make_move(position, move, ply)
        here.quiet_index = quiet_index_of(position, move, constraints.attacked)
        worker.at_ply(ply + 1).double_extensions += int(extension > 1)
        if tactical and worker.at_ply(ply + 1).in_check and ply < 2 * worker.root_depth:
            extension = max(extension, 1)  # Check extension.
        depth = node.depth - 1 + extension
        if move_count == 1:
            cut_node = not node.is_pv and not node.cut_node
            score = -search(worker, child, -beta, -alpha, depth, ply + 1, cut_node)
        else:
            reduction = 0
            if node.depth > 1 and move_count > 1 + int(ply == 0) and not worker.full_width:
                reduction = pruning.late_move_reduction(
                    worker, node, position, move, move_count, history, alpha
                )
            score = _search_late_move(worker, child, node, alpha, beta, depth, reduction, best)
        if worker.stopped:
            return 0
        if ply == 0:
            worker.root_nodes[move] += worker.nodes - spent

        best = max(best, score)
        if score > alpha:
            alpha, best_move = score, move
            if node.is_pv:
                worker.update_pv(ply, move)
            if ply == 0:
                worker.best_move, worker.best_score = move, score
            elif score < beta and not (tactical or worker.full_width or is_decisive(score)):
                least, most = tuning.ALPHA_REDUCTION_DEPTHS
                node = node._replace(depth=node.depth - int(least <= node.depth <= most))
        elif failed < _MAX_PENALISED:
            failures[failed] = move
            failed += 1

    if move_count == 0:
        if here.excluded != NO_MOVE:
            return alpha
        return ply - MATE if here.in_check else 0
    if beta < best and not is_decisive(best) and not is_decisive(beta) and not worker.full_width:
        best = (best * node.depth + beta) // (node.depth + 1)
    bound = LOWER if best >= beta else EXACT if best_move != NO_MOVE else UPPER
    if bound == LOWER:
        feedback.after_cutoff(
            worker,
            position,
            node,
            constraints.attacked,
            best_move,
            failures[:failed],
            node.static_eval < beta,
        )
    feedback.store_result(worker, position, node, best_move, best, bound)
    return best


@jit.inline
def _search_late_move(
    worker: Worker,
    child: Position,
    node: Node,
    alpha: int,
    beta: int,
    depth: int,
    reduction: int,
    best: int,
) -> int:
    """A reduced null-window search. Beating alpha earns full depth, and then the full window."""
    ply = node.ply + 1
    reduced = max(depth - reduction, min(depth, 1))
    cut_node = reduced < depth or not node.cut_node
    worker.at_ply(node.ply).reduction = depth - reduced
    score = -search(worker, child, -alpha - 1, -alpha, reduced, ply, cut_node)
    worker.at_ply(node.ply).reduction = 0
    if score > alpha and reduced < depth:
        depth += int(score > best + worker.margins().deeper_research + 2 * depth)
        depth -= int(score < best + tuning.LMR_SHALLOWER_MARGIN)
        if reduced < depth:
            score = -search(worker, child, -alpha - 1, -alpha, depth, ply, not node.cut_node)
            feedback.after_research(worker, node, score > alpha)
    if score > alpha and node.is_pv:
        score = -search(worker, child, -beta, -alpha, depth, ply, False)
    return score


@jit.inline
def _exclusion_search(worker: Worker, position: Position, node: Node, move: int, beta: int) -> int:
    """The singular search: the node without its TT move, at half the depth and a lowered beta."""
    here = worker.at_ply(node.ply)
    here.excluded = move
    score = search(worker, position, beta - 1, beta, (node.depth - 1) // 2, node.ply, node.cut_node)
    here.excluded = NO_MOVE
    return score
