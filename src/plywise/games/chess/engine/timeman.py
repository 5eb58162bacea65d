"""Time management: a soft and a hard limit for each move, in seconds."""

from typing import NamedTuple

from plywise.game import Clock

MOVES_AHEAD = 22
INCREMENT_SHARE = 0.8
SOFT_SHARE = 0.62
"""An iteration takes about as long as all before it, so the last one starts well short."""
HARD_OVER_SOFT = 5.0
HARD_SHARE_OF_CLOCK = 0.7
RESERVE_MOVES = 4
"""The overhead of this many moves is never spent."""

NODE_SHARE_BASE, NODE_SHARE_SLOPE = 2.0, 1.45
STABILITY_SCALES = (1.35, 1.2, 1.05, 0.95, 0.9)
"""By the number of iterations for which the best move has stood."""
SCORE_DROP_SLOPE, MIN_SCORE_DROP_SCALE, MAX_SCORE_DROP_SCALE = 0.012, 0.85, 1.5


class TimeLimits(NamedTuple):
    soft: float
    """Once this has passed, scaled by `soft_limit_scale`, no iteration is begun."""
    hard: float
    """The search is stopped here, even within an iteration."""


def time_limits(clock: Clock, overhead: float) -> TimeLimits:
    spare = max(0.0, clock.remaining - RESERVE_MOVES * overhead)
    moves = min(clock.moves_to_go or MOVES_AHEAD, MOVES_AHEAD + 8)
    soft = SOFT_SHARE * (spare / moves + INCREMENT_SHARE * clock.increment)
    hard = min(HARD_OVER_SOFT * soft, HARD_SHARE_OF_CLOCK * spare)
    return TimeLimits(min(soft, hard), hard)


def soft_limit_scale(best_share: float, stability: int, score_drop: int) -> float:
    """By the best move's share of the nodes, its stability, and how far the score has fallen."""
    falling = max(
        MIN_SCORE_DROP_SCALE, min(1 + SCORE_DROP_SLOPE * score_drop, MAX_SCORE_DROP_SCALE)
    )
    return (
        (NODE_SHARE_BASE - NODE_SHARE_SLOPE * best_share)
        * STABILITY_SCALES[min(stability, len(STABILITY_SCALES) - 1)]
        * falling
    )
