"""Tests a game's rules by playing seeded random games."""

from __future__ import annotations

import math
import random
from collections import Counter
from dataclasses import asdict, dataclass, field

from plywise import games as registry
from plywise.api.positions import require_tree
from plywise.base.game_type import GameType
from plywise.errors import RulesError
from plywise.game import CHANCE, Game, Json, MoveName, whole_number
from plywise.games.custom import fallback, loading, watchdog
from plywise.games.custom.blame import EndlessLoop, RulesFault, never_ends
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
        """Plays and checks one game. False after a fault that would spoil the next one too."""
        self.report.games += 1
        line: list[int] = []
        names: list[MoveName] = []
        try:
            with watchdog.watching(), loading.blaming_rules():
                self._walk(dice, line, names)
                self._compare(line, names)
        except RulesFault as fault:
            self._note(fault.kind, fault.fault, names)
            hangs = isinstance(fault.__cause__, EndlessLoop)
            return fault.kind not in ("endless", "mutation") and not hangs
        except Exception as error:
            self._note("exception", str(error), names)
        return True

    def _walk(self, dice: random.Random, line: list[int], names: list[MoveName]) -> None:
        position = self._start
        times, seen = hooks.repetitions(position), Counter[int]()
        while True:
            self.report.positions += 1
            if _is_over(position):
                return
            choices = _chances(position) if position.player == CHANCE else _moves(position)
            value, most = hooks.evaluate(position), hooks.max_score(position)
            if not abs(value) <= most:
                fault = f"evaluate() gave {value:g}, outside {-most:g} to {most:g}"
                self._note("estimate-range", fault, names)
            if times:
                seen[key := hooks.key(position)] += 1
                if seen[key] >= times:
                    return
            if len(line) == self._max_plies:
                raise RulesFault("endless", never_ends(len(line)))
            line.append(dice.choices(list(choices), list(choices.values()))[0])
            names.append(self._notation.name(position, line[-1]))
            position = position.play(line[-1])

    def _compare(self, line: list[int], names: list[MoveName]) -> None:
        """Rules with a fault are not compiled, as the fault would stop that too."""
        if self.report.problems or not self.report.compiled:
            return
        try:
            difference = fallback.difference(self._start, line)
        except RulesError:
            return  # In another game than this. More games will find it, with their own moves.
        if difference:
            fault = f"compiled and interpreted results differ, in {difference[1]}"
            self._note("compiled-differs", fault, names[: difference[0]])
        if warning := fallback.slow_warning(self._start):
            self.report.warnings.append(warning)
        self.report.compiled = fallback.ran_compiled(self._start, True)

    def _note(self, kind: str, message: str, names: list[MoveName]) -> None:
        problems = self.report.problems
        known = next((fault for fault in problems if fault.kind == kind), None)
        if known is None or len(names) < len(known.moves):
            problems[:] = [fault for fault in problems if fault is not known]
            problems.append(Fault(kind, message, list(names)))


def _is_over(position: Game) -> bool:
    if position.player not in (0, 1, CHANCE):
        raise RulesFault("player", f"player is {position.player!r}, not 0, 1 or plywise.CHANCE")
    outcome, most = position.outcome(), hooks.max_score(position)
    if outcome is not None and not abs(outcome) <= most:
        raise RulesFault(
            "outcome-range",
            f"the outcome {outcome:g} is out of range: it must be None or from {-most:g} to "
            f"{most:g} (set max_score in the class for a wider range)",
        )
    return outcome is not None


def _moves(position: Game) -> dict[int, float]:
    moves = hooks.legal_moves(position)
    if not moves:
        fault = "there is no move, but outcome() is None: the game is unfinished"
        raise RulesFault("no-move", fault)
    if len(moves) > hooks.max_moves(position):
        raise RulesFault("max-moves", f"there are {len(moves):,} moves: set max_moves in the class")
    return dict.fromkeys(moves, 1.0)


def _chances(position: Game) -> dict[int, float]:
    pairs = list(hooks.chances(position))
    total = math.fsum(probability for _, probability in pairs)
    if not abs(total - 1) <= PROBABILITY_SLACK:
        fault = f"the probabilities in chances() sum to {total:.10g}, not 1"
        raise RulesFault("probabilities", fault)
    if any(probability < 0 for _, probability in pairs):
        raise RulesFault("probabilities", "one of the probabilities in chances() is below 0")
    chances: dict[int, float] = {}
    for event, probability in pairs:
        chances[event] = chances.get(event, 0.0) + probability
    return chances
