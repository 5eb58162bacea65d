"""Tests a game's rules by playing seeded random games."""

from __future__ import annotations

import copy
import math
import random
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from numbers import Integral, Real
from typing import Any

from plywise import games as registry
from plywise import jit
from plywise.api.positions import require_tree
from plywise.base.game_type import GameType
from plywise.errors import PlywiseError
from plywise.game import CHANCE, Game, Json, MoveName, whole_number
from plywise.games.custom import advice, loading, playout
from plywise.search import hooks

USUAL_GAMES = 100
USUAL_MAX_PLIES = 10_000
MAX_GAMES = 1_000_000
MAX_PLIES = 1_000_000
PROBABILITY_SLACK = 1e-9


@dataclass(frozen=True)
class Fault:
    kind: str
    """A short, stable name, such as "no-move"."""
    message: str
    moves: list[MoveName]
    """From the start to the position in which it shows."""


@dataclass
class CheckReport:
    game: str
    games: int = 0
    positions: int = 0
    compiled: bool = True
    problems: list[Fault] = field(default_factory=list)
    """The shortest case of each kind."""
    warnings: list[str] = field(default_factory=list)
    """What does not make the rules wrong: that they do not compile."""

    @property
    def ok(self) -> bool:
        return not self.problems

    def to_json(self) -> Json:
        return {"ok": self.ok} | asdict(self)


def check(
    game: object,
    position: object = None,
    *,
    games: int = USUAL_GAMES,
    seed: int = 0,
    max_plies: int = USUAL_MAX_PLIES,
) -> CheckReport:
    """Reports where the rules break the protocol, with the moves that lead there."""
    found, start = registry.resolve(game, position)
    require_tree(found)
    checker = _Checker(found, start, whole_number("max-plies", max_plies, 1, MAX_PLIES))
    dice = random.Random(whole_number("seed", seed, 0, 2**63 - 1))
    for _ in range(whole_number("games", games, 1, MAX_GAMES)):
        if not checker.play(dice):
            break
    return checker.report


class _Checker:
    def __init__(self, game: GameType, start: Game, max_plies: int) -> None:
        self.report = CheckReport(game.name)
        self._notation = game.notation
        self._start = start
        self._max_plies = max_plies

    def play(self, dice: random.Random) -> bool:
        """Plays and checks one game. False if it never ended, as the next would not either."""
        self.report.games += 1
        line: list[int] = []
        try:
            with loading.blaming_rules():
                self._walk(dice, line)
                self._compare(line)
        except _Broken as broken:
            self._note(broken.kind, str(broken), line)
            return broken.kind != "endless"
        except Exception as error:
            self._note("exception", str(error), line)
        return True

    def _walk(self, dice: random.Random, line: list[int]) -> None:
        position = copy.deepcopy(self._start) if advice.of_fields(self._start) else self._start
        times, seen = hooks.repetitions(position), dict[int, int]()
        while True:
            self.report.positions += 1
            self._note_obstacle(advice.of_fields(position))
            if _is_over(position):
                return
            choices = _chances(position) if position.player == CHANCE else _moves(position)
            for kind, message in _hook_faults(position):
                self._note(kind, message, line)
            if times:
                key = hooks.key(position)
                seen[key] = seen.get(key, 0) + 1
                if seen[key] >= times:
                    return
            if len(line) == self._max_plies:
                raise _Broken(
                    "endless",
                    f"the game never ends: it was still going after {len(line):,} moves (if "
                    "positions may recur, set `repetitions = 3` in the class)",
                )
            line.append(dice.choices(list(choices), list(choices.values()))[0])
            self._note_obstacle(advice.of_move(position, line[-1]))
            position = _played(position, line[-1])

    def _compare(self, line: list[int]) -> None:
        if not self.report.compiled:
            return
        try:
            difference = playout.first_difference(self._start, line)
        except jit.CompileError as error:
            self._note_obstacle(advice.of_error(self._start, error))
        else:
            if difference:
                self._note_difference(line[: difference[0]], difference[1])

    def _note_difference(self, line: list[int], answer: str) -> None:
        told = advice.of_difference(self._start, answer)
        self._note("compiled-differs", f"compiled and interpreted results differ: {told}", line)

    def _note_obstacle(self, obstacle: advice.Advice | None) -> None:
        if obstacle and self.report.compiled:
            if obstacle.overflow and self.report.positions > 1:
                return  # It compiles, and wraps round: comparing the two modes will show it.
            self.report.compiled = False
            self.report.warnings.append(f"{obstacle}. The game runs interpreted.")

    def _note(self, kind: str, message: str, line: list[int]) -> None:
        problems = self.report.problems
        known = next((fault for fault in problems if fault.kind == kind), None)
        if known is None or len(line) < len(known.moves):
            problems[:] = [fault for fault in problems if fault is not known]
            problems.append(Fault(kind, message, self._named(line)))

    def _named(self, line: list[int]) -> list[MoveName]:
        names: list[MoveName] = []
        position = copy.deepcopy(self._start) if advice.of_fields(self._start) else self._start
        try:
            for move in line:
                names.append(self._notation.name(position, move))
                position = position.play(move)
        except Exception:  # The fault that is being reported.
            names += line[len(names) :]
        return names


