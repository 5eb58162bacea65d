"""The root of the search: which plays go how deep, on how many threads, for how long."""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from plywise import jit
from plywise.game import Limit, Request
from plywise.games.backgammon.engine.ranking import (
    TIE_DECIMALS,
    Choice,
    CubeEquities,
    Ranking,
    cube_ranking,
)
from plywise.games.backgammon.engine.rollout import Horizon, Rollout, RolloutPlan, look_ahead
from plywise.games.backgammon.engine.search import EQUITY, WIDTH, Worker, back_up_all
from plywise.games.backgammon.evaluate.chances import Chances
from plywise.games.backgammon.evaluate.cube import CubeLadder, doubled, ladder_of
from plywise.games.backgammon.evaluate.evaluator import Evaluator
from plywise.games.backgammon.position import NOT_ROLLED, Position, successors
from plywise.games.backgammon.rules.board import BOARD_WORDS, stacked
from plywise.games.backgammon.rules.movegen import ROLL_CHANCE, ROLLS
from plywise.jit import Array
from plywise.search.control import supervise


class MoveFilter(NamedTuple):
    """The plays that go one move deeper: at most so many, no further than this behind the best."""

    most: int
    margin: float


MOVE_FILTERS = (
    MoveFilter(10, 0.16),
    MoveFilter(4, 0.045),
    MoveFilter(4, 0.03),
    MoveFilter(3, 0.02),
)
"""To depth 2, 3, 4, and beyond."""
DEEPEST_UNASKED = 8
GROWTH = 10
"""A depth is not begun unless this many times the last one's time is left."""
_NO_LIMIT = 2**62
_NONE = np.empty(0, np.int64)
"""The cube states and the dice that a search gives `look_ahead`."""


class _StoppedError(Exception):
    """The limit was reached in the middle of a depth."""


