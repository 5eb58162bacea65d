"""Principal-variation search, with quiescence and chance nodes.

Each function returns the true score if that lies strictly between alpha and beta, and otherwise a
bound on it that lies outside. Once `worker.stopped` is set, scores mean nothing and none is stored.
"""

from plywise import jit
from plywise.game import CHANCE, Game
from plywise.search import hooks
from plywise.search.engine import hooks as engine_hooks
from plywise.search.engine import ordering, scores
from plywise.search.engine.scores import DECISIVE, EDGE, INFINITY, WIN
from plywise.search.engine.table import EXACT, LOWER, UPPER, TranspositionEntry
from plywise.search.engine.worker import MAX_PLY, Worker

LEAST_REDUCED_DEPTH = 3
TWICE_REDUCED_DEPTH = 6
MOST_FUTILE_DEPTH = 6


@jit.kernel
def search_move(
    worker: Worker, root: Game, move: int, depth: int, alpha: float, beta: float
) -> float:
    """The score of a move or chance event at the root. `depth` is what is left after it."""
    worker.played[1] = int(root.player != CHANCE)
    score = search(worker, root.play(move), hooks.sign(root), depth, 1, alpha, beta)
    worker.update_pv(0, move)
    return score


def search(
    worker: Worker, position: Game, viewer: int, depth: int, ply: int, alpha: float, beta: float
) -> float:
    """The score of a position for the side whose sign is `viewer`, which may be moving again."""
    if worker.must_stop():
        return 0.0
    worker.nodes += 1
    worker.pv_lengths[ply] = 0
    played = int(worker.played[ply])

    outcome = position.outcome()
    if outcome is not None:
        return viewer * scores.of_outcome(1.0 * outcome, worker.scale, played)
    # Mate-distance pruning: no game can end sooner than this, so a quicker win elsewhere stands.
    soonest = WIN - played - int(position.player != CHANCE)
    if alpha >= soonest:
        return soonest
    if beta <= -soonest:
        return -soonest

    key = hooks.key(position) if depth > 0 or worker.repetitions else 0
    if worker.repetitions and worker.repeats(ply, key):
        worker.unproven += 1  # The draw holds on this path only.
        return 0.0
    if worker.probing and position.player != CHANCE:
        known, plies = engine_hooks.probe(position)
        if plies < 0 and depth <= 0:
            known, plies = engine_hooks.probe_leaf(position)
        if plies >= 0:
            return viewer * scores.of_outcome(1.0 * known, worker.scale, played + plies)

    turn = viewer * hooks.sign(position)
    if turn < 0:
        alpha, beta = -beta, -alpha
    worker.enter(ply, key)
    if ply == MAX_PLY or depth <= -worker.quiescence_depth:
        score = static_eval(worker, position)
    elif position.player == CHANCE:
        score = chance_node(worker, position, key, depth, ply, alpha, beta)
    elif depth > 0:
        score = decision_node(worker, position, key, depth, ply, alpha, beta)
    else:
        score = quiescence(worker, position, depth, ply, alpha, beta)
    worker.leave(key)
    return turn * score


def static_eval(worker: Worker, position: Game) -> float:
    worker.unproven += 1
    return estimate(worker, position)


def estimate(worker: Worker, position: Game) -> float:
    return hooks.sign(position) * scores.of_estimate(worker.evaluate(position), worker.scale)


def decision_node(
    worker: Worker, position: Game, key: int, depth: int, ply: int, alpha: float, beta: float
) -> float:
    """The first move gets the full window. The others get a null window, to show them no better."""
    entry = worker.table.read(key)
    pv_node = beta > scores.null_window(scores.null_window(alpha))
    if not pv_node and table_cutoff(worker, entry, depth, ply, alpha, beta):
        return scores.shift_distance(entry.score, -worker.played[ply])
    if not pv_node and may_be_futile(worker, position, depth, beta):
        value, margin = estimate(worker, position), worker.futility_margin * depth
        if value - margin >= beta or value + margin <= alpha:
            worker.unproven += 1
            return value

    first, end = int(worker.first_move[ply]), ordering.generate(worker, position, ply)
    ordering.rank_all(worker, position, ply, first, end)
    if entry.bound:
        ordering.promote(worker, ply, end, entry.move)
    worker.first_move[ply + 1] = end
    worker.played[ply + 1] = worker.played[ply] + 1
    side, forced, unproven = hooks.sign(position), engine_hooks.forced(position), worker.unproven
    full_depth = depth if forced and end - first == 1 else depth - 1

    best, best_move, bound = -INFINITY, entry.move, UPPER
    index, likely_end = first, end
    while index < end:
        move = ordering.pick(worker, index, end)
        child = position.play(move)
        quiet = not forced and worker.ranks[index] < ordering.KILLER_RANK / 2
        child_depth = (
            full_depth - late_move_reduction(worker, depth, index - first) if quiet else full_depth
        )
        ceiling = beta if index == first or not pv_node else scores.null_window(alpha)
        while True:
            score = search(worker, child, side, child_depth, ply + 1, alpha, ceiling)
            if score > alpha and child_depth < full_depth:
                child_depth = full_depth
            elif ceiling <= score < beta:
                ceiling = beta
            else:
                break
        if worker.stopped:
            return 0.0
        best = max(best, score)
        if score > alpha:
            alpha, best_move, bound = score, move, EXACT
            worker.update_pv(ply, move)
        if score >= beta:
            bound = LOWER
            ordering.update_history(worker, int(side < 0), ply, depth, index)
            break
        index += 1
        if index == likely_end and best < -DECISIVE:
            worker.first_move[ply + 1] = end = ordering.add_spare(worker, position, end)
            ordering.rank_all(worker, position, ply, index, end)

    stored = scores.shift_distance(best, worker.played[ply])
    worker.table.write(
        key, TranspositionEntry(bound, stored, best_move, depth, worker.unproven == unproven)
    )
    return best