class _Broken(PlywiseError):
    """A fault after which a game cannot go on."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


def _is_over(position: Game) -> bool:
    if position.player not in (0, 1, CHANCE):
        raise _Broken("player", f"player is {position.player!r}, not 0, 1 or plywise.CHANCE")
    outcome, most = position.outcome(), hooks.max_score(position)
    if outcome is not None and not (isinstance(outcome, Real) and abs(float(outcome)) <= most):
        raise _Broken(
            "outcome-range",
            f"the outcome {outcome!r} is out of range: it must be None or from {-most:g} to "
            f"{most:g} (set max_score in the class for a wider range)",
        )
    return outcome is not None


def _moves(position: Game) -> dict[int, float]:
    moves = hooks.legal_moves(position)
    if not moves:
        raise _Broken("no-move", "there is no move, but outcome() is None: the game is unfinished")
    _require_integers(moves, "moves()")
    if len(moves) > hooks.max_moves(position):
        raise _Broken("max-moves", f"there are {len(moves):,} moves: set max_moves in the class")
    return dict.fromkeys(moves, 1.0)


def _chances(position: Game) -> dict[int, float]:
    pairs = list(hooks.chances(position))
    _require_integers([event for event, _ in pairs], "chances()")
    total = math.fsum(probability for _, probability in pairs)
    if not abs(total - 1) <= PROBABILITY_SLACK:
        raise _Broken("probabilities", f"the probabilities in chances() sum to {total:.10g}, not 1")
    if any(probability < 0 for _, probability in pairs):
        raise _Broken("probabilities", "one of the probabilities in chances() is below 0")
    chances: dict[int, float] = {}
    for event, probability in pairs:
        chances[event] = chances.get(event, 0.0) + probability
    return chances


def _require_integers(moves: list[Any], source: str) -> None:
    for move in moves:
        if not isinstance(move, int | Integral):
            raise _Broken("move-type", f"{source} gave {move!r}, but a move must be an integer")


def _hook_faults(position: Game) -> Iterator[tuple[str, str]]:
    value, most = hooks.evaluate(position), hooks.max_score(position)
    if not abs(value) <= most:
        yield "estimate-range", f"evaluate() gave {value:g}, outside {-most:g} to {most:g}"


def _played(position: Game, move: int) -> Game:
    mutable = advice.of_fields(position) is not None
    before = mutable and jit.hash_of(position)
    after = position.play(move)
    if not isinstance(after, type(position)):
        raise _Broken("play", f"play() returned {after!r}, not a {type(position).__name__}")
    if mutable and jit.hash_of(position) != before:
        raise _Broken("mutation", "play() changed the position; it must return a new one")
    return after
