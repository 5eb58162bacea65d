"""Analyses and plays backgammon with the tuned search."""

from __future__ import annotations

import random
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import cast

from plywise.base.analyst import Analyst
from plywise.base.game_type import GameType
from plywise.base.session import Session
from plywise.errors import InputError
from plywise.game import CHANCE, Analysis, Candidate, Limit, Report, Request
from plywise.games.backgammon.engine.levels import ANALYSIS_LEVELS
from plywise.games.backgammon.engine.ranking import Choice, Ranking
from plywise.games.backgammon.engine.resignation import certain_loss, most_at_stake
from plywise.games.backgammon.engine.rollout import RolloutPlan
from plywise.games.backgammon.engine.root import RootSearch
from plywise.games.backgammon.evaluate import evaluator
from plywise.games.backgammon.evaluate.cube import match_chance
from plywise.games.backgammon.notation import ids
from plywise.games.backgammon.notation.positions import BackgammonNotation, with_rules
from plywise.games.backgammon.position import CUBE_ACTIONS, NO_DOUBLE, NOT_ROLLED, Position
from plywise.games.backgammon.results import (
    BackgammonAnalysis,
    BackgammonCandidate,
    CubeDecision,
    RolloutResult,
)
from plywise.games.backgammon.rules.stakes import OFFERED
from plywise.games.backgammon.session import ACCEPT, REJECT, ROLL, BackgammonSession, resignation

LISTED_PLAYS = 8
LEVEL_NOISE = {1: 0.15, 2: 0.08, 3: 0.04, 4: 0.0}
"""The levels that do not search, and the spread of the error that each adds to an equity."""
CLEAR_CUBE = 0.3
"""In play, a cube decision that is this clear one roll ahead is searched no further."""
RESIGNATION_SLACK = 1e-4

_ROLLOUT_OPTIONS = ("rollout", "truncate", "plays")
_ENGINE_OPTIONS = (*_ROLLOUT_OPTIONS, "analysis_level")
_STATIC, _ONE_ROLL_AHEAD = Limit(depth=1), Limit(depth=2)


