"""One thread's iterative deepening, for one principal variation or several (MultiPV)."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from plywise import jit
from plywise.games.chess.engine import pvs
from plywise.games.chess.engine.history import History
from plywise.games.chess.engine.scores import MAX_PLY
from plywise.games.chess.engine.syzygy.files import WdlTables
from plywise.games.chess.engine.transposition import TranspositionTable
from plywise.games.chess.engine.tuning import Margins
from plywise.games.chess.engine.worker import Worker, set_game
from plywise.games.chess.evaluate import Evaluator
from plywise.games.chess.evaluate.weights import ChessWeights
from plywise.games.chess.rules import FIFTY_MOVES, Position
from plywise.games.chess.rules.pieces import NO_MOVE

MAX_ITERATIONS = MAX_PLY - 20
NO_NODE_LIMIT = 2**62
NO_TABLEBASES = WdlTables()


class PrincipalVariation(NamedTuple):
    score: int
    moves: list[int]
    depth: int


class SearchThread:
    """Keeps its history tables from one search to the next."""

    def __init__(
        self, table: TranspositionTable, weights: ChessWeights, halt: jit.Flag, compiled: bool
    ) -> None:
        self.worker = worker = Worker(
            table=table,
            history=History(),
            evaluator=Evaluator.of(weights),
            tablebases=NO_TABLEBASES,
            halt=halt,
        )
        worker.tuned[0] = Margins()
        self.best: list[PrincipalVariation] = []
        self._pv_lengths = worker.stack["pv_length"]
        self._iterate, self._set_game = pvs.search_root.plain, set_game.plain
        if compiled:
            self._iterate = pvs.search_root.prepare(worker, Position(*[0] * 10), 1, 1, 1)
            self._set_game = set_game.prepare(worker, np.zeros((2, 10), np.int64))

    def clear(self) -> None:
        self.worker.history.clear()
        self.worker.stack.fill(0)

    def begin(self, game: Sequence[Position], node_limit: int = NO_NODE_LIMIT) -> None:
        """`game` is the positions so far, the root last."""
        worker = self.worker
        worker.nodes, worker.node_limit, worker.stopped, worker.seldepth = 0, node_limit, False, 0
        worker.tactical_until = worker.tablebase_hits = 0
        reversible = game[-1 - min(game[-1].halfmoves, FIFTY_MOVES) :]
        fields = np.fromiter(chain.from_iterable(reversible), np.int64)
        self._set_game(worker, fields.reshape(len(reversible), -1))
        self.best = []

    def restrict_root(self, moves: Sequence[int]) -> None:
        """Confines the root to some legal moves, and starts their node counts anew."""
        self.worker.root_excluded.fill(True)
        self.worker.root_excluded[moves] = False
        self.worker.root_nodes[moves] = 0

    def deepen(self, position: Position, depths: range, lines: int = 1) -> Iterator[int]:
        """Updates `best`, and yields each depth that it completes."""
        worker = self.worker
        for depth in depths:
            found: list[PrincipalVariation] = []
            unmatched = self.best
            while len(found) < lines and not worker.stopped:
                line = self._best_line(position, depth, unmatched[0] if unmatched else None)
                if line is None:
                    break
                found.append(line)
                unmatched = [old for old in unmatched if old.moves[0] != line.moves[0]]
                worker.root_excluded[line.moves[0]] = True
            for line in found:
                worker.root_excluded[line.moves[0]] = False
            found.sort(key=lambda line: -line.score)
            self.best = (found + unmatched)[:lines]
            if worker.stopped:
                return
            yield depth

    def best_move(self, position: Position, soft_nodes: int) -> tuple[int, int]:
        """The move and its score in one compiled call, for self-play. NO_MOVE if there is none."""
        worker = self.worker
        worker.best_move, worker.best_score = NO_MOVE, 0
        self._iterate(worker, position, 1, MAX_ITERATIONS, soft_nodes)
        return worker.best_move, worker.best_score

    def _best_line(
        self, position: Position, depth: int, last: PrincipalVariation | None
    ) -> PrincipalVariation | None:
        """A search that is cut short still counts, if it has got through the last best move."""
        worker = self.worker
        worker.best_move, worker.best_score = (last.moves[0], last.score) if last else (NO_MOVE, 0)
        self._pv_lengths[0] = 0
        self._iterate(worker, position, depth, depth, 0)
        moves: list[int] = worker.pv_table[0, : self._pv_lengths[0]].tolist()
        if not moves:
            return None
        if last and last.moves[: len(moves)] == moves and worker.stopped:
            moves = last.moves
        return PrincipalVariation(worker.best_score, moves, depth)
