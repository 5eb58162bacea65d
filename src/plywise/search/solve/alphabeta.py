"""Alpha-beta with a null window, a table and no estimates: a depth-first proof.

Every record that it stores holds on any path, so cycles cannot mislead it. With a depth limit it
finds the wins in a game with cycles; without one it gives up at the horizon.
"""

import numpy as np

from plywise import jit
from plywise.game import Game
from plywise.search.solve.goal import Goal, at_sight, ended, from_hooks, key_of
from plywise.search.solve.hooks import likeliest_first
from plywise.search.solve.table import FOREVER, Record, no_win_within, won_in

UNLIMITED = FOREVER // 2
"""A depth that no line can use up."""


@jit.kernel
def prove(goal: Goal, root: Game, depth: int) -> tuple[int, int, int]:
    """The root's record. It `settles` the depth unless the effort or the horizon ran out."""
    record = search(goal, root, key_of(goal, root), depth, 0)
    return record.proof, record.disproof, record.plies


def search(goal: Goal, position: Game, key: int, depth: int, ply: int) -> Record:
    """Whether the attacker wins within `depth` moves, which is at least 1."""
    effort, table = goal.effort, goal.table
    if ply == goal.horizon:
        goal.too_deep, effort.node_limit = True, 0
    if effort.spent():
        return no_win_within(0)
    if ply > 0:
        told = from_hooks(goal, position)
        if told.settles(depth):
            return told

    began, attacking = effort.nodes, position.player == goal.attacker
    moves = jit.scratch(np.int64, effort.max_moves)
    keys = jit.scratch(np.int64, effort.max_moves)
    # The mover needs one good move. Failing that, `rest` sums up the plies of all the others.
    rest = FOREVER if attacking else 0

    # Look for a move that ends the game or is in the table, before searching any.
    count = 0
    for index in range(likeliest_first(position, moves)):
        move = int(moves[index])
        child = position.play(move)
        reply = at_sight(goal, child)
        if not ended(reply) and depth > 1:
            moves[count], keys[count] = move, key_of(goal, child)
            table.prefetch(int(keys[count]))
            count += 1
        elif reply.won == attacking:
            return _found(goal, key, move, reply, ply, began)
        else:
            rest = _summed(rest, reply)
    for index in range(count):
        reply = table.read(int(keys[index]))
        if reply.won == attacking and reply.settles(depth - 1):
            return _found(goal, key, int(moves[index]), reply, ply, began)

    for index in range(count):
        move, child_key = int(moves[index]), int(keys[index])
        reply = table.read(child_key)
        if not reply.settles(depth - 1):
            reply = search(goal, position.play(move), child_key, depth - 1, ply + 1)
            if not reply.settles(depth - 1):
                return no_win_within(0)
        if reply.won == attacking:
            return _found(goal, key, move, reply, ply, began)
        rest = _summed(rest, reply)
    record = no_win_within(rest + 1) if attacking else won_in(rest + 1)
    table.write(key, record, effort.nodes - began)
    return record


def _summed(plies: int, reply: Record) -> int:
    """The slowest of the wins, or the least depth to which the failures are known."""
    return max(plies, reply.plies) if reply.won else min(plies, reply.plies)


def _found(goal: Goal, key: int, move: int, reply: Record, ply: int, began: int) -> Record:
    """Stores the record of a position in which `move` gives the mover what they want."""
    if ply == 0:
        goal.best = move
    record = won_in(reply.plies + 1) if reply.won else no_win_within(reply.plies + 1)
    goal.table.write(key, record, goal.effort.nodes - began)
    return record
