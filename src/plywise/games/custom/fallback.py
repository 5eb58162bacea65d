"""Runs a user's game compiled if it can be, and otherwise interpreted, after one short warning."""

from __future__ import annotations

import random
import warnings
import weakref
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from plywise import jit
from plywise.base.analyst import Analyst
from plywise.base.entry import Variant
from plywise.errors import PlywiseError, RulesWarning
from plywise.game import Analysis, Request, Solution
from plywise.games.custom import advice, loading, playout
from plywise.jit import digest
from plywise.jit.errors import Trap
from plywise.search import hooks

T = TypeVar("T")

TRIAL_GAMES = 3
TRIAL_PLIES = 100


_verdicts: weakref.WeakKeyDictionary[type, dict[Any, bool]] = weakref.WeakKeyDictionary()


def run(position: Any, compiled: bool, work: Callable[[bool], T]) -> T:
    """Calls `work(True)` if the rules compile to what they mean, and `work(False)` if not."""
    with loading.blaming_rules():
        if not compiled:
            return work(False)
        verdicts = _verdicts.setdefault(type(position), {})
        case = (
            digest.era(),
            digest.kind_of(position) if advice.of_fields(position) is None else None,
        )
        if case not in verdicts:
            verdicts[case] = _compiles(position)
        if verdicts[case]:
            try:
                return work(True)
            except jit.CompileError as error:
                verdicts[case] = False
                _warn_slow(position, advice.of_error(position, error))
            except (Trap, ArithmeticError, LookupError, AssertionError, ValueError) as error:
                if isinstance(error, PlywiseError):
                    raise
                # Compiled code keeps no traceback. The interpreter will name the line.
        return work(False)


def guarded(game: Variant, position: Any, compiled: bool, work: Callable[[bool], T]) -> T:
    """`run` for a user's game. A built-in one is known to compile."""
    return work(compiled) if game.position_class is None else run(position, compiled, work)


def _compiles(position: Any) -> bool:
    fault = obstacle(position)
    if fault:
        _warn_slow(position, fault)
    return fault is None


def obstacle(position: Any) -> advice.Advice | None:
    """What keeps a game from running compiled, if anything that a few random games show."""
    if fault := advice.of_fields(position):
        return fault
    dice = random.Random(0)
    for _ in range(TRIAL_GAMES):
        line: list[int] = []
        reached = position
        while len(line) < TRIAL_PLIES and reached.outcome() is None:
            _check_estimate(reached)
            line.append(dice.choice(hooks.choices(reached)))
            reached = reached.play(line[-1])
            if fault := advice.of_fields(reached) or advice.of_move(position, line[-1]):
                return fault
        try:
            if difference := playout.first_difference(position, line):
                return advice.of_difference(position, difference[1])
        except jit.CompileError as error:
            return advice.of_error(position, error)
    return None


def _check_estimate(position: Any) -> None:
    value, most = hooks.evaluate(position), hooks.max_score(position)
    verdicts = _verdicts.setdefault(type(position), {})
    if not abs(value) <= most and ("estimate", digest.era()) not in verdicts:
        verdicts["estimate", digest.era()] = False
        words = (
            f"evaluate() gave {value:g}, and searches treat anything past ±{most:g} as just short "
            "of a win; scale it down"
        )
        _warn(advice.Advice(*advice.place_of(type(position), "evaluate"), words))


def _warn_slow(position: Any, fault: advice.Advice) -> None:
    name = type(position).__name__
    _warn(replace(fault, words=f"{fault.words}. {name} runs interpreted, about 100 times slower"))


def _warn(fault: advice.Advice) -> None:
    if not loading.in_worker.is_set():
        warnings.warn_explicit(f"{fault}.", RulesWarning, fault.file, fault.line)


class FallbackAnalyst(Analyst):
    def search(self, position: Any, request: Request) -> Analysis:
        search = super().search
        return run(
            position,
            request.compiled,
            lambda compiled: search(position, replace(request, compiled=compiled)),
        )

    def solve(self, position: Any, request: Request, memory_mb: int | None = None) -> Solution:
        solve = super().solve
        return run(
            position,
            request.compiled,
            lambda compiled: solve(position, replace(request, compiled=compiled), memory_mb),
        )
