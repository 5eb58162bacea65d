"""Labels for the positions of a game in which two sides move by turns."""

from collections.abc import Sequence
from typing import NamedTuple


class Searched(NamedTuple):
    value: float
    """What the search of a position found, for the side to move."""
    explored: bool
    """Whether another move than its best was played."""


def lambda_returns(searches: Sequence[Searched], trace: float, discount: float) -> list[float]:
    """TD(λ): the share `trace` of each label is the next label, and the rest is its own search."""
    labels: list[float] = []
    for value, explored in reversed(searches):
        if labels and not explored:
            value += trace * (-discount * labels[-1] - value)
        labels.append(value)
    return labels[::-1]
