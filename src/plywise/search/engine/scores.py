"""The engine's scores: the game's own values, but for a forced win, which is WIN less its length.

So a quicker win and a slower loss score higher, and no estimate comes near either. A win is an
outcome of `max_score`; a smaller outcome is a value like any other.
"""

WIN = 1e12
LONGEST_WIN = 1e6
DECISIVE = WIN - LONGEST_WIN
INFINITY = 2 * WIN
LARGEST_SCALE = 1e11
"""The largest `max_score` that stays clear of the wins."""

EDGE = 0.999
"""Estimates up to this share of `max_score` are taken as they are."""


def of_outcome(outcome: float, scale: float, plies: int) -> float:
    """The score of an outcome that comes `plies` moves after the root."""
    if outcome >= scale:
        return WIN - plies
    if outcome <= -scale:
        return plies - WIN
    return outcome


def of_estimate(estimate: float, scale: float) -> float:
    """Estimates past the edge are squeezed in short of a win, keeping their order."""
    size = abs(estimate)
    if size <= EDGE * scale:
        return estimate
    if size != size:
        return 0.0
    gap = (1 - EDGE) * scale
    squeezed = scale - gap * max(gap / (size - EDGE * scale + gap), 1e-12)
    return squeezed if estimate > 0 else -squeezed


def shift_distance(score: float, plies: int) -> float:
    """A score as it looks `plies` moves further down the tree, or up it if that is negative."""
    if score > DECISIVE:
        return score + plies
    if score < -DECISIVE:
        return score - plies
    return score


def null_window(score: float) -> float:
    """The other end of a null window."""
    return score + 1e-13 * abs(score) + 1e-15


def value_of(score: float, scale: float) -> float:
    """A score on the game's own scale."""
    return max(-scale, min(scale, score))


def plies_of(score: float) -> int | None:
    """The length of a forced win or loss."""
    return round(WIN - abs(score)) if abs(score) > DECISIVE else None