class BackgammonAnalyst(Analyst):
    notation: BackgammonNotation
    blunder = 0.06

    def __init__(self, game: GameType) -> None:
        super().__init__(game)
        self._engines: dict[Path | None, RootSearch] = {}

    def engine(self, options: Mapping[str, object]) -> RootSearch:
        """The engine with the network that the options name."""
        path = cast(Path | None, options.get("weights"))
        if path not in self._engines:
            self._engines[path] = RootSearch(evaluator.load(path) if path else evaluator.shipped())
        return self._engines[path]

    def analyse(self, position: Position, request: Request) -> Report:
        return super().analyse(with_rules(position, request.options), request)

    def search(self, position: Position, request: Request) -> Analysis:
        if request.algorithm != "engine" or not request.compiled:
            return self._textbook(position, request)
        return self._named(position, self._rank(position, request), request.top)

    def _textbook(self, position: Position, request: Request) -> Analysis:
        if position.cube.offer == OFFERED or any(map(request.options.get, _ENGINE_OPTIONS)):
            raise InputError("only the compiled engine weighs the cube and makes rollouts")
        position = position._replace(evaluator=self.engine(request.options).evaluator)
        analysis = super().search(position, request)
        if position.player == CHANCE:
            return replace(analysis, value=analysis.value * self.notation.sign(position))
        return analysis

    def _rank(self, position: Position, request: Request) -> Ranking:
        engine, noise = self.engine(request.options), LEVEL_NOISE.get(request.level or 0)

        def report(ranking: Ranking) -> None:
            if request.on_update:
                request.on_update(self._named(position, ranking, request.top))

        if noise is None:
            level, limit = ANALYSIS_LEVELS.get(request.options.get("analysis_level")), request.limit
            if level and limit.depth:
                raise InputError("give either a depth or an analysis level, not both")
            limited = (
                replace(request, limit=replace(limit, depth=level.depth)) if level else request
            )
            rollout = self._rollout(position, request.options, level.rollout if level else None)
            return engine.rank(position, limited, rollout=rollout, report=report)
        ranking = engine.rank(position, replace(request, limit=_STATIC))
        if noise:
            errors = random.Random(request.seed)
            seen = {one.move: one.equity + errors.gauss(0, noise) for one in ranking.choices}
            ranking.choices.sort(key=lambda choice: -seen[choice.move])
        return ranking

    def _rollout(
        self, position: Position, options: Mapping[str, object], usual: RolloutPlan | None
    ) -> RolloutPlan | None:
        """The rollout that the options ask for. They override that of an analysis level."""
        games, turns, names = (self.game.option(options, name) for name in _ROLLOUT_OPTIONS)
        if not (games or usual):
            if turns or names:
                raise InputError("truncate and plays are for a rollout; say of how many games")
            return None
        if names and not position.dice():
            raise InputError("the dice are not rolled, so there are no plays to roll out")
        plan = usual or RolloutPlan(games)
        plays = [self.notation.parse_move(position, one) for one in names.split(";") if one.strip()]
        return RolloutPlan(games or plan.games, turns or plan.turns, list(dict.fromkeys(plays)))

    def _named(self, position: Position, ranking: Ranking, top: int | None) -> BackgammonAnalysis:
        listed = ranking.choices[: top or (None if ranking.choices[0].rollout else LISTED_PLAYS)]
        moves: list[Candidate] = [self.valued(position, choice) for choice in listed]
        best, cube, terms = listed[0], position.cube, position.terms
        in_match = (
            match_chance(cube, terms, position.actor(), best.equity) if terms.length else None
        )
        return BackgammonAnalysis(
            moves[0].move,
            moves[0].value,
            ranking.depth,
            ranking.nodes,
            ranking.seconds,
            moves,
            interrupted=ranking.interrupted,
            chances=best.chances.to_json(),
            xgid=ids.xgid(position),
            match_chance=in_match,
            cube=cube_decision(position, ranking) if len(ranking.choices) > 1 else None,
        )

    def valued(self, position: Position, choice: Choice) -> BackgammonCandidate:
        name = self.notation.name(position, choice.move)
        return BackgammonCandidate(
            name,
            self.notation.format(position.play(choice.move)),
            choice.equity + 0.0,
            [name],
            choice.move,
            depth=choice.depth,
            chances=choice.chances.to_json(),
            judge=choice.judge,
            rollout=_rollout_result(choice),
        )

    def choose(self, session: Session, request: Request) -> str:
        """The textbook searches never double or resign, and answer offers as the network would."""
        assert isinstance(session, BackgammonSession)
        self.check(request)
        position: Position = session.position
        tuned = request.algorithm == "engine" and request.compiled
        if session.resigned:
            return ACCEPT if self._accepts(position, session.resigned, request) else REJECT
        if position.cube.offer == OFFERED:
            return self._best(position, request if tuned else Request(_STATIC))
        if not tuned:
            return ROLL if position.roll == NOT_ROLLED else super().choose(session, request)
        if not session.rejected and (kind := certain_loss(position)):
            return resignation(kind)
        return self._best(with_rules(position, request.options), request)

    def _best(self, position: Position, request: Request) -> str:
        if position.roll != NOT_ROLLED:
            if len(position.moves()) == 1:
                request = replace(request, limit=_STATIC)
        elif request.limit.depth is None and request.level not in LEVEL_NOISE:
            first, *others = self._rank(position, replace(request, limit=_ONE_ROLL_AHEAD)).choices
            if all(first.equity - other.equity > CLEAR_CUBE for other in others):
                request = replace(request, limit=_ONE_ROLL_AHEAD)
        ranking = self._rank(position, request)
        if ranking.interrupted:
            raise KeyboardInterrupt
        move = ranking.choices[0].move
        return ROLL if move == NO_DOUBLE else self.notation.name(position, move)

    def _accepts(self, position: Position, kind: int, request: Request) -> bool:
        """Whether what the player on roll offers is at least what playing on is worth."""
        if kind >= most_at_stake(position, position.turn):
            return True
        engine = self.engine(request.options)
        playing_on = -engine.rank(position, Request(_ONE_ROLL_AHEAD)).choices[0].equity
        offered = float(engine.ladder.pay[1 - position.turn, 0, kind - 1])
        return offered >= playing_on - RESIGNATION_SLACK

    def hints(self, session: Session, request: Request) -> list[str]:
        assert isinstance(session, BackgammonSession)
        if session.resigned:
            return [f"{self.choose(session, request).capitalize()} the resignation."]
        analysis = self.search(session.position, replace(request, algorithm="engine", top=3))
        best = cast(BackgammonCandidate, analysis.moves[0])
        values = ", ".join(f"{one.move} ({one.value:+.3f})" for one in analysis.moves)
        if best.code in CUBE_ACTIONS:
            first = f"You win {best.chances['win']:.0%} of games from here."
        else:
            start = str(best.move).partition("/")[0]
            first = f"Move a checker from {'the bar' if start == 'bar' else f'your {start} point'}."
        return [first, f"Try {best.move}. Equities: {values}."]

    def advantage(self, value: float) -> float:
        return max(-1.0, min(1.0, value / 2))

    def value_label(self, candidate: Candidate) -> str:
        if isinstance(candidate, BackgammonCandidate) and (rollout := candidate.rollout):
            return f"{candidate.value:+.3f} ±{rollout['interval'][1] - candidate.value:.3f}"
        return f"{candidate.value:+.3f}"

    def describe(self, position: Position, report: object) -> str:
        if not isinstance(report, BackgammonAnalysis):
            return ""
        moves = cast(list[BackgammonCandidate], report.moves)
        rows = [(str(one.move), one.chances, _effort(one)) for one in moves]
        if position.roll == NOT_ROLLED:
            rows = [(self.notation.sides[position.actor()], *rows[0][1:])]
        width = max(len(name) for name, _, _ in rows)
        lines = [f"[dim]{'':{width}}    Win Gammon  Backg.    Lose Gammon  Backg.[/]"]
        for name, chances, effort in rows:
            figures = "".join(
                f"{chance:{room}.1%}"
                for chance, room in zip(chances.values(), (7, 7, 8, 8, 7, 8), strict=True)
            )
            lines.append(f"{name:{width}}{figures}  [dim]{effort}[/]")
        if cube := report.cube:
            lines.append(
                "No double {no_double:+.3f}   Double, take {take:+.3f}   "
                "Double, pass {pass:+.3f}   [bold]{action}[/]".format_map(cube)
            )
        if report.match_chance is not None:
            lines.append(f"Chance of winning the match: {report.match_chance:.1%}")
        return "\n".join([*lines, report.xgid])


def _rollout_result(choice: Choice) -> RolloutResult | None:
    if not choice.rollout:
        return None
    games, margin, turns = choice.rollout
    interval = [choice.equity - margin, choice.equity + margin]
    return {"games": games, "interval": interval, "turns": turns}


def _effort(candidate: BackgammonCandidate) -> str:
    if not (rollout := candidate.rollout):
        return candidate.judge
    return f"{rollout['games']:,} games" + f" of {rollout['turns']} turns" * bool(rollout["turns"])


def cube_decision(position: Position, ranking: Ranking) -> CubeDecision | None:
    if not (cube := ranking.cube):
        return None
    decision: CubeDecision = {
        "no_double": cube.no_double,
        "take": cube.take,
        "pass": 1.0,
        "action": cube.action(position.terms.beavers),
        "chances": cube.chances.to_json(),
    }
    if cube.samples:
        decision["margins"] = {"no_double": cube.samples[0].margin, "take": cube.samples[1].margin}
    return decision
