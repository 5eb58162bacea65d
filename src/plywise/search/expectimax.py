"""Play against a fallible opponent, whose move is treated as a chance node.

With probability `error_rate` they pick any legal move, all alike; otherwise they pick their best.
"""

import math

from plywise import jit
from plywise.game import CHANCE, Game, Request
from plywise.search import hooks
from plywise.search.textbook import Textbook
from plywise.search.walk import MAX, MIN, Place, Walk, better, worst_for


class Opponent(Walk):
    fallible: int
    error_rate: float


def expectimax(walk: Opponent, position: Game, at: Place) -> float:
    at = walk.enter(position, at, -math.inf, math.inf)
    leaf = walk.leaf_value(position, at)
    if leaf is not None:
        return leaf
    total = 0.0
    if position.player == CHANCE:
        for event, probability in hooks.chances(position):
            total += probability * expectimax(walk, position.play(event), at.after_chance(event))
        return walk.back_up(at, total)
    best, count = worst_for(position.player), 0
    for move in walk.moves(position, at):
        value = expectimax(walk, position.play(move), at.after(move))
        total, count = total + value, count + 1
        if better(position.player, value, best):
            best = value
            walk.prefer(at, move)
    if position.player == walk.fallible and count:
        best = walk.error_rate * total / count + (1 - walk.error_rate) * best
    return walk.back_up(at, best)


class Expectimax(Textbook):
    kernel = jit.kernel(expectimax)
    walk_type = Opponent

    def begin(self, position: Game, request: Request) -> None:
        super().begin(position, request)
        self.trace.fallible = request.options.get(
            "fallible", MAX if position.player == MIN else MIN
        )
        self.trace.error_rate = request.options.get("error_rate", 1.0)

    def needs_every_move(self, position: Game) -> bool:
        return bool(position.player == self.trace.fallible)
