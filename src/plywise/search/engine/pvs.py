"""Principal-variation search, with quiescence and chance nodes.

Each function returns the true score if that lies strictly between alpha and beta, and otherwise a
bound on it that lies outside. Once `worker.stopped` is set, scores mean nothing and none is stored.
"""

from plywise import jit
from plywise.game import CHANCE, Game
from plywise.search import hooks
from plywise.search.engine import hooks as selective
from plywise.search.engine import ordering, scores
from plywise.search.engine.scores import DECISIVE, EDGE, INFINITY, WIN
from plywise.search.engine.table import EXACT, LOWER, UPPER, Record
from plywise.search.engine.worker import MAX_PLY, Worker

LEAST_REDUCED_DEPTH = 3
TWICE_REDUCED_DEPTH = 6


@jit.kernel
def search_move(
    worker: Worker, root: Game, move: int, depth: int, alpha: float, beta: float
) -> float:
    """The score of a move or chance event at the root. `depth` is what is left after it."""
    worker.played[1] = int(root.player != CHANCE)
    score = search(worker, root.play(move), hooks.sign(root), depth, 1, alpha, beta)
    worker.extend_line(0, move)
    return score


def search(
    worker: Worker, position: Game, viewer: int, depth: int, ply: int, alpha: float, beta: float
) -> float:
    """The score of a position for the side whose sign is `viewer`, which may be moving again."""
    if worker.must_stop():
        return 0.0
    worker.nodes += 1
    worker.line_lengths[ply] = 0
    played = int(worker.played[ply])

    outcome = position.outcome()
    if outcome is not None:
        return viewer * scores.of_outcome(1.0 * outcome, worker.scale, played)
    # No game can end sooner than this, so a quicker win elsewhere leaves nothing to find here.
    soonest = WIN - played - int(position.player != CHANCE)
    if alpha >= soonest:
        return soonest
    if beta <= -soonest:
        return -soonest

    key = hooks.key(position) if depth > 0 or worker.repetitions else 0
    if worker.repetitions and worker.repeats(ply, key):
        worker.guesses += 1  # The draw holds on this path only.
        return 0.0
    if worker.probing and position.player != CHANCE:
        known, plies = selective.probe(position)
        if plies < 0 and depth <= 0:
            known, plies = selective.probe_leaf(position)
        if plies >= 0:
            return viewer * scores.of_outcome(1.0 * known, worker.scale, played + plies)

    turn = viewer * hooks.sign(position)
    if turn < 0:
        alpha, beta = -beta, -alpha
    worker.enter(ply, key)
    if ply == MAX_PLY or depth <= -worker.quiescence_depth:
        score = estimate(worker, position)
    elif position.player == CHANCE:
        score = average(worker, position, key, depth, ply, alpha, beta)
    elif depth > 0:
        score = expand(worker, position, key, depth, ply, alpha, beta)
    else:
        score = quiesce(worker, position, depth, ply, alpha, beta)
    worker.leave(key)
    return turn * score


def estimate(worker: Worker, position: Game) -> float:
    worker.guesses += 1
    value = 1.0 * selective.engine_evaluate(position)
    return hooks.sign(position) * scores.of_estimate(value, worker.scale)


