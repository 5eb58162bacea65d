"""Retrograde analysis: results spread backwards from the ends of the game.

A position is won if one move leads to a win, and lost once all lead to losses. Whatever is never
reached is drawn, because neither player can force the other out of it. Cycles need no other care.
"""

import numpy as np

from plywise import jit
from plywise.search import hooks
from plywise.search.solve.attempt import Attempt, Proof
from plywise.search.solve.graph import ENDED, ROOT, Graph


class Results(jit.Struct):
    values: jit.Array = jit.buffer(np.float64)
    """As player 0 sees them. 0 until a node is reached."""
    plies: jit.Array = jit.buffer(np.int32)
    hopes: jit.Array = jit.buffer(np.int32)
    """The moves not yet known to lose."""
    first_source: jit.Array = jit.buffer(np.int32)
    sources: jit.Array = jit.buffer(np.int32)
    """The graph's edges, reversed."""
    queue: jit.Array = jit.buffer(np.int32)


def analyse(attempt: Attempt, graph: Graph) -> Proof:
    size = graph.size
    results = Results(
        values=np.zeros(size),
        plies=np.zeros(size, np.int32),
        hopes=np.diff(graph.first_edge[: size + 1]),
        first_source=np.zeros(size + 1, np.int32),
        sources=np.empty(graph.edges, np.int32),
        queue=np.empty(size, np.int32),
    )
    ends = np.flatnonzero(graph.players[:size] == ENDED)
    ends = ends[graph.outcomes[ends] != 0]
    ends = ends[np.lexsort((graph.outcomes[ends], -abs(graph.outcomes[ends])))]
    work = attempt.ready(spread, graph, results, ends)
    if not attempt.run(lambda: work(graph, results, ends)):
        attempt.check()

    sign, children = hooks.sign(attempt.root), graph.targets[: graph.first_edge[ROOT + 1]]
    values = sign * results.values[children]
    best = np.lexsort((np.sign(values) * results.plies[children], -values))[0]
    value = sign * float(results.values[ROOT]) + 0.0
    plies = int(results.plies[ROOT]) if abs(value) == graph.effort.scale else None
    return Proof(value, plies, int(graph.root_moves[best]))


@jit.kernel
def spread(graph: Graph, results: Results, ends: jit.Array) -> bool:
    """Spreads each outcome in turn, the largest first, breadth first. False if it was halted."""
    _reverse(graph, results)
    head = tail = 0
    for index in range(len(ends)):
        outcome = graph.outcomes[ends[index]]
        results.values[ends[index]] = outcome
        results.queue[tail] = ends[index]
        tail += 1
        if index + 1 < len(ends) and graph.outcomes[ends[index + 1]] == outcome:
            continue
        winner = int(outcome < 0)
        while head < tail:
            if graph.effort.halt.is_set():
                return False
            node = results.queue[head]
            head += 1
            for edge in range(results.first_source[node], results.first_source[node + 1]):
                source = results.sources[edge]
                if results.values[source] != 0:
                    continue
                if graph.players[source] != winner:
                    results.hopes[source] -= 1
                if graph.players[source] == winner or results.hopes[source] == 0:
                    results.values[source] = outcome
                    results.plies[source] = results.plies[node] + 1
                    results.queue[tail] = source
                    tail += 1
    return True


def _reverse(graph: Graph, results: Results) -> None:
    """Sorts the edges by their targets, by counting."""
    first = results.first_source
    for edge in range(graph.edges):
        first[graph.targets[edge]] += 1
    for node in range(graph.size):
        first[node + 1] += first[node]
    for node in range(graph.size):
        if graph.effort.halt.is_set():
            return
        for edge in range(graph.first_edge[node], graph.first_edge[node + 1]):
            target = graph.targets[edge]
            first[target] -= 1
            results.sources[first[target]] = node
