"""One thread's iterative deepening, for one principal variation or several (MultiPV)."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from plywise import jit
from plywise.games.chess.engine import pvs
from plywise.games.chess.engine.history import History
from plywise.games.chess.engine.scores import MAX_PLY
from plywise.games.chess.engine.transposition import TranspositionTable
from plywise.games.chess.engine.worker import STACK_SIZE, Worker
from plywise.games.chess.evaluate import Evaluator
from plywise.games.chess.rules import FIFTY_MOVES, Position
from plywise.games.chess.rules.pieces import NO_MOVE

MAX_ITERATIONS = MAX_PLY - 20
NO_NODE_LIMIT = 2**62


class PrincipalVariation(NamedTuple):
    score: int
    moves: list[int]
    depth: int


class SearchThread:
    """Keeps its history tables from one search to the next."""

    def __init__(
        self, table: TranspositionTable, weights: jit.Array, halt: jit.Flag, compiled: bool
    ) -> None:
        self.worker = Worker(table=table, history=History(), evaluator=Evaluator(), halt=halt)
        self.worker.evaluator.set_weights(weights)
        self.best: list[PrincipalVariation] = []
        self._pv_lengths = self.worker.stack["pv_length"]
        self._iterate = pvs.search_root.plain
        if compiled:
            self._iterate = pvs.search_root.prepare(self.worker, Position(*[0] * 10), 1)

    def clear(self) -> None:
        self.worker.history.clear()
        self.worker.stack.fill(0)

    def begin(self, past: Sequence[int], node_limit: int = NO_NODE_LIMIT) -> None:
        """`past` is the keys since the last capture or pawn move, ending with the root's."""
        worker = self.worker
        worker.nodes, worker.node_limit, worker.stopped, worker.seldepth = 0, node_limit, False, 0
        worker.tactical_until = 0
        worker.repetition_keys.fill(0)
        stood = Counter(past)
        for back, key in enumerate(reversed(past[-FIFTY_MOVES:])):
            if stood[key] > 1:
                worker.repetition_keys[-back % STACK_SIZE] = key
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

    def _best_line(
        self, position: Position, depth: int, last: PrincipalVariation | None
    ) -> PrincipalVariation | None:
        """A search that is cut short still counts, if it has got through the last best move."""
        worker = self.worker
        worker.best_move, worker.best_score = (last.moves[0], last.score) if last else (NO_MOVE, 0)
        self._pv_lengths[0] = 0
        self._iterate(worker, position, depth)
        moves: list[int] = worker.pv_table[0, : self._pv_lengths[0]].tolist()
        if not moves:
            return None
        if last and last.moves[: len(moves)] == moves and worker.stopped:
            moves = last.moves
        return PrincipalVariation(worker.best_score, moves, depth)
