"""Star1 and Star2 (Ballard, 1983): alpha-beta that prunes at chance nodes too.

Every value lies between `walk.lowest` and `walk.highest`, so the children seen so far put a floor
and a ceiling on the mean. Once those leave the window, the other children cannot matter.
"""

import math

import numpy as np

from plywise import jit
from plywise.game import Game
from plywise.search import hooks, trace
from plywise.search.alphabeta import alphabeta, narrowed
from plywise.search.textbook import Textbook
from plywise.search.walk import MAX, MIN, Place, Walk, better

NOT_ENTERED = -2


def star1(walk: Walk, position: Game, at: Place, alpha: float, beta: float) -> float:
    floor, ceiling, mean = walk.lowest, walk.highest, 0.0
    for event, probability in hooks.chances(position):
        if probability == 0:
            continue
        # At `low` this child brings the ceiling down to alpha; at `high`, the floor up to beta.
        low = walk.highest - (ceiling - alpha) / probability
        high = walk.lowest + (beta - floor) / probability
        least, most = _window(walk, low, high)
        value = alphabeta(walk, position.play(event), at.after_chance(event), least, most, star1)
        floor += probability * (value - walk.lowest)
        ceiling -= probability * (walk.highest - value)
        if value <= low:
            return walk.cut_off(at, min(alpha, ceiling))
        if value >= high:
            return walk.cut_off(at, max(beta, floor))
        mean += probability * value
    return walk.back_up(at, mean)


def _window(walk: Walk, low: float, high: float) -> tuple[float, float]:
    """No wider than the values can be, yet never empty."""
    least, most = max(low, walk.lowest), min(high, walk.highest)
    return (least, most) if least < most else (low, high)


def star2(walk: Walk, position: Game, at: Place, alpha: float, beta: float) -> float:
    """Star1 after a cheap first round that tries only one move in each child.

    One move is a floor for a MAX child and a ceiling for a MIN child, and often that is enough.
    """
    count = 0
    for _ in hooks.chances(position):
        count += 1
    floors, ceilings = jit.scratch(np.float64, count), jit.scratch(np.float64, count)
    nodes = jit.scratch(np.int64, count)
    floors[:], ceilings[:], nodes[:] = walk.lowest, walk.highest, NOT_ENTERED
    floor, ceiling, mean = walk.lowest, walk.highest, 0.0
    for probing in (True, False):
        index = -1
        for event, probability in hooks.chances(position):
            index += 1
            child, below = position.play(event), at.after_chance(event)
            if probability == 0 or (probing and not _may_cut(walk, child, alpha, beta)):
                continue
            least, most = float(floors[index]), float(ceilings[index])
            low, high = most - (ceiling - alpha) / probability, least + (beta - floor) / probability
            narrow_low, narrow_high = _window(walk, low, high)
            if probing:
                below = walk.enter(child, below, narrow_low, narrow_high)
                nodes[index] = below.node
                floors[index], ceilings[index] = _probe(walk, child, below, low, high)
            elif nodes[index] == NOT_ENTERED:
                value = alphabeta(walk, child, below, narrow_low, narrow_high, star2)
                floors[index] = ceilings[index] = value
            elif least < most:
                below = Place(below.depth, below.ply, event, int(nodes[index]))
                probed = least if child.player == MAX else most
                value = _finish(walk, child, below, probed, narrow_low, narrow_high)
                floors[index] = ceilings[index] = value
            floor += probability * (floors[index] - least)
            ceiling -= probability * (most - ceilings[index])
            if ceilings[index] <= low:
                return walk.cut_off(at, min(alpha, float(ceiling)))
            if floors[index] >= high:
                return walk.cut_off(at, max(beta, float(floor)))
            if not probing:
                mean += probability * float(floors[index])
    return walk.back_up(at, mean)


def _may_cut(walk: Walk, child: Game, alpha: float, beta: float) -> bool:
    if child.player == MAX:
        return beta < walk.highest
    return child.player == MIN and alpha > walk.lowest


def _probe(walk: Walk, child: Game, at: Place, low: float, high: float) -> tuple[float, float]:
    """The floor and ceiling that the child's first move shows. Unless it cuts, it is exact."""
    leaf = walk.leaf_value(child, at)
    if leaf is not None:
        return leaf + 0.0, leaf + 0.0
    if child.player == MAX:
        low, high = _window(walk, -math.inf, high)
    else:
        low, high = _window(walk, low, math.inf)
    for move in walk.moves(child, at):
        value = alphabeta(walk, child.play(move), at.after(move), low, high, star2)
        walk.settle(at.node, trace.PROBED, value)
        return (value, walk.highest) if child.player == MAX else (walk.lowest, value)
    return walk.back_up(at, math.inf), 0.0


def _finish(walk: Walk, child: Game, at: Place, best: float, low: float, high: float) -> float:
    """Alpha-beta on the moves after the one that was probed."""
    alpha, beta = narrowed(child.player, best, low, high)
    walk.settle(at.node, trace.RESUMED, low, high)
    probed = True
    for move in walk.moves(child, at):
        if alpha >= beta:
            return walk.cut_off(at, best)
        if not probed:
            value = alphabeta(walk, child.play(move), at.after(move), alpha, beta, star2)
            if better(child.player, value, best):
                best = value
                alpha, beta = narrowed(child.player, best, alpha, beta)
        probed = False
    return walk.back_up(at, best)


@jit.kernel
def star1_root(walk: Walk, position: Game, at: Place) -> float:
    return alphabeta(walk, position, at, -math.inf, math.inf, star1)


@jit.kernel
def star2_root(walk: Walk, position: Game, at: Place) -> float:
    return alphabeta(walk, position, at, -math.inf, math.inf, star2)


class Star1(Textbook):
    kernel = star1_root


class Star2(Textbook):
    kernel = star2_root
