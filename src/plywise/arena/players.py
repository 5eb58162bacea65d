"""Reads what names a player, such as `alphabeta:depth=3` or a user's function, and seats it."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePath
from typing import Any

from plywise import paths, text
from plywise.arena.agents.player import AgentPlayer
from plywise.arena.agents.protocol import Agent
from plywise.arena.forfeits import ForfeitError, forfeit_for
from plywise.base.abilities import Player
from plywise.base.entry import GAME_TREE, GENERIC_OPTIONS, Option
from plywise.base.game_type import GameType
from plywise.base.session import Session, Step
from plywise.errors import InputError, MoveError, PlywiseError, RulesError
from plywise.game import Clock, Limit, Request
from plywise.games.custom.evaluation import check_evaluates
from plywise.games.custom.functions import UserCode, UserFile, user_code
from plywise.search.algorithms import ALGORITHMS

__all__ = [
    "Contender",
    "ForfeitError",
    "Opponent",
    "PlayerSpec",
    "name_of",
    "player",
    "read_player",
    "read_settings",
]

_NUMBER = r"\d{1,9}(?:\.\d*)?|\.\d+"
_CLOCK = re.compile(rf"(?:([1-9]\d{{0,3}})/)?({_NUMBER})s?(?:\+({_NUMBER})s?)?")
_NEXT_SETTING = re.compile(r"[,:](?=[^,:=/\\]+=)")
_SCHEME = re.compile(r"\s*[\w-]{2,}\s*:")
"""Two letters at least, unlike a Windows drive."""
_LIMITS = {"depth": int, "time": float, "nodes": int}
_REQUESTS = {"level": int, "threads": int}
_AGENT_OPTIONS = (
    Option("timeout", float, None, "", (), bounds=(0.01, 86_400)),
    Option("memory", int, None, "", (), bounds=(64, 2**24)),
    Option("print", str, None, "", (), choices=("allow", "forfeit")),
)


@dataclass(frozen=True)
class PlayerSpec:
    """A player as it was named, before anything is known of the game."""

    kind: object
    """An algorithm, the scheme of an external engine, FILE.py:NAME, or a function or object."""
    settings: Mapping[str, object]
    name: str
    program: str | None = None
    """What follows the scheme of an external engine."""


def player(who: object, **settings: object) -> PlayerSpec:
    """A player with settings, for `match`, `tournament` and `play`.

    `player(my_function, name="Ann", time=0.1)`, `player("alphabeta", depth=3, evaluate=mine)`.
    """
    spec = _spec_of(who)
    given = {key.lower(): value for key, value in settings.items() if value is not None}
    words = [
        f"{key}={getattr(value, '__name__', type(value).__name__) if callable(value) else value}"
        for key, value in given.items()
    ]
    joint = "," if ":" in spec.name else ":"
    name = str(given.pop("name", spec.name + joint * bool(words) + ",".join(words)))
    return replace(spec, settings={**spec.settings, **given}, name=name)


def name_of(who: object) -> str:
    """What a player is called in results. This runs none of its code."""
    return _spec_of(who).name


def _spec_of(who: object) -> PlayerSpec:
    if isinstance(who, PlayerSpec):
        return who
    if not isinstance(who, str | os.PathLike):
        if not (
            callable(who)
            or hasattr(who, "choose")
            or hasattr(who, "step")
            or isinstance(who, UserFile)
        ):
            raise InputError(
                f"{who!r:.60} is no player; give a name such as 'mcts', or a function of "
                "(position, seconds)"
            )
        inner = getattr(who, "func", who)
        name = getattr(inner, "__name__", getattr(inner, "name", None))
        return PlayerSpec(
            who, {}, name.strip("<>") if isinstance(name, str) else type(inner).__name__
        )
    name = text.tidy(os.fspath(who)).strip()
    kind, _, rest = name.partition(":")
    kind, program = kind.strip().lower(), None
    if ".py" in name.lower() and not _SCHEME.match(name):
        kind, *parts = _NEXT_SETTING.split(name)
    elif kind in ALGORITHMS or "=" in rest.partition(",")[0].partition(":")[0] or not rest:
        parts = [part for part in rest.split(",") if part.strip()]
    else:
        program, *parts = _NEXT_SETTING.split(rest)
        if kind != "openspiel":
            name = PurePath(program).name + rest[len(program) :]
    settings = read_settings(parts)
    return PlayerSpec(kind, settings, str(settings.pop("name", "")) or name, program)


@dataclass(frozen=True)
class Contender:
    """One side of a match."""

    name: str
    request: Request
    """What is asked at every move. Its clock, if any, is the time control."""
    program: str | None = None
    """The path of an external engine."""
    settings: Mapping[str, str] = field(default_factory=dict)
    """The external engine's own options."""
    agent: Agent | None = None
    trained: bytes = field(default=b"", repr=False)
    """The weights that `plywise train` has made for the engine, which other machines lack."""

    def local_request(self) -> Request:
        """`request`, with those weights in a file of this machine."""
        if not self.trained:
            return self.request
        file = paths.cache_folder() / "weights" / f"{self._trained_hash}.npz"
        if not file.exists():
            paths.write_atomically(file, self.trained)
        return replace(self.request, options={**self.request.options, "weights": file})

    @cached_property
    def _trained_hash(self) -> str:
        return hashlib.sha256(self.trained).hexdigest()[:16] if self.trained else ""

    def seat(self, game: GameType) -> Player:
        if self.agent:
            return AgentPlayer(game, self.agent, self.request)
        if self.program is None:
            return game.analyst()
        return game.external_engines().open(self.program, self.settings)

    def identity(self) -> str:
        """Part of `Plan.identity`, and so spelled for good as the first journals had it."""
        asked = self.request
        request = (
            f"Request(limit={asked.limit!r}, algorithm={asked.algorithm!r}, top=None, "
            f"threads={asked.threads}, seed=None, level={asked.level}, compiled=True, history=(), "
            f"options={asked.options!r}, stop=None, on_update=None)"
        )
        return (
            f"Contender(name={self.name!r}, request={request}, program={self.program!r}, "
            f"settings={self.settings!r}){self.agent.identity() if self.agent else ''}"
            f"{self._trained_hash}"
        )


