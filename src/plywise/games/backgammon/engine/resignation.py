"""When a game is lost whatever the dice, and what a resignation must offer."""

import math

import numpy as np

from plywise.games.backgammon.evaluate.bearoff import row_of
from plywise.games.backgammon.evaluate.network import most_lost
from plywise.games.backgammon.position import Position
from plywise.games.backgammon.rules.board import FAR_HOME, HOME, HOME_POINTS, Side

_LARGEST_DIE = 6
_STEPS_IN_A_DOUBLE = 4


def most_at_stake(position: Position, player: int) -> int:
    """The worst that can still befall a player: a single game (1), a gammon or a backgammon (3)."""
    return most_lost(position.sides()[player], position.board.is_race())


def _fewest_rolls(side: Side, goal: int, spare_steps: int = 0) -> int:
    """To bring every checker to the point numbered `goal`, rolling nothing but double sixes."""
    steps = sum(
        count * math.ceil(max(index + 1 - goal, 0) / _LARGEST_DIE)
        for index, count in enumerate(side.counts())
    )
    return math.ceil((steps + spare_steps) / _STEPS_IN_A_DOUBLE)


def certain_loss(position: Position) -> int | None:
    """The kind of game that the player on roll loses whatever is rolled, if that is settled."""
    mover, other = position.board
    if not position.board.is_race() or other.occupied() > HOME:
        return None
    rolls_left = int(np.flatnonzero(position.evaluator.bearoff.finish[row_of(other)])[-1])
    if mover.off():
        return 1 if _fewest_rolls(mover, 0) > rolls_left else None
    gammoned = _fewest_rolls(mover, HOME_POINTS, spare_steps=1) > rolls_left
    return 2 if gammoned and not mover.occupied() & FAR_HOME else None
