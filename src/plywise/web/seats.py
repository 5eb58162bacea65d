"""Who can take a seat, what each is called, and how an engine in a seat chooses its move."""

import time
from dataclasses import dataclass

from plywise.base.analyst import Analyst
from plywise.base.game_type import GameType
from plywise.game import Analysis, Clock, Limit, Report, Request
from plywise.study.library import LiveGame, Seat, Setup
from plywise.web.searches import Job
from plywise.web.services import Services

STEP_SEARCHES = ("bestfirst", "branch-and-bound")
"""They search the steps within one turn, which only a game with `begin_turn` has."""
WITHOUT_DEPTH = ("engine", "mcts", "greedy", "random", "rules", *STEP_SEARCHES)


@dataclass(frozen=True)
class EngineMove:
    action: str
    seconds: float
    remark: str = ""


def runnable(analyst: Analyst) -> list[str]:
    """The algorithms that can play the analyst's game."""
    names = list(analyst.algorithms)
    if set(names) & set(STEP_SEARCHES) and not hasattr(analyst.notation.start(), "begin_turn"):
        return [name for name in names if name not in STEP_SEARCHES]
    return names


def player_names(game: GameType, setup: Setup) -> tuple[str, ...]:
    alone = [seat.kind for seat in setup.seats].count("human") == 1
    return tuple(
        _engine_name(game, seat) if seat.kind == "engine" else "You" if alone else side
        for side, seat in zip(game.notation.sides, setup.seats, strict=False)
    )


def _engine_name(game: GameType, seat: Seat) -> str:
    if seat.player:
        return seat.player
    if seat.algorithm == "engine" and seat.level:
        return f"Plywise ({game.entry.levels[seat.level - 1]})"
    name = "Plywise" if seat.algorithm == "engine" else seat.algorithm
    if seat.depth:
        return f"{name} (depth {seat.depth}, up to {seat.seconds:g} s)"
    return name if seat.seconds == Seat.seconds else f"{name} ({seat.seconds:g} s a move)"


def choose(shared: Services, game_id: int, live: LiveGame, job: Job) -> EngineMove:
    """The move of the engine whose turn it is, and the time to charge it."""
    turn, clock = live.session.turn, live.setup.clock
    seat, depths = live.setup.seats[turn], [0]

    def deepened(report: Report) -> None:
        if isinstance(report, Analysis):
            depths.append(report.depth)

    left = Clock(live.clocks[turn], clock.increment) if live.clocks and clock else None
    request = Request(
        Limit(depth=seat.depth, time=seat.seconds, clock=left),
        algorithm=seat.algorithm,
        level=seat.level,
        options=live.setup.options,
        stop=job.stop,
        on_update=deepened if seat.depth else None,
    )
    began = time.monotonic() - shared.events.compile_seconds
    if seat.player:
        action = shared.programs.choose(game_id, live, seat.player, request)
    else:
        with shared.searches.analyst(live.game) as analyst:
            action = analyst.choose(live.session, request)
    seconds = time.monotonic() - shared.events.compile_seconds - began
    job.check()
    allowed = request.limit.seconds() or seconds
    remark = ""
    if seat.depth and seconds >= allowed and max(depths) < seat.depth:
        side = live.session.notation.sides[turn]
        remark = f"{side} reached depth {max(depths)} of {seat.depth} in its {allowed:.2g} s"
    # Loading compiled code and building tables are no part of an engine's thinking time.
    return EngineMove(action, max(0.0, min(seconds, allowed)), remark)
