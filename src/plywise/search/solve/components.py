"""The strongly connected components of a graph, by Tarjan's algorithm with a stack of its own."""

import numpy as np

from plywise import jit
from plywise.search.solve.graph import ROOT, Graph

_PLACED = 2**31 - 1


class Components(jit.Struct):
    """Each component comes after all those that it leads to."""

    order: jit.Array = jit.buffer(np.int32)
    """The nodes, component by component. Within one, in the order that they were finished."""
    closes: jit.Array = jit.buffer(np.bool_)
    """Whether each item of `order` is the last of its component."""

    found: jit.Array = jit.buffer(np.int32)
    """When each node was found, from 1; 0 before that, and _PLACED once it is in `order`."""
    earliest: jit.Array = jit.buffer(np.int32)
    """The least `found` that a node is known to lead back to."""
    next_edge: jit.Array = jit.buffer(np.int32)
    path: jit.Array = jit.buffer(np.int32)
    unplaced: jit.Array = jit.buffer(np.int32)


def new_components(graph: Graph) -> Components:
    lists = ("order", "found", "earliest", "path", "unplaced")
    return Components(
        closes=np.zeros(graph.size, np.bool_),
        next_edge=graph.first_edge[: graph.size].copy(),
        **{name: np.zeros(graph.size, np.int32) for name in lists},
    )


def find_components(graph: Graph, parts: Components) -> None:
    found, earliest = parts.found, parts.earliest
    clock = waiting = placed = 0
    parts.path[0], depth = ROOT, 0
    while depth >= 0 and not graph.effort.halt.is_set():
        node = parts.path[depth]
        if found[node] == 0:
            clock += 1
            found[node] = earliest[node] = clock
        if parts.next_edge[node] < graph.first_edge[node + 1]:
            target = graph.targets[parts.next_edge[node]]
            parts.next_edge[node] += 1
            if found[target] == 0:
                depth += 1
                parts.path[depth] = target
            else:
                earliest[node] = min(earliest[node], found[target])
            continue
        depth -= 1
        parts.unplaced[waiting] = node
        waiting += 1
        if earliest[node] < found[node]:
            parent = parts.path[depth]
            earliest[parent] = min(earliest[parent], earliest[node])
            continue
        end = waiting
        while waiting > 0 and found[parts.unplaced[waiting - 1]] >= found[node]:
            waiting -= 1
        for index in range(waiting, end):
            parts.order[placed] = parts.unplaced[index]
            found[parts.unplaced[index]] = _PLACED
            placed += 1
        parts.closes[placed - 1] = True
