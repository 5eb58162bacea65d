"""A player's error rates, performance rating and luck, for one game or for several.

Which decisions count follows the definition in eXtreme Gammon's help.
"""

from collections.abc import Sequence

from plywise.base.review import tally
from plywise.game import Json
from plywise.games.backgammon.engine.ranking import Ranking
from plywise.games.backgammon.position import DOUBLE, NO_DOUBLE
from plywise.games.backgammon.results import ReviewedDecision

PR_SCALE = 500
RATE_SCALE = 1000
"""Error rates are in thousandths of a point a decision."""
ONE_POINT_WEIGHT = 1.5
"""In the PR of a 1-point match, whose errors are smaller for having no gammons and no cube."""
NO_DIFFERENCE = 0.001
OBVIOUS_CUBE = 0.2
HOPELESS = -0.9
"""XG's help says only "very negative"; the figure is ours."""

_RATES = ("pr", "checker_error_rate", "cube_error_rate")
_CUBE_ERRORS = {
    "missed_doubles": "missed double",
    "wrong_doubles": "wrong double",
    "wrong_takes": "wrong take",
    "wrong_passes": "wrong pass",
}


def is_play_decision(ranking: Ranking) -> bool:
    """Whether the best and the worst play differ, of those that were searched equally deeply."""
    equities = [choice.equity for choice in ranking.choices if choice.depth == ranking.depth]
    return max(equities) - min(equities) >= NO_DIFFERENCE


def is_cube_decision(ranking: Ranking) -> bool:
    """Whether not doubling counts: the double is not optional, obviously wrong or hopeless."""
    equities = {choice.move: choice.equity for choice in ranking.choices}
    margin = equities[NO_DOUBLE] - equities[DOUBLE]
    return (
        abs(margin) >= NO_DIFFERENCE and margin < OBVIOUS_CUBE and max(equities.values()) > HOPELESS
    )


def summary_of(name: str, player: int, moves: Sequence[ReviewedDecision], length: int) -> Json:
    own = [move for move in moves if move.player == player]
    plays = [move for move in own if move.kind == "play"]
    cubes = [(move.loss, move.counted) for move in own if move.kind == "cube"]
    cubes += [(play.cube["loss"], play.cube["counted"]) for play in plays if play.cube]
    sums = {
        "luck": sum(play.luck or 0.0 for play in plays),
        "checker_decisions": sum(play.counted for play in plays),
        "checker_loss": sum(play.loss for play in plays),
        "cube_decisions": sum(counted for _, counted in cubes),
        "cube_loss": sum(loss for loss, _ in cubes),
    }
    errors = [move.error for move in own]
    sums |= tally(own) | {key: errors.count(error) for key, error in _CUBE_ERRORS.items()}
    return combined(name, [sums], [length])


def combined(name: str, summaries: Sequence[Json], lengths: Sequence[int]) -> Json:
    """The figures for some games, given the length of the match that each belongs to."""
    keys = [key for key in summaries[0] if key not in ("player", *_RATES)]
    sums = {key: sum(summary[key] for summary in summaries) for key in keys}
    weighted_loss = sum(
        (summary["checker_loss"] + summary["cube_loss"]) * (ONE_POINT_WEIGHT if length == 1 else 1)
        for summary, length in zip(summaries, lengths, strict=True)
    )
    plays, cubes = sums["checker_decisions"], sums["cube_decisions"]
    rates = (
        PR_SCALE * weighted_loss / max(plays + cubes, 1),
        RATE_SCALE * sums["checker_loss"] / max(plays, 1),
        RATE_SCALE * sums["cube_loss"] / max(cubes, 1),
    )
    rounded = {key: round(rate, 2) for key, rate in zip(_RATES, rates, strict=True)}
    return {"player": name} | rounded | {key: round(total, 4) for key, total in sums.items()}
