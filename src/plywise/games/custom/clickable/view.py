"""What the page needs to draw a game's board and to turn clicks into its moves."""

import math
import random
from collections.abc import Mapping, Sequence
from contextlib import suppress
from numbers import Real
from statistics import fmean
from weakref import WeakKeyDictionary

import numpy as np

from plywise.base.notation import Notation
from plywise.errors import PlywiseError, RulesError
from plywise.game import CHANCE, Game, Json
from plywise.games.custom import literals, protocol
from plywise.games.custom.blame import blaming_rules
from plywise.games.custom.clickable import gestures, layout
from plywise.games.custom.clickable.gestures import Gesture
from plywise.games.custom.clickable.layout import Cell, Marks
from plywise.games.custom.clickable.pieces import MOSTLY, Pieces, Ply, changes

SAMPLED_PLIES, LONGEST_GAME = 300, 150
MOST_MOVES = 5000
"""A position with more keeps its buttons, since each move must be played to see what it changes."""

_boards: WeakKeyDictionary[Notation[Game], "_Board | None"] = WeakKeyDictionary()


def clickable_view(notation: Notation[Game], position: Game) -> Json:
    """The plain view, and if the game has cells, a `board` and the gesture of each move."""
    view = Notation.view(notation, position)
    if notation not in _boards:
        _boards[notation] = _Board.survey(notation)
    board = _boards[notation]
    if board and (marks := board.marks(notation, position)):
        numbers = {cell: number for number, cell in enumerate(marks)}
        view["board"] = board.picture(notation, position, marks)
        for entry, found in zip(
            view["moves"], board.moves(notation, position, marks), strict=False
        ):
            gesture, changed = found
            entry["changes"] = {
                str(numbers[cell]): changed[cell] for cell in changed if cell in numbers
            }
            if gesture and numbers.keys() >= set(gesture.path):
                entry["path"] = [numbers[cell] for cell in gesture.path]
                entry["via"] = [numbers[cell] for cell in gesture.via]
                entry["unordered"] = gesture.unordered
        shown = {
            *marks.values(),
            *(mark for entry in view["moves"] for mark in entry.get("changes", {}).values()),
        }
        pieces = (mark for mark in sorted(shown) if not board.pieces.is_empty(mark))
        view["board"]["pieces"] = {mark: board.pieces.look(mark) for mark in pieces}
    return view


