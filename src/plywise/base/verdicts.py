"""Lichess's scale of verdicts, for every game whose losses are in points of winning chances."""

from collections.abc import Sequence

from plywise.base.review import ReviewedMove, Verdict
from plywise.game import Json

THRESHOLDS: dict[Verdict, float] = {"blunder": 15, "mistake": 10, "inaccuracy": 5}
_PLURALS: dict[Verdict, str] = {
    "inaccuracy": "inaccuracies",
    "mistake": "mistakes",
    "blunder": "blunders",
}


def verdict_of(drop: float) -> Verdict | None:
    return next((verdict for verdict, least in THRESHOLDS.items() if drop >= least), None)


def tally(moves: Sequence[ReviewedMove]) -> Json:
    """How many moves there are, and how many of them earned each verdict."""
    verdicts = [move.verdict for move in moves]
    return {"moves": len(moves)} | {plural: verdicts.count(one) for one, plural in _PLURALS.items()}
