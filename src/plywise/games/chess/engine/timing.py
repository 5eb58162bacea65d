"""Shares out a clock. Times are in seconds."""

from typing import NamedTuple

from plywise.game import Clock

MOVES_AHEAD = 22
INCREMENT_SHARE = 0.8
AIM_SHARE = 0.62
"""An iteration takes about as long as all before it, so the last one starts well short."""
MOST_OVER_AIM = 5.0
MOST_OF_CLOCK = 0.7
RESERVE_MOVES = 4
"""The overhead of this many moves is never spent."""

DOUBT_BASE, DOUBT_SLOPE = 2.0, 1.45
STEADY = (1.35, 1.2, 1.05, 0.95, 0.9)
"""By the number of iterations for which the best move has stood."""
WORRY_A_CENTIPAWN, LEAST_WORRY, MOST_WORRY = 0.012, 0.85, 1.5


class Budget(NamedTuple):
    aim: float
    """After this, in a position of usual difficulty, no iteration is begun."""
    most: float


def budget(clock: Clock, overhead: float) -> Budget:
    spare = max(0.0, clock.remaining - RESERVE_MOVES * overhead)
    moves = min(clock.moves_to_go or MOVES_AHEAD, MOVES_AHEAD + 8)
    aim = AIM_SHARE * (spare / moves + INCREMENT_SHARE * clock.increment)
    most = min(MOST_OVER_AIM * aim, MOST_OF_CLOCK * spare)
    return Budget(min(aim, most), most)


def difficulty(best_share: float, steady_for: int, score_drop: int) -> float:
    """A factor for the aim. `best_share` is the part of all nodes that the best move took."""
    worry = max(LEAST_WORRY, min(1 + WORRY_A_CENTIPAWN * score_drop, MOST_WORRY))
    return (
        (DOUBT_BASE - DOUBT_SLOPE * best_share) * STEADY[min(steady_for, len(STEADY) - 1)] * worry
    )
