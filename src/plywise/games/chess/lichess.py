"""Lichess's scale: winning chances, verdicts and accuracy.

The formulas are those of `Advice.scala` and `AccuracyPercent.scala` in lichess-org/lila.
"""

import math
from collections.abc import Sequence
from statistics import fmean, harmonic_mean, pstdev

from plywise.base.review import Verdict
from plywise.games.chess.engine.scores import MATE_FOUND, is_decisive, is_mate, moves_to_mate

CEILING = 1000
"""For accuracy and centipawn loss, a larger lead or a mate counts as this many centipawns."""
START_SCORE = 15
"""What the usual starting position is taken to be worth."""


def win_percent(centipawns: float) -> float:
    return 100 / (1 + math.exp(-0.00368208 * centipawns))


def capped(score: int) -> int:
    return max(-CEILING, min(score, CEILING))


def mate_verdict(best: int, played: int) -> Verdict | None:
    """Of a move where either score, the mover's, is a mate. A slower mate is no error.

    Losing or allowing a mate matters less the more one-sided the game is without it.
    """
    if best >= MATE_FOUND > played:
        lead = played
    elif played <= -MATE_FOUND and not is_mate(best):
        lead = -best
    else:
        return None
    return "inaccuracy" if lead >= 1000 else "mistake" if lead > 700 else "blunder"


def move_accuracy(before: int, after: int) -> float:
    """From the mover's scores before and after the move."""
    drop = win_percent(capped(before)) - win_percent(capped(after))
    return 100.0 if drop <= 0 else max(0.0, min(103.1668 * math.exp(-0.04354 * drop) - 2.1669, 100))


def volatilities(scores: Sequence[int]) -> list[float]:
    """A weight for each move: how much the winning chances swing in the plies up to it.

    `scores` are White's, before the first move and after each one.
    """
    percents, plies = [win_percent(capped(score)) for score in scores], len(scores) - 1
    size = max(2, min(plies // 10, 8))
    starts = (max(0, ply + 2 - size) for ply in range(plies))
    return [max(0.5, min(pstdev(percents[start : start + size]), 12)) for start in starts]


def player_accuracy(accuracies: Sequence[float], weights: Sequence[float]) -> float:
    """The mean of the volatility-weighted mean and the harmonic mean of a player's moves."""
    harmonic = harmonic_mean([max(1.0, accuracy) for accuracy in accuracies])
    return (fmean(accuracies, weights) + harmonic) / 2


def score_label(score: int, sign: int = 1) -> str:
    """As players write it: +0.35, or #3 and #-3 for mates. A `sign` of -1 changes sides."""
    mate = moves_to_mate(score)
    if mate is not None:
        return f"#{sign * mate}" if mate else "#"
    score *= sign
    if is_decisive(score):
        return "won" if score > 0 else "lost"
    return f"{score / 100:+.2f}" if score else "0.00"
