"""Lichess's scale of verdicts."""

from plywise.base.judge import Judge
from plywise.base.review import Verdict, tally

__all__ = ["THRESHOLDS", "tally", "verdict_of"]

THRESHOLDS = Judge.thresholds


def verdict_of(drop: float) -> Verdict | None:
    return next((verdict for verdict, least in THRESHOLDS.items() if drop >= least), None)
