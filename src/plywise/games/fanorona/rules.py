"""The position, with the Game protocol and the hooks of the searches."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from plywise import games, jit
from plywise.games.fanorona import evaluate
from plywise.games.fanorona.board import numbering, turns
from plywise.games.fanorona.board.bitboards import around, landings
from plywise.games.fanorona.board.board import Board
from plywise.games.fanorona.board.chain import Chain
from plywise.search import hooks
from plywise.search.engine.hooks import UNKNOWN
from plywise.search.tables import codes

WHITE, BLACK = 0, 1


class Position(NamedTuple):
    own: int
    """The stones of the side to move."""
    other: int
    player: int
    board: Board

    if not TYPE_CHECKING:  # type: ignore[misc]  # mypy would take constants for fields.
        max_moves = turns.MAX_TURNS
        repetitions = 3
        full_depth_moves = 3
        quiescence_width = 3
        futility_margin = 0.07

    @property
    def empty(self) -> int:
        return self.board.points ^ self.own ^ self.other

    @property
    def stone_count(self) -> int:
        return jit.popcount(self.own | self.other)

    def game_name(self) -> str:
        return self.board.name

    def _repr_svg_(self) -> str:
        return games.of(self).notation.svg(self)

    def stones(self, player: int) -> int:
        return self.own if player == self.player else self.other

    def moves(self) -> list[int]:
        return hooks.legal_moves(self)

    def list_moves(self, out: jit.Array) -> int:
        return turns.generate(self.own, self.other, self.empty, out, False)

    def search_moves(self, out: jit.Array) -> int:
        return turns.generate(self.own, self.other, self.empty, out, True)

    def proof_moves(self, out: jit.Array) -> int:
        return self.search_moves(out)

    def count_moves(self) -> int:
        return turns.count(self.own, self.other, self.empty)

    def begin_turn(self) -> Chain:
        return Chain(self.own, self.other, self.empty, 0, 0, 0)

    def play(self, move: int) -> Position:
        kept = ~turns.lifted_by(move)
        moved = self.own & kept | 1 << turns.end_of(move)
        return Position(self.other & kept, moved, 1 - self.player, self.board)

    def outcome(self) -> float | None:
        if around(self.own) & self.empty == 0:
            return -1.0 * hooks.sign(self)
        if self.other == 0:
            return 1.0 * hooks.sign(self)
        return None

    def key(self) -> int:
        return jit.mix(jit.mix(self.own << 8 | self.board.shape << 1 | self.player) ^ self.other)

    def symmetric_key(self) -> int:
        least, board = self.key(), self.board
        for symmetry in range(1, board.symmetries):
            own, other = board.image(symmetry, self.own), board.image(symmetry, self.other)
            least = min(least, Position(own, other, self.player, board).key())
        return least

    def gain(self, move: int) -> float:
        return float(jit.popcount(move & self.other))

    def noisy(self) -> bool:
        """Whether the mover must capture."""
        return landings(self.own, self.other) & self.empty != 0

    def evaluate(self) -> float:
        """Material alone: the lead in stones, as a share of one more than an army."""
        lead = jit.popcount(self.own) - jit.popcount(self.other)
        return hooks.sign(self) * lead / (self.board.army + 1)

    def engine_evaluate(self) -> float:
        return hooks.sign(self) * evaluate.estimate(self.own, self.other, self.board)

    def probe(self) -> tuple[float, int]:
        endgames = self.board.endgames
        if self.stone_count > endgames.stones:
            return UNKNOWN
        code = int(endgames.results[self.number()])
        return hooks.sign(self) * codes.outcome_of(code), codes.plies_of(code)

    def number(self) -> int:
        return numbering.number(self.board, self.own, self.other)

    def numbered(self, number: int) -> Position:
        own, other = numbering.stones_of(self.board, number)
        return Position(own, other, WHITE, self.board)

    def predecessors(self, out: jit.Array) -> int:
        """Only a paika stays in its table. Taken back, it must leave nothing to capture."""
        count = 0
        for index in range(turns.paikas(self.other, self.empty, out)):
            earlier = Position(self.other, self.own, self.player, self.board).play(int(out[index]))
            earlier = Position(earlier.other, earlier.own, self.player, self.board)
            if not earlier.noisy():
                out[count] = earlier.number()
                count += 1
        return count
