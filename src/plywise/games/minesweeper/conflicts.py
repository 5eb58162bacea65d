"""Finds the few numbers that cannot all be true, among many."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence

from plywise.errors import PositionError
from plywise.games.minesweeper import words
from plywise.games.minesweeper.rules import DIGITS, HIDDEN_SYMBOLS, Cell, Position
from plywise.games.minesweeper.solver import Odds, solver_for

MOST_SIFTED = 150

Enough = Callable[[list[Cell]], bool]


def nearest_first(cells: Iterable[Cell], centre: Cell) -> list[Cell]:
    return sorted(cells, key=lambda cell: (cell[0] - centre[0]) ** 2 + (cell[1] - centre[1]) ** 2)


def needed(numbers: Sequence[Cell], enough: Enough) -> list[Cell]:
    """A part of the numbers that is still enough, and has none to spare. It favours early ones."""
    kept: list[Cell] = []
    while length := _shortest_start(kept, numbers, enough):
        kept.append(numbers[length - 1])
        numbers = numbers[: length - 1]
    return sorted(kept)


def _shortest_start(kept: list[Cell], numbers: Sequence[Cell], enough: Enough) -> int:
    """Short starts are tried first, being cheap to count. All the numbers are taken to suffice."""
    low = high = 0
    while high < len(numbers) and not enough([*kept, *numbers[:high]]):
        low, high = high + 1, min(2 * high + 1, len(numbers))
    lengths = range(low, high)
    return low + bisect_left(lengths, True, key=lambda length: enough([*kept, *numbers[:length]]))


def odds_of(position: Position) -> Odds:
    """Raises PositionError, naming the numbers that conflict, if no layout fits."""
    odds = solver_for(position).odds(position)
    if odds is None:
        raise PositionError(f"impossible position: {_conflict(position)}")
    return odds


def _conflict(position: Position) -> str:
    size, solver, numbers = position.size, solver_for(position), []
    for number in position.cells(DIGITS):
        room = sum(position[cell] in HIDDEN_SYMBOLS for cell in size.neighbours(number))
        if room < int(position[number]):
            name = words.named_numbers(position, [number])
            return f"{name} has {words.counted(room, 'hidden neighbour')}"
        if room:
            numbers.append(number)
    total, hidden = not solver.refutes(position, numbers, {}, False), position.count(HIDDEN_SYMBOLS)
    if total and size.mines > hidden:
        return (
            f"the total of {size.mines:,} is more than the {words.counted(hidden, 'hidden cell')}"
        )

    def conflict(some: list[Cell]) -> bool:
        return solver.refutes(position, some, {}, total)

    if total:
        return _wrong_total(position, numbers, conflict)
    culprit = numbers[_shortest_start([], numbers, conflict) - 1]
    names = words.named_numbers(position, needed(nearest_first(numbers, culprit), conflict))
    return f"{names} conflict: no layout of mines satisfies them together"


def _wrong_total(position: Position, numbers: list[Cell], conflict: Enough) -> str:
    """A total can conflict with thousands of numbers at once, and only a few can be named."""
    numbers = numbers[: _shortest_start([], numbers, conflict)]
    if len(numbers) <= MOST_SIFTED:
        numbers = needed(numbers, conflict)
    names = words.named_numbers(position, numbers)
    return f"a total of {words.counted(position.mines, 'mine')} conflicts with {names}"