def expand(
    worker: Worker, position: Game, key: int, depth: int, ply: int, alpha: float, beta: float
) -> float:
    """Searches the likeliest move in full, and only tests that each of the others is no better."""
    record = worker.table.read(key)
    principal = beta > scores.just_above(scores.just_above(alpha))
    if not principal and settles(worker, record, depth, ply, alpha, beta):
        return scores.sooner(record.score, -worker.played[ply])

    first, end = int(worker.first_move[ply]), ordering.generate(worker, position, ply)
    ordering.rank_all(worker, position, ply, first, end)
    if record.bound:
        ordering.promote(worker, ply, end, record.move)
    worker.first_move[ply + 1] = end
    worker.played[ply + 1] = worker.played[ply] + 1
    side, forced, guesses = hooks.sign(position), selective.forced(position), worker.guesses
    left = depth if forced and end - first == 1 else depth - 1

    best, best_move, bound = -INFINITY, record.move, UPPER
    index, likely_end = first, end
    while index < end:
        move = ordering.pick(worker, index, end)
        child = position.play(move)
        quiet = not forced and worker.ranks[index] < ordering.KILLER_RANK / 2
        reach = left - reduction(worker, depth, index - first) if quiet else left
        ceiling = beta if index == first or not principal else scores.just_above(alpha)
        while True:
            score = search(worker, child, side, reach, ply + 1, alpha, ceiling)
            if score > alpha and reach < left:
                reach = left
            elif ceiling <= score < beta:
                ceiling = beta
            else:
                break
        if worker.stopped:
            return 0.0
        best = max(best, score)
        if score > alpha:
            alpha, best_move, bound = score, move, EXACT
            worker.extend_line(ply, move)
        if score >= beta:
            bound = LOWER
            ordering.learn(worker, int(side < 0), ply, depth, index)
            break
        index += 1
        if index == likely_end and best < -DECISIVE:
            worker.first_move[ply + 1] = end = ordering.add_spare(worker, position, end)
            ordering.rank_all(worker, position, ply, index, end)

    stored = scores.sooner(best, worker.played[ply])
    worker.table.write(key, Record(bound, stored, best_move, depth, worker.guesses == guesses))
    return best


def settles(
    worker: Worker, record: Record, depth: int, ply: int, alpha: float, beta: float
) -> bool:
    """Whether a record from the table makes searching needless."""
    if record.depth < depth and not record.proven:
        return False
    if record.depth > depth and worker.strict:
        return False
    score = scores.sooner(record.score, -worker.played[ply])
    if record.bound != EXACT and not (
        (record.bound == LOWER and score >= beta) or (record.bound == UPPER and score <= alpha)
    ):
        return False
    if not record.proven:
        worker.guesses += 1
    return True


def reduction(worker: Worker, depth: int, tried: int) -> int:
    """How much less deeply to search a quiet move that comes after `tried` others."""
    full = worker.full_depth_moves
    if full == 0 or tried < full or depth < LEAST_REDUCED_DEPTH:
        return 0
    return 2 if tried >= 2 * full and depth >= TWICE_REDUCED_DEPTH else 1


def quiesce(
    worker: Worker, position: Game, depth: int, ply: int, alpha: float, beta: float
) -> float:
    """Past the depth limit the mover takes the estimate or captures, unless forced to reply."""
    forced = selective.forced(position)
    best = -INFINITY if forced else estimate(worker, position)
    if best >= beta or not (forced or selective.noisy(position)):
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
            worker.extend_line(ply, move)
        best = max(best, score)
        if best >= beta:
            break
    if best < -DECISIVE and ordering.add_spare(worker, position, end) > end:
        return estimate(worker, position)
    return best


def average(
    worker: Worker, position: Game, key: int, depth: int, ply: int, alpha: float, beta: float
) -> float:
    """The mean over chance events, given up once those left cannot bring it into the window.

    That is Ballard's Star1. The line follows the likeliest event.
    """
    if depth <= 0:
        return estimate(worker, position)
    record = worker.table.read(key)
    if settles(worker, record, depth, ply, alpha, beta):
        return scores.sooner(record.score, -worker.played[ply])
    worker.first_move[ply + 1] = worker.first_move[ply]
    worker.played[ply + 1] = worker.played[ply]

    # A mean says nothing of a win's length, so the window is widened to take in all wins.
    scale, guesses = worker.scale, worker.guesses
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
            worker.extend_line(ply, event)

    if least > DECISIVE or least == most:
        total = least
    elif most < -DECISIVE:
        total = most
    stored = scores.sooner(total, worker.played[ply])
    worker.table.write(key, Record(EXACT, stored, 0, depth, worker.guesses == guesses))
    return total
