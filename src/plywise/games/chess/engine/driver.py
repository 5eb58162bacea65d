"""Turns a request into threads and limits, and their principal variations into a result."""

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
from plywise.games.chess.engine import levels, timeman
from plywise.games.chess.engine.root import (
    MAX_ITERATIONS,
    NO_NODE_LIMIT,
    NO_TABLEBASES,
    PrincipalVariation,
    SearchThread,
)
from plywise.games.chess.engine.scores import moves_to_mate, plies_to_mate
from plywise.games.chess.engine.syzygy.files import WdlTables
from plywise.games.chess.engine.transposition import new_transposition_table
from plywise.games.chess.evaluate import weights
from plywise.games.chess.rules import Position
from plywise.search.control import supervise

FIRST_ITERATION_NODES = 20_000
"""The first iteration ignores the clock up to this, so that no move is played unseen."""
FULL_WIDTH_DEPTH = 3
"""An analysis prunes nothing up to here, so no mate in two is missed."""
LEAST_FULL_WIDTH_NODES = 100_000
TACTICAL_SHARE = 0.5
"""Of an analysis's time or nodes. Heavy pruning wins games on a clock, but is slow to see a
sacrifice. What tactical mode finds reaches the deeper iterations through the table."""
TACTICAL_DEPTH_SHARE = 0.65
MAX_TACTICAL_NODES = 10_000_000
MATE_CHECK_PLIES = 12
"""A timed search goes this far past twice a mate's length in case there is a shorter one."""
QUIET_SECONDS = 0.1
"""On a clock, progress is not reported sooner than this."""


@dataclass(frozen=True)
class SearchResult:
    """What a search of one position found."""

    lines: list[PrincipalVariation]
    """The move to play is first. Never empty."""
    nodes: int
    seconds: float
    seldepth: int
    tablebase_hits: int
    interrupted: bool = False
    source: str = "search"
    """Or "book" or "tablebase", if one of those narrowed the choice."""


@dataclass(frozen=True)
class SearchTask:
    position: Position
    moves: Sequence[int]
    """The legal moves to choose from: one at least."""
    request: Request
    """`on_update` is called with a SearchResult."""
    varied: bool = False
    """Whether an early move may be any of the nearly best."""
    mate: int | None = None
    """Stop on finding a mate in so many moves."""
    tactical: bool = True
    """Whether to begin in tactical mode, unless on a clock. A game goes better without."""
    tablebases: WdlTables = NO_TABLEBASES
    """To probe inside the search."""


class Searcher:
    """Lazy SMP: threads share only the transposition table, which lasts between searches."""

    def __init__(self) -> None:
        self.weights = weights.built_in()
        """Those of the last request."""
        self._halt = jit.Flag()
        self._threads: list[SearchThread] = []
        self._made_for: tuple[int, Path | None, bool, bool] | None = None

    def prepare(self, request: Request) -> list[SearchThread]:
        """Compiles, and makes the tables and threads' state that a request needs."""
        megabytes, path = (
            request.options.get("hash", DEFAULT_HASH_MB),
            request.options.get("weights"),
        )
        count = request.threads if request.compiled else 1
        with_network = request.options.get("nnue", True) and not levels.handicap(request)
        wanted = megabytes, path, with_network, request.compiled
        if self._made_for != wanted:
            self._threads, self._made_for = [], None
        del self._threads[count:]
        if len(self._threads) < count:
            table = (
                self._threads[0].worker.table
                if self._threads
                else new_transposition_table(megabytes)
            )
            self.weights = weights.chosen(path, with_network)
            while len(self._threads) < count:
                self._threads.append(
                    SearchThread(table, self.weights, self._halt, request.compiled)
                )
        self._made_for = wanted
        return self._threads

    def reset(self) -> None:
        for thread in self._threads:
            thread.clear()
        if self._threads:
            self._threads[0].worker.table.clear()

    def hashfull(self) -> int:
        return self._threads[0].worker.table.hashfull()

    def think(self, task: SearchTask) -> SearchResult:
        return _SearchRun(self.prepare(task.request), self._halt, task).run()


