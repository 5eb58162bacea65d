"""Runs the generic searches with a user's own evaluation, compiled with them where it can be."""

from __future__ import annotations

import random
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple, SupportsFloat, cast

from plywise import games, jit
from plywise.base.analyst import Analyst
from plywise.base.entry import GAME_TREE
from plywise.base.game_type import GameType
from plywise.errors import InputError, PlywiseError, RulesWarning
from plywise.game import Analysis, Game, Request
from plywise.games.custom import functions, loading
from plywise.search import hooks
from plywise.search.algorithms import Searcher

Evaluation = Callable[[Any], float]

SAMPLE_PLIES = 60
_WITHOUT_EVALUATION = ("mcts", "random")
_CONSTANTS = ("max_score", "max_moves", "repetitions", "textbook_depth", "interpreted")


def check_evaluates(game: GameType, algorithm: str) -> None:
    if not game.can(GAME_TREE):
        raise InputError(f"{game.name} has no game tree, so no search of it takes an evaluation")
    if algorithm in _WITHOUT_EVALUATION:
        raise InputError(f"{algorithm} uses no evaluation; try alphabeta or engine")


def read_evaluation(game: GameType, algorithm: str, given: Evaluation | str) -> Evaluation:
    """The function itself, or the one that "FILE.py:NAME" names, if the search can take it."""
    check_evaluates(game, str(algorithm).strip().lower())
    function = given if callable(given) else functions.user_code(given).load("evaluate")
    return cast(Evaluation, function)


def evaluated_position(position: Game, function: Evaluation) -> Game:
    """A built-in game's position, with the same moves, that the searches value by `function`."""
    evaluated: Game = _wrapper(type(position), function)(position)
    return evaluated


def check_gives_numbers(game: GameType, function: Evaluation) -> None:
    name = getattr(function, "__name__", "the evaluation")
    if not callable(function):
        raise InputError(f"an evaluation is a function of a position, not {function!r:.60}")
    with loading.blaming_rules():
        value = function(game.notation.own_position(game.notation.start()))
    if not isinstance(value, SupportsFloat):
        raise InputError(f"{name}() must return a number, not {value!r:.60}")


def evaluating_analyst(game: GameType, function: Evaluation) -> Analyst:
    """An analyst of `game` whose searches value their leaves by `function`, for player 0."""
    check_gives_numbers(game, function)
    if game.position_class:
        return _OfUsersGame(game, function)
    return _OfBuiltInGame(game, function)


class _OfUsersGame(Analyst):
    """The function stands in for the `evaluate` of the user's class."""

    def __init__(self, game: GameType, function: Evaluation) -> None:
        super().__init__(game)
        self._evaluated = loading.with_evaluation(game, function)
        self._analyst = self._evaluated.analyst()

    def search(self, position: Game, request: Request) -> Analysis:
        position, *history = (
            games.resolve(self._evaluated, self.notation.own_position(one))[1]
            for one in (position, *(request.history if hooks.repetitions(position) else ()))
        )
        return self._analyst.search(position, replace(request, history=history))

    def reset(self) -> None:
        self._analyst.reset()


class _OfBuiltInGame(Analyst):
    """Searches a wrapper that has the game's rules, but none of its own engine's knowledge."""

    def __init__(self, game: GameType, function: Evaluation) -> None:
        super().__init__(game)
        self._wrap = _wrapper(type(self.notation.start()), function)
        self._generic = Searcher()
        self._name = getattr(function, "__name__", "the evaluation")
        samples = [self._wrap(position) for position in _random_line(self.notation.start())]
        values = [sample.evaluate() for sample in samples]
        widest, most = max(values, key=abs), hooks.max_score(samples[0])
        if not abs(widest) <= most:
            self._warn(
                f"gave {widest:g}, and searches treat anything past ±{most:g} as just short of a "
                "win; scale it down"
            )
        self._compiled = not hasattr(samples[0], "interpreted")
        try:
            if self._compiled and any(
                abs(_value_of(sample) - value) > 1e-6
                for sample, value in zip(samples, values, strict=True)
            ):
                self._interpret("gives other values when compiled")
        except jit.CompileError as error:
            self._interpret(f"does not compile ({error.reason})")

    def _warn(self, words: str) -> None:
        warnings.warn(f"{self._name}() {words}.", RulesWarning, stacklevel=1)

    def _interpret(self, why: str) -> None:
        self._compiled = False
        self._warn(f"{why}, so its search runs interpreted, about 100 times slower")

    def search(self, position: Game, request: Request) -> Analysis:
        request = replace(request, history=[self._wrap(earlier) for earlier in request.history])
        if report := request.on_update:
            request = replace(request, on_update=lambda found: report(self.named(position, found)))
        if self._compiled and request.compiled:
            try:
                return self.named(position, self._generic.search(self._wrap(position), request))
            except (ArithmeticError, LookupError, AssertionError, ValueError) as error:
                if isinstance(error, PlywiseError):
                    raise
                # Compiled code keeps no traceback. The interpreter will name the line.
        found = self._generic.search(self._wrap(position), replace(request, compiled=False))
        return replace(self.named(position, found), compiled=False)

    def reset(self) -> None:
        self._generic.reset()


@jit.kernel
def _value_of(position: Game) -> float:
    return hooks.evaluate(position)


def _random_line(position: Game) -> Iterator[Game]:
    dice = random.Random(0)
    for _ in range(SAMPLE_PLIES):
        if position.outcome() is not None:
            return
        yield position
        position = position.play(dice.choice(hooks.choices(position)))


def _wrapper(kind: type, function: Evaluation) -> Callable[[Game], Any]:
    class Evaluated(NamedTuple):
        position: Game

        @property
        def player(self) -> int:
            return self.position.player

        def moves(self) -> list[int]:
            return hooks.legal_moves(self.position)

        def list_moves(self, out: jit.Array) -> int:
            return hooks.list_moves(self.position, out)

        def play(self, move: int) -> Evaluated:
            return Evaluated(self.position.play(move))

        def outcome(self) -> float | None:
            return self.position.outcome()

        def key(self) -> int:
            return hooks.key(self.position)

        def evaluate(self) -> float:
            return float(function(self.position))

    def chances(self: Evaluated) -> Iterator[tuple[int, float]]:
        for event, probability in hooks.chances(self.position):  # noqa: UP028  # For the compiler.
            yield event, probability

    def gain(self: Evaluated, move: int) -> float:
        return hooks.gain(self.position, move)

    def priority(self: Evaluated, move: int) -> float:
        return hooks.priority(self.position, move)

    members: dict[str, object] = {hook.__name__: hook for hook in (chances, gain, priority)}
    for name in (*members, *_CONSTANTS):
        if hasattr(kind, name):
            setattr(Evaluated, name, members.get(name, getattr(kind, name)))
    return Evaluated
