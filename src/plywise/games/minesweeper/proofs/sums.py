"""Searches for sums of equations that decide cells.

A sum decides its cells when its right side is the least that its left can be: those that are added
are then safe, and those taken away are mines. So every cell in such a sum is certain, and since the
certain cells are known beforehand the search is narrow: while any other cell remains, some equation
must come in to cancel it.
"""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from plywise.games.minesweeper.proofs.steps import Equation, Facts, Terms
from plywise.games.minesweeper.rules import Cell

MOST_TRIED = 4000
"""Sums of one size beyond a pair, or with the total, that are tried before giving up."""


class _Sum(NamedTuple):
    terms: dict[Equation, int]
    left: dict[Cell, int]
    """Its left side, over the cells that are not yet proved."""


class SumSearch:
    def __init__(self, touching: Mapping[Cell, Sequence[Equation]], known: Facts, goals: Facts):
        self._touching = touching
        self._known = known
        self._goals = goals
        self._seen: set[frozenset[tuple[Equation, int]]] = set()

    def smallest(self, most: int) -> list[Terms]:
        """All the sums of the fewest numbers that reach a goal, if that takes at most `most`."""
        level = [
            started
            for cell, mine in self._goals.items()
            for equation in self._touching.get(cell, ())
            for started in self._added(_Sum({}, {}), equation, -1 if mine else 1)
        ]
        for size in range(1, most + 1):
            found = [one.terms for one in level if one.left and not self._strays(one)]
            if found or size == most or (size > 2 and len(level) > MOST_TRIED):
                return list(found)
            level = [longer for one in level for longer in self._extended(one)]
        return []

    def with_total(self, total: Equation) -> list[Terms]:
        """For each sign of the total, a short sum that reaches a goal, if one is found."""
        starts = (one for sign in (1, -1) for one in self._added(_Sum({}, {}), total, sign))
        return [terms for start in starts if (terms := self._completed(start))]

    def _completed(self, start: _Sum) -> Terms | None:
        """Best first, by size and cells still to cancel: there may be dozens of numbers to add."""
        order = count()
        waiting = [(0, 0, start)]
        for _ in range(MOST_TRIED // 4):
            if not waiting:
                break
            one = heapq.heappop(waiting)[2]
            if one.left and not self._strays(one):
                return one.terms
            for longer in self._extended(one):
                cost = sum(map(abs, longer.terms.values())) + 2 * len(self._strays(longer))
                heapq.heappush(waiting, (cost, -next(order) - 1, longer))
        return None

    def _strays(self, one: _Sum) -> list[Cell]:
        return [cell for cell, times in one.left.items() if self._goals.get(cell) != (times < 0)]

    def _extended(self, one: _Sum) -> Iterator[_Sum]:
        """Every way to cancel the stray cell that has the fewest."""
        fewest = None
        for cell in self._strays(one):
            sign = -1 if one.left[cell] > 0 else 1
            equations = self._touching.get(cell, ())
            ways = [(other, sign) for other in equations if one.terms.get(other, 0) * sign >= 0]
            if fewest is None or len(ways) < len(fewest):
                fewest = ways
            if not ways:
                break
        for equation, sign in fewest or ():
            yield from self._added(one, equation, sign)

    def _added(self, one: _Sum, equation: Equation, sign: int) -> Iterator[_Sum]:
        """The longer sum, unless it has been met before."""
        terms = one.terms | {equation: one.terms.get(equation, 0) + sign}
        key = frozenset(terms.items())
        if key not in self._seen:
            self._seen.add(key)
            left = one.left.copy()
            for cell in equation.cells:
                if cell not in self._known and (times := left.pop(cell, 0) + sign):
                    left[cell] = times
            yield _Sum(terms, left)
