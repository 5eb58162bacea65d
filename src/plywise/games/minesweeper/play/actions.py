"""What a player can do to a cell, and how that is typed and stored."""

import re
from typing import NamedTuple

from plywise import text as texts
from plywise.errors import IllegalMoveError, MalformedMoveError
from plywise.games.minesweeper.rules import Cell, Size, label

OPEN, CHORD, FLAG, QUESTION, CLEAR = VERBS = ("open", "chord", "flag", "question", "clear")

_SHORT = {"": OPEN, "o": OPEN, "c": CHORD, "f": FLAG, "?": QUESTION, "unflag": CLEAR}
_ACTION = re.compile(
    r"([a-z]*|\?) ?[(\[]? ?(-?[0-9]{1,9})(?: ?, ?| )(-?[0-9]{1,9}) ?[)\]]?"
    r"(?: ?@ ?([0-9]{1,9}(?:\.[0-9]{1,20})?))?"
)


class IdleActionError(IllegalMoveError):
    """A click that changes nothing. Players make them all the time, so a record may hold them."""


class Action(NamedTuple):
    verb: str
    cell: Cell
    seconds: float | None = None
    """On the game's timer."""

    def __str__(self) -> str:
        stamp = "" if self.seconds is None else f" @{self.seconds:.3f}".removesuffix("0")
        return f"{self.verb} {self.cell[0]},{self.cell[1]}{stamp}"

    @property
    def label(self) -> str:
        return f"{self.verb} {label(self.cell)}"


def parse_action(text: str, size: Size) -> Action:
    found = _ACTION.fullmatch(texts.one_line(text).lower())
    verb = found and _SHORT.get(found[1], found[1])
    if not found or verb not in VERBS:
        raise MalformedMoveError(
            f"{texts.quoted(text)} is no move: give a row and a column, as in '3 5', "
            "after flag, question, clear or chord if you do not mean to open the cell"
        )
    cell = int(found[2]), int(found[3])
    if not (0 <= cell[0] < size.rows and 0 <= cell[1] < size.columns):
        raise IllegalMoveError(
            f"{label(cell)} is off the board: rows run from 0 to {size.rows - 1}, "
            f"and columns from 0 to {size.columns - 1}"
        )
    return Action(str(verb), cell, None if found[4] is None else float(found[4]))
