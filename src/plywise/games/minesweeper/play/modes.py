"""Where each way of playing puts the mines."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from plywise import jit
from plywise.base.entry import Variant
from plywise.errors import InputError, LimitError, MoveError
from plywise.games.minesweeper.conflicts import odds_of
from plywise.games.minesweeper.play.minefield import Minefield
from plywise.games.minesweeper.rules import BURIED, HIDDEN_SYMBOLS, Cell, Position, Size, label
from plywise.games.minesweeper.solver import solver_for

CLASSIC, NO_GUESS, FAIR = "classic", "no-guess", "fair"

OPENING_INSET = 3
"""An opening wins most often this far in from a corner; a merely safe click, in the corner."""
NEARBY = (8, 4, 2)
"""Past the work limit, only the mines this near to a guess are moved."""


@dataclass(frozen=True)
class Terms:
    """How a game is set up."""

    size: Size
    first_click: str
    mode: str

    @classmethod
    def of(cls, game: Variant, options: Mapping[str, object], size: Size | None = None) -> Self:
        """A position's own size overrides the option."""
        size = size or Size.parse(game.option(options, "size"))
        mode = game.option(options, "mode")
        first_click = "opening" if mode == NO_GUESS else game.option(options, "first_click")
        return cls(size, first_click, mode)

    @property
    def opening(self) -> bool:
        return self.first_click == "opening"

    def check_room(self) -> None:
        """Refuses a board on which some first click could not be spared."""
        size = self.size
        spared = min(size.rows, 3) * min(size.columns, 3) if self.opening else 1
        most = size.rows * size.columns - spared
        if size.mines > most:
            other = self.opening and self.mode != NO_GUESS and size.mines < most + spared
            raise InputError(
                f"{size} leaves no room for {'an opening' if self.opening else 'a first click'}: "
                f"use at most {most:,} mines" + (", or a safe first click" if other else "")
            )

    def best_first_click(self) -> Cell:
        if not self.opening:
            return 0, 0
        inset = OPENING_INSET if min(self.size.rows, self.size.columns) > 9 else OPENING_INSET - 1
        return min(inset, (self.size.rows - 1) // 2), min(inset, (self.size.columns - 1) // 2)


def deal(terms: Terms, first: Cell, seed: int) -> Minefield:
    """The mines of a new game, laid at its first click."""
    solver, mines = solver_for(Position.covered(terms.size)), terms.size.mines
    if terms.mode != NO_GUESS:
        return Minefield(solver.deal(mines, first, terms.opening, seed))
    mined = solver.deal_solvable(mines, first, seed)
    if mined is None:
        raise MoveError(
            f"no {terms.size} board was found that can be cleared from {label(first)} without a "
            "guess; use fewer mines"
        )
    return Minefield(mined)


def behind(position: Position, seed: int) -> Minefield:
    """The mines of a game that starts from a position: its own, or any that fit."""
    if position.count(BURIED):
        return Minefield(np.array([[symbol == BURIED for symbol in row] for row in position.grid]))
    mined = solver_for(position).draw(position, {}, seed)
    if mined is None:
        raise LimitError("this position is past the work limit, so no layout can be drawn for it")
    return Minefield(mined)


def spare(
    position: Position, field: Minefield, guess: Sequence[Cell], seed: int
) -> Minefield | None:
    """For fair mode: a layout in which a forced guess succeeds. None if it deserves none."""
    odds = odds_of(position)
    if odds.safe:
        return None
    solver, known = solver_for(position), dict.fromkeys(guess, False)
    seed = jit.hash_of((position.count(HIDDEN_SYMBOLS), *guess), seed)
    mined = solver.draw(position, known, seed)
    for reach in () if odds.exact else NEARBY:
        if mined is None:
            far = {
                cell: bool(field.mined[cell])
                for cell in position.cells(HIDDEN_SYMBOLS)
                if max(abs(cell[0] - guess[0][0]), abs(cell[1] - guess[0][1])) > reach
            }
            mined = solver.draw(position, far | known, seed)
    return None if mined is None else Minefield(mined)
