"""Runs Gomoku's search under the generic engine's limits, threads and reports."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from plywise import jit
from plywise.game import Game, Request
from plywise.games.mnk.bitboards import list_cells
from plywise.games.mnk.geometry import MAX_CELLS, NO_CELL, Geometry
from plywise.games.mnk.gomoku import board, network, search
from plywise.games.mnk.gomoku.network import PatternNetwork
from plywise.games.mnk.gomoku.worker import GomokuWorker
from plywise.games.mnk.rules import GOMOKU_K, Position
from plywise.search.engine import AlphaBetaEngine, scores
from plywise.search.engine.levels import Level
from plywise.search.engine.root import Deepening, Scored
from plywise.search.engine.table import TranspositionTable
from plywise.search.engine.worker import new_worker

SHORTEST_SIDE = 9
"""The network knows nothing of smaller boards, where most lines have an edge at both ends."""


def suits(geometry: Geometry) -> bool:
    return geometry.k == GOMOKU_K and min(geometry.rows, geometry.columns) >= SHORTEST_SIDE


@dataclass(kw_only=True)
class GomokuRoot(Deepening):
    worker: GomokuWorker
    search_root: Callable[[GomokuWorker, int, int, int], float]
    side: int

    def iterate(self, depth: int) -> None:
        """One search for each line that is wanted. The first iteration is never cut short."""
        worker, found = self.worker, list[Scored]()
        worker.stoppable = depth > 1
        worker.unproven += 1
        worker.excluded[:] = False
        while len(found) < self.top and not worker.stopped:
            earlier = (one.line[0] for one in self.best if not worker.excluded[one.line[0]])
            score = self.search_root(worker, self.side, depth, next(earlier, NO_CELL))
            line = worker.pv[0, : worker.pv_lengths[0]].tolist()
            if not line:
                break
            if not self.moves:
                self.moves = worker.moves[: worker.root_moves].tolist()
            found.append(Scored(_on_the_games_scale(score), line))
            worker.excluded[line[0]] = True
        # A move that is proved to win stays so, whatever a later search fails to find.
        won = [one for one in self.best if one.score > scores.DECISIVE]
        if len(found) >= len(self.best):
            ranked = sorted(found + won, key=lambda one: -one.score)
            best_of_move = {one.line[0]: one for one in reversed(ranked)}
            self.best = [one for one in ranked if best_of_move[one.line[0]] is one][: self.top]


def _on_the_games_scale(score: float) -> float:
    return score if abs(score) > scores.DECISIVE else scores.EDGE * math.tanh(score)


def new_root(
    position: Position,
    weights: PatternNetwork,
    table: TranspositionTable,
    halt: jit.Flag,
    compiled: bool = True,
) -> GomokuRoot:
    stones, cells = board.new_board(position.geometry), jit.scratch("int64", MAX_CELLS)
    place = board.place.prepare(stones, 0, 0) if compiled else board.place.plain
    for side, held in (position.player, position.mine), (1 - position.player, position.theirs):
        for cell in cells[: list_cells(held, cells)].tolist():
            place(stones, cell, side)
    kind = partial(GomokuWorker, board=stones, network=weights)
    worker = new_worker(position, table, halt, (), kind)
    kernel = search.search_root
    search_root = kernel.prepare(worker, 0, 0, 0) if compiled else kernel.plain
    return GomokuRoot(worker=worker, search_root=search_root, side=position.player)


class GomokuEngine(AlphaBetaEngine):
    """Always at full strength."""

    def __init__(self) -> None:
        super().__init__()
        self._network: PatternNetwork | None = None

    def roots(
        self, position: Game, request: Request, level: Level | None, halt: jit.Flag, threads: int
    ) -> list[Deepening]:
        assert isinstance(position, Position)
        weights = network.load(Path(request.options.get("weights") or network.SHIPPED))
        if weights is not self._network:
            self._network, self._table = weights, None
        table = self.table_for(position, request)
        roots = [new_root(position, weights, table, halt, request.compiled) for _ in range(threads)]
        roots[0].top = request.top or 1
        return list(roots)
