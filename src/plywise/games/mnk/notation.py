"""m,n,k positions and moves as text: `X.O/.X./...`, and `b2` with `a1` at the bottom left."""

import re
from string import ascii_lowercase

import numpy as np

from plywise import text as texts
from plywise.base.entry import Variant
from plywise.base.notation import Notation
from plywise.errors import (
    IllegalMoveError,
    InputError,
    LimitError,
    MalformedMoveError,
    MoveError,
    PositionError,
)
from plywise.game import Json
from plywise.games.mnk import RULES, move_list
from plywise.games.mnk.bitboards import holds
from plywise.games.mnk.geometry import FREESTYLE, MAX_SIDE, RENJU, Geometry, geometry_of
from plywise.games.mnk.rules import (
    GOMOKU_K,
    GOMOKU_SIDE,
    TICTACTOE_SIZE,
    Position,
    empty_board,
    set_up,
)

DEFAULT_SIZE = (4, 4, 3)
"""Of `mnk` with nothing after it."""
EMPTY = "."
STYLES = {"X": "bold bright_red", "O": "bold bright_cyan", EMPTY: "dim"}
FORBIDDEN = "[yellow]×[/]"

_SIZE = re.compile(r"([0-9]{1,9})[,x×]([0-9]{1,9})[,x×]([0-9]{1,9})")
_GOMOKU_SIZE = re.compile(r"([0-9]{1,9})(?:[x×]([0-9]{1,9}))?")
_ROW_END = re.compile(r"\s*[/\n]\s*")
_ITEM = re.compile(r"[1-9][0-9]?|\S")
_MOVE = re.compile(r"([a-z]) ?([0-9]{1,4})")


