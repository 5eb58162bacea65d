"""The graph of every position that can be reached from a root, found breadth first.

Only `explore` meets the game. What is then worked out on the graph is compiled once for all games.
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from plywise import jit
from plywise.errors import RulesError
from plywise.game import CHANCE, Game
from plywise.search import hooks
from plywise.search.solve.effort import Effort, ending

ENDED = 2
"""In place of a player, where the game is over."""
ROOT = 0

NODE_BYTES = 112
EDGE_BYTES = 8
CHANCE_EDGE_BYTES = 12
"""These three include the arrays of whichever analysis follows."""

_FIRST_SLOTS = 64
_VACANT = -1
_MOST_ITEMS = 2**30
_LEAST_EVENTS = 4096
"""Room for a chance node's events, which `max_moves` need not cover."""
_ARRAY_BYTES = 200
"""What compiled code needs for an array, besides its items."""
_PROBABILITY_SLACK = 1e-6

KeyOf = Callable[[Effort, Game], int]
ListMoves = Callable[[Game, jit.Array], int]


class Graph(jit.Struct):
    """Nodes are numbered as they are found. The arrays take up memory only as they fill."""

    effort: Effort
    size: int
    edges: int
    memory: int
    edge_bytes: int
    position_bytes: int

    keys: jit.Array = jit.buffer(np.int64)
    players: jit.Array = jit.buffer(np.int8)
    outcomes: jit.Array = jit.buffer(np.float64)
    images: jit.Array = jit.buffer(np.int64)
    """The symmetric keys. Like the outcomes, they are set only where the game is over."""
    first_edge: jit.Array = jit.buffer(np.int32)
    """A node's edges end where those of the next begin."""
    targets: jit.Array = jit.buffer(np.int32)
    probabilities: jit.Array = jit.buffer(np.float64)
    """Set on the edges of chance nodes."""
    root_moves: jit.Array = jit.buffer(np.int64)
    """The move along each of the root's edges."""
    moves: jit.Array = jit.buffer(np.int64)

    slots: jit.Array = jit.buffer(np.int32)
    """A hash table of nodes by key, at most half full, in the first `slot_count` items."""
    slot_count: int

    def slot_of(self, key: int) -> int:
        """The slot that holds a key's node, or else the vacant one where it belongs."""
        slot = key & self.slot_count - 1
        while self.slots[slot] != _VACANT and self.keys[self.slots[slot]] != key:
            slot = slot + 1 & self.slot_count - 1
        return slot

    def rehash(self, slot_count: int) -> None:
        self.slot_count = slot_count
        for slot in range(slot_count):
            self.slots[slot] = _VACANT
        for node in range(self.size):
            self.slots[self.slot_of(int(self.keys[node]))] = node

    def fits(self, waiting: int) -> bool:
        """Whether there is memory for one more node and edge, with so many positions waiting."""
        used = self.size * NODE_BYTES + self.edges * self.edge_bytes + waiting * self.position_bytes
        return used < self.memory and self.size < len(self.keys) and self.edges < len(self.targets)


