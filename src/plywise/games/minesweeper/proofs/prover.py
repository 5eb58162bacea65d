"""Proves the certain cells in rounds, each by the simplest rule that still proves anything."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from plywise import jit
from plywise.games.minesweeper.conflicts import nearest_first, needed
from plywise.games.minesweeper.proofs import steps
from plywise.games.minesweeper.proofs.cases import CaseSearch, agreed
from plywise.games.minesweeper.proofs.steps import Case, Equation, Facts, Step, Terms
from plywise.games.minesweeper.proofs.sums import SumSearch
from plywise.games.minesweeper.rules import DIGITS, HIDDEN_SYMBOLS, Cell, Position
from plywise.games.minesweeper.solver import Odds, solver_for

USUAL_SECONDS = 5.0
MOST_SUMMED = 16
MOST_IN_CASES = 40
"""How many numbers one sum, and one argument by cases, may use."""
MOST_GOALS_COMPARED = 16


class _OutOfTimeError(Exception):
    pass


def prove(
    position: Position, odds: Odds, seconds: float | None = None, stop: jit.Flag | None = None
) -> Iterator[Step]:
    """Steps that between them find each certain cell once. A step rests only on earlier ones.

    Whatever is left when the time is up goes into one last step, which appeals to the count.
    """
    return _Prover(position, odds, seconds or USUAL_SECONDS, stop).steps()


class _Prover:
    def __init__(self, position: Position, odds: Odds, seconds: float, stop: jit.Flag | None):
        self._position = position
        self._deadline = time.monotonic() + seconds
        self._stop = stop
        self._goals = dict.fromkeys(odds.safe, False) | dict.fromkeys(odds.mines, True)
        self._known: dict[Cell, bool] = {}
        self._proved_by: dict[Cell, int] = {}
        self._lengths: list[int] = []
        """For each step, how many equations it takes with all that it rests on."""
        hidden, size = frozenset(position.cells(HIDDEN_SYMBOLS)), position.size
        self._total = Equation(None, hidden, position.mines)
        self._equations: dict[Cell, Equation] = {}
        self._touching: dict[Cell, list[Equation]] = {}
        for number in position.cells(DIGITS):
            if cells := hidden.intersection(size.neighbours(number)):
                self._equations[number] = Equation(number, cells, int(position[number]))
                for cell in cells:
                    self._touching.setdefault(cell, []).append(self._equations[number])

    def steps(self) -> Iterator[Step]:
        while self._goals:
            try:
                offered = self._round()
            except _OutOfTimeError:
                equations = [*self._open_equations().values(), self._total]
                offered = [self._argued(steps.COUNT, equations, self._goals, [])]
            for step in sorted(offered, key=self._length):
                if found := {
                    cell: mine for cell, mine in step.found.items() if cell in self._goals
                }:
                    for cell in found:
                        self._known[cell] = self._goals.pop(cell)
                        self._proved_by[cell] = len(self._lengths)
                    self._lengths.append(self._length(step))
                    yield replace(step, found=found)

    def _tick(self) -> None:
        if time.monotonic() > self._deadline or (self._stop and self._stop.is_set()):
            raise _OutOfTimeError

    def _length(self, step: Step) -> int:
        return len(step.equations) + sum(self._lengths[earlier] for earlier in step.uses)

    def _search(self, goals: Facts) -> SumSearch:
        self._tick()
        return SumSearch(self._touching, self._known, goals)

    def _round(self) -> list[Step]:
        goals = self._goals
        sums = self._search(goals).smallest(2)
        if not sums:
            decided = solver_for(self._position).decided_by_numbers(self._position, self._known)
            local = {cell: goals[cell] for cell in decided if cell in goals}
            search = self._search(local or goals)
            sums = search.smallest(MOST_SUMMED) if local else search.with_total(self._total)
            if not sums:
                return [self._by_cases(local or goals, total=not local)]
        return [self._summed(terms) for terms in sums]

    def _summed(self, terms: Terms) -> Step:
        left, known = steps.coefficients(terms), self._known
        found = {cell: times < 0 for cell, times in left.items() if cell not in known}
        # A proved cell is needed only if the sum would decide it the other way.
        given = {cell: known[cell] for cell in left if known.get(cell) == (left[cell] > 0)}
        rule = {1: steps.ONE, 2: steps.TWO}.get(len(terms), steps.SEVERAL)
        if self._total in terms:
            rule, given = steps.TOTAL, known.copy()
        equations = sorted(terms, key=lambda one: (terms[one] > 0, one.number is None, one.number))
        factors = [terms[equation] for equation in equations]
        return Step(rule, equations, given, self._sources(given), found, factors, [])

    def _sources(self, given: Facts) -> list[int]:
        return sorted({self._proved_by[cell] for cell in given})

    def _argued(
        self, rule: str, equations: list[Equation], found: Facts, cases: list[Case]
    ) -> Step:
        given = {cell: self._known[cell] for cell in steps.cells_of(equations) & self._known.keys()}
        return Step(rule, equations, given, self._sources(given), dict(found), [], cases)

    def _open_equations(self) -> dict[Cell, Equation]:
        known = self._known.keys()
        return {number: one for number, one in self._equations.items() if not one.cells <= known}

    def _by_cases(self, goals: Facts, total: bool) -> Step:
        """Takes the goal that needs the fewest numbers. Cells beside the same numbers are alike."""
        alike: dict[tuple[Equation, ...], list[Cell]] = {}
        for cell in goals:
            alike.setdefault(tuple(self._touching.get(cell, ())), []).append(cell)
        numbers = list(self._open_equations())
        choices = [
            (self._needed(cells[0], numbers, total), cells)
            for cells in list(alike.values())[:MOST_GOALS_COMPARED]
        ]
        numbers, cells = min(choices, key=lambda choice: len(choice[0]))
        equations = [self._equations[number] for number in numbers] + [self._total] * total
        reduced = [equation.reduced(self._known) for equation in equations]
        search = CaseSearch(reduced, cells[0], goals[cells[0]], self._tick)
        cases = search.cases({}) if len(numbers) <= MOST_IN_CASES else None
        if cases is None:
            return self._argued(steps.COUNT, equations, {cell: goals[cell] for cell in cells}, [])
        return self._argued(
            steps.TOTAL if total else steps.CASES, equations, agreed(cases) or {}, cases
        )

    def _needed(self, goal: Cell, numbers: Sequence[Cell], total: bool) -> list[Cell]:
        solver, denial = solver_for(self._position), self._known | {goal: not self._goals[goal]}

        def enough(some: list[Cell]) -> bool:
            self._tick()
            return solver.refutes(self._position, some, denial, total)

        return needed(nearest_first(numbers, goal), enough)
