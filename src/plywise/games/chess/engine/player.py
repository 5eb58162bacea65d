"""The engine together with the user's opening book and tablebases."""

import random
from dataclasses import replace
from pathlib import Path

from plywise.games.chess import polyglot
from plywise.games.chess.engine import levels
from plywise.games.chess.engine.driver import Engine, Task, Thought
from plywise.games.chess.engine.scores import is_mate
from plywise.games.chess.syzygy import Tablebases, Verdict

BOOK_DEPTH = 6
"""A book move is searched only to have a value and a reply to show."""
LEAST_PROBING_SECONDS = 0.5
"""With less on the clock, the tables are not read."""


class Player(Engine):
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

    def think(self, task: Task) -> Thought:
        request, limit = task.request, task.request.limit
        book, folders = request.options.get("book"), request.options.get("syzygy")
        if book and not limit.infinite:
            known = polyglot.book_moves(book, task.position)
            if known := {move: weight for move, weight in known.items() if move in task.moves}:
                return self._from_book(task, known)
        hurried = limit.clock and limit.clock.remaining < LEAST_PROBING_SECONDS
        if folders and not hurried and request.level not in levels.LEVELS:
            verdicts = self.tablebases(folders).verdicts(task.position, task.moves, request.history)
            if verdicts:
                return self._from_tablebases(task, verdicts)
        return super().think(task)

    def _from_book(self, task: Task, known: dict[int, int]) -> Thought:
        """A game draws a move by its weight; an analysis shows the heaviest."""
        request = task.request
        moves = sorted(known, key=lambda move: -known[move])[: request.top or 1]
        if task.varied:
            moves = random.Random(request.seed).choices(list(known), list(known.values()))
        limit = replace(request.limit, depth=min(request.limit.depth or BOOK_DEPTH, BOOK_DEPTH))
        thought = super().think(Task(task.position, moves, replace(request, limit=limit)))
        return replace(thought, source="book")

    def _from_tablebases(self, task: Task, verdicts: dict[int, Verdict]) -> Thought:
        """The search chooses among the moves that the tables rank best, and may find a mate."""
        request = task.request
        ranks = sorted((verdict.rank for verdict in verdicts.values()), reverse=True)
        least = ranks[: request.top or 1][-1]

        def corrected(thought: Thought) -> Thought:
            lines = [
                line if is_mate(line.score) else line._replace(score=verdicts[line.moves[0]].score)
                for line in thought.lines
            ]
            lines.sort(key=lambda line: verdicts[line.moves[0]].rank, reverse=True)
            return replace(thought, lines=lines[: request.top or 1], source="tablebase")

        moves = [move for move, verdict in verdicts.items() if verdict.rank >= least]
        # Where moves of several ranks are wanted, the search's order must not decide which show.
        asked = replace(request, top=len(moves)) if least < ranks[0] else request
        if report := request.on_update:
            asked = replace(asked, on_update=lambda thought: report(corrected(thought)))
        return corrected(super().think(replace(task, moves=moves, request=asked)))
