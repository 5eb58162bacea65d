"""Alpha-beta: minimax that skips the moves which cannot change the answer.

MAX is already sure of `alpha` elsewhere, and MIN of `beta`. A result between the two is the minimax
value. One at or below alpha is an upper bound on it, and one at or above beta a lower bound.
"""

import math
from collections.abc import Callable

from plywise import jit
from plywise.game import Game
from plywise.search import hooks
from plywise.search.textbook import Textbook
from plywise.search.walk import MAX, Place, Walk, better, worst_for

AtChance = Callable[[Walk, Game, Place, float, float], float]


def alphabeta(
    walk: Walk, position: Game, at: Place, alpha: float, beta: float, at_chance: AtChance
) -> float:
    at = walk.enter(position, at, alpha, beta)
    leaf = walk.leaf_value(position, at)
    if leaf is not None:
        return leaf
    if hooks.at_chance(position):
        return at_chance(walk, position, at, alpha, beta)
    best = worst_for(position.player)
    for move in walk.moves(position, at):
        value = alphabeta(walk, position.play(move), at.after(move), alpha, beta, at_chance)
        if better(position.player, value, best):
            best = value
            walk.prefer(at, move)
            alpha, beta = narrowed(position.player, best, alpha, beta)
            if alpha >= beta:
                return walk.cut_off(at, best)
    return walk.back_up(at, best)


def narrowed(player: int, best: float, alpha: float, beta: float) -> tuple[float, float]:
    return (max(alpha, best), beta) if player == MAX else (alpha, min(beta, best))


def average(walk: Walk, position: Game, at: Place, alpha: float, beta: float) -> float:
    """A mean needs the exact value of each child, so the window starts afresh below it."""
    mean = 0.0
    for event, probability in hooks.chances(position):
        child, below = position.play(event), at.after_chance(event)
        mean += probability * alphabeta(walk, child, below, -math.inf, math.inf, average)
    return walk.back_up(at, mean)


@jit.kernel
def alphabeta_root(walk: Walk, position: Game, at: Place) -> float:
    return alphabeta(walk, position, at, -math.inf, math.inf, average)


class AlphaBeta(Textbook):
    kernel = alphabeta_root
