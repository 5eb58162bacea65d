"""How a game may end, from one side's point of view."""

from __future__ import annotations

from typing import NamedTuple

from plywise import jit


class Chances(NamedTuple):
    """As players quote them: wins include gammons, and gammons include backgammons."""

    win: float
    win_gammon: float
    win_backgammon: float
    lose_gammon: float
    lose_backgammon: float

    def equity(self) -> float:
        """Points a game with no cube."""
        bonus = self.win_gammon + self.win_backgammon - self.lose_gammon - self.lose_backgammon
        return 2.0 * self.win - 1.0 + bonus

    def flipped(self) -> Chances:
        """From the other side."""
        return Chances(
            1.0 - self.win,
            self.lose_gammon,
            self.lose_backgammon,
            self.win_gammon,
            self.win_backgammon,
        )

    def to_json(self) -> dict[str, float]:
        named = self._asdict() | {"lose": 1.0 - self.win}
        order = (*self._fields[:3], "lose", *self._fields[3:])
        return {name: round(named[name], 6) + 0.0 for name in order}

    def plus(self, other: Chances, weight: float) -> Chances:
        return Chances(
            self.win + weight * other.win,
            self.win_gammon + weight * other.win_gammon,
            self.win_backgammon + weight * other.win_backgammon,
            self.lose_gammon + weight * other.lose_gammon,
            self.lose_backgammon + weight * other.lose_backgammon,
        )


NOTHING = Chances(0.0, 0.0, 0.0, 0.0, 0.0)
CHANCE_FIELDS = len(NOTHING)


def certain(points: int) -> Chances:
    """The chances of a game that has ended with these points won, or lost if negative."""
    return Chances(
        1.0 if points > 0 else 0.0,
        1.0 if points > 1 else 0.0,
        1.0 if points > 2 else 0.0,
        1.0 if points < -1 else 0.0,
        1.0 if points < -2 else 0.0,
    )


def store_chances(chances: Chances, row: jit.Array) -> None:
    row[0], row[1], row[2], row[3], row[4] = chances


def stored_chances(row: jit.Array) -> Chances:
    """Multiplying by 1.0 widens single precision, which `float` does not do in compiled code."""
    return Chances(1.0 * row[0], 1.0 * row[1], 1.0 * row[2], 1.0 * row[3], 1.0 * row[4])
