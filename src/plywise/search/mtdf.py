"""MTD(f) (Plaat and others, 1996): closes in on the value with null-window alpha-beta searches.

Each pass only asks whether the value is at least some guess. A table carries the bounds from pass
to pass, so together they expand the tree in best-first order.
"""

import math

import numpy as np

from plywise import jit
from plywise.game import Game, Request
from plywise.search import hooks, trace
from plywise.search.alphabeta import narrowed
from plywise.search.textbook import Textbook
from plywise.search.walk import MAX, Place, Walk, better, worst_for

TABLE_ENTRIES = 2**18
ENTRY = np.dtype([("key", np.int64), ("lower", np.float64), ("upper", np.float64)])


class Memory(Walk):
    alpha: float
    beta: float
    """The window of the pass."""
    salt: int
    """Mixed into the keys and changed for each search, which saves clearing the table."""
    table: jit.Array = jit.buffer(ENTRY)


def with_memory(walk: Memory, position: Game, at: Place, alpha: float, beta: float) -> float:
    """Alpha-beta that remembers the bounds it has found, for each position and depth."""
    at = walk.enter(position, at, alpha, beta)
    leaf = walk.leaf_value(position, at)
    if leaf is not None:
        return leaf
    key = jit.mix(hooks.key(position) ^ jit.mix(walk.salt + at.depth))
    entry = walk.table[key & (len(walk.table) - 1)]
    lower, upper = -math.inf, math.inf
    if entry.key == key:
        lower, upper = float(entry.lower), float(entry.upper)
    if lower >= beta or upper <= alpha or lower == upper:
        known = lower if lower >= beta else upper
        walk.settle(at.node, trace.RECALLED, known)
        return known
    if hooks.at_chance(position):
        value = lower = upper = _mean(walk, position, at)
    else:
        value = _best(walk, position, at, alpha, beta)
        lower, upper = value if value > alpha else lower, value if value < beta else upper
    entry.key, entry.lower, entry.upper = key, lower, upper
    return value


def _best(walk: Memory, position: Game, at: Place, alpha: float, beta: float) -> float:
    best = worst_for(position.player)
    for move in walk.moves(position, at):
        value = with_memory(walk, position.play(move), at.after(move), alpha, beta)
        if better(position.player, value, best):
            best = value
            walk.prefer(at, move)
            alpha, beta = narrowed(position.player, best, alpha, beta)
            if alpha >= beta:
                return walk.cut_off(at, best)
    return walk.back_up(at, best)


def _mean(walk: Memory, position: Game, at: Place) -> float:
    mean = 0.0
    for event, probability in hooks.chances(position):
        child, below = position.play(event), at.after_chance(event)
        mean += probability * with_memory(walk, child, below, -math.inf, math.inf)
    return walk.back_up(at, mean)


@jit.kernel
def one_pass(walk: Memory, position: Game, at: Place) -> float:
    return with_memory(walk, position, at, walk.alpha, walk.beta)


class Mtdf(Textbook):
    kernel = one_pass
    walk_type = Memory

    def begin(self, position: Game, request: Request) -> None:
        super().begin(position, request)
        if not len(self.trace.table):
            self.trace.table = np.zeros(TABLE_ENTRIES, ENTRY)
        self._guess = 0.0

    def value(self, position: Game, at: Place) -> tuple[float, list[int]]:
        walk, guess = self.trace, self._guess
        walk.salt += 2**16
        lower, upper = -math.inf, math.inf
        line: list[int] = []
        while lower < upper:
            walk.beta = math.nextafter(guess, math.inf) if guess == lower else guess
            walk.alpha = math.nextafter(walk.beta, -math.inf)
            guess, found = super().value(position, at)
            # Only a pass that the mover wins shows which move is good enough.
            if (guess >= walk.beta) == (position.player == MAX):
                line = found[:1] or line
            lower, upper = (guess, upper) if guess >= walk.beta else (lower, guess)
        self._guess = guess
        return guess, line