class _Board:
    """What some random games have shown of a game's board. It holds no notation, to let that go."""

    def __init__(self, printed: layout.Layout | None, plies: list[Ply], hooked: bool) -> None:
        self.layout = printed
        self.pieces = Pieces(plies)
        self.coordinates = gestures.find_coordinates(plies, self.pieces)
        self.names_too_little = 2 * sum(map(self._names_too_little, plies)) > len(plies)
        """Whether moves name only a piece, its end or one cell of it, and gestures need more."""
        found = [self._inferred(ply) for ply in plies]
        moved = [one for ply, one in zip(plies, found, strict=True) if ply.before != ply.after]
        self.clickable = hooked or sum(map(bool, moved)) >= MOSTLY * len(moved)
        self.drops = self.clickable and gestures.falls(plies, found, self.pieces)
        if self.drops and self.pieces.colours == ["dark", "light"]:
            self.pieces.colours = ["red", "yellow"]
        self.slides = 2 * sum(
            bool(one and one.path[1:] and not one.unordered) for one in moved
        ) > len(moved)
        self.lettered = any(gestures.is_algebraic(ply.move) for ply in plies)
        start = plies[0].before
        homes = [
            [row for (row, _), mark in start.items() if self.pieces.owner(mark) == side]
            for side in (0, 1)
        ]
        parities = {
            (row + column) % 2
            for (row, column), mark in start.items()
            if not self.pieces.is_empty(mark)
        }
        self.dark_parity = int(parities.pop()) if len(parities) == 1 else 1
        """Pieces that keep to one colour stand on the dark squares."""
        lead = fmean(homes[0]) - fmean(homes[1]) if all(homes) else 0
        self.nearest = int(lead < 0) if abs(lead) > 1 else None
        """The player whose pieces start at the bottom, if the players have ends."""

    @staticmethod
    def survey(notation: Notation[Game]) -> "_Board | None":
        played = _random_plies(notation)
        start = notation.own_position(notation.start())
        printed = None
        if played and _own_cells(start) is None:
            printed = layout.infer([_text(notation, one) for ply in played for one in ply[::2]])
            if printed is None:
                return None
        plies = []
        for position, move, after in played:
            before, later = (_marks(printed, notation, one) for one in (position, after))
            if before and later and position.player != CHANCE:
                choices = len(notation.legal(position))
                plies.append(
                    Ply(position.player, notation.own_move(position, move), choices, before, later)
                )
        if all(ply.before == ply.after for ply in plies):
            return None
        board = _Board(printed, plies, protocol.has_method(start, "gesture", 1))
        is_grid = printed is None or (
            printed.rectangular and len(printed.widths) > 1 and not printed.has_blank_cells
        )
        return board if board.clickable or is_grid else None

    def marks(self, notation: Notation[Game], position: Game) -> Marks | None:
        return _marks(self.layout, notation, position)

    def _inferred(self, ply: Ply) -> Gesture | None:
        changed = changes(ply.before, ply.after)
        seen = gestures.from_changes(ply.before, changed, self.pieces, ply.player)
        named = self.coordinates.path(ply.move) if self.coordinates and changed else ()
        if seen and (
            (self.names_too_little and len(named) < len(seen.path))
            or (seen.unordered and set(named) == set(seen.path))
        ):
            return seen
        return gestures.along(named, changed) or seen

    def _names_too_little(self, ply: Ply) -> bool:
        changed = changes(ply.before, ply.after)
        seen = gestures.from_changes(ply.before, changed, self.pieces, ply.player)
        named = self.coordinates.path(ply.move) if self.coordinates else ()
        return bool(seen and len(named) < len(seen.path))

    def moves(
        self, notation: Notation[Game], position: Game, marks: Marks
    ) -> list[tuple[Gesture | None, Marks]]:
        """For each legal move, its gesture and what it changes."""
        legal, own = notation.legal(position), notation.own_position(position)
        if not self.clickable or position.player == CHANCE or len(legal) > MOST_MOVES:
            return []
        hooked = protocol.has_method(own, "gesture", 1)
        found: dict[int, Gesture] = {}
        changed: dict[int, Marks] = {}
        for move in legal:
            after = self.marks(notation, position.play(move)) or marks
            changed[move], own_move = changes(marks, after), notation.own_move(position, move)
            if hooked:
                gesture = gestures.along(_cells_from(own, "gesture", own_move), changed[move])
            else:
                gesture = self._inferred(Ply(position.player, own_move, len(legal), marks, after))
            if gesture:
                found[move] = gesture
        gestures.tell_apart(found, changed)
        return [(found.get(move), changed[move]) for move in legal]

    def picture(self, notation: Notation[Game], position: Game, marks: Marks) -> Json:
        own, printed = notation.own_position(position), self.layout
        places = [printed.drawn_at[cell] if printed else cell for cell in marks]
        top, left = (min(place[axis] for place in places) for axis in (0, 1))
        rows, columns = (printed.row_labels, printed.column_labels) if printed else ([], [])
        if self.coordinates and self.coordinates.paired and not (rows or columns):
            rows, columns = self.coordinates.labels(self.lettered)
        lit = _cells_from(own, "highlights") if protocol.has_method(own, "highlights") else []
        numbers = {cell: number for number, cell in enumerate(marks)}
        cells = [
            {
                "x": x - left,
                "y": y - top,
                "mark": mark,
                "row": _label(rows, row),
                "column": _label(columns, column),
            }
            for ((row, column), mark), (y, x) in zip(marks.items(), places, strict=True)
        ]
        return {
            "cells": cells,
            "style": self._style(places),
            "labelled": [bool(rows), bool(columns)],
            "colours": self.pieces.colours,
            "links": [[numbers[cell] for cell in link] for link in printed.links]
            if printed
            else [],
            "dark": self.dark_parity,
            "nearest": self.nearest,
            "highlights": [number for number, cell in enumerate(marks) if cell in lit],
            "captions": printed.captions(_text(notation, position)) if printed else [],
        }

    def _style(self, places: Sequence[Cell]) -> str:
        if self.drops:
            return "drop"
        if self.pieces.are_lines or (self.layout and self.layout.links):
            return "lines"
        if any(x % 1 == 0.5 for _, x in places):
            return "hexagonal"
        return (
            "checkered" if self.slides and (not self.layout or self.layout.rectangular) else "plain"
        )


