"""Plays one game between its players, keeping their clocks and the rules of the match."""

from __future__ import annotations

import random
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from plywise.arena.forfeits import TIME_FORFEIT, ForfeitError, forfeit_for
from plywise.base.abilities import Player
from plywise.base.session import Session
from plywise.errors import InputError, MoveError, PlywiseError, RulesError, WorkerError
from plywise.game import Analysis, Clock, Request

WIN_PLIES = 8
DRAW_PLIES = 16
DRAW_FROM_PLY = 70


@dataclass(frozen=True)
class Conditions:
    max_plies: int
    """A game that lasts this long is drawn."""
    margin: float = 0.0
    """Seconds by which a clock may be overrun."""
    adjudicate_win: float | None = None
    """A game is won once both players have valued it this high for WIN_PLIES moves running."""
    adjudicate_draw: float | None = None
    """From DRAW_FROM_PLY, it is drawn once both have been this near 0 for DRAW_PLIES moves."""


class Fault(NamedTuple):
    """Who forfeits, and why."""

    side: int
    error: ForfeitError


class Referee:
    """Players and their requests are listed by side."""

    def __init__(
        self,
        session: Session,
        players: Sequence[Player],
        requests: Sequence[Request],
        conditions: Conditions,
        seed: int,
    ) -> None:
        self._session = session
        self._players = players
        self._requests = requests
        self._conditions = conditions
        self._seeds = random.Random(seed)
        self._clocks = [request.limit.clock for request in requests]
        self._values: list[float] = []
        """The movers' valuations as side 0 sees them, since the last move that came without one."""

    def play(self) -> Fault | None:
        """Plays the session to its end. Returns the fault that ended it, if one did."""
        session = self._session
        fault = next(filter(None, map(self._prepare, range(len(self._players)))), None)
        while not fault and not session.result():
            if len(session.steps) >= self._conditions.max_plies:
                session.concede(None, f"cut off after {self._conditions.max_plies:,} plies")
            elif not self._adjudicate():
                fault = self._move(session.turn)
        if fault:
            session.concede(fault.side, str(fault.error))
        return fault

    def _prepare(self, side: int) -> Fault | None:
        try:
            self._players[side].reset()
        except WorkerError:
            raise  # The machine is at fault, not the player.
        except (PlywiseError, OSError) as error:
            return _fault(side, error)
        return None

    def _move(self, side: int) -> Fault | None:
        if side >= len(self._players):
            raise InputError(f"a match of {self._session.game.name} needs two players")
        reports: list[Analysis] = []
        request = self._request(side, reports)
        started = time.perf_counter()
        try:
            action = self._players[side].choose(self._session, request)
        except MoveError as error:
            return _fault(side, error)
        except (InputError, RulesError, WorkerError):
            raise  # The match or the game is at fault, not the player.
        except Exception as error:
            return _fault(side, error)
        if not self._charge(side, time.perf_counter() - started):
            return Fault(side, ForfeitError(TIME_FORFEIT))
        try:
            self._session.apply(action)
        except MoveError as error:
            return _fault(side, error)
        if reports:
            self._values.append(reports[-1].value * (1 - 2 * side))
        else:
            self._values.clear()
        return None

    def _request(self, side: int, reports: list[Analysis]) -> Request:
        request, conditions = self._requests[side], self._conditions
        limit, clock, other = request.limit, self._clocks[side], self._clocks[side - 1]
        if clock:
            limit = replace(
                limit, clock=replace(clock, opponent=other.remaining if other else None)
            )
        listening = conditions.adjudicate_win is not None or conditions.adjudicate_draw is not None
        return replace(
            request,
            limit=limit,
            seed=self._seeds.getrandbits(62),
            on_update=reports.append if listening else None,
        )

    def _charge(self, side: int, seconds: float) -> bool:
        """Takes a move's time off the clock, and tells whether the flag still stands."""
        clock, control = self._clocks[side], self._requests[side].limit.clock
        if clock is None or control is None:
            return True
        if seconds > clock.remaining + self._conditions.margin:
            return False
        left = max(0.0, clock.remaining - seconds) + clock.increment
        to_go = clock.moves_to_go and clock.moves_to_go - 1
        if to_go == 0:
            left, to_go = left + control.remaining, control.moves_to_go
        self._clocks[side] = Clock(left, clock.increment, to_go)
        return True

    def _adjudicate(self) -> bool:
        win, draw = self._conditions.adjudicate_win, self._conditions.adjudicate_draw
        values = self._values
        if win is not None and len(values) >= WIN_PLIES:
            recent = values[-WIN_PLIES:]
            if min(recent) >= win or max(recent) <= -win:
                self._session.concede(int(recent[-1] > 0), "adjudication")
                return True
        late = len(self._session.steps) >= DRAW_FROM_PLY and len(values) >= DRAW_PLIES
        if draw is not None and late and max(map(abs, values[-DRAW_PLIES:])) <= draw:
            self._session.concede(None, "adjudication")
            return True
        return False


def _fault(side: int, error: Exception) -> Fault:
    return Fault(side, forfeit_for(error))
