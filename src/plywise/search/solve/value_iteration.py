"""Value iteration, for games with chance and cycles. It proves its answer by closing in on it.

Every position has a floor and a ceiling, and each sweep backs both up from its successors, so the
true value always lies between them. Components are settled one at a time from the end of the game,
which makes a game with no cycles a single exact sweep. Play without end is a draw.
"""

import numpy as np

from plywise import jit
from plywise.game import CHANCE
from plywise.search import hooks
from plywise.search.solve.attempt import Attempt, Proof, Unproved
from plywise.search.solve.components import Components, find_components, new_components
from plywise.search.solve.graph import ENDED, ROOT, Graph

TOLERANCE = 1e-9
"""The widest gap between floor and ceiling that counts as a proof, as a share of `max_score`."""
STANDSTILL = 1e-14
"""A sweep that moves no bound by more than this share is the last."""
DIGITS = 12
"""Of the answer, so that a sure win is 1 and not a hair less."""


class Bounds(jit.Struct):
    ceilings: jit.Array = jit.buffer(np.float64, 2)
    """For each node and player, the most that the player can expect. One's is the other's floor."""
    caps: jit.Array = jit.buffer(np.float64)
    endless: bool
    """Whether some player has been found to gain by play without end."""
    progress: int
    """The edge by which the root's mover last raised their floor. It does not just mark time."""


def iterate(attempt: Attempt, graph: Graph) -> Proof:
    scale, size = graph.effort.scale, graph.size
    bounds = Bounds(ceilings=np.full((size, 2), scale), caps=np.full(size, scale))
    parts = new_components(graph)
    work = attempt.ready(close_in, graph, parts, bounds)
    if not attempt.run(lambda: work(graph, parts, bounds)):
        attempt.check()

    mover = int(hooks.sign(attempt.root) < 0)
    floors = -bounds.ceilings[:, 1 - mover]
    low, high = float(floors[ROOT]), float(bounds.ceilings[ROOT, mover])
    if high - low > TOLERANCE * scale:
        raise Unproved(f"the bounds on the value stopped closing, at {low:.9g} and {high:.9g}")
    value = round((low + high) / 2 / scale, DIGITS) * scale + 0.0
    error = max(abs(high - value), abs(value - low))
    outcomes = graph.outcomes[:size][graph.players[:size] == ENDED]
    decisive = not bounds.endless and (abs(outcomes) == scale).all()
    win_probability = (1 + value / scale) / 2 if decisive else None
    if attempt.root.player == CHANCE:
        return Proof(value, None, None, error, win_probability)
    choices = floors[graph.targets[: graph.first_edge[ROOT + 1]]]
    best = bounds.progress if choices[bounds.progress] >= low else choices.argmax()
    return Proof(value, None, int(graph.root_moves[best]), error, win_probability)


@jit.kernel
def close_in(graph: Graph, parts: Components, bounds: Bounds) -> bool:
    """Brings the bounds together. False if it was halted."""
    halt, standstill = graph.effort.halt, STANDSTILL * graph.effort.scale
    find_components(graph, parts)
    start = 0
    for end in range(1, graph.size + 1):
        if not parts.closes[end - 1]:
            continue
        nodes, start = parts.order[start:end], end
        while not halt.is_set():
            if _sweep(graph, bounds, nodes) > standstill:
                continue
            if _widest_gap(bounds, nodes) <= TOLERANCE * graph.effort.scale:
                break
            if max(_cap(graph, bounds, nodes, 0), _cap(graph, bounds, nodes, 1)) <= standstill:
                break
            bounds.endless = True
    return not halt.is_set()


def _sweep(graph: Graph, bounds: Bounds, nodes: jit.Array) -> float:
    """Backs up both ceilings of each node, and returns the largest change."""
    ceilings, change = bounds.ceilings, 0.0
    for node in nodes:
        first, end = graph.first_edge[node], graph.first_edge[node + 1]
        player, for_first, for_second = graph.players[node], 0.0, 0.0
        if player == ENDED:
            for_first, for_second = graph.outcomes[node], -graph.outcomes[node]
        elif player == CHANCE:
            for edge in range(first, end):
                for_first += graph.probabilities[edge] * ceilings[graph.targets[edge], 0]
                for_second += graph.probabilities[edge] * ceilings[graph.targets[edge], 1]
        else:
            own, other = -np.inf, ceilings[node, 1 - player]
            for edge in range(first, end):
                target = graph.targets[edge]
                own = max(own, ceilings[target, player])
                if node == ROOT and ceilings[target, 1 - player] < other:
                    bounds.progress = edge
                other = min(other, ceilings[target, 1 - player])
            for_first, for_second = (own, other) if player == 0 else (other, own)
        change = max(change, ceilings[node, 0] - for_first, ceilings[node, 1] - for_second)
        ceilings[node, 0] = min(ceilings[node, 0], for_first)
        ceilings[node, 1] = min(ceilings[node, 1], for_second)
    return change


def _widest_gap(bounds: Bounds, nodes: jit.Array) -> float:
    gap = 0.0
    for node in nodes:
        gap = max(gap, bounds.ceilings[node, 0] + bounds.ceilings[node, 1])
    return gap


def _cap(graph: Graph, bounds: Bounds, nodes: jit.Array, player: int) -> float:
    """Lowers ceilings that only hold each other up round a cycle, and returns the largest change.

    A player gets no more than a draw, or else the best way out that they can force. Those caps are
    found from below, starting at the draw.
    """
    ceilings, caps = bounds.ceilings, bounds.caps
    for node in nodes:
        for edge in range(graph.first_edge[node], graph.first_edge[node + 1]):
            caps[graph.targets[edge]] = ceilings[graph.targets[edge], player]
    for node in nodes:
        caps[node] = 0.0
    rising = True
    while rising:
        if graph.effort.halt.is_set():
            return 0.0
        rising = False
        for node in nodes:
            least, most = np.inf, -np.inf
            for edge in range(graph.first_edge[node], graph.first_edge[node + 1]):
                least = min(least, caps[graph.targets[edge]])
                most = max(most, caps[graph.targets[edge]])
            cap = min(ceilings[node, player], least if graph.players[node] == 1 - player else most)
            if cap > caps[node]:
                caps[node], rising = cap, True
    change = 0.0
    for node in nodes:
        change = max(change, ceilings[node, player] - caps[node])
        ceilings[node, player] = min(ceilings[node, player], caps[node])
    return change
