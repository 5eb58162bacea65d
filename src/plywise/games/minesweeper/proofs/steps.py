"""What a proof is made of. Each hidden cell is an unknown: 1 for a mine and 0 for none."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from plywise.games.minesweeper.rules import Cell

ONE, TWO, SEVERAL, CASES, TOTAL = "one number", "two numbers", "several numbers", "cases", "total"
COUNT = "count"
"""The last resort, when no argument short enough to follow is found: every layout agrees."""

Facts = Mapping[Cell, bool]
"""Whether each of some cells is a mine."""


class Equation(NamedTuple):
    number: Cell | None
    """None for the total of mines."""
    cells: frozenset[Cell]
    mines: int

    def reduced(self, known: Facts) -> Equation:
        decided = [cell for cell in self.cells if cell in known]
        mines = self.mines - sum(known[cell] for cell in decided)
        return Equation(self.number, self.cells.difference(decided), mines)


Terms = Mapping[Equation, int]
"""Equations to be added, each so many times. A negative factor takes one away."""


def coefficients(terms: Terms) -> dict[Cell, int]:
    """The left side of the sum, without the cells that cancel."""
    total: dict[Cell, int] = {}
    for equation, factor in terms.items():
        for cell in equation.cells:
            total[cell] = total.get(cell, 0) + factor
    return {cell: times for cell, times in total.items() if times}


class Deduction(NamedTuple):
    terms: Terms
    found: Facts
    """Empty if the sum cannot hold."""


class Case(NamedTuple):
    """It ends when the claim is reached, or something cannot hold, or it splits again."""

    cell: Cell
    mine: bool
    deductions: list[Deduction]
    cases: list[Case]


@dataclass(frozen=True)
class Step:
    rule: str
    equations: list[Equation]
    given: Facts
    """What it takes from earlier steps."""
    uses: list[int]
    """Those steps, by their places in the proof."""
    found: Facts
    factors: list[int]
    """For each equation, if the argument is their sum."""
    cases: list[Case]

    @property
    def numbers(self) -> list[Cell]:
        return [equation.number for equation in self.equations if equation.number is not None]

    @property
    def has_total(self) -> bool:
        return any(equation.number is None for equation in self.equations)


def chain_to_last(proof: Sequence[Step]) -> list[Step]:
    """The last step, after only those on which it rests."""
    wanted = {len(proof) - 1}
    for index in reversed(range(len(proof))):
        wanted.update(proof[index].uses if index in wanted else ())
    kept = sorted(wanted)
    return [replace(proof[at], uses=[kept.index(used) for used in proof[at].uses]) for at in kept]


def those(facts: Facts, mine: bool) -> list[Cell]:
    return sorted(cell for cell, value in facts.items() if value == mine)


def cells_of(equations: Iterable[Equation]) -> set[Cell]:
    return set().union(*(equation.cells for equation in equations))
