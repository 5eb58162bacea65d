"""The jobs of a match. A game depends on the plan and its own number, never on who plays it."""

from __future__ import annotations

import time
from collections.abc import Container, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

import psutil

from plywise import jobs, text
from plywise.arena.agents.player import AgentPlayer
from plywise.arena.openings import play_opening
from plywise.arena.plans import Plan
from plywise.arena.players import Contender
from plywise.arena.referee import Referee
from plywise.base.abilities import Player
from plywise.base.analyst import Analyst
from plywise.game import Limit
from plywise.games.custom import loading

WARM_UP = Limit(depth=1, time=0.05)
BATCH_SECONDS = 0.1
"""Quick games are sent out in batches of about this length, to spread the cost of a job."""
MAX_BATCH = 1000
PLAYER_BYTES = 100 * 2**20
"""A worker keeps players seated between jobs, as many as fit its share of memory at this size."""
LEAST_SEATED, MOST_SEATED = 8, 40
MAX_TAG = 1000


class Played(NamedTuple):
    number: int
    """From 0. Games 2n and 2n + 1 are a pair, and A has the first side in the even one."""
    score: float
    """As A sees it."""
    reason: str
    forfeiter: int | None = None
    """0 for A, 1 for B."""
    record: str = ""
    traceback: str = ""
    """Of an agent that forfeits."""


@dataclass(frozen=True)
class Batch:
    plan: Plan
    numbers: range
    starts: tuple[str | None, ...]
    """Each game's opening position."""
    pairing: str = ""
    """Which of a tournament's pairings the games belong to."""


class Batcher:
    """Cuts games into batches, sized by the pace at which they have been coming back."""

    def __init__(self, starts: Sequence[str | None], games: int, workers: int) -> None:
        self._starts, self._games, self._workers = starts, games, workers
        self.started = time.perf_counter()
        self.played = 0

    def batches(self, plan: Plan, known: Container[int], pairing: str = "") -> Iterator[Batch]:
        """Of the games whose numbers are not `known`."""
        first, per_start = 0, len(plan.contenders)
        while first < self._games:
            if first in known:
                first += 1
                continue
            pace = self.played / self._workers / (time.perf_counter() - self.started + 1e-9)
            left = self._games - first
            fair = left if pairing else left // self._workers
            size = max(1, min(int(pace * BATCH_SECONDS), MAX_BATCH, fair))
            end = next((n for n in range(first, first + size) if n in known), first + size)
            starts = (self._starts[n // per_start % len(self._starts)] for n in range(first, end))
            yield Batch(plan, range(first, end), tuple(starts), pairing)
            first = end


def _seated(plan: Plan, contender: Contender, start: str | None) -> AbstractContextManager[Player]:
    """A player with its code loaded, so that no clock pays for that."""

    def seat() -> Player:
        player = contender.seat(plan.game)
        if isinstance(player, Analyst):
            request = contender.local_request()
            if request.limit.clock and request.algorithm == "engine":
                player.warm()
            session = plan.game.session(start, plan.seed, plan.options)
            if not session.result():
                player.choose(session, replace(request, limit=WARM_UP))
        return player

    room = psutil.virtual_memory().total // 2 // jobs.cores() // PLAYER_BYTES
    key = replace(plan, contenders=(contender,)).identity()
    return jobs.borrowed(key, seat, max(LEAST_SEATED, min(room, MOST_SEATED)))


def _autoplays(plan: Plan) -> bool:
    return plan.game.can("autoplay") and not plan.contenders[0].agent


def prepare(plan: Plan, start: str | None) -> None:
    """Compiles once for all the workers, and finds out now if a player cannot play this game."""
    if _autoplays(plan):
        plan.game.analyst().warm()
        return
    for contender in plan.contenders:
        with loading.blaming_rules(), _seated(plan, contender, start) as player:
            if isinstance(player, AgentPlayer):
                player.check(contender.name)


def play_batch(batch: Batch) -> tuple[str, list[Played]]:
    """The batch's pairing, and its games."""
    plan = batch.plan
    if _autoplays(plan):
        return batch.pairing, _autoplay(plan, batch.numbers)
    with ExitStack() as stack, loading.blaming_rules():
        players = [
            stack.enter_context(_seated(plan, one, batch.starts[0])) for one in plan.contenders
        ]
        fixtures = zip(batch.numbers, batch.starts, strict=True)
        return batch.pairing, [_play(plan, players, number, start) for number, start in fixtures]


def _autoplay(plan: Plan, numbers: range) -> list[Played]:
    first = plan.seed_of("boards", 0)
    seeds = range(first + numbers.start, first + numbers.stop)
    request = replace(plan.contenders[0].request, seed=plan.seed)
    wins = plan.game.autoplay().play(request, seeds, plan.options)
    return [
        Played(number, 1.0 if won else -1.0, "won" if won else "lost")
        for number, won in zip(numbers, wins, strict=True)
    ]


def _play(plan: Plan, players: Sequence[Player], number: int, start: str | None) -> Played:
    pair, swapped = divmod(number, len(players))
    by_side = (swapped, 1 - swapped)[: len(players)]
    seed = plan.seed_of("boards", 0) + number if plan.solo else plan.seed_of("pair", pair)
    session = play_opening(plan.game, start, plan.opening_plies, seed, plan.options)
    fault = Referee(
        session,
        [players[who] for who in by_side],
        [plan.contenders[who].local_request() for who in by_side],
        plan.conditions,
        plan.seed_of("game", number),
    ).play()
    result = session.result()
    assert result is not None
    tags = {"Event": "Plywise match", "Date": f"{date.today():%Y.%m.%d}", "Round": str(number + 1)}
    traceback = fault.error.traceback if fault else ""
    if traceback:
        tags["Traceback"] = text.one_line(traceback)[-MAX_TAG:]
    record = session.record([plan.contenders[who].name for who in by_side], tags)
    score = (-result.score if swapped else result.score) + 0.0
    forfeiter = by_side[fault.side] if fault else None
    return Played(number, score, result.reason, forfeiter, record, traceback)
