"""The `rules` player for tic-tac-toe: Newell and Simon's list of rules, with no search.

It takes the first rule that offers a move. Whichever of that rule's moves it picks, it never loses.
"""

from collections.abc import Iterator
from typing import NamedTuple

Cells = frozenset[int]

ROWS, COLUMNS = ((0, 1, 2), (3, 4, 5), (6, 7, 8)), ((0, 3, 6), (1, 4, 7), (2, 5, 8))
LINES = tuple(frozenset(line) for line in (*ROWS, *COLUMNS, (0, 4, 8), (2, 4, 6)))
CENTRE, CORNERS, SIDES = frozenset({4}), frozenset({0, 2, 6, 8}), frozenset({1, 3, 5, 7})
BOARD = CENTRE | CORNERS | SIDES


class Advice(NamedTuple):
    rule: str
    reason: str
    cells: Cells


def advise(marks: str, player: int) -> Advice:
    """The first rule that applies. `marks` is an X, an O or a dot for each of the nine cells."""
    mine, theirs = (
        frozenset(cell for cell in BOARD if marks[cell] == "XO"[side])
        for side in (player, 1 - player)
    )
    return next(advice for advice in _rules(mine, theirs) if advice.cells)


def _rules(mine: Cells, theirs: Cells) -> Iterator[Advice]:
    empty = BOARD - mine - theirs
    yield Advice("win", "it completes three in a row", _wins(mine, theirs))
    yield Advice("block", "the opponent has two in a row", _wins(theirs, mine))
    yield Advice("fork", "it makes two threats at once", _forks(mine, theirs))
    forks = _forks(theirs, mine)
    if len(forks) > 1:
        reason = "it makes a threat whose forced answer is no fork"
        yield Advice("block a fork", reason, _safe_threats(mine, theirs))
    yield Advice("block a fork", "it occupies the cell on which the opponent would fork", forks)
    yield Advice("centre", "the centre lies on four lines", CENTRE & empty)
    opposite = frozenset(8 - corner for corner in CORNERS & theirs) & empty
    yield Advice("opposite corner", "the opponent holds the corner across from it", opposite)
    yield Advice("empty corner", "a corner lies on three lines", CORNERS & empty)
    yield Advice("empty side", "only sides are left", SIDES & empty)


def _wins(own: Cells, other: Cells) -> Cells:
    return frozenset(min(line - own) for line in LINES if len(line - own) == 1) - other


def _forks(own: Cells, other: Cells) -> Cells:
    return frozenset(cell for cell in BOARD - own - other if len(_wins(own | {cell}, other)) > 1)


def _safe_threats(mine: Cells, theirs: Cells) -> Cells:
    return frozenset(
        cell
        for cell in BOARD - mine - theirs
        if _wins(mine | {cell}, theirs) - _forks(theirs, mine | {cell})
    )
