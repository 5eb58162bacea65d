"""Counts one component's layouts by dynamic programming along its groups.

A state is how many mines each open clue has been given so far, and an edge gives the next group
some mines. Forward, each state holds its ways for each number of mines used. Backward, it holds the
weight of finishing from there. Their products give each group's chance of a mine.

Nothing is ever subtracted and nothing can underflow, so a weight is zero exactly when no layout
lies behind it.
"""

import math

import numpy as np

from plywise import jit
from plywise.games.minesweeper.odds.board import DIRECTIONS
from plywise.games.minesweeper.odds.frontier import Frontier
from plywise.jit import Array

COUNTED, IMPOSSIBLE, TOO_HARD = 0, 1, 2

# The work limit, for all the components of a position together.
MOST_STATES = 1 << 21
MOST_EDGES = 1 << 22
MOST_WEIGHTS = 1 << 23

MOST_WAYS = 1e270
LEAST_WEIGHT = 1e-300
"""A positive weight is never rounded below this, which is negligible even times MOST_WAYS."""
NEARLY_ONE = 1.0 - 2.0**-53

# A state's key has three bits for each open clue. Its sign bit stays clear, so a clue that is not
# open reads as zero there.
_SLOT_BITS = 3
_SLOT_MASK = 7
_NO_SLOT = 63
_ALL_SLOTS = sum(1 << shift for shift in range(0, _NO_SLOT, _SLOT_BITS))
_DEAD = -1

CHOOSE = np.array([[math.comb(n, k) for k in range(9)] for n in range(9)], np.float64)
_STATE = np.dtype(
    [("key", np.int64), ("low", np.int32), ("high", np.int32), ("offset", np.int32)], align=True
)
_EDGE = np.dtype([("source", np.int32), ("target", np.int32), ("mines", np.int32)])
_TERM = np.dtype([("shift", np.int64), ("least", np.int64), ("most", np.int64)])


class Trellis(jit.Struct):
    states: Array = jit.buffer(_STATE)
    """A state's weights, for `low` to `high` mines, start at its `offset`."""
    state_count: int
    edges: Array = jit.buffer(_EDGE)
    first_edge: Array = jit.buffer(np.int32)
    """For each step of the frontier's order, and one more."""
    forward: Array = jit.buffer(np.float64)
    backward: Array = jit.buffer(np.float64)
    weight_count: int
    table: Array = jit.buffer(np.int32)
    """Finds the states of the layer being built by their keys."""
    terms: Array = jit.array(_TERM, DIRECTIONS)
    """The bounds that each clue of the present group sets on its mines so far."""


def new_trellis(size: int) -> Trellis:
    """Its large arrays are never read before they are written, so unused pages cost nothing."""
    return Trellis(
        states=np.empty(MOST_STATES, _STATE),
        edges=np.empty(MOST_EDGES, _EDGE),
        first_edge=np.zeros(size + 1, np.int32),
        forward=np.empty(MOST_WEIGHTS, np.float64),
        backward=np.empty(MOST_WEIGHTS, np.float64),
        table=np.empty(2 * MOST_STATES, np.int32),
    )


def sweep(trellis: Trellis, frontier: Frontier, begin: int, end: int) -> int:
    """Counts the component `order[begin:end]`. Its ways are then those of the last state."""
    if trellis.state_count == MOST_STATES:
        return TOO_HARD
    layer = root = trellis.state_count
    state = trellis.states[root]
    state.key, state.low, state.high, state.offset = 0, 0, 0, _DEAD
    trellis.state_count += 1
    free = _ALL_SLOTS
    for step in range(begin, end):
        member = frontier.order[step]
        group = frontier.groups[member]
        closing = unit = 0
        for side in range(group.clue_count):
            clue, term = frontier.clues[frontier.group_clues[member, side]], trellis.terms[side]
            fresh = clue.rest == clue.size
            clue.rest -= group.size
            term.shift = _NO_SLOT if fresh else clue.shift
            term.least, term.most = clue.need - clue.rest, clue.need
            if clue.rest > 0:
                if fresh:
                    if free == 0:
                        return TOO_HARD
                    clue.shift = jit.lowest(free)
                    free = jit.without_lowest(free)
                unit |= 1 << clue.shift
            elif not fresh:
                closing |= 1 << clue.shift
        free |= closing
        following = trellis.state_count
        if not _extend(trellis, step, layer, group.size, group.clue_count, closing, unit):
            return TOO_HARD
        if trellis.state_count == following:
            return IMPOSSIBLE
        layer = following
    if not _make_room(trellis, begin, end):
        return TOO_HARD
    return _count_forward(trellis, frontier, root, begin, end)


