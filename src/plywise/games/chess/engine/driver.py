"""Turns a request into threads and limits, and their lines into an answer."""

import random
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from plywise import jit
from plywise.game import Request
from plywise.games.chess import DEFAULT_HASH_MB, DEFAULT_OVERHEAD_MS
from plywise.games.chess.engine import levels, timing
from plywise.games.chess.engine.root import MAX_ITERATIONS, NO_NODE_LIMIT, Root, Variation
from plywise.games.chess.engine.scores import moves_to_mate, plies_to_mate
from plywise.games.chess.engine.table import new_table
from plywise.games.chess.evaluate import weights
from plywise.games.chess.rules import FIFTY_MOVES, Position
from plywise.search.control import supervise

FIRST_LOOK_NODES = 20_000
"""The first iteration ignores the clock up to this, so that no move is played unseen."""
THOROUGH_DEPTH = 3
"""Under a depth limit nothing is pruned up to here, so no mate in two is missed."""
WARY_SHARE = 0.5
"""Of an analysis's time or nodes. Heavy pruning wins games on a clock, but is slow to see a
sacrifice. What the wary start finds reaches the deeper iterations through the table."""
WARY_DEPTH_SHARE = 0.65
MOST_WARY_NODES = 10_000_000
MATE_CHECK_PLIES = 12
"""A timed search goes this far past twice a mate's length in case there is a shorter one."""
QUIET_SECONDS = 0.1
"""On a clock, progress is not reported sooner than this."""


@dataclass(frozen=True)
class Thought:
    """What the engine makes of a position."""

    lines: list[Variation]
    """The move to play is first. Never empty."""
    nodes: int
    seconds: float
    deepest: int
    interrupted: bool = False
    source: str = "search"
    """Or "book" or "tablebase", if one of those narrowed the choice."""


@dataclass(frozen=True)
class Task:
    position: Position
    moves: Sequence[int]
    """The legal moves to choose from: one at least."""
    request: Request
    """`on_update` is called with a Thought."""
    varied: bool = False
    """Whether an early move may be any of the nearly best."""
    mate: int | None = None
    """Stop on finding a mate in so many moves."""
    wary: bool = True
    """Whether to begin with little pruning, unless on a clock. A game goes better without."""


class Engine:
    """Keeps its tables from one search to the next. Threads share only the transposition table."""

    def __init__(self) -> None:
        self._halt = jit.Flag()
        self._roots: list[Root] = []
        self._made_for: tuple[int, Path | None, bool] | None = None

    def prepare(self, request: Request) -> list[Root]:
        """Compiles, and makes the tables and threads' state that a request needs."""
        megabytes, path = (
            request.options.get("hash", DEFAULT_HASH_MB),
            request.options.get("weights"),
        )
        threads = request.threads if request.compiled else 1
        if self._made_for != (megabytes, path, request.compiled):
            self._roots, self._made_for = [], None
        del self._roots[threads:]
        if len(self._roots) < threads:
            table = self._roots[0].worker.table if self._roots else new_table(megabytes)
            chosen = weights.read(path) if path else weights.built_in()
            while len(self._roots) < threads:
                self._roots.append(Root(table, chosen, self._halt, request.compiled))
        self._made_for = megabytes, path, request.compiled
        return self._roots

    def reset(self) -> None:
        for root in self._roots:
            root.clear()
        if self._roots:
            self._roots[0].worker.table.clear()

    def permille_full(self) -> int:
        return self._roots[0].worker.table.permille_used()

    def think(self, task: Task) -> Thought:
        return _Search(self.prepare(task.request), self._halt, task).run()


