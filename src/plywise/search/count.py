"""Counts game trees: the leaves at one depth (perft), or every game to its end."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from plywise import jit
from plywise.errors import LimitError, RulesError
from plywise.game import CHANCE, MAX_DEPTH, Game, Json, whole_number
from plywise.search import hooks
from plywise.search.control import supervise
from plywise.search.solve.effort import new_effort
from plywise.search.solve.graph import ENDED, Graph, explore, new_graph

CENSUS_MEMORY_MB = 2048
LONGEST_GAME = 2000
"""The most moves and chance events in a game that `census` counts."""
LONGEST_PATH = 800
"""The most moves and chance events in a line of `perft`."""

_USE_DEPTH = "give a depth to count the first moves only"


@dataclass(frozen=True)
class Perft:
    leaves: int
    seconds: float
    compiled: bool = True

    def to_json(self) -> Json:
        return asdict(self)


@dataclass(frozen=True)
class Ending:
    """The games that have one result and one length."""

    winner: int | None
    plies: int
    games: int
    distinct: int
    """Their final positions, up to symmetry."""


@dataclass(frozen=True)
class Census:
    games: int
    nodes: int
    """Of the tree, in which a position stands once for each way to reach it."""
    positions: int
    endings: list[Ending]
    seconds: float
    compiled: bool = True

    def to_json(self) -> Json:
        return asdict(self)


class _Walk(jit.Struct):
    halt: jit.Flag
    moves: jit.Array = jit.buffer(np.int64, 2)
    """A row for each depth."""


def perft(position: Game, depth: int, compiled: bool = True, stop: jit.Flag | None = None) -> Perft:
    """Counts the lines of `depth` moves. Chance events branch, but use up no depth.

    A line stops where the game ends, unless the class sets `perft_ignores_outcome = True`: then it
    stops only where there is no move. A method `count_moves()` saves playing the last level.
    Ctrl-C or `stop` raises KeyboardInterrupt.
    """
    depth = whole_number("depth", depth, 0, MAX_DEPTH)
    walk = _Walk(halt=jit.Flag(), moves=np.empty((depth + 1, hooks.max_moves(position)), np.int64))
    leaves = _perft.prepare(walk, position, depth) if compiled else _perft.plain
    run = supervise(
        lambda: (leaves(walk, position, depth), walk.halt.is_set()), walk.halt, None, stop
    )
    count, halted = run.value
    if halted:
        raise KeyboardInterrupt
    return Perft(int(count), run.seconds, compiled)


@jit.kernel
def _perft(walk: _Walk, position: Game, depth: int) -> int:
    return _below(walk, position, depth, 0)


@jit.inline
def _below(walk: _Walk, position: Any, depth: int, ply: int) -> int:
    """The leaves under a position. The last level is counted here, where it costs no call."""
    if depth == 0:
        return 1
    if not getattr(position, "perft_ignores_outcome", False) and position.outcome() is not None:
        return 0
    if jit.has(position, "count_moves"):
        if depth == 1 and position.player != CHANCE:
            return int(position.count_moves())
    return _branch(walk, position, depth, ply)


def _branch(walk: _Walk, position: Game, depth: int, ply: int) -> int:
    if walk.halt.is_set():
        return 0
    if ply == LONGEST_PATH:
        raise RulesError("chance events follow one another without end")
    leaves = 0
    if position.player == CHANCE:
        for event, probability in hooks.chances(position):
            if probability > 0:
                leaves += _below(walk, position.play(event), depth, ply + 1)
    else:
        for move in hooks.each_move(position, walk.moves[depth]):
            leaves += _below(walk, position.play(move), depth - 1, ply + 1)
    return leaves


def census(position: Game, compiled: bool = True, stop: jit.Flag | None = None) -> Census:
    """Counts every game from a position. Ctrl-C or `stop` raises KeyboardInterrupt.

    It visits each position once and adds up the ways to reach it, so the tree may be far larger
    than anything that could be walked.
    """
    effort = new_effort(position)
    graph = new_graph(position, effort, CENSUS_MEMORY_MB, compiled)
    arguments = graph, position, _plain_key, hooks.list_moves
    build = explore.prepare(*arguments) if compiled else explore.plain

    def count() -> tuple[int, list[Ending]] | None:
        if not build(*arguments):
            if effort.halt.is_set():
                return None
            raise LimitError(
                f"the game is too large to count to its end (over {graph.size:,} positions); "
                f"{_USE_DEPTH}"
            )
        _refuse_endless(graph)
        counted = _tally(graph)
        return None if effort.halt.is_set() else counted

    run = supervise(count, effort.halt, None, stop)
    if run.value is None:
        raise KeyboardInterrupt
    nodes, endings = run.value
    return Census(
        sum(one.games for one in endings), nodes, graph.size, endings, run.seconds, compiled
    )


def _plain_key(effort: object, position: Game) -> int:
    return jit.hash_of(hooks.key(position), jit.mix(position.player))


def _successors(graph: Graph, nodes: jit.Array) -> tuple[jit.Array, jit.Array]:
    """Where the edges from some nodes lead, and how many each node has."""
    starts = graph.first_edge[nodes]
    degrees = graph.first_edge[nodes + 1] - starts
    edges = np.repeat(starts - (degrees.cumsum(dtype=np.int32) - degrees), degrees)
    edges += np.arange(len(edges), dtype=np.int32)
    return graph.targets[edges], degrees


def _refuse_endless(graph: Graph) -> None:
    """Peels off, level by level, the nodes that nothing leads to. A cycle is never peeled."""
    entries = np.zeros(graph.size, np.int64)
    np.add.at(entries, graph.targets[: graph.edges], 1)
    level = np.flatnonzero(entries == 0)
    for _ in range(LONGEST_GAME + 1):
        if len(level) == 0 or graph.effort.halt.is_set():
            break
        targets, _degrees = _successors(graph, level)
        np.subtract.at(entries, targets, 1)
        level = np.unique(targets[entries[targets] == 0])
    if graph.effort.halt.is_set():
        return
    if len(level):
        raise LimitError(f"some games last over {LONGEST_GAME:,} moves; {_USE_DEPTH}")
    if entries.any():
        raise LimitError(f"the game never ends if positions recur, as they can; {_USE_DEPTH}")


def _levels(graph: Graph) -> Iterator[tuple[int, jit.Array, jit.Array]]:
    """Yields a number of moves, nodes reached in that many, and the ways to reach each."""
    nodes, ways, plies = np.zeros(1, np.int32), np.ones(1, np.int64), 0
    while len(nodes) and not graph.effort.halt.is_set():
        yield plies, nodes, ways
        movers = []
        while (rolling := graph.players[nodes] == CHANCE).any():
            movers.append((nodes[~rolling], ways[~rolling]))
            nodes, ways = _step(graph, nodes[rolling], ways[rolling])
            yield plies, nodes, ways
        nodes, ways = _step(graph, *map(np.concatenate, zip(*movers, (nodes, ways), strict=True)))
        plies += 1


def _step(graph: Graph, nodes: jit.Array, ways: jit.Array) -> tuple[jit.Array, jit.Array]:
    targets, degrees = _successors(graph, nodes)
    if ways.dtype != object and int(ways.max()) * len(targets) >= 2**63:
        ways = ways.astype(object)  # Python's integers, which cannot overflow.
    totals = np.zeros(graph.size, ways.dtype)
    np.add.at(totals, targets, np.repeat(ways, degrees))
    reached = np.flatnonzero(totals)
    return reached, totals[reached]


def _tally(graph: Graph) -> tuple[int, list[Ending]]:
    """The nodes of the tree, and its endings: player 0's wins, player 1's, then draws."""
    tree_nodes = 0
    found: dict[tuple[int, int], list[tuple[int, jit.Array]]] = {}
    results = ((0, 1), (1, -1), (None, 0))
    for plies, nodes, ways in _levels(graph):
        tree_nodes += int(ways.sum())
        ended = graph.players[nodes] == ENDED
        nodes, ways = nodes[ended], ways[ended]
        for rank, (_, sign) in enumerate(results):
            if (alike := np.sign(graph.outcomes[nodes]) == sign).any():
                part = int(ways[alike].sum()), graph.images[nodes[alike]]
                found.setdefault((rank, plies), []).append(part)
    endings = []
    for (rank, plies), parts in sorted(found.items()):
        games, images = zip(*parts, strict=True)
        distinct = len(np.unique(np.concatenate(images)))
        endings.append(Ending(results[rank][0], plies, sum(games), distinct))
    return tree_nodes, endings
