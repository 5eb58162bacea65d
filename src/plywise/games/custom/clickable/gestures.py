"""Which cells to click for a move: those that its value names, or else those that it changes."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import astuple, is_dataclass
from itertools import product
from numbers import Integral
from typing import NamedTuple

from plywise.games.custom.clickable.layout import Cell, Marks
from plywise.games.custom.clickable.pieces import MOSTLY, Pieces, Ply

MOST_PLACED = 4
_SQUARES = re.compile(r"(?:[a-z][0-9]{1,2}[-x:> ]*)+")


class Gesture(NamedTuple):
    path: tuple[Cell, ...]
    via: tuple[Cell, ...] = ()
    """Those of the path that the move only passes through, which need not be clicked."""
    unordered: bool = False
    """For a piece that covers several cells."""


class Coordinates(NamedTuple):
    """One way in which moves may name cells: as pairs of numbers, or by counting row after row."""

    rows: int
    columns: int
    paired: bool
    column_first: bool
    from_bottom: bool
    base: int
    leading: bool = False
    """Whether only the move's first numbers are a cell, and the rest say something else."""

    def path(self, move: Hashable) -> tuple[Cell, ...]:
        numbers = [number - self.base for number in _numbers(move)]
        numbers = numbers[: 1 + self.paired] if self.leading else numbers
        if not self.paired:
            pairs = [divmod(number, self.columns) for number in numbers]
        elif len(numbers) % 2:
            return ()
        else:
            pairs = list(zip(numbers[::2], numbers[1::2], strict=True))
            pairs = [(second, first) for first, second in pairs] if self.column_first else pairs
        if not all(0 <= row < self.rows and 0 <= column < self.columns for row, column in pairs):
            return ()
        return tuple(
            (self.rows - 1 - row if self.from_bottom else row, column) for row, column in pairs
        )

    def labels(self, lettered: bool) -> tuple[list[str], list[str]]:
        """Of the rows and the columns, as the moves call them."""
        rows = [str(row + self.base) for row in range(self.rows)]
        columns = [
            chr(ord("a") + at) if lettered else str(at + self.base) for at in range(self.columns)
        ]
        return rows[::-1] if self.from_bottom else rows, columns


def is_algebraic(move: Hashable) -> bool:
    return isinstance(move, str) and bool(_SQUARES.fullmatch(move.lower()))


def _numbers(move: object) -> Iterator[int]:
    if isinstance(move, Integral):
        yield int(move)
    elif isinstance(move, str) and is_algebraic(move):
        for letter, number in re.findall("([a-z])([0-9]+)", move.lower()):
            yield from (ord(letter) - ord("a") + 1, int(number))
    elif is_dataclass(move) and not isinstance(move, type):
        yield from _numbers(astuple(move))
    elif isinstance(move, tuple):
        for part in move:
            yield from _numbers(part)


def find_coordinates(plies: Sequence[Ply], pieces: Pieces) -> Coordinates | None:
    """The way, if any, by which each move that changes the board starts and ends where it does."""
    rows, columns = (1 + int(max(cell[axis] for cell in plies[0].before)) for axis in (0, 1))
    moved = [ply for ply in plies if ply.before != ply.after and list(_numbers(ply.move))]
    if len(moved) < MOSTLY * len(plies):
        return None
    ways = [
        Coordinates(rows, columns, *way)
        for way in product((True, False), (False, True), (False, True), (0, 1))
    ]
    for way in ways:
        if all(_fits(way.path(ply.move), ply, pieces) for ply in moved):
            return way
    leading = (way._replace(leading=True) for way in ways)
    return next((way for way in leading if _places_stones(way, moved, pieces)), None)


def _fits(path: tuple[Cell, ...], ply: Ply, pieces: Pieces) -> bool:
    """A piece may also come back to where it started, be shot at from there, or be copied."""
    if not path:
        return False
    starts, ends = (
        ply.before.get(cell) != ply.after.get(cell) or path.count(cell) > 1
        for cell in (path[0], path[-1])
    )
    return ends and (starts or pieces.owner(ply.before.get(path[0], "")) == ply.player)


