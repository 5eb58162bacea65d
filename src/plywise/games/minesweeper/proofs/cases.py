"""Argues by cases: this cell is a mine or it is not, and either way the claim follows."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from plywise.games.minesweeper.proofs.steps import (
    Case,
    Deduction,
    Equation,
    Facts,
    Terms,
    cells_of,
    coefficients,
)
from plywise.games.minesweeper.rules import Cell

MOST_SPLITS = 12


class _Branch(NamedTuple):
    deductions: list[Deduction]
    known: dict[Cell, bool]
    closed: bool


class CaseSearch:
    def __init__(
        self, equations: Sequence[Equation], goal: Cell, mine: bool, tick: Callable[[], None]
    ) -> None:
        """The equations, with all that is known taken out of them, must decide the goal so."""
        self._equations = equations
        self._goal = goal
        self._mine = mine
        self._tick = tick
        self._splits = 0
        self._cells = sorted(cells_of(one for one in equations if one.number is not None))

    def cases(self, known: Facts) -> list[Case] | None:
        """Two cases that settle the goal, or None if that takes too many splits."""
        self._splits += 1
        splits = [
            (cell, [self._follow({**known, cell: mine}) for mine in (True, False)])
            for cell in (self._cells if self._splits <= MOST_SPLITS else ())
            if cell not in known
        ]
        if not splits:
            return None
        cell, branches = min(splits, key=lambda split: self._cost(split[1]))
        cases = []
        for branch in branches:
            inner = [] if branch.closed else self.cases(branch.known)
            if inner is None:
                return None
            cases.append(Case(cell, branch.known[cell], self._pruned(branch, inner), inner))
        return cases

    def _cost(self, branches: list[_Branch]) -> tuple[float, int]:
        """First the work that a split leaves undone, then how much there is to read."""
        undone = sum(
            1.5 ** sum(cell not in branch.known for cell in self._cells)
            for branch in branches
            if not branch.closed
        )
        read = (one for branch in branches if branch.closed for one in self._pruned(branch, []))
        return undone, sum(len(one.terms) for one in read)

    def _follow(self, known: dict[Cell, bool]) -> _Branch:
        self._tick()
        deductions: list[Deduction] = []
        while known.get(self._goal) != self._mine:
            deduction = _simplest(self._equations, known)
            if deduction is None:
                return _Branch(deductions, known, False)
            deductions.append(deduction)
            if not deduction.found:
                break
            known |= deduction.found
        return _Branch(deductions, known, True)

    def _pruned(self, branch: _Branch, inner: list[Case]) -> list[Deduction]:
        """Only the deductions on which the end of the branch rests."""
        wanted, kept = _mentioned(inner), []
        if branch.known.get(self._goal) == self._mine:
            wanted.add(self._goal)
        for deduction in reversed(branch.deductions):
            if not deduction.found or wanted & deduction.found.keys():
                kept.append(deduction)
                wanted |= coefficients(deduction.terms).keys()
        return kept[::-1]


def _mentioned(cases: list[Case]) -> set[Cell]:
    terms = (deduction.terms for case in cases for deduction in case.deductions)
    return set().union(*map(coefficients, terms), *(_mentioned(case.cases) for case in cases))


def _simplest(equations: Sequence[Equation], known: Facts) -> Deduction | None:
    originals = {equation.reduced(known): equation for equation in equations}
    for terms in _sums(list(originals)):
        left = coefficients(terms)
        least = sum(times for times in left.values() if times < 0)
        slack = sum(equation.mines * factor for equation, factor in terms.items()) - least
        if slack < 0 or (slack == 0 and left):
            found = {cell: times < 0 for cell, times in left.items() if slack == 0}
            return Deduction({originals[one]: factor for one, factor in terms.items()}, found)
    return None


def _sums(equations: list[Equation]) -> Iterator[Terms]:
    """Those worth trying, simplest first."""
    for equation in equations:
        if equation.mines <= 0:
            yield {equation: 1}
        if equation.mines >= len(equation.cells):
            yield {equation: -1}
    numbers = [one for one in equations if one.number is not None and one.cells]
    for pair in combinations(numbers, 2):
        if not pair[0].cells.isdisjoint(pair[1].cells):
            for added, taken in (pair, pair[::-1]):
                if taken.mines - added.mines >= len(taken.cells - added.cells):
                    yield {added: 1, taken: -1}
    for total in (one for one in equations if one.number is None):
        yield {total: 1} | dict.fromkeys(_apart(numbers, lambda one: one.mines), -1)
        yield {total: -1} | dict.fromkeys(
            _apart(numbers, lambda one: len(one.cells) - one.mines), 1
        )


def _apart(equations: list[Equation], worth: Callable[[Equation], int]) -> list[Equation]:
    """Equations that share no cell, chosen greedily for their worth."""
    chosen: list[Equation] = []
    for equation in sorted(equations, key=lambda one: (-worth(one), len(one.cells))):
        if all(equation.cells.isdisjoint(other.cells) for other in chosen):
            chosen.append(equation)
    return chosen


def agreed(cases: list[Case]) -> dict[Cell, bool] | None:
    """What holds in every case that is possible. None if none is."""
    outcomes = []
    for case in cases:
        inner = agreed(case.cases) if case.cases else {}
        if inner is not None and all(deduction.found for deduction in case.deductions):
            found = (fact for deduction in case.deductions for fact in deduction.found.items())
            outcomes.append({(case.cell, case.mine), *found, *inner.items()})
    return dict(sorted(set.intersection(*outcomes))) if outcomes else None
