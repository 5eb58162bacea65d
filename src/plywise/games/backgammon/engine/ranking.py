"""What the engine answers: plays or cube actions in order, with their equities."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from plywise.games.backgammon.evaluate.chances import Chances
from plywise.games.backgammon.position import BEAVER, DOUBLE, NO_DOUBLE, PASS, TAKE, Position
from plywise.games.backgammon.rules.stakes import OFFERED

TIE_DECIMALS = 7
"""Equities that agree this far are equal."""


class Sample(NamedTuple):
    """How far a rollout has got."""

    games: int
    margin: float
    """Half the width of the 95% interval."""
    turns: int | None = None
    """After which each game was cut short."""


class Choice(NamedTuple):
    """A play or a cube action, valued for the player who makes it."""

    move: int
    equity: float
    chances: Chances
    depth: int
    rollout: Sample | None = None

    @property
    def judge(self) -> str:
        """What gave the equity."""
        if not self.rollout:
            return f"depth {self.depth}"
        return "truncated rollout" if self.rollout.turns else "rollout"


class CubeEquities(NamedTuple):
    """For the player on roll, whose equity is 1 if a double is passed."""

    no_double: float
    take: float
    chances: Chances
    samples: tuple[Sample, Sample] | None = None
    """Of a rollout: for no double, and for the take."""

    def sample(self, move: int) -> Sample | None:
        """Of the rollout behind no double, or behind an answer to the double."""
        if not self.samples:
            return None
        held, taken = self.samples
        stakes = {TAKE: 1, PASS: 0, BEAVER: 2}
        return held if move == NO_DOUBLE else taken._replace(margin=stakes[move] * taken.margin)

    def answers(self, beavers: bool) -> dict[int, float]:
        """The doubler's equity after each answer."""
        return {TAKE: self.take, PASS: 1.0} | ({BEAVER: 2 * self.take} if beavers else {})

    def doubles(self, beavers: bool) -> bool:
        """Where doubling and waiting are worth the same, a favourite doubles."""
        gain = round(min(self.answers(beavers).values()) - self.no_double, TIE_DECIMALS)
        return gain > 0 or (gain == 0 and self.chances.win > 0.5)

    def action(self, beavers: bool) -> str:
        """Both sides' right actions, as players say them."""
        answer = "pass" if self.take > 1 else "beaver" if beavers and self.take < 0 else "take"
        if self.doubles(beavers):
            return f"Double, {answer}"
        return f"{'Too good' if self.no_double > 1 else 'No double'}, {answer}"


@dataclass(frozen=True)
class Ranking:
    choices: list[Choice]
    """Best first."""
    depth: int
    cube: CubeEquities | None = None
    nodes: int = 0
    seconds: float = 0.0
    interrupted: bool = False

    def choice(self, move: int) -> Choice:
        return next(choice for choice in self.choices if choice.move == move)


def cube_ranking(
    position: Position, cube: CubeEquities, depth: int, forced: bool = False
) -> Ranking:
    """The actions of whoever must decide: to double or not, or how to answer.

    `forced` lists the double even where it can gain nothing.
    """
    answers = cube.answers(position.terms.beavers)
    if position.cube.offer == OFFERED:
        chances = cube.chances.flipped()
        choices = [
            Choice(move, -equity, chances, depth, cube.sample(move))
            for move, equity in answers.items()
        ]
        return Ranking(sorted(choices, key=lambda choice: -choice.equity), depth, cube)
    choices = [Choice(NO_DOUBLE, cube.no_double, cube.chances, depth, cube.sample(NO_DOUBLE))]
    if forced or position.may_double():
        answer = min(answers, key=lambda move: answers[move])
        double = Choice(DOUBLE, answers[answer], cube.chances, depth, cube.sample(answer))
        choices.insert(0 if cube.doubles(position.terms.beavers) else 1, double)
    return Ranking(choices, depth, cube)
