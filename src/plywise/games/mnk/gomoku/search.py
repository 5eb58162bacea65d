"""Principal-variation search in which the network's policy decides how deep each move is searched.

Scores are the network's, for the side to move, or else wins as in `plywise.search.engine.scores`.
No move is left out of a position in which all the others lose, and no cut returns a win, so a win
or a loss is always proved. Once `worker.stopped` is set, scores mean nothing and none is stored.
"""

import numpy as np

from plywise import jit
from plywise.games.mnk.geometry import MAX_CELLS, NO_CELL
from plywise.games.mnk.gomoku import threat_search
from plywise.games.mnk.gomoku.board import of_side
from plywise.games.mnk.gomoku.patterns import DOUBLE, FIVE, FOUR_AND_MORE
from plywise.games.mnk.gomoku.worker import GomokuWorker
from plywise.search.engine import ordering, scores
from plywise.search.engine.scores import DECISIVE, INFINITY, WIN
from plywise.search.engine.table import EXACT, LOWER, UPPER, TranspositionEntry
from plywise.search.engine.worker import MAX_PLY

PLY = 16
"""Depths are in sixteenths of a move."""
DEFENCE_COST = 8
"""The depth that the answer to a three takes. The answer to a four takes none."""
THREAT_HORIZON = 16
"""A three is answered until this far past the depth limit."""
LOGIT_REDUCTION = 11.0
"""For each unit by which a move's logit is below the best."""
LATE_REDUCTION = 8.0
"""For each unit of the logarithm of its place in the order."""
PRUNING_DEPTH = 24
"""A move that is reduced to this far past the depth limit is left out."""
KILLER_BONUS = 1.0
FUTILITY_MARGIN = 0.1
FUTILITY_SLOPE = 0.012
RAZORING_MARGIN = 0.2
RAZORING_SLOPE = 0.02
"""How far the evaluation must be outside the window to be trusted, and how much more by depth."""
VCF_MOVES = 24
ROOT_THREAT_SHARE = 0.03
"""The attacking moves that a search for fours may try, and for each node so far, one for threes."""

_CENTRALITY_BONUS = 1e-3
_LOGARITHMS = np.log(np.arange(1, MAX_CELLS + 1)).round(3)


