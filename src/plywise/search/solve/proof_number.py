"""Proof-number search: best first, always at the leaf that looks to do most for a proof.

This is Nagai's depth-first form, which needs only the table and stays below a node for as long as
the best leaf lies there. Where every move must be answered, the cost is taken as that of the
hardest plus one for each other (Ueda's weak numbers), since a sum counts transpositions many times.

A line that returns to its own path, or reaches the horizon, is dropped as if it failed. That holds
on this path only, so such a record has a disproof of 0 but not `plies` of FOREVER: it is no proof.
"""

import numpy as np

from plywise import jit
from plywise.game import Game
from plywise.search.solve.goal import LONGEST_LINE, Goal, at_sight, ended, from_hooks, key_of
from plywise.search.solve.hooks import likeliest_first
from plywise.search.solve.table import FOREVER, INFINITE, Record, no_win_within, won_in

PATIENCE = 4
"""A move is kept until it costs a quarter more than the next best, which saves going to and fro."""


@jit.kernel
def prove(goal: Goal, root: Game) -> tuple[int, int, int]:
    """The root's record, in which the proof or the disproof is 0 unless the effort was spent."""
    path = jit.scratch(np.int64, LONGEST_LINE + 1)
    path[0] = key_of(goal, root)
    record = search(goal, root, path, 0, INFINITE, INFINITE)
    return record.proof, record.disproof, record.plies


def search(
    goal: Goal, position: Game, path: jit.Array, ply: int, own_limit: int, other_limit: int
) -> Record:
    """Works below the position whose key is `path[ply]` until one of its numbers meets its limit.

    `own` is the cost of showing that the mover gets their way, and `other` that they do not.
    """
    key = int(path[ply])
    if goal.effort.spent():
        return no_win_within(0)
    if ply == goal.horizon or _repeats(path, ply):
        return Record(INFINITE, 0, 0)
    if ply > 0:
        told = from_hooks(goal, position)
        if ended(told):
            goal.table.write(key, told, 0)
            return told

    began, attacking = goal.effort.nodes, position.player == goal.attacker
    moves = jit.scratch(np.int64, goal.effort.max_moves)
    count = likeliest_first(position, moves)
    keys, owns = jit.scratch(np.int64, count), jit.scratch(np.int64, count)
    others, plies = jit.scratch(np.int64, count), jit.scratch(np.int64, count)
    for index in range(count):
        child = position.play(int(moves[index]))
        reply = at_sight(goal, child)
        if not ended(reply):
            keys[index] = key_of(goal, child)
            reply = goal.table.read(int(keys[index]))
        owns[index], others[index], plies[index] = _turned(reply, attacking)
        if owns[index] == 0:
            count = index + 1
            break

    while True:
        best, runner_up = _cheapest(owns, count)
        own, (other, unsettled) = int(owns[best]), _all_of(others, count)
        if own >= own_limit or other >= other_limit or goal.effort.spent():
            break
        good = min(own_limit, runner_up + runner_up // PATIENCE + 1)
        bad = INFINITE if other_limit == INFINITE else other_limit - (unsettled - 1)
        child = position.play(int(moves[best]))
        if child.player != position.player:
            good, bad = bad, good
        path[ply + 1] = keys[best]
        reply = search(goal, child, path, ply + 1, good, bad)
        owns[best], others[best], plies[best] = _turned(reply, attacking)

    if ply == 0:
        goal.best = int(moves[best])
    record = _summed(own, other, attacking, plies[best : best + 1] if own == 0 else plies[:count])
    goal.table.write(key, record, goal.effort.nodes - began)
    return record


def _repeats(path: jit.Array, ply: int) -> bool:
    for earlier in range(ply):
        if path[earlier] == path[ply]:
            return True
    return False


def _turned(reply: Record, attacking: bool) -> tuple[int, int, int]:
    """What it takes to show that a move is good for the mover, and that it is not; its plies."""
    if attacking:
        return reply.proof, reply.disproof, reply.plies
    return reply.disproof, reply.proof, reply.plies


def _cheapest(costs: jit.Array, count: int) -> tuple[int, int]:
    """The index of the least cost, and the second least cost."""
    best, runner_up = 0, INFINITE
    for index in range(1, count):
        if costs[index] < costs[best]:
            best, runner_up = index, int(costs[best])
        else:
            runner_up = min(runner_up, int(costs[index]))
    return best, runner_up


def _all_of(costs: jit.Array, count: int) -> tuple[int, int]:
    """The cost of settling every move, and how many are unsettled."""
    hardest = unsettled = 0
    for index in range(count):
        hardest = max(hardest, int(costs[index]))
        unsettled += int(costs[index] > 0)
    if hardest == 0 or hardest == INFINITE:
        return hardest, unsettled
    return min(hardest + unsettled - 1, INFINITE - 1), unsettled


def _summed(own: int, other: int, attacking: bool, plies: jit.Array) -> Record:
    """A position's record. `plies` are those of the moves on which a result would rest."""
    proof, disproof = (own, other) if attacking else (other, own)
    least, most = FOREVER, 0
    for index in range(len(plies)):
        least, most = min(least, int(plies[index])), max(most, int(plies[index]))
    if proof == 0:
        return won_in(most + 1)
    return Record(proof, disproof, FOREVER if disproof == 0 and least == FOREVER else 0)