def table_cutoff(
    worker: Worker, entry: TranspositionEntry, depth: int, ply: int, alpha: float, beta: float
) -> bool:
    """Whether an entry from the table makes searching needless."""
    if entry.depth < depth and not entry.proven:
        return False
    if entry.depth > depth and worker.strict:
        return False
    score = scores.shift_distance(entry.score, -worker.played[ply])
    if entry.bound != EXACT and not (
        (entry.bound == LOWER and score >= beta) or (entry.bound == UPPER and score <= alpha)
    ):
        return False
    if not entry.proven:
        worker.unproven += 1
    return True


def may_be_futile(worker: Worker, position: Game, depth: int, beta: float) -> bool:
    """Whether the estimate may stand for a search: in a quiet position, while no win is in view."""
    if worker.futility_margin == 0 or worker.strict or depth > MOST_FUTILE_DEPTH:
        return False
    quiet = not (engine_hooks.forced(position) or engine_hooks.noisy(position))
    return quiet and abs(beta) < DECISIVE


def late_move_reduction(worker: Worker, depth: int, tried: int) -> int:
    """How much less deeply to search a quiet move that comes after `tried` others."""
    full = worker.full_depth_moves
    if full == 0 or tried < full or depth < LEAST_REDUCED_DEPTH:
        return 0
    return 2 if tried >= 2 * full and depth >= TWICE_REDUCED_DEPTH else 1


def quiescence(
    worker: Worker, position: Game, depth: int, ply: int, alpha: float, beta: float
) -> float:
    """Past the depth limit the mover stands pat or captures, unless forced to reply."""
    forced = engine_hooks.forced(position)
    best = -INFINITY if forced else static_eval(worker, position)
    if best >= beta or not (forced or engine_hooks.noisy(position)):
        return best

    first, end = int(worker.first_move[ply]), ordering.generate(worker, position, ply)
    if not forced:
        end = ordering.keep_noisy(worker, position, ply, end)
    ordering.rank_all(worker, position, ply, first, end)
    worker.first_move[ply + 1] = end
    worker.played[ply + 1] = worker.played[ply] + 1
    for index in range(first, end if forced else min(end, first + worker.quiescence_width)):
        alpha = max(alpha, best)
        move = ordering.pick(worker, index, end)
        child = position.play(move)
        score = search(worker, child, hooks.sign(position), depth - 1, ply + 1, alpha, beta)
        if score > alpha:
            worker.update_pv(ply, move)
        best = max(best, score)
        if best >= beta:
            break
    if best < -DECISIVE and ordering.add_spare(worker, position, end) > end:
        return static_eval(worker, position)
    return best


def chance_node(
    worker: Worker, position: Game, key: int, depth: int, ply: int, alpha: float, beta: float
) -> float:
    """The mean over chance events, given up once those left cannot bring it into the window.

    That is Ballard's Star1. The line follows the likeliest event.
    """
    if depth <= 0:
        return static_eval(worker, position)
    entry = worker.table.read(key)
    if table_cutoff(worker, entry, depth, ply, alpha, beta):
        return scores.shift_distance(entry.score, -worker.played[ply])
    worker.first_move[ply + 1] = worker.first_move[ply]
    worker.played[ply + 1] = worker.played[ply]

    # A mean says nothing of a win's length, so the window is widened to take in all wins.
    scale, unproven = worker.scale, worker.unproven
    floor, ceiling = min(alpha, EDGE * scale), max(beta, -EDGE * scale)
    total, unseen, likeliest, least, most = 0.0, 1.0, 0.0, INFINITY, -INFINITY
    for event, probability in hooks.chances(position):
        if probability <= 0:
            continue
        unseen -= probability
        low = (floor - total - unseen * scale) / probability
        high = (ceiling - total + unseen * scale) / probability
        low = min(low, EDGE * scale) if low > -scale else -INFINITY
        high = max(high, -EDGE * scale) if high < scale else INFINITY
        score = search(worker, position.play(event), 1, depth, ply + 1, low, high)
        total += probability * scores.value_of(score, scale)
        if worker.stopped:
            return 0.0
        if score <= low:
            return min(floor, total + unseen * scale)
        if score >= high:
            return max(ceiling, total - unseen * scale)
        least, most = min(least, score), max(most, score)
        if probability > likeliest:
            likeliest = probability
            worker.update_pv(ply, event)

    if least > DECISIVE or least == most:
        total = least
    elif most < -DECISIVE:
        total = most
    stored = scores.shift_distance(total, worker.played[ply])
    worker.table.write(
        key, TranspositionEntry(EXACT, stored, 0, depth, worker.unproven == unproven)
    )
    return total
