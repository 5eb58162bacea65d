"""Reads the names of players, such as `alphabeta:depth=3`, and seats them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

from plywise import text
from plywise.base.abilities import Player
from plywise.base.entry import GAME_TREE, GENERIC_OPTIONS, Option
from plywise.base.game_type import GameType
from plywise.errors import InputError
from plywise.game import Clock, Limit, Request

_NUMBER = r"\d{1,9}(?:\.\d*)?|\.\d+"
_CLOCK = re.compile(rf"(?:([1-9]\d{{0,3}})/)?({_NUMBER})s?(?:\+({_NUMBER})s?)?")
_NEXT_SETTING = re.compile(r"[,:](?=[^,:=/\\]+=)")
_LIMITS = {"depth": int, "time": float, "nodes": int}
_REQUESTS = {"level": int, "threads": int}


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

    def seat(self, game: GameType) -> Player:
        if self.program is None:
            return game.analyst()
        return game.external_engines().open(self.program, self.settings)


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
    game: GameType, name: str, usual: Limit, options: Mapping[str, object]
) -> Contender:
    """The player that `name` describes. One that sets no limit of its own has the `usual` one."""
    name = text.tidy(name).strip()
    try:
        return _read(game, name, usual, options)
    except InputError as error:
        raise type(error)(f"player {text.quoted(name)}: {error}") from None


def _read(game: GameType, name: str, usual: Limit, options: Mapping[str, object]) -> Contender:
    kind, _, rest = name.partition(":")
    kind = kind.strip().lower()
    external = game.can("external_engines") and kind == game.external_engines().scheme
    if external:
        program, *parts = _NEXT_SETTING.split(rest)
        if not program.strip():
            raise InputError(f"give the engine's path, as in {kind}:/usr/games/stockfish")
    else:
        game.analyst().check(Request(algorithm=kind))
        parts = [part for part in rest.split(",") if part.strip()]
    settings = _settings(parts)
    label = settings.pop("name", None)
    clock = read_clock(settings.pop("clock")) if "clock" in settings else None
    limit = Limit(clock=clock, **_take(settings, _LIMITS))
    request = Request(usual if limit.unset else limit)
    if external:
        label = label or PurePath(program).name + rest[len(program) :]
        return Contender(label, request, program.strip(), settings)
    request = replace(request, algorithm=kind, **_take(settings, _REQUESTS))
    request = replace(request, options={**options, **_game_options(game, settings)})
    game.analyst().check(request)
    return Contender(label or name, request)


def _settings(parts: list[str]) -> dict[str, str]:
    settings: dict[str, str] = {}
    for part in parts:
        key, equals, value = part.partition("=")
        key = key.strip().lower()
        if not equals:
            raise InputError(f"{text.quoted(part)} needs a value, as in depth=3")
        if key in settings:
            raise InputError(f"{text.quoted(key)} is given twice")
        settings[key] = value.strip()
    return settings


def _take(settings: dict[str, str], kinds: Mapping[str, type]) -> dict[str, Any]:
    """Removes the settings that `kinds` names, and returns them converted."""
    return {
        key: Option(key, kind, None, "", ()).checked(settings.pop(key))
        for key, kind in kinds.items()
        if key in settings
    }


def _game_options(game: GameType, settings: Mapping[str, str]) -> dict[str, object]:
    known = {
        option.name: option
        for option in (*(GENERIC_OPTIONS if game.can(GAME_TREE) else ()), *game.entry.options)
        if {"analyse", "play", "match"} & set(option.commands)
    }
    given = {key.replace("-", "_"): value for key, value in settings.items()}
    for key in given.keys() - known.keys():
        takes = ", ".join([*_LIMITS, "clock", *_REQUESTS, "name", *known]).replace("_", "-")
        raise InputError(f"there is no setting {text.quoted(key)}; choose from {takes}")
    return {key: known[key].checked(value) for key, value in given.items()}