class Opponent:
    """Any player of a match, seated for one game against a person."""

    def __init__(self, game: GameType, who: object) -> None:
        self._contender = read_player(game, who, Limit(), {})
        self.name = self._contender.name
        self._player = self._contender.seat(game)
        self._seen: list[Step] = []
        if isinstance(self._player, AgentPlayer):
            try:
                self._player.check(self.name)
            except BaseException:
                self.close()
                raise

    def choose(self, session: Session, request: Request) -> str:
        """A legal action, or a ForfeitError. `request` gives what the player's name leaves open."""
        own = self._contender.request
        request = replace(
            own,
            limit=request.limit if own.limit.unset else own.limit,
            options={**request.options, **own.options},
            seed=request.seed,
            stop=request.stop,
        )
        try:
            if session.steps[: len(self._seen)] != self._seen:  # Moves have been taken back.
                self._player.reset()
            self._seen = list(session.steps)
            action = self._player.choose(session, request)
            if self._contender.program or not session.game.can(GAME_TREE):
                session.replayed(len(session.steps)).apply(action)
        except (PlywiseError, OSError) as error:
            if isinstance(error, InputError | RulesError) and not isinstance(error, MoveError):
                raise
            raise forfeit_for(error) from None
        return action

    def reset(self) -> None:
        self._seen = []
        self._player.reset()

    def close(self) -> None:
        with suppress(RuntimeError):  # An external engine's loop is running on another thread.
            self._player.close()


def read_clock(control: str) -> Clock:
    """A time control in seconds: `60`, `4+0.04` or `40/120`."""
    found = _CLOCK.fullmatch(text.one_line(str(control)).replace(" ", ""))
    if not found or float(found[2]) <= 0:
        raise InputError(
            f"{text.quoted(str(control))} is no time control; write seconds as 60, with an "
            "increment as 4+0.04, or for so many moves as 40/120"
        )
    return Clock(float(found[2]), float(found[3] or 0), int(found[1]) if found[1] else None)


