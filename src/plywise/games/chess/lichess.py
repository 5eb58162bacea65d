"""Lichess's scale: from a score to winning chances, and from chances lost to accuracy."""

import math

from plywise.games.chess.engine.scores import TABLEBASE_WIN, moves_to_mate


def win_percent(centipawns: float) -> float:
    return 100 / (1 + math.exp(-0.00368208 * centipawns))


def accuracy(drop: float) -> float:
    """Of a move that loses `drop` points of `win_percent`."""
    return max(0.0, min(103.1668 * math.exp(-0.04354 * drop) - 2.1669, 100.0))


def score_label(score: int, sign: int = 1) -> str:
    """As players write it: +0.35, or #3 and #-3 for mates. A `sign` of -1 changes sides."""
    mate = moves_to_mate(score)
    if mate is not None:
        return f"#{sign * mate}" if mate else "#"
    score *= sign
    if abs(score) == TABLEBASE_WIN:
        return "won" if score > 0 else "lost"
    return f"{score / 100:+.2f}" if score else "0.00"
