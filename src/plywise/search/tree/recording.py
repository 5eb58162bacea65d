"""A search's trace as a tree. It may have millions of nodes, so it stays in arrays."""

import numpy as np

from plywise.game import Json
from plywise.jit import Array
from plywise.search import trace
from plywise.search.tree.ucb import Ucb1


class Recording:
    """A node is named by the index of the event that visits it."""

    def __init__(self, log: trace.Trace, ucb: Ucb1 | None = None) -> None:
        self.ucb = ucb
        self.events: Array = np.asarray(log.events[: log.count]).copy()
        kinds, owners = self.events["what"], self.events["node"]
        self.visits = np.flatnonzero(kinds == trace.VISIT)
        self._by_parent = self.visits[np.argsort(owners[self.visits], kind="stable")]
        self._parents = owners[self._by_parent]
        resuming = np.flatnonzero(kinds == trace.RESUMED)
        self._windows = np.arange(len(self.events), dtype=np.int32)
        self._windows[owners[resuming]] = resuming
        settling = np.flatnonzero((kinds != trace.VISIT) & (kinds != trace.RESUMED))
        self._last = np.full(len(self.events), -1)
        np.maximum.at(self._last, owners[settling], settling)
        self.roots = self.children(trace.NO_PARENT)
        """One, or one for each pass of MTD(f)."""
        self._levels = self._by_level()
        self._sizes = np.ones(len(self.events), np.int64)
        for level in reversed(self._levels[1:]):
            np.add.at(self._sizes, owners[level], self._sizes[level])

    def _by_level(self) -> list[Array]:
        levels, level = [], np.array(self.roots, np.int64)
        while len(level):
            levels.append(level)
            starts = np.searchsorted(self._parents, level)
            counts = np.searchsorted(self._parents, level, "right") - starts
            places = np.repeat(starts - counts.cumsum() + counts, counts) + np.arange(counts.sum())
            level = self._by_parent[places]
        return levels

    def children(self, node: int) -> list[int]:
        """In the order of their visits."""
        first, end = np.searchsorted(self._parents, np.array([node, node + 1], np.int32))
        found: list[int] = self._by_parent[first:end].tolist()
        return found

    def final_event(self, node: int) -> np.void | None:
        """The last event that gave the node a value."""
        return None if self._last[node] < 0 else self.events[self._last[node]]

    def window(self, node: int) -> tuple[float, float]:
        """The last one in which the node was searched."""
        event = self.events[self._windows[node]]
        return float(event["first"]), float(event["second"])

    def order(self, node: int) -> int:
        """The node's place among the visits, from 1."""
        return int(np.searchsorted(self.visits, node)) + 1

    def below(self, node: int) -> int:
        return int(self._sizes[node]) - 1

    def summary(self) -> Json:
        degrees = np.unique(self._parents[len(self.roots) :], return_counts=True)[1]
        return {
            "nodes": len(self.visits),
            "leaves": len(self.visits) - len(degrees),
            "inner_nodes": len(degrees),
            "height": len(self._levels) - 1,
            "degree": int(degrees.max(initial=0)),
            "mean_degree": float(degrees.mean()) if len(degrees) else 0.0,
        }
