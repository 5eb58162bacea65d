"""The generic searches, on a board that has the endgame tables and the chosen weights."""

from dataclasses import replace
from pathlib import Path

from plywise.base.analyst import Analyst
from plywise.base.game_type import GameType
from plywise.game import Analysis, Request, Solution
from plywise.games.fanorona import endgames, weights
from plywise.games.fanorona.board.board import Board
from plywise.games.fanorona.rules import Position


class FanoronaAnalyst(Analyst):
    def __init__(self, game: GameType) -> None:
        super().__init__(game)
        self._boards: dict[tuple[Board, Path | None], Board] = {}
        """The engine's board, by the plain one and the weights that were asked for."""

    def search(self, position: Position, request: Request) -> Analysis:
        # No position from before a capture can come again.
        stones = position.stone_count
        recent = [earlier for earlier in request.history if earlier.stone_count == stones]
        if request.algorithm == "engine":
            board = self._board_for(position.board, request.options.get("weights"))
            position = position._replace(board=board)
        return super().search(position, replace(request, history=recent))

    def _board_for(self, plain: Board, path: Path | None) -> Board:
        if (plain, path) not in self._boards:
            self.reset()
            chosen = weights.load(Path(path)) if path else None
            self._boards = {(plain, path): plain.having(endgames.usual(plain), chosen)}
        return self._boards[plain, path]

    def solve(self, position: Position, request: Request, memory_mb: int | None = None) -> Solution:
        from plywise.games.fanorona.proofs import prove

        solution = prove(position, request, memory_mb)
        if isinstance(solution.best, int):
            return replace(solution, best=self.notation.name(position, solution.best))
        return solution
