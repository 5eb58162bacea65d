"""Scores are centipawns for the side to move. A mate is MATE less the plies that lead to it."""

MAX_PLY = 120
MATE = 32_000
MATE_FOUND = MATE - 2 * MAX_PLY
"""Scores from here up are mates."""
INFINITE = MATE + 1
NO_SCORE = -INFINITE - 1
MAX_STATIC_EVAL = 15_000
TABLEBASE_WIN = 20_000
"""Less the plies to the position that the tables say is won."""
WIN_FOUND = TABLEBASE_WIN - 2 * MAX_PLY


def is_mate(score: int) -> bool:
    return abs(score) >= MATE_FOUND


def is_decisive(score: int) -> bool:
    """Whether it is a mate or a tablebase result, and so no estimate."""
    return abs(score) >= WIN_FOUND


def mate_adjusted(score: int, plies: int) -> int:
    """A decisive score counted from so many plies further down the line, as the TT stores it."""
    if not is_decisive(score):
        return score
    return score + plies if score > 0 else score - plies


def plies_to_mate(score: int) -> int | None:
    return MATE - abs(score) if is_mate(score) else None


def moves_to_mate(score: int) -> int | None:
    """As players count them: negative if the mover is mated."""
    plies = plies_to_mate(score)
    if plies is None:
        return None
    return (plies + 1) // 2 if score > 0 else -(plies // 2)
