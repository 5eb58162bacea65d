"""Backgammon as a game of the Game protocol.

The generic searches see one game for money with no cube, scored from -3 to 3. `play` also takes the
cube's actions, which only the tuned search weighs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from plywise import games, jit
from plywise.game import CHANCE
from plywise.games.backgammon.evaluate.evaluator import Evaluator, chances_of, shipped
from plywise.games.backgammon.rules.board import BOARD_WORDS, START, Board, store
from plywise.games.backgammon.rules.movegen import (
    HIGH_DIE,
    LOW_DIE,
    MAX_PLAYS,
    ROLL_CHANCE,
    ROLLS,
    list_plays,
    played,
)
from plywise.games.backgammon.rules.stakes import NOT_OFFERED, OFFERED, REFUSED, Cube, Terms

NOT_ROLLED = -1
NO_DOUBLE, DOUBLE, TAKE, PASS, BEAVER, RACCOON = range(-1, -7, -1)
CUBE_ACTIONS = {
    NO_DOUBLE: "no double",
    DOUBLE: "double",
    TAKE: "take",
    PASS: "pass",
    BEAVER: "beaver",
    RACCOON: "raccoon",
}


class Position(NamedTuple):
    """A move is a roll's number, a play or one of `CUBE_ACTIONS`."""

    board: Board
    turn: int
    """The player on roll, who is the board's mover, even while the other considers a double."""
    roll: int
    cube: Cube
    terms: Terms
    evaluator: Evaluator

    if not TYPE_CHECKING:  # type: ignore[misc]  # mypy would take constants for fields.
        max_score = 3.0
        max_moves = MAX_PLAYS

    @property
    def player(self) -> int:
        if self.cube.offer == OFFERED:
            return 1 - self.turn
        return CHANCE if self.roll == NOT_ROLLED else self.turn

    def chances(self) -> Iterator[tuple[int, float]]:
        for roll in range(ROLLS):
            yield roll, float(ROLL_CHANCE[roll])

    def list_moves(self, out: jit.Array) -> int:
        if self.cube.offer == OFFERED:
            out[0], out[1], out[2] = TAKE, PASS, BEAVER
            return 3 if self.terms.beavers else 2
        return list_plays(self.board, int(HIGH_DIE[self.roll]), int(LOW_DIE[self.roll]), out)

    def moves(self) -> list[int]:
        if self.cube.offer == OFFERED:
            return [TAKE, PASS, BEAVER] if self.terms.beavers else [TAKE, PASS]
        plays: list[int] = successors(self.board, self.roll)[0].tolist()
        return plays

    def play(self, move: int) -> Position:
        board, turn, roll, cube, terms, evaluator = self
        if move == DOUBLE or move == PASS:
            cube = Cube(cube.value, cube.owner, OFFERED if move == DOUBLE else REFUSED)
        elif move == TAKE or move == BEAVER:
            cube = Cube(cube.value * (2 if move == TAKE else 4), 1 - turn, NOT_OFFERED)
        elif move == RACCOON:
            cube = Cube(2 * cube.value, cube.owner, NOT_OFFERED)
        elif roll != NOT_ROLLED:
            board, turn, roll = played(board, move), 1 - turn, NOT_ROLLED
        elif move != NO_DOUBLE:
            roll = move
        return Position(board, turn, roll, cube, terms, evaluator)

    def outcome(self) -> float | None:
        points = 1 if self.cube.offer == REFUSED else self.board.points_won()
        if points == 0:
            return None
        return float(-points if self.turn else points)

    def evaluate(self) -> float:
        """The network's cubeless equity. It does not look at dice that have been rolled."""
        equity = chances_of(self.evaluator, self.board).equity()
        return -equity if self.turn else equity

    def game_name(self) -> str:
        return "backgammon"

    def actor(self) -> int:
        """Who decides next. Before the roll that is the player on roll."""
        return 1 - self.turn if self.cube.offer == OFFERED else self.turn

    def dice(self) -> tuple[int, int] | None:
        if self.roll == NOT_ROLLED:
            return None
        return int(HIGH_DIE[self.roll]), int(LOW_DIE[self.roll])

    def may_double(self) -> bool:
        if self.player != CHANCE or self.outcome() is not None or self.cube.owner == 1 - self.turn:
            return False
        return self.terms.can_gain_by_doubling(self.turn, self.cube.value)

    def may_raccoon(self) -> bool:
        """Whether this may be just after a beaver. Only records hold raccoons, never our games."""
        beavered = self.terms.beavers and self.cube.owner == 1 - self.turn and self.cube.value >= 4
        return beavered and self.player == CHANCE

    def sides(self) -> Board:
        """The board with player 0 as its mover."""
        return self.board.swapped() if self.turn else self.board

    def _repr_svg_(self) -> str:
        return games.built_in(self.game_name()).notation.svg(self)

    def __reduce__(self) -> tuple[Callable[..., Position], tuple[object, ...]]:
        return position_of, self[:-1]


_UNTURNED, _FOR_MONEY = Cube(), Terms()


def position_of(
    board: Board = START,
    turn: int = 0,
    roll: int = NOT_ROLLED,
    cube: Cube = _UNTURNED,
    terms: Terms = _FOR_MONEY,
) -> Position:
    """A position whose estimates come from the shipped network."""
    return Position(board, turn, roll, cube, terms, shipped())


@jit.kernel
def _list_successors(board: Board, roll: int, plays: jit.Array, boards: jit.Array) -> int:
    count = list_plays(board, HIGH_DIE[roll], LOW_DIE[roll], plays)
    for number in range(count):
        store(played(board, plays[number]), boards[number])
    return count


def successors(board: Board, roll: int) -> tuple[jit.Array, jit.Array]:
    """A roll's legal plays, and the stored board after each."""
    plays, boards = np.empty(MAX_PLAYS, np.int64), np.empty((MAX_PLAYS, BOARD_WORDS), np.int32)
    count = _list_successors(board, roll, plays, boards)
    return plays[:count], boards[:count]
