"""Which of a game's models the next generation teaches, and from what kind of games.

Some games are learned best from single cells, and others from groups of them. Random games are
cheap, so the models first take turns to learn from those, and the one that best foretells their
outcomes goes on. One that reads groups starts slowly, and gets some more random games.
"""

import statistics
from typing import NamedTuple

from plywise.learning.curve import Rows

TRIAL, WARM_UP, SELF_PLAY = range(3)
TRIAL_ENDS, WARM_UP_ENDS = 0.06, 0.12
"""As shares of the run."""
LEAST_TRIAL_GAMES = 5000
"""For each model. A run that cannot afford them keeps to single cells."""
MARGIN = 0.02
"""Groups cost time, so they must lower the error by this share."""


class Stage(NamedTuple):
    stage: int
    model: int
    """The first reads single cells."""


def next_stage(curve: Rows, models: int, done: float, affordable_games: float) -> Stage:
    """`done` is the share of the run that the `curve` has taken. Stages never go back."""
    last = Stage(int(curve[-1]["stage"]), int(curve[-1]["model"])) if curve else Stage(TRIAL, 0)
    if last.stage == TRIAL:
        if models == 1 or TRIAL_ENDS * affordable_games < models * LEAST_TRIAL_GAMES:
            return Stage(SELF_PLAY, 0)
        if done < TRIAL_ENDS or len(curve) % models:
            return Stage(TRIAL, len(curve) % models)
        last = Stage(WARM_UP, _best(curve, models))
    warming_up = last.stage == WARM_UP and last.model and done < WARM_UP_ENDS
    return Stage(WARM_UP if warming_up else SELF_PLAY, last.model)


def _best(curve: Rows, models: int) -> int:
    """A random game is fitted only once, so the errors are on games that were not seen before."""
    late = curve[len(curve) // models // 2 * models :]
    errors = [
        statistics.fmean(row["error"] for row in late[model::models]) * (1 + MARGIN * bool(model))
        for model in range(models)
    ]
    return errors.index(min(errors))
