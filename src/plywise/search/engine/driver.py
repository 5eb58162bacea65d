"""Turns a request into workers, threads and limits, and their scores into findings."""

import random
import time
from collections import Counter, deque
from collections.abc import Callable
from functools import partial

import numpy as np

from plywise import jit
from plywise.errors import RulesError
from plywise.game import CHANCE, MAX_DEPTH, MAX_HASH_MB, Game, Request, whole_number
from plywise.search import hooks
from plywise.search.control import supervise
from plywise.search.engine import hooks as engine_hooks
from plywise.search.engine import levels, pvs, scores
from plywise.search.engine.root import Deepening, Root, Scored
from plywise.search.engine.table import TranspositionTable, new_table
from plywise.search.engine.worker import Worker, new_worker
from plywise.search.findings import Findings, Line

DEFAULT_HASH_MB = 32
CLOCK_SHARE_TO_DEEPEN = 0.5
"""On a clock, no iteration is begun after this share of the move's time."""


class AlphaBetaEngine:
    """Keeps its table from one search to the next. Threads share only that table (lazy SMP)."""

    def __init__(self, worker: Callable[..., Worker] = Worker) -> None:
        self._worker = worker
        self._table: TranspositionTable | None = None
        self._made_for: tuple[type, int] | None = None

    def search(self, position: Game, request: Request) -> Findings:
        limit, halt = request.limit, jit.Flag()
        level = levels.LEVELS.get(request.level or 0)
        last = min(limit.depth or MAX_DEPTH, level.depth if level else MAX_DEPTH)
        threads = 1 if level or not request.compiled else request.threads
        threads = min(threads, limit.nodes or threads)
        main, *helpers = roots = self.roots(position, request, level, halt, threads)
        if limit.nodes:
            for root in roots:
                root.worker.node_limit = limit.nodes // threads
        seconds, started = limit.seconds(), time.perf_counter()

        def findings(best: list[Scored], interrupted: bool = False) -> Findings:
            lines = [_line(scored, main.worker.scale) for scored in best[: request.top or 1]]
            nodes = sum(root.worker.nodes for root in roots)
            spent = time.perf_counter() - started
            return Findings(lines, main.depth, nodes, spent, interrupted, proved=main.proved)

        def lead() -> None:
            for _ in main.deepen(last):
                if request.on_update:
                    request.on_update(findings(main.best))
                if limit.clock and seconds:
                    late = time.perf_counter() - started > CLOCK_SHARE_TO_DEEPEN * seconds
                    if late or len(main.moves) == 1:
                        return

        # Helpers that skip depths run ahead of the main thread and fill the table for it.
        helping: list[Callable[[], object]] = [
            partial(deque, root.deepen(last, step=2 - index % 2), 0)
            for index, root in enumerate(helpers)
        ]
        run = supervise(lead, halt, seconds, request.stop, helping)
        best = main.best or [Scored(pvs.estimate(main.worker, position), main.moves[:1])]
        if level:
            seed = None if request.seed is None else jit.hash_of(request.seed, hooks.key(position))
            best = levels.with_noise(best, level, main.worker.scale, random.Random(seed))
        return findings(best, run.interrupted)

    def roots(
        self,
        position: Game,
        request: Request,
        level: levels.Level | None,
        halt: jit.Flag,
        threads: int,
    ) -> list[Deepening]:
        """One for each thread, compiled. A game with a search of its own overrides this."""
        limit, table = request.limit, self.table_for(position, request)
        top = max(request.top or 1, levels.CANDIDATES if level else 1)
        moves = _root_moves(position, request.top or 1, request.seed)
        past = drawing_keys(position, request)
        roots: list[Deepening] = []
        for index in range(threads):
            worker = new_worker(position, table, halt, past, self._worker)
            worker.strict = bool(level or (limit.depth and not worker.full_depth_moves))
            worker.probing = level is None or level.probing
            search_move = pvs.search_move.plain
            if request.compiled:
                search_move = pvs.search_move.prepare(worker, position, 0, 0, 0.0, 0.0)
            order = random.Random(index).sample(moves, len(moves)) if index else moves
            roots.append(Root(search_move, position, worker=worker, moves=order, top=top))
        return roots

    def table_for(self, position: Game, request: Request) -> TranspositionTable:
        megabytes = whole_number(
            "hash", request.options.get("hash", DEFAULT_HASH_MB), 1, MAX_HASH_MB
        )
        if self._table is None or self._made_for != (type(position), megabytes):
            self._table, self._made_for = new_table(megabytes), (type(position), megabytes)
        self._table.age += 1
        return self._table


def _root_moves(position: Game, wanted: int, seed: int | None) -> list[int]:
    """The moves worth searching, likeliest first; all the legal ones if more are wanted."""
    if position.player == CHANCE:
        return [event for event, probability in hooks.chances(position) if probability > 0]
    room = np.empty(hooks.max_moves(position), np.int64)
    moves: list[int] = room[: engine_hooks.search_moves(position, room)].tolist()
    if not moves:
        raise RulesError("a position has no moves, but its outcome() is None")
    if seed is not None:
        random.Random(seed).shuffle(moves)
    moves.sort(key=lambda move: (-hooks.gain(position, move), -hooks.priority(position, move)))
    if wanted > len(moves):
        moves += hooks.legal_moves(position)
    return list(dict.fromkeys(moves))


def drawing_keys(position: Game, request: Request) -> list[int]:
    """The keys of the positions that have stood once less often than draws the game."""
    times = hooks.repetitions(position)
    if not times:
        return []
    stood = Counter(hooks.key(earlier) for earlier in (*request.history, position))
    return [key for key, count in stood.items() if count >= times - 1]


def _line(scored: Scored, scale: float) -> Line:
    value = float(scores.value_of(scored.score, scale)) + 0.0
    return Line(scored.line, value, scores.plies_of(scored.score))
