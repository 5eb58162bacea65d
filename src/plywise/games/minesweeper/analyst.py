"""Analyses, solves and plays Minesweeper from what a player sees."""

import time
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from plywise import paths
from plywise.base.analyst import Analyst
from plywise.base.game_type import GameType
from plywise.base.session import Session
from plywise.errors import InputError
from plywise.game import Limit, Report, Request, Solution, own_key
from plywise.games.minesweeper import hints, reports
from plywise.games.minesweeper.advice import FIRST_CLICK, UNLIMITED, Advice, advise, looks_ahead
from plywise.games.minesweeper.conflicts import odds_of
from plywise.games.minesweeper.engine.endgame import MOST_LAYOUTS, MOST_SPOTS
from plywise.games.minesweeper.notation import WON, MinesweeperNotation
from plywise.games.minesweeper.play import actions, modes
from plywise.games.minesweeper.play.session import MinesweeperSession
from plywise.games.minesweeper.proofs.prover import prove
from plywise.games.minesweeper.proofs.wording import step_json
from plywise.games.minesweeper.rules import FLAG, Position
from plywise.games.minesweeper.solver import Odds, solver_for
from plywise.search.control import supervise

SOLVE_SECONDS = 10.0


@dataclass(frozen=True)
class MinesweeperSolution(Solution):
    win_chance: float | None = own_key(always=True)


class MinesweeperAnalyst(Analyst):
    game: GameType
    algorithms = ("engine",)
    notation: MinesweeperNotation

    def analyse(self, position: Position, request: Request) -> reports.MinesweeperReport:
        self.check(request)
        solver = solver_for(position)
        solver.prepare_odds()
        began = time.perf_counter()
        odds = odds_of(position)
        if looks_ahead(request) and not position.cleared and not odds.safe:
            paused = time.perf_counter()
            solver.prepare_search()
            began += time.perf_counter() - paused
        answer = self._report(position, odds, request)
        answer = replace(answer, seconds=time.perf_counter() - began)
        if export := self.game.option(request.options, "export"):
            content = self.notation.write_file(position, Path(export).suffix)
            paths.write_atomically(Path(export), content)
        return answer

    def _report(
        self, position: Position, odds: Odds, request: Request
    ) -> reports.MinesweeperReport:
        safe, advice = np.argwhere(odds.risk == 0.0).tolist(), None
        if not position.cleared:
            terms = modes.Terms.of(self.game, request.options, position.size)
            advice = advise(position, odds, terms, request)
        proof = steps = None
        if self.game.option(request.options, "explain"):
            found = list(prove(position, odds, request.limit.time, request.stop))
            proof = [step_json(position, step) for step in found]
            steps = [hint.to_json() for hint in hints.of(position, odds, found, advice)]
        count = request.top or reports.USUAL_CANDIDATES
        return reports.MinesweeperReport(
            probabilities=reports.probabilities(odds),
            exact=odds.exact,
            safe=safe,
            mines=np.argwhere(odds.risk == 1.0).tolist(),
            wrong_flags=[cell for cell in safe if position[cell[0], cell[1]] == FLAG],
            best=list(advice.cell) if advice else None,
            reason=advice.reason if advice else WON.reason,
            candidates=reports.candidates(odds, advice, count) if advice else [],
            seconds=0.0,
            result=None if advice else WON,
            proof=proof,
            hints=steps,
            interrupted=bool(advice and advice.interrupted),
        )

    def solve(self, position: Position, request: Request, memory_mb: int | None = None) -> Solution:
        """The value is the expected score, from -1 to 1; `win_chance` is the same from 0 to 1."""
        self.check(request)
        solver = solver_for(position)
        odds = odds_of(position)
        if position.cleared:
            return MinesweeperSolution(1.0, 0, None, 0, 0.0, "rules", WON.reason, win_chance=1.0)
        safe = odds.safe
        if len(odds.mines) == position.mines:
            return MinesweeperSolution(1.0, None, list(safe[0]), 0, 0.0, "counting", win_chance=1.0)
        solver.prepare_search()
        limit = request.limit
        run = supervise(
            lambda: solver.search(position, limit.nodes or UNLIMITED, False),
            solver.halt,
            SOLVE_SECONDS if limit.unset else limit.seconds(),
            request.stop,
        )
        chance = run.value.wins[run.value.best] if run.value else None
        reach = f"at most {MOST_SPOTS} cells in play and {MOST_LAYOUTS:,} layouts"
        too_large = f"the tree was not finished: the search takes {reach}, within its limits"
        return MinesweeperSolution(
            value=None if chance is None else 2 * chance - 1,
            plies=None,
            best=list(safe[0] if safe else run.value.best) if run.value else None,
            nodes=run.value.steps if run.value else 0,
            seconds=run.seconds,
            method="endgame search",
            reason=None if run.value else too_large,
            interrupted=run.interrupted,
            win_chance=chance,
        )

    def _advice(self, session: MinesweeperSession, odds: Odds, request: Request) -> Advice:
        self.check(request)
        if session.result():
            raise InputError("the game is over")
        if session.field is None:
            return Advice(session.terms.best_first_click(), FIRST_CLICK)
        advice = advise(session.position, odds, session.terms, request)
        if advice.interrupted:
            raise KeyboardInterrupt
        return advice

    def choose(self, session: Session, request: Request) -> str:
        assert isinstance(session, MinesweeperSession)
        cell = self._advice(session, odds_of(session.position), request).cell
        verb = actions.CLEAR if session.position[cell] == FLAG else actions.OPEN
        return str(actions.Action(verb, cell))

    def hints(self, session: Session, request: Request) -> list[str]:
        assert isinstance(session, MinesweeperSession)
        position = session.position
        odds = odds_of(position)
        advice = self._advice(session, odds, request)
        if session.field is None:
            return hints.for_first_click(advice)
        steps = prove(position, odds, stop=request.stop)
        return [hint.text for hint in hints.of(position, odds, steps, advice)]

    def warm(self) -> None:
        size = {"size": "beginner"}
        self.game.autoplay().play(Request(), range(1), size)
        for mode in (modes.CLASSIC, modes.NO_GUESS):
            self.game.session(None, 0, size | {"mode": mode}).apply("0 0")
        self.analyse(self.game.session(".1/.. 1").position, Request(Limit(depth=2)))

    def describe(self, position: Position, report: Report) -> str:
        assert isinstance(report, reports.MinesweeperReport)
        return reports.describe(self.notation.diagram(position), report)
