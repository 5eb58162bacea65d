"""Checks what a match or a tournament is asked to be, and fixes all that decides its games."""

from __future__ import annotations

import hashlib
import math
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path

from plywise import games as registry
from plywise import jobs
from plywise.arena.openings import USUAL_PLIES, read_openings
from plywise.arena.players import Contender, read_clock
from plywise.arena.referee import Conditions
from plywise.base.entry import OPPONENT
from plywise.base.game_type import GameType
from plywise.errors import InputError
from plywise.game import Json, Limit, whole_number
from plywise.games.custom import loading
from plywise.games.custom.portable import PortableGame
from plywise.search import hooks
from plywise.text import read_text

MAX_GAMES = 10_000_000
USUAL_MAX_PLIES = 1000
SOLO_MAX_PLIES = 10_000
"""Winning at 2048 alone takes about a thousand moves."""
MAX_PLIES = 100_000
MAX_OPENING_PLIES = 200
SAMPLE_GAMES = 5
SAMPLE_PLIES = 200


@dataclass(frozen=True)
class Plan:
    """All that decides the games of one pairing, but for their openings."""

    portable: PortableGame
    contenders: tuple[Contender, ...]
    """A and B, or A alone."""
    options: Mapping[str, object]
    seed: int
    opening_plies: int
    conditions: Conditions

    @property
    def game(self) -> GameType:
        return self.portable.game

    @property
    def solo(self) -> bool:
        return len(self.contenders) == 1

    def identity(self) -> str:
        """Equal for two plans that give the same games. Journals hold its hash: never reword it."""
        players = ", ".join(one.identity() for one in self.contenders) + "," * self.solo
        rest = (self.options, self.seed, self.opening_plies, self.conditions)
        return f"({self.game.name!r}, {self.portable.source!r}, ({players}), {repr(rest)[1:]}"

    def seed_of(self, what: str, number: int) -> int:
        digest = hashlib.blake2b(f"{self.seed} {what} {number}".encode(), digest_size=8).digest()
        return int.from_bytes(digest) >> 3


@dataclass(frozen=True, kw_only=True)
class Terms:
    """The arguments that `match` and `tournament` share, as the user gave them."""

    games: int
    seed: int = 0
    depth: int | None = None
    time: float | None = None
    nodes: int | None = None
    clock: str | None = None
    margin: float = 0.0
    openings: str | Path | None = None
    opening_plies: int | None = None
    max_plies: int | None = None
    adjudicate_win: float | None = None
    adjudicate_draw: float | None = None
    options: Mapping[str, object]
    """The game's own."""

    @classmethod
    def of(cls, arguments: Json) -> Terms:
        """Whatever is no term is taken for an option of the game."""
        names = {one.name for one in fields(cls)} - {"options"}
        options = {name: arguments[name] for name in arguments if name not in names}
        return cls(**{name: arguments[name] for name in names & arguments.keys()}, options=options)


class Event:
    """A game and checked terms, from which any pairing of players gets its plan."""

    def __init__(self, game: object, terms: Terms, say: Callable[[str], None]) -> None:
        found, position = registry.resolve(game)
        self.options = found.options("match", terms.options)
        self.game = found.selected(self.options)
        self.games = whole_number("games", terms.games, 1, MAX_GAMES)
        self.seed = whole_number("seed", terms.seed, 0, 2**63 - 1)
        clock = None if terms.clock is None else read_clock(terms.clock)
        self.limit = Limit(terms.depth, terms.time, terms.nodes, clock)
        """For a player that has none of its own."""
        if self.game.can("autoplay") and (terms.openings or terms.opening_plies or clock):
            raise InputError(f"{found.name} is for one player: it has no openings or clock")
        self._terms = terms
        self._portable = PortableGame(self.game)
        self.starts: Sequence[str | None] = [None]
        """The opening positions, which are used in turn."""
        self._origin = ""
        if terms.openings:
            path = Path(terms.openings)
            wanted = self.games if is_for_one(self.game) else (self.games + 1) // 2
            self.starts = read_openings(self.game, path, wanted, self.seed, say)
            self._origin = read_text(path)
        elif position is game or found.notation.own_position(position) is game:
            self._origin = found.notation.format(position)
            self.starts = [self._origin]

    def plan(self, contenders: Sequence[Contender]) -> Plan:
        terms, game = self._terms, self.game
        solo = len(contenders) == 1
        max_plies, opening_plies = terms.max_plies, terms.opening_plies
        if max_plies is None:
            max_plies = SOLO_MAX_PLIES if solo and not game.can("autoplay") else USUAL_MAX_PLIES
        if opening_plies is None:
            varied = terms.openings or solo or hooks.has(game.notation.start(), "chances")
            opening_plies = 0 if varied else USUAL_PLIES
        conditions = Conditions(
            whole_number("max-plies", max_plies, 1, MAX_PLIES),
            _amount("margin", terms.margin) or 0.0,
            _amount("adjudicate-win", terms.adjudicate_win),
            _amount("adjudicate-draw", terms.adjudicate_draw),
        )
        opening_plies = whole_number("opening-plies", opening_plies, 0, MAX_OPENING_PLIES)
        return Plan(
            self._portable, tuple(contenders), self.options, self.seed, opening_plies, conditions
        )

    @property
    def suffix(self) -> str:
        """Of the file that holds the games."""
        return "" if self.game.can("autoplay") else self.game.session(None, 0, self.options).suffix

    def identity(self, plan_identity: str) -> str:
        """What a journal holds, to tell whether its games belong to this event."""
        return hashlib.sha256(
            f"{plan_identity} {self._origin}".encode(errors="replace")
        ).hexdigest()

    def workers(self, asked: int | None, contenders: Sequence[Contender], games: int) -> int:
        if asked is not None:
            return asked
        if self.game.position_class and self._portable.source is None:
            return 1  # A class from a notebook may lean on more of the notebook than pickles.
        threads = max(contender.request.threads for contender in contenders)
        return max(1, min(games, jobs.cores() // threads))


def is_for_one(game: GameType) -> bool:
    """Whether a game has one player. A user's does if the second never moves in random games."""
    if not (game.can(OPPONENT) and game.position_class):
        return not game.can(OPPONENT)
    dice = random.Random(0)
    with loading.blaming_rules():
        for _ in range(SAMPLE_GAMES):
            position = game.notation.start()
            for _ in range(SAMPLE_PLIES):
                if position.outcome() is not None:
                    break
                if position.player == 1:
                    return False
                position = position.play(dice.choice(hooks.choices(position)))
    return True


def _amount(name: str, value: float | None) -> float | None:
    if value is not None and not (math.isfinite(value) and value >= 0):
        raise InputError(f"{name} must be a number from 0 up, not {value}")
    return value
