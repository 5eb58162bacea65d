"""Move ordering: the table's move, captures by size, killers, then priority and history."""

from plywise import jit
from plywise.errors import RulesError
from plywise.game import Game
from plywise.jit.bits import GOLDEN
from plywise.search import hooks
from plywise.search.engine import hooks as engine_hooks
from plywise.search.engine.worker import HISTORY_BITS, Worker

TABLE_RANK = 1e300
GAIN_RANK = 1e9
KILLER_RANK = 1e8
GAIN_WEIGHT = 1e3
HISTORY_WEIGHT = 1e-3
"""History lies between -1 and 1, so that it only decides between moves of like priority."""
HISTORY_RATE = 1 / 1024


def generate(worker: Worker, position: Game, ply: int) -> int:
    """Lists the moves from `first_move[ply]` on, and returns where the list ends."""
    first = worker.first_move[ply]
    count = engine_hooks.search_moves(position, worker.moves[first : first + worker.max_moves])
    if count == 0:
        raise RulesError("a position has no moves, but its outcome() is None")
    return int(first + count)


def add_spare(worker: Worker, position: Game, end: int) -> int:
    """Lists the spare moves from `end` on, and returns where the list now ends."""
    return end + engine_hooks.spare_moves(position, worker.moves[end : end + worker.max_moves])


def rank_all(worker: Worker, position: Game, ply: int, first: int, end: int) -> None:
    side = int(position.player == 1)
    for index in range(first, end):
        move = int(worker.moves[index])
        rank = hooks.priority(position, move) + HISTORY_WEIGHT * worker.history[side, _slot(move)]
        gain = hooks.gain(position, move)
        if gain > 0:
            rank += GAIN_RANK + GAIN_WEIGHT * gain
        elif worker.ordered_moves:
            pass
        elif move == worker.killers[ply, 0]:
            rank += 2 * KILLER_RANK
        elif move == worker.killers[ply, 1]:
            rank += KILLER_RANK
        worker.ranks[index] = rank


def keep_noisy(worker: Worker, position: Game, ply: int, end: int) -> int:
    """Drops the moves that gain nothing, and returns where the list now ends."""
    noisy_end = int(worker.first_move[ply])
    for index in range(noisy_end, end):
        move = int(worker.moves[index])
        if hooks.gain(position, move) > 0:
            worker.moves[noisy_end] = move
            noisy_end += 1
    return noisy_end


def promote(worker: Worker, ply: int, end: int, move: int) -> None:
    """Ranks a move first, if it is in the list: the table is never trusted to hold a legal one."""
    for index in range(worker.first_move[ply], end):
        if worker.moves[index] == move:
            worker.ranks[index] = TABLE_RANK


def pick(worker: Worker, index: int, end: int) -> int:
    """Brings the best remaining move to `index`. Most lists are cut off before sorting pays."""
    moves, ranks = worker.moves, worker.ranks
    best, rank = index, ranks[index]
    for other in range(index + 1, end):
        if ranks[other] > rank:
            best, rank = other, ranks[other]
    move = int(moves[best])
    for other in range(best, index, -1):
        moves[other], ranks[other] = moves[other - 1], ranks[other - 1]
    moves[index], ranks[index] = move, rank
    return move


def update_history(worker: Worker, side: int, ply: int, depth: int, index: int) -> None:
    """Rewards the move at `index`, which cut the search off, above those tried before it."""
    if worker.ordered_moves:
        return
    move = worker.moves[index]
    if move != worker.killers[ply, 0]:
        worker.killers[ply, 1] = worker.killers[ply, 0]
        worker.killers[ply, 0] = move
    step = min(0.5, HISTORY_RATE * depth * depth)
    for tried in range(worker.first_move[ply], index + 1):
        slot = _slot(int(worker.moves[tried]))
        target = 1.0 if tried == index else -1.0
        worker.history[side, slot] += step * (target - worker.history[side, slot])


def _slot(move: int) -> int:
    return jit.shr(jit.mul(move, GOLDEN), 64 - HISTORY_BITS)
