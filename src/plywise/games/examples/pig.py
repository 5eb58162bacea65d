"""Pig: a game with a die, extra turns and cycles.

Roll as often as you dare, adding each roll to the turn's total, then hold to bank it. A 1 loses
the total and ends the turn. The first to reach the goal wins.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import plywise

ROLL, HOLD = 0, 1
MAX_GOAL = 10_000
POSITION = re.compile(r"(\d{1,9}) ?- ?(\d{1,9}) (\d{1,9}) ([01])( rolling)?(?: to (\d{1,9}))?")


class Pig(NamedTuple):
    scores: tuple[int, int] = (0, 0)
    total: int = 0
    roller: int = 0  # whose turn it is, even while the die is in the air
    player: int = 0  # the roller, or plywise.CHANCE while the die is in the air
    goal: int = 100

    # The rules: these four methods are the whole game.

    def moves(self) -> Iterator[int]:
        yield ROLL
        if self.total > 0:
            yield HOLD

    def chances(self) -> Iterator[tuple[int, float]]:
        for face in range(1, 7):
            yield face, 1 / 6

    def play(self, move: int) -> "Pig":
        scores, roller, other = self.scores, self.roller, 1 - self.roller
        if self.player != plywise.CHANCE:
            if move == ROLL:
                return Pig(scores, self.total, roller, plywise.CHANCE, self.goal)
            banked = plywise.replaced(scores, roller, scores[roller] + self.total)
            return Pig(banked, 0, other, other, self.goal)
        if move == 1:
            return Pig(scores, 0, other, other, self.goal)
        return Pig(scores, self.total + move, roller, roller, self.goal)

    def outcome(self) -> float | None:
        if self.scores[self.roller] + self.total < self.goal:
            return None
        return 1.0 if self.roller == 0 else -1.0

    # An estimate, for searches that stop short of the end.

    def evaluate(self) -> float:
        """The lead, in which the turn's total counts as if it were held now."""
        lead = self.scores[0] - self.scores[1] + (self.total if self.roller == 0 else -self.total)
        return lead / self.goal

    # Text. This is never compiled, so any Python will do.

    def name(self, move: int) -> str:
        return str(move) if self.player == plywise.CHANCE else ("roll", "hold")[move]

    def format(self) -> str:
        rolling = " rolling" if self.player == plywise.CHANCE else ""
        goal = "" if self.goal == Pig().goal else f" to {self.goal}"
        return f"{self.scores[0]}-{self.scores[1]} {self.total} {self.roller}{rolling}{goal}"

    @classmethod
    def parse(cls, text: str) -> "Pig":
        found = POSITION.fullmatch(" ".join(text.lower().split()))
        if not found:
            raise ValueError(
                "write the two scores, the turn's total and whose turn it is (0 or 1), "
                "as in '62-71 18 0'; add 'to 50' for a goal other than 100"
            )
        first, second, total, roller = map(int, found.groups()[:4])
        goal = int(found[6] or cls().goal)
        if not 1 <= goal <= MAX_GOAL:
            raise ValueError(f"the goal must be from 1 to {MAX_GOAL:,}, not {goal:,}")
        if max(first, second) >= goal:
            raise ValueError(f"the scores must be below the goal of {goal}, which ends the game")
        return cls((first, second), total, roller, plywise.CHANCE if found[5] else roller, goal)

    def __str__(self) -> str:
        rows = [f"{side}: {self.scores[seat]}" for seat, side in enumerate(("First", "Second"))]
        rows[self.roller] += f" + {self.total}"
        return "\n".join([*rows, f"Goal: {self.goal}"])

    def _repr_svg_(self) -> str:
        return plywise.svg(self)