class MnkNotation(Notation[Position]):
    sides = ("X", "O")

    def __init__(self, game: Variant) -> None:
        super().__init__(game)
        self.geometry = _geometry(game)
        centre = int(self.geometry.centrality.argmax())
        self.move_example = cell_name(self.geometry, centre)

    def start(self) -> Position:
        return empty_board(self.geometry)

    def parse(self, text: str) -> Position:
        if move_list.is_move_list(text, self.geometry.rows):
            return self._after_moves(text)
        marks = self._read_marks(text)
        crosses, noughts = ([c for c, mark in enumerate(marks) if mark == side] for side in "XO")
        if len(crosses) - len(noughts) not in (0, 1):
            raise PositionError(
                f"the board has {len(crosses)} X and {len(noughts)} O; "
                "X starts, so it must have as many stones as O or one more"
            )
        player = len(crosses) - len(noughts)
        mine, theirs = (noughts, crosses) if player else (crosses, noughts)
        if lines := complete_lines(self.geometry, marks):
            last = _winning_move(lines, marks, "OX"[player])
            theirs.sort(key=lambda cell: cell == last)
        elif self.geometry.rule == RENJU and complete_lines(self.geometry, marks, overlines=True):
            raise PositionError("X has more than five in a row, which renju forbids")
        return set_up(self.geometry, mine, theirs, player)

    def _after_moves(self, text: str) -> Position:
        position = self.start()
        for number, name in enumerate(move_list.cell_names(text), 1):
            try:
                position = position.play(self.parse_move(position, name))
            except MoveError as error:
                raise PositionError(f"move {number}: {error}") from None
        if position == self.start():
            raise PositionError(f"{texts.quoted(text)} holds neither a board nor a move")
        return position

    def _read_marks(self, text: str) -> str:
        height, width = self.geometry.rows, self.geometry.columns
        rows = _ROW_END.split(text.strip().removesuffix("/").rstrip(), height)
        if len(rows) != height:
            found = len(rows) if len(rows) < height else "more"
            raise PositionError(
                f"{self.game.name} needs {height} rows separated by '/', from the top down, "
                f"and {texts.quoted(text)} has {found}; or list the moves, such as "
                f"{self.move_example}"
            )
        return "".join(_read_row(row, number, width) for number, row in enumerate(rows, 1))

    def format(self, position: Position) -> str:
        return "/".join(self.diagram(position))

    def check(self, position: Position) -> None:
        if position.geometry != self.geometry or self.parse(self.format(position)) != position:
            raise PositionError("no game reaches this position; build positions with play()")

    def name(self, position: Position, move: int) -> str:
        return cell_name(self.geometry, move)

    def parse_move(self, position: Position, text: str) -> int:
        wanted = texts.one_line(text).lower()
        found = _MOVE.fullmatch(wanted)
        if not found:
            raise MalformedMoveError(
                f"{texts.quoted(text)} is not a move: "
                f"write a column's letter and a row's number, such as {self.move_example}"
            )
        rows, columns = self.geometry.rows, self.geometry.columns
        row, column = rows - int(found[2]), ascii_lowercase.index(found[1])
        if not (0 <= row < rows and column < columns):
            corner = cell_name(self.geometry, columns - 1)
            raise IllegalMoveError(f"{wanted} is off the board, which runs from a1 to {corner}")
        if position.outcome() is not None:
            raise IllegalMoveError(f"{wanted} cannot be played: the game is over")
        cell = row * columns + column
        if (mark := marks_of(position)[cell]) != EMPTY:
            raise IllegalMoveError(f"{wanted} is already taken by {mark}; choose an empty cell")
        if foul := position.foul(cell):
            raise IllegalMoveError(f"{wanted} is forbidden to X in renju: it makes {foul}")
        return cell

    def ending(self, position: Position) -> str:
        if position.lost:
            return f"{self.geometry.k} in a row"
        return "X has only forbidden moves" if position.empty else "full board"

    def diagram(self, position: Position) -> list[str]:
        marks, width = marks_of(position), self.geometry.columns
        return [marks[start : start + width] for start in range(0, len(marks), width)]

    def render(self, position: Position, side: int = 0) -> str:
        rows, columns = self.geometry.rows, self.geometry.columns
        winning, forbidden = winning_cells(position), forbidden_cells(position)
        styled = [
            f"[{STYLES[mark]}{' reverse' if cell in winning else ''}]{mark}[/]"
            for cell, mark in enumerate(marks_of(position))
        ]
        for cell in forbidden:
            styled[cell] = FORBIDDEN
        board = [
            f"{rows - row:2} " + " ".join(styled[row * columns : (row + 1) * columns])
            for row in range(rows)
        ]
        return "\n".join([*board, "   " + " ".join(ascii_lowercase[:columns])])

    def view(self, position: Position) -> Json:
        moves = [self._place(move) for move in self.legal(position)]
        return {
            "rows": self.geometry.rows,
            "columns": self.geometry.columns,
            "k": self.geometry.k,
            "rule": RULES[self.geometry.rule],
            "forbidden": [cell_name(self.geometry, cell) for cell in forbidden_cells(position)],
            "cells": [list(row) for row in self.diagram(position)],
            "turn": position.player,
            "line": [list(divmod(cell, self.geometry.columns)) for cell in winning_cells(position)],
            "moves": moves,
        }

    def _place(self, move: int) -> Json:
        name = cell_name(self.geometry, move)
        row, column = divmod(move, self.geometry.columns)
        return {"move": name, "label": name, "row": row, "column": column}


def cell_name(geometry: Geometry, cell: int) -> str:
    row, column = divmod(cell, geometry.columns)
    return f"{ascii_lowercase[column]}{geometry.rows - row}"


def marks_of(position: Position) -> str:
    """An X, an O or a dot for each cell."""
    return "".join("XO."[position.owner(cell)] for cell in range(position.geometry.cells))


def complete_lines(geometry: Geometry, marks: str, overlines: bool = False) -> list[list[int]]:
    """The lines that win. With `overlines`, all that one player has filled."""
    board = np.array([*marks, EMPTY])  # NO_CELL indexes the last item.
    full = np.zeros(geometry.lines, np.bool_)
    for player, mark in enumerate("XO"):
        filled = (board[geometry.line_cells] == mark).all(axis=1)
        if geometry.needs_exactly_k(player) and not overlines:
            filled &= (board[geometry.line_flanks] != mark).all(axis=1)
        full |= filled
    lines: list[list[int]] = geometry.line_cells[full].tolist()
    return lines