class RootSearch:
    """Keeps each thread's cache. The caches change the speed, never an answer."""

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self._halt = jit.Flag()
        self.ladder = CubeLadder()
        self._spare: list[Worker] = []
        self._workers: list[Worker] = []

    def rank(
        self,
        position: Position,
        request: Request,
        include: int | None = None,
        rollout: RolloutPlan | None = None,
        report: Callable[[Ranking], None] | None = None,
    ) -> Ranking:
        """Values the plays, or before the roll the cube's actions, as deeply as the limit allows.

        The best `request.top` plays and the play `include` reach the full depth.
        """
        limit = Limit(depth=3) if rollout and request.limit.unset else request.limit
        self._prepare(position, limit, request.threads)
        wanted, seconds = request.top or 1, limit.seconds()
        deepening = (
            self._deepen_cube(position)
            if position.roll == NOT_ROLLED
            else self._deepen_plays(position, wanted, include)
        )
        started = time.perf_counter()
        found: list[Ranking] = []

        def keep(ranking: Ranking) -> Ranking:
            nodes = sum(worker.nodes for worker in self._workers)
            found[:] = [replace(ranking, nodes=nodes, seconds=time.perf_counter() - started)]
            return found[0]

        def stages() -> Iterator[Ranking]:
            yield found[0]
            for ranking in itertools.islice(deepening, (limit.depth or DEEPEST_UNASKED) - 1):
                began = found[0].seconds
                yield keep(ranking)
                now = found[0].seconds
                if seconds and now + GROWTH * (now - began) > seconds:
                    break
            if rollout:
                games = Rollout(self._share, rollout, request.seed or 0)
                yield from map(keep, games.rankings(position, found[0], request.top))

        def work() -> None:
            try:
                for ranking in stages():
                    if report:
                        report(ranking)
            except _StoppedError:
                keep(found[0])

        keep(next(deepening))
        if limit.depth == 1 and not rollout:
            work()
            return found[0]
        interrupted = supervise(work, self._halt, seconds, request.stop).interrupted
        return replace(found[0], interrupted=interrupted)

    def roll_values(self, position: Position) -> Array:
        """The equity of the player on roll after each of the 21 rolls, with no search."""
        self._prepare(position, Limit(depth=2), 1)
        return self._rows_by_roll(stacked([position.board]), position.turn, 1)[0, :, EQUITY]

    def _prepare(self, position: Position, limit: Limit, threads: int) -> None:
        self.ladder = ladder = ladder_of(position.cube, position.terms)
        threads = 1 if limit.nodes else threads  # A shared count would not be repeatable.
        while len(self._spare) < threads:
            self._spare.append(Worker(evaluator=self.evaluator, ladder=ladder, halt=self._halt))
        self._workers = self._spare[:threads]
        for worker in self._workers:
            worker.ladder, worker.nodes, worker.most_nodes = ladder, 0, limit.nodes or _NO_LIMIT
        self._halt.clear()
        worker, boards, rows = self._workers[0], stacked([position.board]), np.empty((1, 1, WIDTH))
        self._look_ahead = look_ahead.prepare(
            worker, boards, _NONE, Horizon(0, 0), _NONE, 0, 1, rows
        )
        self._back_up = back_up_all.prepare(ladder, 0, rows[0])
        if position.roll != NOT_ROLLED:
            successors(position.board, position.roll)

    def _share(self, task: Callable[[Worker, int, int], None]) -> None:
        """Runs `task(worker, first, step)` on every worker."""
        workers, count = self._workers, len(self._workers)
        if count == 1:
            task(workers[0], 0, 1)
        else:
            with ThreadPoolExecutor(count, "plywise-search") as threads:
                list(threads.map(task, workers, range(count), [count] * count))
        if workers[0].must_stop():
            raise _StoppedError

    def _rows_by_roll(self, boards: Array, turn: int, plies: int) -> Array:
        out = np.zeros((len(boards), ROLLS, WIDTH))
        task = boards, _NONE, Horizon(turn, plies), _NONE
        self._share(lambda worker, first, step: self._look_ahead(worker, *task, first, step, out))
        return out

    def _rows(self, boards: Array, turn: int, plies: int) -> Array:
        if plies:
            rows: Array = ROLL_CHANCE @ self._rows_by_roll(boards, turn, plies)
            return rows
        out = np.zeros((len(boards), 1, WIDTH))
        self._look_ahead(self._workers[0], boards, _NONE, Horizon(turn, 0), _NONE, 0, 1, out)
        return out.reshape(len(boards), WIDTH)

    def _deepen_plays(
        self, position: Position, wanted: int, include: int | None
    ) -> Iterator[Ranking]:
        plays, boards = successors(position.board, position.roll)
        opponent = 1 - position.turn
        rows, depths = np.zeros((len(plays), WIDTH)), np.zeros(len(plays), np.int64)
        chosen = np.arange(len(plays))
        for depth in itertools.count(1):
            # A play that the filter left behind goes deeper after all if it comes out on top.
            while len(chosen):
                deeper = self._rows(boards[chosen], opponent, depth - 1)
                self._back_up(self.ladder, opponent, deeper)
                rows[chosen], depths[chosen] = deeper, depth
                order = _best_first(rows, boards)
                chosen = order[:wanted][depths[order[:wanted]] < depth]
            listed = zip(
                plays[order].tolist(), rows[order].tolist(), depths[order].tolist(), strict=True
            )
            yield Ranking(
                [Choice(play, row[EQUITY], Chances(*row[:EQUITY]), at) for play, row, at in listed],
                depth,
            )
            most, margin = MOVE_FILTERS[min(depth, len(MOVE_FILTERS)) - 1]
            close = rows[order, EQUITY] >= rows[order[0], EQUITY] - margin
            places = np.arange(len(order))
            chosen = order[close & (places < most) | (places < wanted) | (plays[order] == include)]

    def _deepen_cube(self, position: Position) -> Iterator[Ranking]:
        taken = EQUITY + doubled(position.turn, 0)
        for depth in itertools.count(1):
            row = self._rows(stacked([position.board]), position.turn, depth - 1)[0].tolist()
            chances = Chances(*row[:EQUITY])
            yield cube_ranking(position, CubeEquities(row[EQUITY], row[taken], chances), depth)


_CUBELESS = np.array([2.0, 1.0, 1.0, -1.0, -1.0])


def _best_first(rows: Array, boards: Array) -> Array:
    """Ties go to the better cubeless equity, and then to the play that leaves fewer checkers."""
    left = np.bitwise_count(boards[:, BOARD_WORDS // 2 :]) @ (1, 2, 4, 8)
    cubeless = rows[:, :EQUITY] @ _CUBELESS
    return np.lexsort((left, -cubeless.round(TIE_DECIMALS), -rows[:, EQUITY].round(TIE_DECIMALS)))
