"""Principal-variation search, selective so that depth follows the position.

A score at or below alpha is an upper bound and one at or above beta a lower bound, as far as the
pruning can be trusted. A mate score is never a guess: no pruning step returns one unproved, and no
move is pruned until one has been found that is not mated.
"""

import numpy as np

from plywise import jit
from plywise.games.chess.engine import picker, selectivity, tuning
from plywise.games.chess.engine.exchange import wins_at_least
from plywise.games.chess.engine.history import NO_GESTURE, bonus_for
from plywise.games.chess.engine.quiescence import quiesce
from plywise.games.chess.engine.scores import (
    INFINITE,
    MATE,
    MATE_FOUND,
    MAX_PLY,
    NO_SCORE,
    is_mate,
    moved,
)
from plywise.games.chess.engine.selectivity import Node
from plywise.games.chess.engine.table import EXACT, LOWER, UPPER, Record
from plywise.games.chess.engine.worker import Worker
from plywise.games.chess.movegen import constraints_of
from plywise.games.chess.pieces import MAX_MOVES, NO_MOVE
from plywise.games.chess.rules import FIFTY_MOVES, Position

_REMEMBERED_FAILURES = 32
_TABLE_HORIZON = FIFTY_MOVES - 10
"""Past this the table's scores, which do not know the fifty-move count, are not trusted."""


@jit.kernel
def search_root(worker: Worker, position: Position, depth: int) -> None:
    """One iteration, in a window about the last one's score that widens until the score fits."""
    root = worker.frame(0)
    root.key, root.in_check = position.key(), position.checkers() != 0
    root.reversible, root.double_extensions = min(position.halfmoves, FIFTY_MOVES), 0
    worker.root_depth = depth
    width = tuning.ASPIRATION_WINDOW + worker.best_score * worker.best_score // 10_000
    if depth < tuning.ASPIRATION_DEPTH or worker.best_move == NO_MOVE:
        width = 2 * INFINITE
    alpha, beta = (
        max(worker.best_score - width, -INFINITE),
        min(worker.best_score + width, INFINITE),
    )
    hurry = 0
    while True:
        score = search(worker, position, alpha, beta, max(1, depth - hurry), 0, False)
        if worker.stopped or alpha < score < beta:
            return
        if score <= alpha:
            alpha, beta, hurry = max(score - width, -INFINITE), (alpha + beta + 1) // 2, 0
        else:
            beta = min(score + width, INFINITE)
            hurry = 0 if is_mate(score) or worker.thorough else min(hurry + 1, 3)
        width += width // 2


def search(
    worker: Worker, position: Position, alpha: int, beta: int, depth: int, ply: int, cut: bool
) -> int:
    """`cut` is whether the node is expected to fail high."""
    if depth <= 0:
        return quiesce(worker, position, alpha, beta, ply)
    frame, principal = worker.frame(ply), beta - alpha > 1
    if ply > 0:
        if worker.must_stop() or ply >= MAX_PLY or worker.is_draw(position, ply):
            return 0
        # Nothing here can beat a mate that has been found nearer the root.
        alpha, beta = max(alpha, ply - MATE), min(beta, MATE - ply - 1)
        if alpha >= beta:
            return alpha
    worker.deepest = max(worker.deepest, ply)
    worker.frame(ply + 1).killer = NO_MOVE
    worker.frame(ply + 2).refutations = 0

    record = _recall(worker, ply, principal)
    whole = frame.excluded == NO_MOVE
    trusted = whole and not principal and position.halfmoves < _TABLE_HORIZON
    if trusted and record.depth >= depth and record.settles(record.score, beta):
        return record.score

    estimate = NO_SCORE
    if not frame.in_check:
        if record.estimate == NO_SCORE:
            record = record._replace(estimate=worker.estimate(position))
        estimate = worker.corrected(position, record.estimate, ply)
    frame.estimate = estimate
    improving = selectivity.is_improving(worker, estimate, ply)
    node = Node(ply, min(depth, MAX_PLY), principal, cut, improving, estimate, record)

    if not worker.thorough:
        if whole and not principal and not frame.in_check and not is_mate(beta):
            score = _shortcut(worker, position, node, beta)
            if score != NO_SCORE:
                return score
        if depth >= tuning.UNGUIDED_DEPTH and record.move == NO_MOVE and (principal or cut):
            node = node._replace(depth=node.depth - 1)
    return _search_moves(worker, position, node, alpha, beta)


@jit.inline
def _recall(worker: Worker, ply: int, principal: bool) -> Record:
    move, score, estimate, depth, bound, was_principal = worker.table.read(worker.frame(ply).key)
    if ply == 0 and worker.best_move != NO_MOVE:
        move = worker.best_move
    return Record(move, moved(score, -ply), estimate, depth, bound, principal or was_principal)


