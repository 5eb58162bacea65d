"""The jobs of a match. A game depends on the plan and its own number, never on who plays it."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

from plywise import jobs
from plywise.arena.openings import play_opening
from plywise.arena.players import Contender
from plywise.arena.referee import Conditions, Referee
from plywise.base.abilities import Player
from plywise.base.analyst import Analyst
from plywise.base.game_type import GameType
from plywise.game import Limit
from plywise.games.custom.portable import PortableGame

WARM_UP = Limit(depth=1, time=0.05)


class Played(NamedTuple):
    number: int
    """From 0. Games 2n and 2n + 1 are a pair, and A has the first side in the even one."""
    score: float
    """As A sees it."""
    reason: str
    forfeiter: int | None = None
    """0 for A, 1 for B."""
    record: str = ""


@dataclass(frozen=True)
class Plan:
    """All that decides the games of a match, but for their openings."""

    portable: PortableGame
    contenders: tuple[Contender, ...]
    options: Mapping[str, object]
    seed: int
    opening_plies: int
    conditions: Conditions

    @property
    def game(self) -> GameType:
        return self.portable.game

    def identity(self) -> str:
        """Equal for two plans that give the same games."""
        rest = (self.contenders, self.options, self.seed, self.opening_plies, self.conditions)
        return repr((self.game.name, self.portable.source, *rest))

    def seed_of(self, what: str, number: int) -> int:
        digest = hashlib.blake2b(f"{self.seed} {what} {number}".encode(), digest_size=8).digest()
        return int.from_bytes(digest) >> 3


@dataclass(frozen=True)
class Batch:
    plan: Plan
    numbers: range
    starts: tuple[str | None, ...]
    """Each game's opening position."""


class Lineup:
    """The players of a match, with their code loaded so that no clock pays for it."""

    def __init__(self, plan: Plan, start: str | None) -> None:
        self.players: list[Player] = []
        try:
            for contender in plan.contenders:
                self.players.append(contender.seat(plan.game))
                _warm_up(plan, contender, self.players[-1], start)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        for player in self.players:
            player.close()


def _warm_up(plan: Plan, contender: Contender, player: Player, start: str | None) -> None:
    if not isinstance(player, Analyst):
        return
    request = contender.request
    if request.limit.clock and request.algorithm == "engine":
        player.warm()
    session = plan.game.session(start, plan.seed, plan.options)
    if not session.result():
        player.choose(session, replace(request, limit=WARM_UP))


def prepare(plan: Plan, start: str | None) -> None:
    """Compiles once for all the workers, and finds out now if a player cannot play this game."""
    if plan.game.can("autoplay"):
        plan.game.analyst().warm()
        return
    with jobs.borrowed(plan.identity(), lambda: Lineup(plan, start)):
        pass


def play_games(batch: Batch) -> list[Played]:
    plan = batch.plan
    with jobs.borrowed(plan.identity(), lambda: Lineup(plan, batch.starts[0])) as lineup:
        fixtures = zip(batch.numbers, batch.starts, strict=True)
        return [_play(plan, lineup, number, start) for number, start in fixtures]


def play_alone(batch: Batch) -> list[Played]:
    plan = batch.plan
    first = plan.seed_of("boards", 0)
    seeds = range(first + batch.numbers.start, first + batch.numbers.stop)
    request = replace(plan.contenders[0].request, seed=plan.seed)
    wins = plan.game.autoplay().play(request, seeds, plan.options)
    return [
        Played(number, 1.0 if won else -1.0, "won" if won else "lost")
        for number, won in zip(batch.numbers, wins, strict=True)
    ]


def _play(plan: Plan, lineup: Lineup, number: int, start: str | None) -> Played:
    pair, swapped = divmod(number, 2)
    by_side = (swapped, 1 - swapped)
    session = play_opening(
        plan.game, start, plan.opening_plies, plan.seed_of("pair", pair), plan.options
    )
    fault = Referee(
        session,
        [lineup.players[who] for who in by_side],
        [plan.contenders[who].request for who in by_side],
        plan.conditions,
        plan.seed_of("game", number),
    ).play()
    result = session.result()
    assert result is not None
    tags = {"Event": "Plywise match", "Date": f"{date.today():%Y.%m.%d}", "Round": str(number + 1)}
    record = session.record([plan.contenders[who].name for who in by_side], tags)
    score = (-result.score if swapped else result.score) + 0.0
    return Played(number, score, result.reason, by_side[fault.side] if fault else None, record)
