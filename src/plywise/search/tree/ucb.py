"""The terms by which Monte Carlo tree search chooses among the children of a node."""

import math
from dataclasses import dataclass
from typing import NamedTuple


class Terms(NamedTuple):
    mean: float
    """Q: the mean result, for the side that chooses."""
    bonus: float
    """U: for having been tried little."""

    @property
    def score(self) -> float:
        return self.mean + self.bonus


@dataclass(frozen=True)
class Ucb1:
    constant: float
    """The search's `exploration`, times the game's highest score."""
    proved: frozenset[int]
    """The nodes whose value was certain in the end. They get no bonus."""

    def terms(self, mean: float, visits: float, parent_visits: float, proved: bool) -> Terms:
        bonus = 0.0 if proved else self.constant * math.sqrt(math.log(parent_visits) / visits)
        return Terms(mean + 0.0, bonus)
