"""Expectiminimax: minimax, in which a chance node is the weighted mean of its children."""

import math

from plywise import jit
from plywise.game import CHANCE, Game
from plywise.search import hooks
from plywise.search.control import supervise
from plywise.search.textbook import Textbook
from plywise.search.walk import Place, Stopped, Walk, better, worst_for


def expectiminimax(walk: Walk, position: Game, at: Place) -> float:
    at = walk.enter(position, at, -math.inf, math.inf)
    leaf = walk.leaf_value(position, at)
    if leaf is not None:
        return leaf
    if position.player == CHANCE:
        mean = 0.0
        for event, probability in hooks.chances(position):
            mean += probability * expectiminimax(walk, position.play(event), at.after_chance(event))
        return walk.back_up(at, mean)
    best = worst_for(position.player)
    for move in walk.moves(position, at):
        value = expectiminimax(walk, position.play(move), at.after(move))
        if better(position.player, value, best):
            best = value
            walk.prefer(at, move)
    return walk.back_up(at, best)


class Expectiminimax(Textbook):
    kernel = jit.kernel(expectiminimax)


def full_tree_nodes(
    position: Game, depth: int, most: int, compiled: bool = True, seconds: float | None = None
) -> int | None:
    """The nodes that a search without pruning visits, or None if they are too many."""
    walk = Walk(halt=jit.Flag(), max_nodes=most)
    walk.begin(position)
    run = (
        Expectiminimax.kernel.prepare(walk, position, Place(depth)) if compiled else expectiminimax
    )
    try:
        supervise(lambda: run(walk, position, Place(depth)), walk.halt, seconds)
    except Stopped:
        return None
    return walk.nodes
