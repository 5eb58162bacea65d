"""The generic searches, on a board that has the endgame tables and the chosen weights."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from plywise.game import Analysis, Request, Solution
from plywise.games.analyst import Analyst
from plywise.games.fanorona import endgames, weights
from plywise.games.fanorona.board import Board, Endgames, new_board
from plywise.games.fanorona.rules import Position


class FanoronaAnalyst(Analyst):
    _weights: Path | None = None

    def search(self, position: Position, request: Request) -> Analysis:
        if request.algorithm == "engine":
            position = self._equipped(position, request)
        return super().search(position, request)

    def _equipped(self, position: Position, request: Request) -> Position:
        chosen = request.options.get("weights")
        if chosen != self._weights:
            self.reset()
            self._weights = chosen
        board = _board(position.board, endgames.usual(position.board))
        if chosen:
            board = new_board(board.rows, board.columns, weights.load(Path(chosen)), board.endgames)
        return position._replace(board=board)


@lru_cache(maxsize=16)
def _board(plain: Board, tables: Endgames) -> Board:
    return new_board(plain.rows, plain.columns, plain.weights, tables)