@jit.inline
def _shortcut(worker: Worker, position: Position, node: Node, beta: int) -> int:
    """A score that makes a full search of a null-window node needless, or NO_SCORE."""
    record, depth, standing = node.record, node.depth, node.estimate
    if record.settles(record.score, standing) and not is_mate(record.score):
        standing = record.score
    wary = worker.is_wary()
    if selectivity.is_far_ahead(node, standing - beta, wary):
        return (standing + beta) // 2
    if not wary and depth <= tuning.RAZOR_DEPTH and standing + tuning.RAZOR_MARGIN * depth < beta:
        score = quiesce(worker, position, beta - 1, beta, node.ply)
        if score < beta:
            return score
    if depth >= tuning.NULL_DEPTH and standing >= beta:
        score = _null_move(worker, position, node, beta, standing - beta)
        if score != NO_SCORE:
            return score
    if wary or depth < tuning.PROBCUT_DEPTH:
        return NO_SCORE
    return _probcut(worker, position, node, beta)


@jit.inline
def _null_move(worker: Worker, position: Position, node: Node, beta: int, lead: int) -> int:
    """If passing still beats beta, a move will. That fails in zugzwang, so pieces are needed."""
    ply = node.ply
    just_passed = worker.frame(ply - 1).gesture == NO_GESTURE
    if just_passed or ply < worker.no_null_before or not position.officers & position.ours:
        return NO_SCORE
    depth = selectivity.null_depth(node, lead, worker.is_wary())
    child = worker.descend(position, NO_MOVE, ply)
    score = -search(worker, child, -beta, 1 - beta, depth, ply + 1, not node.expects_cut)
    if score < beta:
        return NO_SCORE
    if node.depth >= tuning.NULL_VERIFY_DEPTH and worker.no_null_before == 0:
        worker.no_null_before = ply + 1 + 3 * depth // 4
        verified = search(worker, position, beta - 1, beta, depth, ply, False)
        worker.no_null_before = 0
        if verified < beta:
            return NO_SCORE
    return beta if is_mate(score) else score


def _probcut(worker: Worker, position: Position, node: Node, beta: int) -> int:
    """A capture that beats beta by a margin in a shallow search will beat it in a deep one."""
    record, ply = node.record, node.ply
    bar, depth = beta + tuning.PROBCUT_MARGIN, node.depth - tuning.PROBCUT_REDUCTION
    if is_mate(bar) or (record.bound and record.depth > depth and record.score < bar):
        return NO_SCORE
    moves = jit.scratch(np.int64, MAX_MOVES)
    count = picker.list_noisy(worker, position, constraints_of(position), moves)
    for index in range(count):
        move = picker.take_best(moves, index, count)
        if not wins_at_least(position, move, bar - node.estimate):
            continue
        child = worker.descend(position, move, ply)
        score = -quiesce(worker, child, -bar, 1 - bar, ply + 1)
        if score >= bar:
            score = -search(worker, child, -bar, 1 - bar, depth, ply + 1, not node.expects_cut)
        if score >= bar and not worker.stopped:
            found = Record(
                move, moved(score, ply), record.estimate, depth + 1, LOWER, record.principal
            )
            worker.table.write(worker.frame(ply).key, found)
            return score
    return NO_SCORE


@jit.inline
def _search_moves(worker: Worker, position: Position, node: Node, alpha: int, beta: int) -> int:
    ply, frame = node.ply, worker.frame(node.ply)
    limits, before = constraints_of(position), worker.before(ply)
    moves, failures = jit.scratch(np.int64, MAX_MOVES), jit.scratch(np.int64, _REMEMBERED_FAILURES)
    may_prune = ply > 0 and not worker.thorough and position.officers & position.ours != 0
    picked, quiet_too = picker.new_picker(node.record.move), True
    best, best_move, tried, failed = -INFINITE, NO_MOVE, 0, 0
    wary = worker.is_wary()
    while best < beta:
        picked = picker.advance(picked, worker, position, limits, ply, moves, quiet_too)
        move = picked.move
        if move == NO_MOVE:
            break
        if move == frame.excluded or (ply == 0 and worker.banned[move]):
            continue
        tried += 1
        if position.is_noisy(move):
            history = worker.history.of_noisy(position, move)
        else:
            history = worker.history.of_quiet(position, move, limits.attacked, before)

        prunable = may_prune and best > -MATE_FOUND
        if prunable and wary:
            if selectivity.is_idle(node, position, move, alpha):
                continue
        elif prunable:
            if selectivity.enough_quiet_moves(node, tried):
                quiet_too = False
            futile = picked.stage == picker.QUIET and selectivity.is_futile(
                node, tried, history, alpha
            )
            if futile and not position.play(move).checkers():
                quiet_too = False
                continue
            if picked.stage >= picker.QUIET and selectivity.is_hopeless(
                node, position, move, tried, history
            ):
                continue

        extension = 0
        if move == node.record.move and _may_be_singular(worker, node):
            bar = node.record.score - node.depth
            others = _without(worker, position, node, move, bar)
            if others >= bar and others >= beta and not is_mate(others):
                return others
            extension = _extension(worker, node, bar - others, beta)

        spent = worker.nodes
        child = worker.descend(position, move, ply)
        worker.frame(ply + 1).double_extensions += int(extension > 1)
        if wary and worker.frame(ply + 1).in_check and ply < 2 * worker.root_depth:
            extension = max(extension, 1)
        depth = node.depth - 1 + extension
        if tried == 1:
            cut = not node.principal and not node.expects_cut
            score = -search(worker, child, -beta, -alpha, depth, ply + 1, cut)
        else:
            plies = 0
            if node.depth > 1 and tried > 1 + int(ply == 0) and not worker.thorough:
                plies = selectivity.reduction(worker, node, position, move, tried, history)
            score = _search_late(worker, child, node, alpha, beta, depth, plies, best)
        if worker.stopped:
            return 0
        if ply == 0:
            worker.effort[move] += worker.nodes - spent

        best = max(best, score)
        if score > alpha:
            alpha, best_move = score, move
            if node.principal:
                worker.extend_line(ply, move)
            if ply == 0:
                worker.best_move, worker.best_score = move, score
        elif failed < _REMEMBERED_FAILURES:
            failures[failed] = move
            failed += 1

    if tried == 0:
        if frame.excluded != NO_MOVE:
            return alpha
        return ply - MATE if frame.in_check else 0
    bound = LOWER if best >= beta else EXACT if best_move != NO_MOVE else UPPER
    if bound == LOWER:
        _learn_refutation(worker, position, node, limits.attacked, best_move, failures[:failed])
    _conclude(worker, position, node, best_move, best, bound)
    return best