def _places_stones(way: Coordinates, plies: Sequence[Ply], pieces: Pieces) -> bool:
    """Whether it names an empty cell, where the stone mostly stays: Pentago's may be turned."""
    stayed = 0
    for ply in plies:
        path = way.path(ply.move)
        if not (path and path[0] in ply.before and pieces.is_empty(ply.before[path[0]])):
            return False
        stayed += not pieces.is_empty(ply.after.get(path[0], ""))
    return 2 * stayed > len(plies)


def along(path: Sequence[Cell], changed: Marks) -> Gesture | None:
    via = tuple(cell for cell in path[1:-1] if cell not in changed and cell != path[-1])
    return Gesture(tuple(path), via) if path else None


def from_changes(before: Marks, changed: Marks, pieces: Pieces, player: int) -> Gesture | None:
    """A stone is placed, a piece goes from one cell to another, or one cell changes."""
    was = {cell: before.get(cell, "") for cell in changed}
    filled = [
        cell for cell in changed if pieces.is_empty(was[cell]) > pieces.is_empty(changed[cell])
    ]
    emptied = [
        cell for cell in changed if pieces.is_empty(was[cell]) < pieces.is_empty(changed[cell])
    ]
    replaced = [
        cell
        for cell in changed
        if not (pieces.is_empty(was[cell]) or pieces.is_empty(changed[cell]))
    ]
    sources = [cell for cell in emptied if pieces.owner(was[cell]) != 1 - player]
    ends = [cell for cell in filled + replaced if pieces.owner(changed[cell]) == player]
    ends = [cell for cell in ends if cell in filled] or ends or filled or replaced
    if pieces.are_counts:  # Only a tile that slides into the gap.
        slid = len(changed) == 2 and emptied and filled and was[emptied[0]] == changed[filled[0]]
        return Gesture((emptied[0],)) if slid else None
    if lines := [cell for cell in filled if pieces.is_line(changed[cell])]:
        return Gesture(tuple(lines), unordered=len(lines) > 1)
    if sources and len(ends) == 1:  # A peg that jumps comes from beyond the one that it takes.
        return Gesture((max(sources, key=lambda cell: math.dist(cell, ends[0])), ends[0]))
    if not sources and 0 < len(filled) <= MOST_PLACED:
        return Gesture(tuple(ends), unordered=len(ends) > 1)
    others = emptied + filled + replaced
    return Gesture((others[0],)) if len(others) == 1 else None


def tell_apart(gestures: dict[int, Gesture], changed: dict[int, Marks]) -> None:
    """Adds a click where moves with one gesture differ in one cell, such as a piece to take."""
    groups = defaultdict(list)
    for move, gesture in gestures.items():
        groups[gesture].append(move)
    for gesture, moves in groups.items():
        common = set.intersection(*(set(changed[move]) for move in moves)) | set(gesture.path)
        extra = [tuple(changed[move].keys() - common) for move in moves]
        if len(set(extra)) == len(moves) > 1 and all(len(cells) == 1 for cells in extra):
            for move, cells in zip(moves, extra, strict=True):
                gestures[move] = gesture._replace(path=gesture.path + cells)


def falls(plies: Sequence[Ply], gestures: Sequence[Gesture | None], pieces: Pieces) -> bool:
    """Whether every stone lands on the lowest empty cell of its column, as in Connect Four."""
    placed = [
        (ply.before, gesture.path[0])
        for ply, gesture in zip(plies, gestures, strict=True)
        if gesture and len(gesture.path) == 1 and pieces.is_empty(ply.before[gesture.path[0]])
    ]
    return len({row for _, (row, _) in placed}) > 1 and not any(
        pieces.is_empty(before.get((row + 1, column), "floor")) for before, (row, column) in placed
    )
