"""What the counts of open lines say about a position: two estimates, and one certainty."""

from plywise.games.mnk import line_counts
from plywise.games.mnk.mailbox import BoardState

MOVER = (30.0, 10.0, 2.0)
WAITER = (20.0, 7.0, 1.8)
"""The points for an open line that lacks 2, 3 and 4 stones, for the side to move and the other."""
HALF_WON = 120.0
"""The lead in points that is given a value of a half."""


def open_line_lead(position: BoardState) -> float:
    """The textbook estimate, for the mover: the lines open to them less those open to the other."""
    lead = line_counts.open_lines(position.my_lines) - line_counts.open_lines(position.their_lines)
    return lead * position.geometry.line_value


def weighted_lead(position: BoardState) -> float:
    """The engine's estimate, for the mover: a line counts for more as it fills."""
    points = _points(position.my_lines, MOVER) - _points(position.their_lines, WAITER)
    return points / (abs(points) + HALF_WON)


def _points(lines: int, weights: tuple[float, float, float]) -> float:
    points = 0.0
    for index in range(len(weights)):
        points += weights[index] * line_counts.lacking(lines, index + 2)
    return points


def can_be_blocked(lines: int, to_move: bool) -> bool:
    """Whether the other side can surely block all these lines, by Erdős and Selfridge's theorem.

    It can if the sum of 2^-n, over lines that lack n stones, is below 1 on its turn.
    """
    farthest = line_counts.MOST_LACKING + 1
    total = line_counts.open_lines(lines)  # In units of 2^-farthest: too much for emptier lines.
    for stones in range(1, farthest):
        total += line_counts.lacking(lines, stones) * ((1 << farthest - stones) - 1)
    return total << int(to_move) < 1 << farthest