@jit.inline
def _search_late(
    worker: Worker,
    child: Position,
    node: Node,
    alpha: int,
    beta: int,
    depth: int,
    plies: int,
    best: int,
) -> int:
    """Expects a move after the first to fail, and searches it further only as it refuses to."""
    ply = node.ply + 1
    reduced = max(depth - plies, min(depth, 1))
    cut = reduced < depth or not node.expects_cut
    score = -search(worker, child, -alpha - 1, -alpha, reduced, ply, cut)
    if score > alpha and reduced < depth:
        depth += int(score > best + tuning.DEEPER_MARGIN + 2 * depth)
        depth -= int(score < best + tuning.SHALLOWER_MARGIN)
        if reduced < depth:
            score = -search(worker, child, -alpha - 1, -alpha, depth, ply, not node.expects_cut)
    if score > alpha and node.principal:
        score = -search(worker, child, -beta, -alpha, depth, ply, False)
    return score


@jit.inline
def _may_be_singular(worker: Worker, node: Node) -> bool:
    record = node.record
    return (
        node.depth >= tuning.SINGULAR_DEPTH
        and 0 < node.ply < 2 * worker.root_depth
        and worker.frame(node.ply).excluded == NO_MOVE
        and record.bound & LOWER != 0
        and record.depth >= node.depth - tuning.SINGULAR_TABLE_SLACK
        and not is_mate(record.score)
    )


@jit.inline
def _without(worker: Worker, position: Position, node: Node, move: int, bar: int) -> int:
    """How a node's other moves fare against a bar, in a search of half the depth."""
    frame = worker.frame(node.ply)
    frame.excluded = move
    score = search(
        worker, position, bar - 1, bar, (node.depth - 1) // 2, node.ply, node.expects_cut
    )
    frame.excluded = NO_MOVE
    return score


@jit.inline
def _extension(worker: Worker, node: Node, lead: int, beta: int) -> int:
    """The table's move is searched deeper if it alone is good, and less deep if others will do."""
    if lead > 0:
        spare = worker.frame(node.ply).double_extensions < tuning.MOST_DOUBLE_EXTENSIONS
        return 1 + int(spare and not node.principal and lead > tuning.DOUBLE_EXTENSION_MARGIN)
    return -2 if node.record.score >= beta or node.expects_cut else 0


def _learn_refutation(
    worker: Worker, position: Position, node: Node, attacked: int, move: int, failures: jit.Array
) -> None:
    history, before, bonus = worker.history, worker.before(node.ply), bonus_for(node.depth)
    quiet = not position.is_noisy(move)
    worker.frame(node.ply).refutations += 1
    if quiet:
        worker.frame(node.ply).killer = move
        history.reward_quiet(position, move, attacked, before, bonus)
    else:
        history.reward_noisy(position, move, bonus)
    for failure in jit.numbers(failures):
        if position.is_noisy(failure):
            history.reward_noisy(position, failure, -bonus)
        elif quiet:
            history.reward_quiet(position, failure, attacked, before, -bonus)


@jit.inline
def _conclude(
    worker: Worker, position: Position, node: Node, move: int, score: int, bound: int
) -> None:
    """Stores a node's result, and learns from how far its estimate was out."""
    ply, frame, parent = node.ply, worker.frame(node.ply), worker.frame(node.ply - 1)
    if frame.excluded != NO_MOVE or ply == 0:
        return
    if bound == UPPER and parent.quiet:
        worker.history.reward_follow_up(
            parent.gesture, worker.before(ply - 1), bonus_for(node.depth) // 2
        )
    record = node.record
    found = Record(move, moved(score, ply), record.estimate, node.depth, bound, record.principal)
    worker.table.write(frame.key, found)
    informative = found.settles(score, node.estimate) and not is_mate(score)
    if informative and not frame.in_check and not position.is_noisy(move):
        worker.history.correct(position, worker.before(ply), score - node.estimate, node.depth)