@jit.kernel
def search_root(worker: GomokuWorker, side: int, depth: int, first: int) -> float:
    """The best of the moves that are not excluded, with `first` tried first.

    Its line is in `worker.pv[0]`. If the search is stopped, that is the best so far, or is empty.
    """
    board, alpha = worker.board, -INFINITY
    worker.network.pool(board, worker.pooled[0])
    worker.network.evaluate(side, worker.pooled[0], worker.hidden[0])
    worker.threats_left = VCF_MOVES + int(ROOT_THREAT_SHARE * worker.nodes)
    plies = threat_search.attack(worker, side, 0, depth // 2, NO_CELL, NO_CELL)
    if plies > 1 and not worker.excluded[worker.pv[0, 0]]:
        alpha, worker.root_score = WIN - plies, WIN - plies
    else:
        worker.pv_lengths[0] = 0
    try_moves(worker, side, board.all_threats(), first, PLY * depth, 0, alpha, INFINITY)
    return worker.root_score


def search(
    worker: GomokuWorker, side: int, last: int, depth: int, ply: int, alpha: float, beta: float
) -> float:
    """The score of the position after the other side has played `last`."""
    worker.pv_lengths[ply] = 0
    if worker.must_stop():
        return 0.0
    worker.nodes += 1
    board, network = worker.board, worker.network
    threats = board.all_threats()
    if threats & of_side(side, FIVE):
        return WIN - ply - 1
    if board.empty == 0 or ply >= MAX_PLY - 2:
        return 0.0
    if alpha >= WIN - ply - 3:  # Mate-distance pruning.
        return WIN - ply - 3
    if threats & of_side(1 - side, FIVE):
        network.update(board, last, 1 - side, worker.pooled[ply - 1], worker.pooled[ply])
        return try_moves(worker, side, threats, NO_CELL, depth, ply, alpha, beta)
    double = board.find_double(side, True) if threats & of_side(side, DOUBLE) else NO_CELL
    if double != NO_CELL:
        worker.end_pv(ply, double)
        return WIN - ply - 3

    pv_node, first = beta > scores.null_window(scores.null_window(alpha)), NO_CELL
    if depth > 0:
        entry = worker.table.read(board.key(side))
        stored, first = (
            scores.shift_distance(entry.score, -ply),
            entry.move if entry.bound else first,
        )
        proved = abs(stored) > DECISIVE and entry.bound & (LOWER if stored > 0 else UPPER) != 0
        decides = entry.bound & (LOWER if stored >= beta else UPPER) != 0
        if not pv_node and decides and (proved or entry.depth >= depth):
            return stored

    network.update(board, last, 1 - side, worker.pooled[ply - 1], worker.pooled[ply])
    static_eval = network.evaluate(side, worker.pooled[ply], worker.hidden[ply])
    if threats & of_side(side, FOUR_AND_MORE) and (depth > 0 or static_eval < beta):
        worker.threats_left = VCF_MOVES
        plies = threat_search.attack(worker, side, ply, 0, NO_CELL, NO_CELL)
        if plies:
            return WIN - ply - plies
    if board.is_threatened(side, threats):
        if depth <= -THREAT_HORIZON:
            return static_eval
    elif depth <= 0 or (not pv_node and is_futile(worker, static_eval, depth, alpha, beta)):
        return static_eval
    return try_moves(worker, side, threats, first, depth, ply, alpha, beta)


def is_futile(
    worker: GomokuWorker, static_eval: float, depth: int, alpha: float, beta: float
) -> bool:
    """Reverse futility pruning and razoring. Neither is used while wins are being compared."""
    if abs(beta) > DECISIVE:
        return False
    if static_eval >= beta:
        return static_eval - FUTILITY_MARGIN - FUTILITY_SLOPE * depth >= beta
    return static_eval + RAZORING_MARGIN + RAZORING_SLOPE * depth <= alpha


def try_moves(
    worker: GomokuWorker,
    side: int,
    threats: int,
    first: int,
    depth: int,
    ply: int,
    alpha: float,
    beta: float,
) -> float:
    """A late move gets a reduced depth and a null window, and the full ones if it surprises."""
    board, start = worker.board, ply * MAX_CELLS
    threatened, blocking = board.is_threatened(side, threats), threats & of_side(1 - side, FIVE)
    count = board.list_moves(side, threats, worker.room(ply))
    if ply == 0:
        count = keep_root_moves(worker, side, count)
    if count == 0:  # Renju forbids them all.
        return ply - WIN if blocking else 0.0
    top_rank = rank_moves(worker, side, ply, count, first)
    full_depth = depth if blocking else depth - (DEFENCE_COST if threatened else PLY)

    best, best_move, bound, tried, complete = -INFINITY, first, UPPER, 0, threatened
    while tried < count:
        move = ordering.pick(worker, start + tried, start + count)
        child_depth = full_depth
        if tried:
            behind = max(0.0, top_rank - worker.ranks[start + tried])
            child_depth -= int(LOGIT_REDUCTION * behind + LATE_REDUCTION * _LOGARITHMS[tried])
            if child_depth < -PRUNING_DEPTH and best > -DECISIVE:
                break
            child_depth = max(child_depth, min(full_depth, 0))
        if ply == 0 and board.makes(move, side, FIVE):
            score, worker.pv_lengths[1] = WIN - 1, 0
        else:
            ceiling = scores.null_window(alpha) if tried else beta
            board.place(move, side)
            while True:
                score = -search(worker, 1 - side, move, child_depth, ply + 1, -ceiling, -alpha)
                if score > alpha and child_depth < full_depth:
                    child_depth = full_depth
                elif ceiling <= score < beta:
                    ceiling = beta
                else:
                    break
            board.remove(move, side)
        if worker.stopped:
            return 0.0
        best = max(best, score)
        if score > alpha:
            alpha, best_move, bound = score, move, EXACT
            worker.update_pv(ply, move)
            if ply == 0:
                worker.root_score = score
        if score >= beta:
            bound, worker.killers[ply, 0] = LOWER, move
            break
        tried += 1
        if tried == count and best < -DECISIVE and not complete:
            count, complete = add_far_moves(worker, side, ply, count, top_rank), True

    if depth > 0 and ply > 0 and not blocking:
        stored = scores.shift_distance(best, ply)
        entry = TranspositionEntry(bound, stored, best_move, depth, False)
        worker.table.write(board.key(side), entry)
    return best


def rank_moves(worker: GomokuWorker, side: int, ply: int, count: int, first: int) -> float:
    """Ranks by the policy, with `first` above all. Returns the highest rank but for that."""
    moves, ranks = worker.room(ply)[:count], worker.ranks[ply * MAX_CELLS :]
    if count == 1:
        ranks[0] = 0.0
        return 0.0
    worker.network.rank(worker.board, side, worker.hidden[ply], moves, ranks)
    centrality, top_rank = worker.board.geometry.centrality, -INFINITY
    for index in range(count):
        ranks[index] += _CENTRALITY_BONUS * centrality[moves[index]]
        top_rank = max(top_rank, ranks[index])
        if moves[index] == first:
            ranks[index] = INFINITY
        elif moves[index] == worker.killers[ply, 0]:
            ranks[index] += KILLER_BONUS
    return top_rank


def add_far_moves(worker: GomokuWorker, side: int, ply: int, count: int, top_rank: float) -> int:
    """Lists all the other moves too, ranked so low that they count only while all moves lose."""
    moves = worker.room(ply)
    for index in range(count, worker.board.list_others(side, moves, count)):
        if ply > 0 or not worker.excluded[moves[index]]:
            moves[count], worker.ranks[ply * MAX_CELLS + count] = moves[index], top_rank - MAX_PLY
            count += 1
    return count


def keep_root_moves(worker: GomokuWorker, side: int, count: int) -> int:
    """Drops the excluded moves. If that leaves none, it lists the unlikely ones."""
    moves, kept = worker.room(0), 0
    for index in range(count):
        moves[kept] = moves[index]
        kept += int(not worker.excluded[moves[index]])
    worker.root_moves = kept or add_far_moves(worker, side, 0, 0, 0.0)
    return worker.root_moves
