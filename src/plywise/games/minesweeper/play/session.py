"""A game of Minesweeper in progress."""

import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from plywise.base import record
from plywise.base.session import RESIGN, Session, Step
from plywise.errors import InputError, MoveError
from plywise.game import Json, Result
from plywise.games.minesweeper import display, words
from plywise.games.minesweeper.conflicts import odds_of
from plywise.games.minesweeper.play import actions, modes
from plywise.games.minesweeper.play.actions import Action, IdleActionError, parse_action
from plywise.games.minesweeper.play.figures import Figures
from plywise.games.minesweeper.play.minefield import Minefield, nearby
from plywise.games.minesweeper.rules import (
    BURIED,
    COVERED,
    DIGITS,
    FLAG,
    HIDDEN_SYMBOLS,
    QUESTION,
    Cell,
    Position,
    as_json,
    label,
)
from plywise.games.minesweeper.solver import cells_where
from plywise.jit import Array

LOST = Result(-1.0, "a mine was opened")

_TIMED_RESIGNATION = re.compile(rf"{RESIGN} ?@ ?([0-9]{{1,9}}(?:\.[0-9]{{1,20}})?)", re.IGNORECASE)
_MARKS = {actions.FLAG: FLAG, actions.QUESTION: QUESTION, actions.CLEAR: COVERED}


