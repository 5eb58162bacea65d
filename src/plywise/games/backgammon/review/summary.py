"""A player's error rates, performance rating and luck, for one game or for several."""

from collections.abc import Sequence

from plywise.base.review import ReviewedMove
from plywise.base.verdicts import tally
from plywise.game import Json

PR_SCALE = 500
RATE_SCALE = 1000
"""Error rates are in thousandths of a point a decision."""

_RATES = ("pr", "checker_error_rate", "cube_error_rate")


def summary_of(name: str, player: int, moves: Sequence[ReviewedMove]) -> Json:
    own = [move for move in moves if move.player == player]
    plays = [move for move in own if move.kind == "play"]
    cubes = [(move.loss, move.counted) for move in own if move.kind == "cube"]
    cubes += [(play.cube["loss"], play.cube["counted"]) for play in plays if "cube" in play.extra]
    sums = {
        "luck": sum(play.luck for play in plays),
        "checker_decisions": sum(play.counted for play in plays),
        "checker_loss": sum(play.loss for play in plays),
        "cube_decisions": sum(counted for _, counted in cubes),
        "cube_loss": sum(loss for loss, _ in cubes),
    }
    return _rated(name, sums | tally(own))


def combined(name: str, summaries: Sequence[Json]) -> Json:
    keys = [key for key in summaries[0] if key not in ("player", *_RATES)]
    return _rated(name, {key: sum(summary[key] for summary in summaries) for key in keys})


def _rated(name: str, sums: Json) -> Json:
    plays, cubes = sums["checker_decisions"], sums["cube_decisions"]
    rates = (
        PR_SCALE * (sums["checker_loss"] + sums["cube_loss"]) / max(plays + cubes, 1),
        RATE_SCALE * sums["checker_loss"] / max(plays, 1),
        RATE_SCALE * sums["cube_loss"] / max(cubes, 1),
    )
    rounded = {key: round(rate, 2) for key, rate in zip(_RATES, rates, strict=True)}
    return {"player": name} | rounded | {key: round(total, 4) for key, total in sums.items()}