def _extend(
    trellis: Trellis, step: int, layer: int, size: int, term_count: int, closing: int, unit: int
) -> bool:
    """Adds the next layer. `closing` and `unit` have a bit for each slot that ends or goes on."""
    states, edges, table = trellis.states, trellis.edges, trellis.table
    following = state_count = trellis.state_count
    edge_count = int(trellis.first_edge[step])
    most_new = (following - layer) * (size + 1)
    if state_count + most_new > MOST_STATES or edge_count + most_new > MOST_EDGES:
        return False
    bits = jit.highest(most_new) + 2
    for slot in range(1 << bits):
        table[slot] = _DEAD
    for source in range(layer, following):
        state = states[source]
        least, most = 0, size
        for side in range(term_count):
            term = trellis.terms[side]
            given = (state.key >> term.shift) & _SLOT_MASK
            least, most = max(least, term.least - given), min(most, term.most - given)
        for mines in range(least, most + 1):
            key = (state.key & ~(closing * _SLOT_MASK)) + mines * unit
            slot = jit.shr(jit.mix(key), 64 - bits)
            while table[slot] != _DEAD and states[table[slot]].key != key:
                slot = (slot + 1) & ((1 << bits) - 1)
            low, high = state.low + mines, state.high + mines
            if table[slot] == _DEAD:
                table[slot] = state_count
                target = states[state_count]
                target.key, target.low, target.high, target.offset = key, low, high, _DEAD
                state_count += 1
            else:
                target = states[table[slot]]
                target.low, target.high = min(target.low, low), max(target.high, high)
            edge = edges[edge_count]
            edge.source, edge.target, edge.mines = source, table[slot], mines
            edge_count += 1
    trellis.state_count = state_count
    trellis.first_edge[step + 1] = edge_count
    return True


def _make_room(trellis: Trellis, begin: int, end: int) -> bool:
    """Gives weights to the states from which the end can be reached. The others stay dead."""
    states, used = trellis.states, trellis.weight_count
    last = states[trellis.state_count - 1]
    last.offset = used
    used += last.high - last.low + 1
    for index in range(trellis.first_edge[end] - 1, trellis.first_edge[begin] - 1, -1):
        edge = trellis.edges[index]
        source = states[edge.source]
        if source.offset == _DEAD and states[edge.target].offset != _DEAD:
            source.offset = used
            used += source.high - source.low + 1
            if used > MOST_WEIGHTS:
                return False
    forward, backward = trellis.forward, trellis.backward
    for index in range(trellis.weight_count, used):
        forward[index] = backward[index] = 0.0
    trellis.weight_count = used
    return True


def _count_forward(trellis: Trellis, frontier: Frontier, root: int, begin: int, end: int) -> int:
    states, forward = trellis.states, trellis.forward
    forward[states[root].offset] = 1.0
    for step in range(begin, end):
        size = frontier.groups[frontier.order[step]].size
        for index in range(trellis.first_edge[step], trellis.first_edge[step + 1]):
            edge = trellis.edges[index]
            source, target = states[edge.source], states[edge.target]
            if target.offset != _DEAD:
                ways = CHOOSE[size, edge.mines]
                here, there = source.offset, target.offset + source.low + edge.mines - target.low
                for extra in range(source.high - source.low + 1):
                    forward[there + extra] += ways * forward[here + extra]
    last = states[trellis.state_count - 1]
    for extra in range(last.high - last.low + 1):
        if forward[last.offset + extra] > MOST_WAYS:
            return TOO_HARD
    return COUNTED


def sweep_back(trellis: Trellis, frontier: Frontier, begin: int, end: int) -> None:
    """Sets each group's risk, once the last state's backward weights are in place."""
    states, forward, backward = trellis.states, trellis.forward, trellis.backward
    for step in range(end - 1, begin - 1, -1):
        group = frontier.groups[frontier.order[step]]
        mined = clear = 0.0
        for index in range(trellis.first_edge[step], trellis.first_edge[step + 1]):
            edge = trellis.edges[index]
            source, target = states[edge.source], states[edge.target]
            if target.offset != _DEAD:
                ways, through = CHOOSE[group.size, edge.mines], 0.0
                here, there = source.offset, target.offset + source.low + edge.mines - target.low
                for extra in range(source.high - source.low + 1):
                    onward = ways * backward[there + extra]
                    backward[here + extra] += onward
                    through += forward[here + extra] * onward
                mined += through * edge.mines
                clear += through * (group.size - edge.mines)
        group.risk = share(mined, clear)


def share(mined: float, clear: float) -> float:
    """The chance of a mine, which is 0 or 1 only if one of the weights is exactly zero."""
    if mined == 0.0:
        return 0.0
    if clear == 0.0:
        return 1.0
    return min(max(mined / (mined + clear), LEAST_WEIGHT), NEARLY_ONE)
