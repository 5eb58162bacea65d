"""Weaker play. A level looks less far ahead and misjudges close moves, as people do."""

import random
from dataclasses import dataclass

from plywise.search.engine.root import Scored


@dataclass(frozen=True)
class Level:
    depth: int
    error: float
    """The standard deviation of its misjudgement of a move, as a share of `max_score`."""
    simulations: int
    """For MCTS, in a game with no evaluation."""
    probing: bool = False
    """Whether it may consult the game's `probe`."""


LEVELS = {
    1: Level(depth=1, error=0.35, simulations=10),
    2: Level(depth=2, error=0.15, simulations=50),
    3: Level(depth=4, error=0.06, simulations=300),
    4: Level(depth=6, error=0.015, simulations=2000, probing=True),
}
"""Any higher level is full strength."""
CANDIDATES = 6
"""A level chooses among this many of the best moves."""


def with_noise(best: list[Scored], level: Level, scale: float, rng: random.Random) -> list[Scored]:
    """The moves with the level's choice first. A win or loss that it has seen is not misjudged."""
    choice = max(best[:CANDIDATES], key=lambda one: one.score + rng.gauss(0, level.error) * scale)
    if abs(best[0].score) > scale:
        choice = best[0]
    return [choice, *(scored for scored in best if scored is not choice)]