class MinesweeperSession(Session):
    help = (
        "Rows and columns count from 0. 3 5 opens a cell, f 3 5 flags it and ? 3 5 marks it "
        "(again to clear); c 3 5 opens all round a number that has its flags."
    )
    position: Position

    def _begin(self) -> None:
        start = None if self.start is None else self.notation.read(self.start)
        self.terms = modes.Terms.of(self.game, self.options, start and start.size)
        start = start or Position.covered(self.terms.size)
        self.field: Minefield | None = None
        """None until the first click, if the game starts from nothing."""
        if start.untouched and not start.count(BURIED):
            self.terms.check_room()
        elif self.terms.mode == modes.NO_GUESS:
            raise InputError(
                "a no-guess game lays its own mines, so it cannot start from a position"
            )
        else:
            self.field = modes.behind(start, self.seed)
        self._cells = [list(row) for row in self.notation.diagram(start)]
        self._publish()
        self._opened_at_start = self._opened()
        self.played: list[Action] = []
        self.exploded: list[Cell] = []
        self.seconds = 0.0
        """On the timer, at the last action."""
        self._last_acted: float | None = None

    def _publish(self) -> None:
        grid = tuple("".join(row).replace(QUESTION, COVERED) for row in self._cells)
        self.position = Position(grid, self.terms.size.mines)

    def _symbol(self, cell: Cell) -> str:
        return self._cells[cell[0]][cell[1]]

    def _is_open(self, cell: Cell) -> bool:
        return self._symbol(cell) in DIGITS

    def _opened(self) -> Array:
        return np.array([[symbol in DIGITS for symbol in row] for row in self._cells])

    @property
    def turn(self) -> int:
        return 0

    def result(self) -> Result | None:
        return self._conceded or (LOST if self.exploded else self.notation.result(self.position))

    def concede(self, loser: int | None, reason: str) -> None:
        """There is no opponent who could lose instead."""
        super().concede(None if loser is None else 0, reason)

    def legal(self) -> list[str]:
        if self.result():
            return []
        verbs = (actions.OPEN, actions.FLAG, actions.QUESTION)
        legal = [Action(verb, cell) for cell in self.position.cells(COVERED) for verb in verbs]
        legal += [Action(actions.CLEAR, cell) for cell in self.position.cells(FLAG)]
        return [
            str(action) for action in legal + [Action(actions.CHORD, c) for c in self._chords()]
        ]

    def understood(self, text: str) -> Action:
        """To open a number is to chord it."""
        action = parse_action(text, self.terms.size)
        chords = action.verb == actions.OPEN and self._is_open(action.cell)
        return action._replace(verb=actions.CHORD) if chords else action

    @property
    def timer(self) -> float | None:
        """The seconds at the last action, or None before the first cell is opened."""
        return None if self._last_acted is None else self.seconds

    def stamped(self, action: str, seconds: float) -> str:
        """The action as taken at that time on the timer, or later if it says so itself."""
        if action.lower().startswith(RESIGN):
            return f"{RESIGN} @{seconds:.2f}"
        try:
            parsed = parse_action(action, self.terms.size)
        except MoveError:
            return action
        return str(parsed._replace(seconds=max(round(seconds, 2), parsed.seconds or 0.0)))

    def apply(self, action: str) -> None:
        """A resignation may carry a time too."""
        resigned = _TIMED_RESIGNATION.fullmatch(action.strip())
        super().apply(RESIGN if resigned else action)
        if resigned:
            self._time(float(resigned[1]), starts=False)
            self.steps[-1] = replace(self.steps[-1], action=f"{RESIGN} @{self.seconds:.2f}")

    def _act(self, action: str) -> None:
        verb, cell, stamp = self.understood(action)
        if verb in _MARKS:
            self._mark(cell, _MARKS[verb])
        else:
            self._open(self.targets(verb, cell))
        self._publish()
        self._time(stamp, starts=verb not in _MARKS)
        self.played.append(Action(verb, cell, self.seconds))
        self.steps.append(Step(0, str(self.played[-1]), self.played[-1].label))

    def _time(self, stamp: float | None, starts: bool) -> None:
        """The timer starts when the first cell is opened, and never runs backwards."""
        now = time.monotonic()
        if self._last_acted is not None:
            stamp = round(self.seconds + now - self._last_acted, 2) if stamp is None else stamp
            self.seconds = max(self.seconds, round(stamp, 3))
        if starts or self._last_acted is not None:
            self._last_acted = now

    def _mark(self, cell: Cell, mark: str) -> None:
        if self._is_open(cell):
            raise IdleActionError(f"{label(cell)} is open, so it takes no mark")
        if mark == self._symbol(cell) == COVERED:
            raise IdleActionError(f"{label(cell)} has no mark to clear")
        self.events = []
        self._cells[cell[0]][cell[1]] = COVERED if self._symbol(cell) == mark else mark

    def targets(self, verb: str, cell: Cell) -> list[Cell]:
        """The cells that a click or a chord would open before any flood."""
        if verb == actions.OPEN:
            if self._symbol(cell) == FLAG:
                raise IdleActionError(f"{label(cell)} is flagged; clear the flag to open it")
            return [cell]
        if not self._is_open(cell):
            raise IdleActionError(f"{label(cell)} is hidden; a chord needs an open number")
        near, name = self.terms.size.neighbours(cell), words.named_numbers(self.position, [cell])
        flags = sum(self._symbol(other) == FLAG for other in near)
        targets = [other for other in near if self._symbol(other) in COVERED + QUESTION]
        if not targets:
            raise IdleActionError(f"{name} is open, and has nothing left to open round it")
        if flags != int(self._symbol(cell)):
            raise IdleActionError(
                f"{name} is open, and has {words.counted(flags, 'flag')} round it; "
                f"a chord needs {self._symbol(cell)}"
            )
        return targets

    def _chords(self) -> list[Cell]:
        symbols = np.array(self._cells)
        flags = nearby(symbols == FLAG)
        covered = nearby((symbols == COVERED) | (symbols == QUESTION))
        return cells_where((symbols == flags.astype(str)) & (covered > 0))

    def _open(self, targets: list[Cell]) -> None:
        field = self.field or modes.deal(self.terms, targets[0], self.seed)
        self.events = []
        if self.terms.mode == modes.FAIR and any(field.mined[cell] for cell in targets):
            if spared := modes.spare(self.position, field, targets, self.seed):
                field = spared
                self.events.append("No cell was provably safe, so the mines moved out of your way.")
        self.field = field
        self.exploded = [cell for cell in targets if field.mined[cell]]
        if self.exploded:
            self.events.append(self._post_mortem(self.exploded[0]))
            return
        for target in targets:
            for row, column in () if self._is_open(target) else field.flood(target, self._is_open):
                self._cells[row][column] = str(field.numbers[row, column])

    def _post_mortem(self, cell: Cell) -> str:
        odds = odds_of(self.position)
        if odds.safety(cell) == 0.0:
            return f"{label(cell)} was provably a mine."
        chance = f"{label(cell)} was {words.percent(odds.safety(cell))} safe"
        if odds.safe:
            return f"{chance}, a needless guess: {label(odds.safe[0])} was provably safe."
        safest = words.percent(1.0 - float(np.nanmin(odds.risk)))
        return f"{chance}, and no cell was provably safe; the safest was {safest} safe."

    def figures(self) -> Figures:
        """They give away something of the layout, so they are for the end of a game."""
        if self.field is None:
            return Figures(self.seconds, 0, 0, len(self.played))
        bbbv = self.field.clicks_left(self._opened_at_start)
        solved = bbbv - self.field.clicks_left(self._opened())
        return Figures(self.seconds, bbbv, solved, len(self.played))

    def _wrong_flags(self, field: Minefield) -> list[Cell]:
        return [cell for cell in self.position.cells(FLAG) if not field.mined[cell]]

    def render(self, side: int = 0) -> str:
        grid = [row.copy() for row in self._cells]
        if not (self.result() and self.field):
            left = self.terms.size.mines - self.position.count(FLAG)
            return f"{display.draw(list(map(''.join, grid)))}\nMines left: {left:,}"
        marks = {cell: BURIED for cell in self.field.mines if self._symbol(cell) != FLAG}
        marks |= dict.fromkeys(self._wrong_flags(self.field), display.WRONG_FLAG)
        marks |= dict.fromkeys(self.exploded, display.EXPLODED)
        for (row, column), mark in marks.items():
            grid[row][column] = mark
        return f"{display.draw(list(map(''.join, grid)))}\n{self.figures()}"

    def view(self) -> Json:
        result = self.result()
        ongoing = "ready" if self.position.untouched else "playing"
        view = self.notation.view(self.position) | {
            "cells": ["".join(row) for row in self._cells],
            "state": ongoing if result is None else "won" if result.score > 0 else "lost",
            "mode": self.terms.mode,
            "first_click": self.terms.first_click,
            "seconds": self.seconds,
            "chords": [] if result else as_json(self._chords()),
            "last": list(self.played[-1].cell) if self.played else None,
        }
        if result:
            view["layout"] = as_json(self.field.mines if self.field else ())
            view["wrong_flags"] = as_json(self._wrong_flags(self.field) if self.field else ())
            view["exploded"] = as_json(self.exploded)
            view["figures"] = self.figures().to_json()
        return view

    def layout(self) -> str | None:
        """The board with all its mines, as a position from which it can be played again."""
        if not (self.result() and self.field):
            return None
        buried = Position.covered(self.terms.size).marked(self.field.mines, BURIED)
        return self.notation.format(buried)

    def same_board(self) -> tuple[str, dict[str, str]] | None:
        """The start and options of a new game with these very mines, wherever its first click."""
        if not (self.result() and self.field):
            return None
        start = self.notation.read(self.start) if self.start else Position.covered(self.terms.size)
        hidden = start.marked(start.cells(HIDDEN_SYMBOLS), COVERED)
        options = {"first_click": self.terms.first_click, "mode": modes.CLASSIC}
        return self.notation.format(hidden.marked(self.field.mines, BURIED)), options

    def record(self, players: Sequence[str], tags: Mapping[str, str] | None = None) -> str:
        result = self.result()
        header = {
            **record.player_tags(players),
            **(tags or {}),
            "Size": str(self.terms.size),
            "First click": self.terms.first_click,
            "Mode": self.terms.mode,
            "Seed": str(self.seed),
            "Start": self.start and self.notation.format(self.notation.read(self.start)),
            "Layout": self.layout(),
            "Result": f"{result.score:g} ({result.reason})" if result else None,
            "Figures": str(self.figures()) if result else None,
        }
        return record.write(self.game.name, header, [step.action for step in self.steps])
