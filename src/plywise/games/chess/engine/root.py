"""One thread's search of a position: deeper and deeper, for one best line or several."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from plywise import jit
from plywise.games.chess.engine import pvs
from plywise.games.chess.engine.history import History
from plywise.games.chess.engine.scores import MAX_PLY
from plywise.games.chess.engine.table import Table
from plywise.games.chess.engine.worker import RING, Worker
from plywise.games.chess.evaluate import Evaluator
from plywise.games.chess.pieces import NO_MOVE
from plywise.games.chess.rules import FIFTY_MOVES, Position

MAX_ITERATIONS = MAX_PLY - 20
NO_NODE_LIMIT = 2**62


class Variation(NamedTuple):
    score: int
    moves: list[int]
    depth: int


class Root:
    """Keeps its history tables from one search to the next."""

    def __init__(self, table: Table, weights: jit.Array, halt: jit.Flag, compiled: bool) -> None:
        self.worker = Worker(table=table, history=History(), evaluator=Evaluator(), halt=halt)
        self.worker.evaluator.adopt(weights)
        self.best: list[Variation] = []
        self._line_lengths = self.worker.frames["line_length"]
        self._iterate = pvs.search_root.plain
        if compiled:
            self._iterate = pvs.search_root.prepare(self.worker, Position(*[0] * 10), 1)

    def clear(self) -> None:
        self.worker.history.clear()
        self.worker.frames.fill(0)

    def begin(self, past: Sequence[int], node_limit: int = NO_NODE_LIMIT) -> None:
        """`past` is the keys since the last capture or pawn move, ending with the root's."""
        worker = self.worker
        worker.nodes, worker.node_limit, worker.stopped, worker.deepest = 0, node_limit, False, 0
        worker.wary_until = 0
        worker.drawn.fill(0)
        stood = Counter(past)
        for back, key in enumerate(reversed(past[-FIFTY_MOVES:])):
            if stood[key] > 1:
                worker.drawn[-back % RING] = key
        self.best = []

    def allow(self, moves: Sequence[int]) -> None:
        """Confines the root to some legal moves, and starts the count of effort anew."""
        self.worker.banned.fill(True)
        self.worker.banned[moves] = False
        self.worker.effort[moves] = 0

    def deepen(self, position: Position, depths: range, lines: int = 1) -> Iterator[int]:
        """Updates `best`, and yields each depth that it completes."""
        worker = self.worker
        for depth in depths:
            found: list[Variation] = []
            unmatched = self.best
            while len(found) < lines and not worker.stopped:
                line = self._best_line(position, depth, unmatched[0] if unmatched else None)
                if line is None:
                    break
                found.append(line)
                unmatched = [old for old in unmatched if old.moves[0] != line.moves[0]]
                worker.banned[line.moves[0]] = True
            for line in found:
                worker.banned[line.moves[0]] = False
            found.sort(key=lambda line: -line.score)
            self.best = (found + unmatched)[:lines]
            if worker.stopped:
                return
            yield depth

    def _best_line(
        self, position: Position, depth: int, last: Variation | None
    ) -> Variation | None:
        """A search that is cut short still counts, if it has got through the last best move."""
        worker = self.worker
        worker.best_move, worker.best_score = (last.moves[0], last.score) if last else (NO_MOVE, 0)
        self._line_lengths[0] = 0
        self._iterate(worker, position, depth)
        moves: list[int] = worker.lines[0, : self._line_lengths[0]].tolist()
        if not moves:
            return None
        if last and last.moves[: len(moves)] == moves and worker.stopped:
            moves = last.moves
        return Variation(worker.best_score, moves, depth)
