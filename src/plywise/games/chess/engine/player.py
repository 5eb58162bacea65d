"""The engine together with the user's opening book and tablebases."""

import random
from dataclasses import replace
from pathlib import Path

from plywise.games.chess import polyglot
from plywise.games.chess.engine import levels
from plywise.games.chess.engine.driver import Searcher, SearchResult, SearchTask
from plywise.games.chess.engine.scores import is_mate
from plywise.games.chess.engine.syzygy.root import RootRank, Tablebases
from plywise.games.chess.evaluate import weights
from plywise.games.chess.evaluate.tapered import FULL_PHASE, phase_of
from plywise.games.chess.evaluate.wdl import permille
from plywise.games.chess.rules import Position

BOOK_DEPTH = 6
"""A book move is searched only to have a value and a reply to show."""
LEAST_PROBING_SECONDS = 0.5
"""With less on the clock the root's moves are not ranked, since python-chess is slow to do so."""


class ChessEngine(Searcher):
    def __init__(self) -> None:
        super().__init__()
        self._tablebases: Tablebases | None = None

    def close(self) -> None:
        if self._tablebases:
            self._tablebases.close()
        self._tablebases = None

    def tablebases(self, folders: Path) -> Tablebases:
        if self._tablebases is None or self._tablebases.folders != folders:
            self.close()
            self._tablebases = Tablebases(folders)
        return self._tablebases

    def think(self, task: SearchTask) -> SearchResult:
        request, limit = task.request, task.request.limit
        book, folders = request.options.get("book"), request.options.get("syzygy")
        if book and not limit.infinite:
            known = polyglot.book_moves(book, task.position)
            if known := {move: weight for move, weight in known.items() if move in task.moves}:
                return self._from_book(task, known)
        hurried = limit.clock and limit.clock.remaining < LEAST_PROBING_SECONDS
        if folders and not levels.handicap(request):
            tables = self.tablebases(folders)
            if not hurried and (ranks := tables.ranks(task.position, task.moves, request.history)):
                return self._from_tablebases(task, ranks)
            task = replace(task, tablebases=tables.wdl)
        return super().think(task)

    def wdl(self, position: Position, score: int, result: SearchResult) -> tuple[int, int, int]:
        """Permille of wins, draws and losses for the mover, given one of a result's scores."""
        if score == 0 and (result.source == "tablebase" or position.insufficient_material()):
            return 0, 1000, 0
        model = weights.built_in().wdl if self.weights.wdl is None else self.weights.wdl
        assert model is not None
        return permille(model, score, phase_of(position) / FULL_PHASE)

    def _from_book(self, task: SearchTask, known: dict[int, int]) -> SearchResult:
        """A game draws a move by its weight; an analysis shows the heaviest."""
        request = task.request
        moves = sorted(known, key=lambda move: -known[move])[: request.top or 1]
        if task.varied:
            moves = random.Random(request.seed).choices(list(known), list(known.values()))
        limit = replace(request.limit, depth=min(request.limit.depth or BOOK_DEPTH, BOOK_DEPTH))
        result = super().think(SearchTask(task.position, moves, replace(request, limit=limit)))
        return replace(result, source="book")

    def _from_tablebases(self, task: SearchTask, ranks: dict[int, RootRank]) -> SearchResult:
        """The search chooses among the moves that the tables rank best, and may find a mate."""
        request = task.request
        ordered = sorted((ranked.rank for ranked in ranks.values()), reverse=True)
        least = ordered[: request.top or 1][-1]

        def corrected(result: SearchResult) -> SearchResult:
            lines = [
                line if is_mate(line.score) else line._replace(score=ranks[line.moves[0]].score)
                for line in result.lines
            ]
            lines.sort(key=lambda line: ranks[line.moves[0]].rank, reverse=True)
            shown = lines[: request.top or 1]
            return replace(result, lines=shown, tablebase_hits=len(ranks), source="tablebase")

        moves = [move for move, ranked in ranks.items() if ranked.rank >= least]
        # Where moves of several ranks are wanted, the search's order must not decide which show.
        asked = replace(request, top=len(moves)) if least < ordered[0] else request
        if report := request.on_update:
            asked = replace(asked, on_update=lambda result: report(corrected(result)))
        return corrected(super().think(replace(task, moves=moves, request=asked)))