def forbidden_cells(position: Position) -> list[int]:
    forbidden = position.forbidden()
    return (
        [] if position.lost else [c for c in range(position.geometry.cells) if holds(forbidden, c)]
    )


def winning_cells(position: Position) -> list[int]:
    lines = complete_lines(position.geometry, marks_of(position)) if position.lost else []
    return sorted({cell for line in lines for cell in line})


def _geometry(game: Variant) -> Geometry:
    if game.entry.name == "gomoku":
        return _gomoku_geometry(game.argument)
    if not game.argument:
        return geometry_of(*(TICTACTOE_SIZE if game.entry.name == "tictactoe" else DEFAULT_SIZE))
    if not (found := _SIZE.fullmatch(game.argument)):
        given = texts.quoted(game.argument)
        raise InputError(f"write mnk:ROWS,COLUMNS,K, as in mnk:4,4,3, not {given}")
    rows, columns, k = map(int, found.groups())
    _check_size(rows, columns, 1)
    if not 1 <= k <= max(rows, columns):
        raise InputError(f"k must be from 1 to {max(rows, columns)} on {rows}×{columns}, not {k}")
    return geometry_of(rows, columns, k)


def _gomoku_geometry(argument: str) -> Geometry:
    """From a size, a rule, or both."""
    words = re.split("[,:]", argument) if argument else []
    rules = sorted({word for word in words if word in RULES})
    if len(rules) > 1:
        raise InputError(f"a game has one rule, not both {rules[0]} and {rules[1]}")
    size = "x".join(word for word in words if word not in RULES) or str(GOMOKU_SIDE)
    if not (found := _GOMOKU_SIZE.fullmatch(size)):
        raise InputError(
            f"write gomoku:SIZE, as in gomoku:20, or add a rule ({', '.join(RULES)}) "
            f"as in gomoku:15,renju, not {texts.quoted(argument)}"
        )
    rows, columns = int(found[1]), int(found[2] or found[1])
    _check_size(rows, columns, GOMOKU_K)
    return geometry_of(rows, columns, GOMOKU_K, RULES.index(rules[0]) if rules else FREESTYLE)


def _check_size(rows: int, columns: int, least: int) -> None:
    if max(rows, columns) > MAX_SIDE:
        raise LimitError(f"a board is at most {MAX_SIDE}×{MAX_SIDE}, not {rows}×{columns}")
    if min(rows, columns) < least:
        raise InputError(f"a board is at least {least}×{least}, not {rows}×{columns}")


def _read_row(row: str, number: int, width: int) -> str:
    marks = ""
    for found in _ITEM.finditer(row):
        item = found[0].upper()
        if item in STYLES:
            marks += item
        elif item.isascii() and item.isdigit() and item != "0":
            marks += EMPTY * int(item)
        else:
            raise PositionError(
                f"row {number} has {found[0]!r}; write X, O (the letter), and '.' for an empty cell"
            )
        if len(marks) > width:
            raise PositionError(f"row {number}, {texts.quoted(row)}, has more than {width} cells")
    if len(marks) < width:
        raise PositionError(
            f"row {number}, {texts.quoted(row)}, has {len(marks)} cells and needs {width}"
        )
    return marks


def _winning_move(lines: list[list[int]], marks: str, last_mover: str) -> int:
    """A cell on which the last move can have made all the lines at once."""
    winners = {marks[line[0]] for line in lines}
    if len(winners) == 2:
        raise PositionError("both X and O have a line, but the game ends at the first")
    if last_mover not in winners:
        raise PositionError(f"{last_mover} has moved after {winners.pop()} had already won")
    shared = set.intersection(*map(set, lines))
    if not shared:
        raise PositionError(f"{last_mover} has lines that no single last move can have completed")
    return min(shared)