def read_player(
    game: GameType, who: object, usual: Limit, options: Mapping[str, object]
) -> Contender:
    """The player that `who` describes. One that sets no limit of its own has the `usual` one."""
    try:
        return _read(game, _spec_of(who), usual, options)
    except InputError as error:
        name = who if isinstance(who, str) else name_of(who)
        raise type(error)(f"player {text.quoted(name)}: {error}") from None


def _read(
    game: GameType, spec: PlayerSpec, usual: Limit, options: Mapping[str, object]
) -> Contender:
    kind, settings = spec.kind, dict(spec.settings)
    clock = read_clock(str(settings.pop("clock"))) if "clock" in settings else None
    if not isinstance(kind, str) or ".py" in kind.lower():
        limit = Limit(clock=clock, **_take(settings, {"time": float}))
        agent = _agent(kind if isinstance(kind, UserFile) else user_code(kind), settings)
        for key in settings:
            takes = "time, clock, timeout, memory, print or name"
            raise InputError(f"an agent has no setting {text.quoted(key)}; choose {takes}")
        request = Request(usual if limit.unset else limit, options=options)
        return Contender(spec.name, request, agent=agent)
    limit = Limit(clock=clock, **_take(settings, _LIMITS))
    request = Request(usual if limit.unset else limit)
    if game.can("external_engines") and kind == game.external_engines().scheme:
        if not (spec.program or "").strip():
            raise InputError(f"say which engine, as in {kind}:PATH")
        own = {key: str(value) for key, value in settings.items()}
        return Contender(spec.name, request, str(spec.program).strip(), own)
    game.analyst().check(Request(algorithm=kind))
    read_settings([spec.program] if spec.program else [])  # Refuses a setting that has no value.
    evaluation = None
    if "evaluate" in settings:
        check_evaluates(game, kind)
        evaluation = replace(_agent(user_code(settings.pop("evaluate")), settings), searches=True)
    request = replace(request, algorithm=kind, **_take(settings, _REQUESTS))
    request = replace(request, options={**options, **_game_options(game, settings)})
    game.analyst().check(request)
    trained = b"" if evaluation else _trained_weights(game, request)
    return Contender(spec.name, request, agent=evaluation, trained=trained)


def _trained_weights(game: GameType, request: Request) -> bytes:
    wanted = request.options.get("trained", True) and not request.options.get("weights")
    if not (wanted and request.algorithm == "engine" and game.can("trained_engine")):
        return b""
    file = game.ability("trained_engine")(game).installed.current()
    return text.read_bytes(file) if file else b""


def _agent(code: UserCode, settings: dict[str, object]) -> Agent:
    """Removes the settings that govern a user's code."""
    timeout, memory, printing = (
        option.checked(settings.pop(option.name)) if option.name in settings else None
        for option in _AGENT_OPTIONS
    )
    return Agent(code, timeout=timeout, memory=memory, may_print=printing == "allow")


def read_settings(parts: list[str]) -> dict[str, object]:
    settings: dict[str, object] = {}
    for part in parts:
        key, equals, value = part.partition("=")
        key = key.strip().lower()
        if not equals:
            raise InputError(f"{text.quoted(part)} needs a value, as in depth=3")
        if key in settings:
            raise InputError(f"{text.quoted(key)} is given twice")
        settings[key] = value.strip()
    return settings


def _take(settings: dict[str, object], kinds: Mapping[str, type]) -> dict[str, Any]:
    """Removes the settings that `kinds` names, and returns them converted."""
    return {
        key: Option(key, kind, None, "", ()).checked(settings.pop(key))
        for key, kind in kinds.items()
        if key in settings
    }


def _game_options(game: GameType, settings: Mapping[str, object]) -> dict[str, object]:
    known = {
        option.name: option
        for option in (*(GENERIC_OPTIONS if game.can(GAME_TREE) else ()), *game.entry.options)
        if {"analyse", "play", "match"} & set(option.commands)
    }
    given = {key.replace("-", "_"): value for key, value in settings.items()}
    for key in given.keys() - known.keys():
        takes = ", ".join([*_LIMITS, "clock", *_REQUESTS, "name", "evaluate", *known]).replace(
            "_", "-"
        )
        raise InputError(f"there is no setting {text.quoted(key)}; choose from {takes}")
    return {key: known[key].checked(value) for key, value in given.items()}
