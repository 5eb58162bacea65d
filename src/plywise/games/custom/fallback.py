"""Runs work on a user's game compiled if it can be, or else interpreted, after one warning."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from plywise import jit
from plywise.base.analyst import Analyst
from plywise.base.entry import Variant
from plywise.errors import PlywiseError
from plywise.game import Analysis, Game, Request, Solution
from plywise.games.custom import blame, playout, watchdog
from plywise.games.custom.rules import Mode, UserPosition, obstacle_of
from plywise.jit.errors import Trap

T = TypeVar("T")

_RAISED_BY_RULES = (Trap, ArithmeticError, LookupError, AssertionError, ValueError)


def compiles(game: Variant, position: Game) -> bool:
    """Whether a game runs compiled. The first time, finding out compiles its rules."""
    return guarded(game, position, True, lambda compiled: compiled)


def ran_compiled(position: Game, asked: bool) -> bool:
    if isinstance(position, UserPosition):
        return asked and position.rules.mode is not Mode.INTERPRETED
    return asked and getattr(position, "interpreted", False) is not True


def guarded(
    game: Variant,
    position: Game,
    compiled: bool,
    work: Callable[[bool], T],
    seconds: float | None = None,
) -> T:
    """Calls `work(compiled)`, and again each time that the rules have to move to a slower mode.

    `seconds` is the work's time limit, after which rules that do not return are stopped.
    """
    if not isinstance(position, UserPosition):
        return work(ran_compiled(position, compiled))
    rules = position.rules
    rules.notice_edits()
    with watchdog.watching(seconds), blame.blaming_rules():
        while compiled and rules.compiles(position):
            mode = rules.mode
            try:
                return work(True)
            except jit.CompileError as error:
                rules.give_up(mode, [obstacle_of(error, position)])
            except _RAISED_BY_RULES as error:
                if mode is not Mode.DIRECT or isinstance(error, PlywiseError):
                    raise
                rules.give_up(mode, [])  # The next mode can name the line and the moves.
        if compiled:
            rules.warn_if_slow()
        return work(False)


def difference(start: Game, line: Sequence[int]) -> tuple[int, str] | None:
    """After how many moves of a line, and in what, compiled rules first differ from Python's."""
    if isinstance(start, UserPosition):
        return start.rules.difference(start, line)
    return playout.first_difference(start, line) if ran_compiled(start, True) else None


def slow_warning(position: Game) -> str | None:
    if isinstance(position, UserPosition) and position.rules.obstacles:
        return position.rules.slow_warning()
    return None


class FallbackAnalyst(Analyst):
    def search(self, position: Game, request: Request) -> Analysis:
        return self._guarded(super().search, position, request)

    def solve(self, position: Game, request: Request, memory_mb: int | None = None) -> Solution:
        return self._guarded(partial(super().solve, memory_mb=memory_mb), position, request)

    def _guarded(self, work: Callable[[Game, Request], T], position: Game, request: Request) -> T:
        def attempt(compiled: bool) -> T:
            return work(position, replace(request, compiled=compiled))

        return guarded(self.game, position, request.compiled, attempt, request.limit.seconds())
