"""The jobs of a match. A game depends on the plan and its own number, never on who plays it."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, NamedTuple

from plywise import games, jobs
from plywise.arena.openings import opened
from plywise.arena.players import Contender
from plywise.arena.referee import Conditions, Referee
from plywise.base.abilities import Player
from plywise.base.analyst import Analyst
from plywise.base.game_type import GameType
from plywise.game import Limit
from plywise.games.custom import loading

REHEARSAL = Limit(depth=1, time=0.05)


class Played(NamedTuple):
    number: int
    """From 0. Games 2n and 2n + 1 are a pair, and A has the first side in the even one."""
    score: float
    """As A sees it."""
    reason: str
    forfeiter: int | None = None
    """0 for A, 1 for B."""
    record: str = ""


class Carried:
    """A game that pickles. A user's file goes along, for workers that cannot see it."""

    def __init__(self, game: GameType) -> None:
        self.game = game
        self.source = loading.source_of(game) if game.position_class else None

    @property
    def travels(self) -> bool:
        """False for a class from a script or a notebook, which no worker could safely run again."""
        kind = self.game.position_class
        return kind is None or (self.source is not None and kind.__module__ != "__main__")

    def __getstate__(self) -> tuple[str, str | None]:
        return self.game.name, self.source

    def __setstate__(self, state: tuple[str, str | None]) -> None:
        name, self.source = state
        self.game = (
            games.find(name) if self.source is None else loading.from_source(name, self.source)
        )


@dataclass(frozen=True)
class Plan:
    """All that decides the games of a match, but for their openings."""

    carried: Carried
    contenders: tuple[Contender, ...]
    options: Mapping[str, Any]
    seed: int
    opening_plies: int
    conditions: Conditions

    @property
    def game(self) -> GameType:
        return self.carried.game

    def identity(self) -> str:
        """Equal for two plans that give the same games."""
        rest = (self.contenders, self.options, self.seed, self.opening_plies, self.conditions)
        return repr((self.game.name, self.carried.source, *rest))

    def seed_of(self, what: str, number: int) -> int:
        digest = hashlib.blake2b(f"{self.seed} {what} {number}".encode(), digest_size=8).digest()
        return int.from_bytes(digest) >> 3


@dataclass(frozen=True)
class Batch:
    plan: Plan
    numbers: range
    starts: tuple[str | None, ...]
    """Each game's opening position."""


class Table:
    """The players of a match, with their code loaded so that no clock pays for it."""

    def __init__(self, plan: Plan, start: str | None) -> None:
        self.players: list[Player] = []
        try:
            for contender in plan.contenders:
                self.players.append(contender.seat(plan.game))
                _rehearse(plan, contender, self.players[-1], start)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        for player in self.players:
            player.close()


def _rehearse(plan: Plan, contender: Contender, player: Player, start: str | None) -> None:
    if not isinstance(player, Analyst):
        return
    request = contender.request
    if request.limit.clock and request.algorithm == "engine":
        player.warm()
    session = plan.game.session(start, plan.seed, plan.options)
    if not session.result():
        player.choose(session, replace(request, limit=REHEARSAL))


def prepare(plan: Plan, start: str | None) -> None:
    """Compiles once for all the workers, and finds out now if a player cannot play this game."""
    if plan.game.can("autoplay"):
        plan.game.analyst().warm()
        return
    with jobs.borrowed(plan.identity(), lambda: Table(plan, start)):
        pass


def play_games(batch: Batch) -> list[Played]:
    plan = batch.plan
    with jobs.borrowed(plan.identity(), lambda: Table(plan, batch.starts[0])) as table:
        fixtures = zip(batch.numbers, batch.starts, strict=True)
        return [_play(plan, table, number, start) for number, start in fixtures]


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


def _play(plan: Plan, table: Table, number: int, start: str | None) -> Played:
    pair, swapped = divmod(number, 2)
    by_side = (swapped, 1 - swapped)
    session = opened(plan.game, start, plan.opening_plies, plan.seed_of("pair", pair), plan.options)
    fault = Referee(
        session,
        [table.players[who] for who in by_side],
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
