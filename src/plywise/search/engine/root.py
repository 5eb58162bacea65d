"""Iterative deepening over the moves at the root. Everything below them is compiled."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from plywise.game import CHANCE, Game
from plywise.search import hooks
from plywise.search.engine import ordering, scores
from plywise.search.engine.scores import DECISIVE, INFINITY
from plywise.search.engine.worker import Worker

SearchMove = Callable[[Worker, Game, int, int, float, float], float]


@dataclass(frozen=True)
class Scored:
    score: float
    line: list[int]


@dataclass(kw_only=True)
class Deepening(ABC):
    """One thread's view of the root."""

    worker: Worker
    moves: list[int] = field(default_factory=list)
    """In the order in which they are tried. Of equal moves the earlier wins."""
    top: int = 1
    best: list[Scored] = field(default_factory=list)
    """The best `top` moves so far, with exact scores."""
    depth: int = 0
    """Of the last iteration that was finished."""
    proved: bool = False
    """Whether that iteration used no estimate."""

    @abstractmethod
    def iterate(self, depth: int) -> None:
        """Searches to one depth, and improves `best` as far as it gets."""

    def deepen(self, last: int, step: int = 1) -> Iterator[None]:
        """Searches deeper and deeper, yielding after each depth, until more cannot matter."""
        for depth in range(1, last + 1, step):
            unproven = self.worker.unproven
            self.iterate(depth)
            if self.worker.stopped:
                return
            self.depth, self.proved = depth, self.worker.unproven == unproven
            yield
            lengths = [scores.plies_of(scored.score) for scored in self.best]
            quickest = all(plies is not None and plies <= depth for plies in lengths)
            if quickest or self.proved:
                return


@dataclass
class Root(Deepening):
    """For any game. It calls compiled code once for each move."""

    search_move: SearchMove
    position: Game

    def iterate(self, depth: int) -> None:
        (self._average if self.position.player == CHANCE else self._choose)(depth)

    def _choose(self, depth: int) -> None:
        found: list[Scored] = []
        for move in self._candidates(found):
            alpha = found[-1].score if len(found) == self.top else -INFINITY
            if alpha == -INFINITY or self._beats(move, depth - 1, alpha):
                scored = self._search(move, depth - 1, alpha, INFINITY)
                if not self.worker.stopped and scored.score > alpha:
                    found[:] = sorted([*found, scored], key=lambda one: -one.score)[: self.top]
            if self.worker.stopped:
                break
        # The old best moves were tried first, so even part of an iteration improves on the last.
        if len(found) >= len(self.best):
            self.best = found
            leaders = [scored.line[0] for scored in found]
            self.moves = list(dict.fromkeys(leaders + self.moves))

    def _candidates(self, found: list[Scored]) -> Iterator[int]:
        """The moves, and then the spare ones if the best that has been found by then loses."""
        yield from self.moves
        if found[0].score < -DECISIVE:
            end = ordering.add_spare(self.worker, self.position, 0)
            spare = [move for move in self.worker.moves[:end].tolist() if move not in self.moves]
            self.moves += spare
            yield from spare

    def _beats(self, move: int, depth: int, alpha: float) -> bool:
        beta = scores.null_window(alpha)
        return self.search_move(self.worker, self.position, move, depth, alpha, beta) > alpha

    def _search(self, move: int, depth: int, alpha: float, beta: float) -> Scored:
        worker = self.worker
        score = self.search_move(worker, self.position, move, depth, alpha, beta)
        return Scored(score, worker.pv[0, : worker.pv_lengths[0]].tolist())

    def _average(self, depth: int) -> None:
        """Nobody chooses at a chance root: its one line has the mean and the likeliest event."""
        events = [
            (probability, self._search(event, depth, -INFINITY, INFINITY))
            for event, probability in hooks.chances(self.position)
            if probability > 0
        ]
        if self.worker.stopped:
            return
        found = [scored.score for _, scored in events]
        if min(found) > DECISIVE or max(found) < -DECISIVE:
            score = min(found, key=abs)
        else:
            scale = self.worker.scale
            score = sum(share * scores.value_of(scored.score, scale) for share, scored in events)
        self.best = [Scored(score, max(events, key=lambda event: event[0])[1].line)]