class _SearchRun:
    def __init__(self, threads: list[SearchThread], halt: jit.Flag, task: SearchTask) -> None:
        self._started = time.perf_counter()
        request, limit = task.request, task.request.limit
        self._task, self._halt = task, halt
        self._game = [*request.history, task.position]
        self._level = levels.level_for(request, self._game, task.varied)
        self._threads = threads[: 1 if levels.handicap(request) else limit.nodes]
        self._main = threads[0]
        self._node_limit = (limit.nodes or NO_NODE_LIMIT) // len(self._threads)
        self._last_depth = min(limit.depth or MAX_ITERATIONS, self._level.depth_at(task.position))
        self._multipv = min(max(request.top or 1, self._level.candidates), len(task.moves))
        overhead = request.options.get("move_overhead", DEFAULT_OVERHEAD_MS) / 1000
        self._time_limits = limit.clock and timeman.time_limits(limit.clock, overhead)
        self._iterations: list[PrincipalVariation] = []

    def run(self) -> SearchResult:
        task, request = self._task, self._task.request
        self._begin()
        depths = range(2, self._last_depth + 1)
        # Every other helper runs a ply ahead, and so fills the table for the rest.
        helping: list[Callable[[], object]] = [
            partial(deque, thread.deepen(task.position, depths[index % 2 :]), 0)
            for index, thread in enumerate(self._threads[1:], 1)
        ]
        run = supervise(
            partial(self._run_main_thread, depths),
            self._halt,
            self._seconds_left(),
            request.stop,
            helping,
        )
        lines = self._main.best or [
            PrincipalVariation(self._static_score(task.moves[0]), [task.moves[0]], 0)
        ]
        if self._level.error:
            seed = None if request.seed is None else jit.hash_of(request.seed, task.position.key())
            lines = levels.misjudged(lines, self._level, self._static_score, random.Random(seed))
        return replace(self._result(lines), interrupted=run.interrupted)

    def _begin(self) -> None:
        position = self._task.position
        self._main.worker.table.new_search()
        for thread in self._threads:
            thread.begin(self._game, self._node_limit)
            thread.worker.tablebases = self._task.tablebases
            thread.restrict_root(self._task.moves)
        worker = self._main.worker
        self._halt.clear()
        worker.node_limit = min(self._node_limit, FIRST_ITERATION_NODES)
        worker.full_width = self._begins_full_width()
        deque(self._main.deepen(position, range(1, 2), self._multipv), 0)
        worker.node_limit, worker.stopped = self._node_limit, False

    def _begins_full_width(self) -> bool:
        if self._task.request.limit.depth is not None:
            return True
        return self._is_analysis() and self._node_limit >= LEAST_FULL_WIDTH_NODES

    def _is_analysis(self) -> bool:
        task = self._task
        return (
            task.tactical and not task.request.limit.clock and self._level == levels.FULL_STRENGTH
        )

    def _run_main_thread(self, depths: range) -> None:
        main = self._main
        if main.best and self._finish_iteration(1):
            return
        for depth in main.deepen(self._task.position, depths, self._multipv):
            if depth == FULL_WIDTH_DEPTH:
                main.worker.full_width = False
            if self._finish_iteration(depth):
                return

    def _finish_iteration(self, depth: int) -> bool:
        """Reports an iteration, and decides whether it is the last."""
        task, request, best = self._task, self._task.request, self._main.best[0]
        self._iterations.append(best)
        tactical_nodes = self._tactical_nodes()
        for thread in self._threads:
            thread.worker.tactical_until = tactical_nodes
        if request.on_update and not (self._time_limits and self._elapsed() < QUIET_SECONDS):
            request.on_update(self._result(self._main.best))
        if task.mate and 0 < (moves_to_mate(best.score) or 0) <= task.mate:
            return True
        if request.limit.seconds() is not None:
            plies = [plies_to_mate(line.score) for line in self._main.best]
            if all(mate is not None and depth >= 2 * mate + MATE_CHECK_PLIES for mate in plies):
                return True
        if not self._time_limits:
            return False
        return (
            len(task.moves) == 1
            or self._elapsed() >= self._time_limits.soft * self._soft_limit_scale()
        )

    def _tactical_nodes(self) -> int:
        """For each thread. A time is turned into nodes at the speed so far."""
        limit = self._task.request.limit
        if not self._is_analysis():
            return 0
        if limit.depth and len(self._iterations) >= TACTICAL_DEPTH_SHARE * limit.depth:
            return 0
        nodes = float(self._node_limit)
        if seconds := limit.seconds():
            nodes = min(nodes, self._main.worker.nodes * seconds / self._elapsed())
        return int(min(TACTICAL_SHARE * nodes, MAX_TACTICAL_NODES))

    def _soft_limit_scale(self) -> float:
        worker, best = self._main.worker, self._iterations[-1]
        changes = [line.moves[0] != best.moves[0] for line in reversed(self._iterations)]
        stability = [*changes, True].index(True) - 1
        share = int(worker.root_nodes[best.moves[0]]) / max(1, worker.nodes)
        return timeman.soft_limit_scale(
            share, stability, self._iterations[-4:][0].score - best.score
        )

    def _elapsed(self) -> float:
        return time.perf_counter() - self._started

    def _seconds_left(self) -> float | None:
        limit = self._task.request.limit
        if self._time_limits:
            return (
                min(self._time_limits.hard, limit.time or self._time_limits.hard) - self._elapsed()
            )
        seconds = limit.seconds()
        return seconds and seconds - self._elapsed()

    def _static_score(self, move: int) -> int:
        return -self._main.worker.static_eval(self._task.position.play(move))

    def _result(self, lines: list[PrincipalVariation]) -> SearchResult:
        nodes = sum(thread.worker.nodes for thread in self._threads)
        seldepth = max(self._main.worker.seldepth, lines[0].depth)
        hits = sum(thread.worker.tablebase_hits for thread in self._threads)
        shown = lines[: self._task.request.top or 1]
        return SearchResult(shown, nodes, self._elapsed(), seldepth, hits)