def _label(labels: list[str], index: float) -> str:
    return labels[int(index)] if 0 <= index < len(labels) else f"{index + 1:g}"


def _random_plies(notation: Notation[Game]) -> list[tuple[Game, int, Game]]:
    """A fault in the rules only cuts this short. It is reported when a real game meets it."""
    rng, position, length = random.Random(0), notation.start(), 0
    played = []
    with suppress(PlywiseError):
        for _ in range(SAMPLED_PLIES):
            if not (legal := notation.legal(position)) or length == LONGEST_GAME:
                position, length = notation.start(), 0
                continue
            move = rng.choice(legal)
            after = position.play(move)
            _text(notation, after)
            played.append((position, move, after))
            position, length = after, length + 1
    return played


def _marks(printed: layout.Layout | None, notation: Notation[Game], position: Game) -> Marks | None:
    if printed:
        return printed.read(_text(notation, position))
    return _own_cells(notation.own_position(position))


def _text(notation: Notation[Game], position: Game) -> list[str]:
    """The game's own text, or if it has none, the first field that looks like a board."""
    own = notation.own_position(position)
    if not any("__str__" in vars(base) for base in type(own).__mro__[:-1]):
        for value in literals.fields_of(own).values():
            if rows := _as_rows(value.tolist() if isinstance(value, np.ndarray) else value):
                return [" ".join("".join(str(cell).split()) or "." for cell in row) for row in rows]
    return notation.diagram(position)


def _as_rows(value: object) -> Sequence[Sequence[object]] | None:
    """Rows of one length, or a flat sequence whose length is a square."""
    if not isinstance(value, tuple | list | str) or len(value) < 2:
        return None
    if not isinstance(value, str) and all(isinstance(row, tuple | list | str) for row in value):
        if len(set(map(len, value))) == 1 and len(value[0]) > 1:
            return value
    side = math.isqrt(len(value))
    if side >= 3 and side * side == len(value):
        return [value[start : start + side] for start in range(0, len(value), side)]
    return None


def _is_cell(cell: object) -> bool:
    return (
        isinstance(cell, tuple | list)
        and len(cell) == 2
        and all(isinstance(part, Real) and math.isfinite(part) for part in cell)
    )


def _own_cells(own: object) -> Marks | None:
    """A method `cells` that gives something else is the game's own business, and no hook."""
    if not protocol.has_method(own, "cells"):
        return None
    with blaming_rules():
        cells = own.cells()  # type: ignore[attr-defined]
    if not (
        isinstance(cells, Mapping)
        and 0 < len(cells) <= layout.MAX_CELLS
        and all(map(_is_cell, cells))
    ):
        return None
    return {(float(row), float(column)): str(mark).strip() for (row, column), mark in cells.items()}


def _cells_from(own: object, hook: str, *arguments: object) -> list[Cell]:
    with blaming_rules():
        given = getattr(own, hook)(*arguments)
        cells = (
            [given]
            if _is_cell(given)
            else list(given)
            if hasattr(given, "__iter__")
            else [given] * (given is not None)
        )
    if not all(map(_is_cell, cells)):
        raise RulesError(f"{hook}() must give a list of (row, column) pairs, not {given!r:.80}")
    return [(float(row), float(column)) for row, column in cells]
