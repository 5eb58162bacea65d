"""Searches a game's positions and names what it finds. The base class uses generic searches."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Protocol

from rich.markup import escape

from plywise.base.notation import NotatedGame
from plywise.base.session import Session
from plywise.errors import InputError
from plywise.game import (
    CHANCE,
    Analysis,
    Candidate,
    Game,
    Limit,
    MoveName,
    Report,
    Request,
    Solution,
    own_key,
    whole_number,
)
from plywise.search import hooks
from plywise.search.algorithms import ALGORITHMS, Algorithm, Searcher
from plywise.search.findings import Findings, Line

METHODS = {
    "alpha-beta": "alpha-beta search",
    "learned": "alpha-beta search, with the evaluation that it learned by self-play",
    "mcts": "Monte Carlo tree search, since the game has no evaluation. `plywise train` learns one",
}


@dataclass(frozen=True)
class EngineAnalysis(Analysis):
    method: str | None = own_key()
    """Which search `engine` used: a key of METHODS."""

    @property
    def explanation(self) -> str:
        return f"By {METHODS[self.method]}." if self.method else ""


@dataclass(frozen=True)
class SampledCandidate(Candidate):
    visits: int | None = own_key()
    """The simulations that began with this move."""
    win_rate: float | None = own_key()
    """The share of them that the mover won, with draws as halves."""
    proved: bool | None = own_key()

    @property
    def evidence(self) -> str:
        return "proved" if self.proved else f"{self.visits:,} visits, win rate {self.win_rate:.0%}"


class TrainedEngine(Protocol):
    """The ability "trained_engine", of a game that learns its evaluation from its rules."""

    def engine(self, position: Game, request: Request) -> Algorithm:
        """The same one for as long as its weights stay the same."""


class Analyst:
    """Keeps its tables from one position to the next. A game with a tuned search subclasses it."""

    algorithms: tuple[str, ...] = tuple(ALGORITHMS)
    blunder = 0.3
    """The loss in `advantage` at which a tutor warns."""

    def __init__(self, game: NotatedGame) -> None:
        self.game = game
        self.notation = game.notation
        self._searcher = Searcher()
        self._trained: TrainedEngine | None = None

    def analyse(self, position: Any, request: Request) -> Report:
        """The best moves. A finished game reports its result."""
        self.check(request)
        result = self.notation.result(position, request.history)
        if result:
            value = result.score * self.notation.sign(position) + 0.0
            return Analysis(None, value, 0, 0, 0.0, [], result)
        return self.search(position, request)

    def check(self, request: Request) -> None:
        if request.algorithm not in self.algorithms:
            raise InputError(
                f"{self.game.name} has no algorithm {request.algorithm!r}; "
                f"choose from {', '.join(self.algorithms)}"
            )
        if request.level is not None:
            whole_number("level", request.level, 1, len(self.game.entry.levels))

    def search(self, position: Any, request: Request) -> Analysis:
        """`analyse` for an unfinished game. An override hands what it lacks to this one."""
        if report := request.on_update:
            request = replace(request, on_update=lambda found: report(self.named(position, found)))
        return self.named(position, self.find(position, request))

    def find(self, position: Any, request: Request) -> Findings:
        """The search itself, before its moves are named."""
        if request.algorithm == "engine" and self.game.can("trained_engine"):
            self._trained = self._trained or self.game.ability("trained_engine")(self.game)
            self._searcher.replace("engine", self._trained.engine(position, request))
        return self._searcher.search(position, request)

    def solve(self, position: Any, request: Request, memory_mb: int | None = None) -> Solution:
        """Proves the value. `request.algorithm` names a method; "engine" has one chosen."""
        from plywise.search.solve import solve

        solution = solve(position, request, memory_mb)
        if isinstance(solution.best, int):
            return replace(solution, best=self.notation.name(position, solution.best))
        return solution

    def choose(self, session: Session, request: Request) -> str:
        """The action to take in a game in progress."""
        analysis = self.analyse(session.position, replace(request, history=session.history))
        if analysis.interrupted:
            raise KeyboardInterrupt
        return str(analysis.best)

    def hints(self, session: Session, request: Request) -> list[str]:
        """Help for the player to move, in steps that each give more away."""
        move = self.notation.parse_move(session.position, self.choose(session, request))
        return [f"Try {self.notation.label(session.position, move)}."]

    def warm(self) -> None:
        """Compiles and builds whatever playing and analysing at full strength need."""
        self.analyse(self.notation.read(self.game.entry.sample or None), Request(Limit(depth=1)))

    def reset(self) -> None:
        """Empties the tables, after which a search with a depth or node limit is repeatable."""
        self._searcher.reset()
        self._trained = None

    def close(self) -> None:
        """Gives back files and processes."""

    def named(self, position: Game, found: Findings) -> Analysis:
        """A search's integers in the game's notation."""
        chosen = [] if position.player == CHANCE else found.lines
        moves = [self.candidate(position, line) for line in chosen]
        kind = partial(EngineAnalysis, method=found.method) if found.method else Analysis
        return kind(
            moves[0].move if moves else None,
            (found.lines[0].value if found.value is None else found.value) + 0.0,
            found.depth,
            found.nodes,
            found.seconds,
            moves,
            interrupted=found.interrupted,
        )

    def candidate(self, position: Game, line: Line) -> Candidate:
        names: list[MoveName] = []
        reached = position
        for move in line.moves:
            names.append(self.notation.name(reached, move))
            reached = reached.play(move)
        after = self.notation.format(position.play(line.moves[0]))
        plain = names[0], after, line.value + 0.0, names, line.moves[0], line.plies
        if line.visits is None:
            return Candidate(*plain)
        return SampledCandidate(
            *plain, visits=line.visits, win_rate=line.win_rate, proved=line.proved
        )

    def advantage(self, value: float) -> float:
        """A value on this game's scale as a number from -1 to 1, for bars and graphs."""
        return max(-1.0, min(1.0, value / hooks.max_score(self.notation.start())))

    def value_label(self, candidate: Candidate) -> str:
        """A candidate's value for people."""
        if candidate.plies is not None and candidate.value != 0:
            return f"{'wins' if candidate.value > 0 else 'loses'} in {candidate.plies}"
        return f"{candidate.value:+.3f}"

    def describe(self, position: Any, report: Any) -> str:
        """What a terminal shows besides the table of an Analysis, as Rich markup.

        For a report of another type this is the whole answer.
        """
        if not (isinstance(report, EngineAnalysis) and self.game.can("trained_engine")):
            return ""
        sampled = [move for move in report.moves if isinstance(move, SampledCandidate)]
        lines = [f"{escape(str(move.move))}: {move.evidence}" for move in sampled]
        return "\n".join([*lines, f"[dim]{report.explanation}[/]"] if report.method else lines)
