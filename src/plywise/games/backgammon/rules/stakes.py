"""What a game is played for: the cube, and the terms of a money game or a match."""

from __future__ import annotations

from functools import cache
from importlib import resources
from typing import NamedTuple

import numpy as np

from plywise.jit import Array

CENTRED = -1
USUAL_LIMIT = 1024
WIN_NAMES = ("single game", "gammon", "backgammon")

NOT_OFFERED, OFFERED, REFUSED = range(3)


class Cube(NamedTuple):
    value: int = 1
    """While a double is on offer, the value before it."""
    owner: int = CENTRED
    offer: int = NOT_OFFERED


class Terms(NamedTuple):
    length: int = 0
    """Of the match; 0 for money."""
    score: tuple[int, int] = (0, 0)
    crawford: bool = False
    """Whether this game is the Crawford game."""
    jacoby: bool = False
    beavers: bool = False
    limit: int = USUAL_LIMIT
    """The cube is not turned once it has reached this. With 1 the game is cubeless."""

    def needs(self, player: int) -> int:
        return self.length - self.score[player]

    def is_decided(self) -> bool:
        return 0 < self.length <= max(self.score)

    def can_gain_by_doubling(self, player: int, value: int) -> bool:
        """False if the rules forbid it, or if a cube of this value already wins the match."""
        if self.crawford or value >= self.limit:
            return False
        return self.length == 0 or value < self.needs(player)

    def points(self, cube: Cube, kind: int) -> int:
        """For a single game (1), a gammon (2) or a backgammon (3)."""
        flat = self.jacoby and cube.owner == CENTRED and cube.value < self.limit
        return cube.value * (1 if flat else kind)

    def after(self, winner: int, points: int) -> Terms:
        """The terms of the next game."""
        first, second = self.score
        score = (first, second + points) if winner else (first + points, second)
        crawford = max(self.score) < max(score) == self.length - 1
        return self._replace(score=score, crawford=crawford)

    def match_chance(self, winner: int, points: int) -> float:
        """The chance that the winner of this game, with these points, goes on to win the match."""
        mine, theirs = self.needs(winner) - points, self.needs(1 - winner)
        if mine <= 0:
            return 1.0
        table = _match_equities()
        if theirs == 1:
            return float(table[-1, mine - 1])
        return float(table[mine - 1, theirs - 1])


def cube_limit(stated: int) -> int:
    """The highest value of the cube within a limit that a file states, where 0 means none."""
    return min(1 << stated.bit_length() - 1, USUAL_LIMIT) if stated else USUAL_LIMIT


@cache
def _match_equities() -> Array:
    with resources.files(__package__).joinpath("kazaross-xg2.txt").open(encoding="utf-8") as file:
        return np.loadtxt(file)