class _Search:
    def __init__(self, roots: list[Root], halt: jit.Flag, task: Task) -> None:
        self._started = time.perf_counter()
        request, limit = task.request, task.request.limit
        self._task, self._halt = task, halt
        self._level = levels.level_for(
            request.level, [*request.history, task.position], task.varied
        )
        alone = request.level in levels.LEVELS
        self._roots = roots[: 1 if alone else limit.nodes]
        self._main = roots[0]
        self._node_limit = (limit.nodes or NO_NODE_LIMIT) // len(self._roots)
        self._last_depth = min(limit.depth or MAX_ITERATIONS, self._level.depth)
        self._width = min(max(request.top or 1, self._level.candidates), len(task.moves))
        overhead = request.options.get("move_overhead", DEFAULT_OVERHEAD_MS) / 1000
        self._budget = limit.clock and timing.budget(limit.clock, overhead)
        self._iterations: list[Variation] = []

    def run(self) -> Thought:
        task, request = self._task, self._task.request
        self._begin()
        depths = range(2, self._last_depth + 1)
        # Every other helper runs a ply ahead, and so fills the table for the rest.
        helping: list[Callable[[], object]] = [
            partial(deque, root.deepen(task.position, depths[index % 2 :]), 0)
            for index, root in enumerate(self._roots[1:], 1)
        ]
        run = supervise(
            partial(self._lead, depths), self._halt, self._seconds_left(), request.stop, helping
        )
        lines = self._main.best or [Variation(self._glance(task.moves[0]), [task.moves[0]], 0)]
        if self._level.error:
            seed = None if request.seed is None else jit.hash_of(request.seed, task.position.key())
            lines = levels.misjudged(lines, self._level, self._glance, random.Random(seed))
        return replace(self._thought(lines), interrupted=run.interrupted)

    def _begin(self) -> None:
        position, history = self._task.position, self._task.request.history
        reversible = min(position.halfmoves, FIFTY_MOVES, len(history))
        past = [earlier.key() for earlier in (*history[len(history) - reversible :], position)]
        self._main.worker.table.begin_search()
        for root in self._roots:
            root.begin(past, self._node_limit)
            root.allow(self._task.moves)
        worker = self._main.worker
        self._halt.clear()
        worker.node_limit = min(self._node_limit, FIRST_LOOK_NODES)
        worker.thorough = self._task.request.limit.depth is not None
        deque(self._main.deepen(position, range(1, 2), self._width), 0)
        worker.node_limit, worker.stopped = self._node_limit, False

    def _lead(self, depths: range) -> None:
        main = self._main
        if main.best and self._is_enough(1):
            return
        for depth in main.deepen(self._task.position, depths, self._width):
            if depth == THOROUGH_DEPTH:
                main.worker.thorough = False
            if self._is_enough(depth):
                return

    def _is_enough(self, depth: int) -> bool:
        """Reports an iteration, and decides whether it is the last."""
        task, request, best = self._task, self._task.request, self._main.best[0]
        self._iterations.append(best)
        wary_nodes = self._wary_nodes()
        for root in self._roots:
            root.worker.wary_until = wary_nodes
        if request.on_update and not (self._budget and self._elapsed() < QUIET_SECONDS):
            request.on_update(self._thought(self._main.best))
        if task.mate and 0 < (moves_to_mate(best.score) or 0) <= task.mate:
            return True
        if request.limit.seconds() is not None:
            plies = [plies_to_mate(line.score) for line in self._main.best]
            if all(mate is not None and depth >= 2 * mate + MATE_CHECK_PLIES for mate in plies):
                return True
        if not self._budget:
            return False
        return len(task.moves) == 1 or self._elapsed() >= self._budget.aim * self._difficulty()

    def _wary_nodes(self) -> int:
        """For each thread. A time is turned into nodes at the speed so far."""
        limit = self._task.request.limit
        if limit.clock or not self._task.wary or self._level != levels.FULL_STRENGTH:
            return 0
        if limit.depth and len(self._iterations) >= WARY_DEPTH_SHARE * limit.depth:
            return 0
        nodes = float(self._node_limit)
        if seconds := limit.seconds():
            nodes = min(nodes, self._main.worker.nodes * seconds / self._elapsed())
        return int(min(WARY_SHARE * nodes, MOST_WARY_NODES))

    def _difficulty(self) -> float:
        worker, best = self._main.worker, self._iterations[-1]
        changes = [line.moves[0] != best.moves[0] for line in reversed(self._iterations)]
        steady_for = [*changes, True].index(True) - 1
        share = int(worker.effort[best.moves[0]]) / max(1, worker.nodes)
        return timing.difficulty(share, steady_for, self._iterations[-4:][0].score - best.score)

    def _elapsed(self) -> float:
        return time.perf_counter() - self._started

    def _seconds_left(self) -> float | None:
        limit = self._task.request.limit
        if self._budget:
            return min(self._budget.most, limit.time or self._budget.most) - self._elapsed()
        seconds = limit.seconds()
        return seconds and seconds - self._elapsed()

    def _glance(self, move: int) -> int:
        return -self._main.worker.estimate(self._task.position.play(move))

    def _thought(self, lines: list[Variation]) -> Thought:
        nodes = sum(root.worker.nodes for root in self._roots)
        deepest = max(self._main.worker.deepest, lines[0].depth)
        return Thought(lines[: self._task.request.top or 1], nodes, self._elapsed(), deepest)
