"""Minesweeper's positions as text, files and views."""

from collections.abc import Sequence

from plywise import text as texts
from plywise.base.notation import Notation
from plywise.errors import PositionError
from plywise.game import Json, Result
from plywise.games.minesweeper import display, grids, words
from plywise.games.minesweeper.conflicts import odds_of
from plywise.games.minesweeper.rules import (
    BURIED,
    COVERED,
    DIGITS,
    FLAG,
    HIDDEN_SYMBOLS,
    Position,
    Size,
)

WON = Result(1.0, "every safe cell is open")


class MinesweeperNotation(Notation[Position]):
    sides = ("Player",)
    move_example = "ROW COLUMN, as in 3 5"

    def start(self) -> Position:
        return Position.covered(Size.parse(self.game.option({}, "size")))

    def parse(self, text: str) -> Position:
        position = grids.parse(text)
        if position.count(BURIED):
            _check_layout(position)
        elif not position.untouched:
            odds_of(position)
        return position

    def format(self, position: Position) -> str:
        return grids.one_line(position)

    def read_file(self, data: bytes) -> Position:
        return grids.parse_mbf(data) if grids.is_mbf(data) else self.parse(texts.decode(data))

    def write_file(self, position: Position, suffix: str) -> bytes:
        """A .mine or .mbf file, or for any other suffix a text grid."""
        if suffix.lower() != ".mbf":
            return (grids.as_mine if suffix.lower() == ".mine" else grids.as_text)(
                position
            ).encode()
        return grids.as_mbf(position.marked(odds_of(position).mines, BURIED))

    def successors(self, position: Position) -> list[Json]:
        """Every cell that can be opened. Nobody knows the position after it."""
        cells = [] if position.cleared else position.cells(HIDDEN_SYMBOLS)
        return [{"move": list(cell), "position": None} for cell in cells]

    def result(self, position: Position, history: Sequence[Position] = ()) -> Result | None:
        return WON if position.cleared else None

    def diagram(self, position: Position) -> list[str]:
        return [row.replace(BURIED, COVERED) for row in position.grid]

    def render(self, position: Position, side: int = 0) -> str:
        return display.draw(self.diagram(position))

    def view(self, position: Position) -> Json:
        size = position.size
        return {
            "rows": size.rows,
            "columns": size.columns,
            "mines": size.mines,
            "mines_left": size.mines - position.count(FLAG),
            "cells": self.diagram(position),
        }


def _check_layout(position: Position) -> None:
    size = position.size
    for number in position.cells(DIGITS):
        mines = sum(position[cell] == BURIED for cell in size.neighbours(number))
        if mines != int(position[number]):
            name = words.named_numbers(position, [number])
            raise PositionError(f"impossible layout: {name} touches {words.counted(mines, 'mine')}")