def new_graph(root: Game, effort: Effort, memory_mb: int, compiled: bool) -> Graph:
    memory = memory_mb * 2**20
    chance = jit.has(root, "chances")
    edge_bytes = CHANCE_EDGE_BYTES if chance else EDGE_BYTES
    nodes, edges = (min(memory // cost, _MOST_ITEMS) for cost in (NODE_BYTES, edge_bytes))
    branches = max(effort.max_moves, _LEAST_EVENTS)
    return Graph(
        effort=effort,
        memory=memory,
        edge_bytes=edge_bytes,
        position_bytes=_bytes_of(root, compiled) * 5 // 4,  # A list keeps a quarter spare.
        keys=np.empty(nodes, np.int64),
        players=np.empty(nodes, np.int8),
        outcomes=np.empty(nodes, np.float64),
        images=np.empty(nodes, np.int64),
        first_edge=np.empty(nodes + 1, np.int32),
        targets=np.empty(edges, np.int32),
        probabilities=np.empty(edges if chance else 0, np.float64),
        root_moves=np.empty(branches, np.int64),
        moves=np.empty(branches, np.int64),
        slots=np.empty(4 * nodes, np.int32),
    )


@jit.hook
def stored(position: Game) -> Any:
    """A position in a form that lasts, for a game whose positions live on a stack."""
    return position


@jit.hook
def restored(root: Game, kept: Any) -> Game:
    return kept  # type: ignore[no-any-return]


def _bytes_of(value: Any, compiled: bool) -> int:
    if compiled and (packed := getattr(value, "packed", None)):
        return _ARRAY_BYTES + int(packed[1].nbytes)
    if compiled:
        return sum(_bytes_of(item, True) for item in value) if isinstance(value, tuple) else 8
    if isinstance(value, jit.Struct):
        return 0
    items = value if isinstance(value, tuple | list | set | frozenset | dict) else ()
    fields = getattr(value, "__dict__", {}).values() if not isinstance(value, type) else ()
    inner = sum(_bytes_of(item, False) for item in items) + sum(map(sys.getsizeof, fields))
    return sys.getsizeof(value) + inner


@jit.kernel(allocates=True)
def explore(graph: Graph, root: Game, key_of: KeyOf, list_moves: ListMoves) -> bool:
    """Builds the graph. False if the effort or the memory ran out first."""
    graph.rehash(_FIRST_SLOTS)
    _node_of(graph, root, key_of)
    # The positions of the nodes not yet expanded, in order, but for those where the game is over.
    level, done = [stored(root)], 0
    following = level[:0]
    node = ROOT
    while node < graph.size:
        graph.first_edge[node] = graph.edges
        if graph.players[node] != ENDED:
            if done == len(level):
                level, following, done = following, level[:0], 0
            position = restored(root, level[done])
            done += 1
            for index in range(_branches(graph, position, list_moves)):
                if graph.effort.spent() or not graph.fits(len(level) + len(following)):
                    return False
                move, new_node = int(graph.moves[index]), graph.size
                child = position.play(move)
                target = _node_of(graph, child, key_of)
                if target == new_node and graph.players[target] != ENDED:
                    following.append(stored(child))
                if node == ROOT:
                    graph.root_moves[index] = move
                graph.targets[graph.edges] = target
                graph.edges += 1
        node += 1
    graph.first_edge[node] = graph.edges
    return True


def _node_of(graph: Graph, position: Game, key_of: KeyOf) -> int:
    """The node of a position, which is added if it is new."""
    key = key_of(graph.effort, position)
    slot = graph.slot_of(key)
    if graph.slots[slot] != _VACANT:
        return int(graph.slots[slot])
    node = graph.size
    graph.size += 1
    graph.effort.nodes += 1
    graph.slots[slot], graph.keys[node] = node, key
    outcome = ending(graph.effort, position)
    if outcome is None:
        if not CHANCE <= position.player <= 1:
            raise RulesError("player must be 0, 1 or plywise.CHANCE")
        graph.players[node] = position.player
    else:
        graph.players[node], graph.outcomes[node] = ENDED, 1.0 * outcome
        graph.images[node] = jit.hash_of(hooks.symmetric_key(position))
    if 2 * graph.size > graph.slot_count:
        graph.rehash(2 * graph.slot_count)
    return node


def _branches(graph: Graph, position: Game, list_moves: ListMoves) -> int:
    """Lists the moves or events in `graph.moves`, and notes the events' probabilities."""
    if position.player != CHANCE:
        count = list_moves(position, graph.moves)
        if count == 0:
            raise RulesError("a position has no moves, but its outcome() is None")
        return count
    count, total = 0, 0.0
    for event, probability in hooks.chances(position):
        if probability > 0:
            if count == len(graph.moves):
                raise RulesError("a position has too many chance events: set max_moves higher")
            if graph.edges + count < len(graph.probabilities):
                graph.probabilities[graph.edges + count] = probability
            graph.moves[count] = event
            count, total = count + 1, total + probability
    if not abs(total - 1) <= _PROBABILITY_SLACK:
        raise RulesError("the probabilities from chances() do not add up to 1")
    return count
