"""Turns what the user listed, folders of agents included, into players with distinct names."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from plywise.arena.plans import Event
from plywise.arena.players import Contender, player, read_player, read_settings
from plywise.errors import InputError, LimitError
from plywise.games.custom.functions import UserFile, helpers_of
from plywise.search.algorithms import ALGORITHMS

MAX_PLAYERS = 500

_FOLDER = re.compile(r"(.+?)(?::(\w+))?(?:[,:]([^,:=/\\]+=.*))?")
"""FOLDER, then perhaps the agents' name in their files, then perhaps settings."""


def read_entrants(
    event: Event, listed: Iterable[object], say: Callable[[str], None]
) -> list[Contender]:
    entrants: dict[str, Contender] = {}
    for who in _each(listed, event.game.name.rpartition(":")[0], say):
        if len(entrants) == MAX_PLAYERS:
            raise LimitError(f"a tournament takes at most {MAX_PLAYERS} players")
        contender = read_player(event.game, who, event.limit, event.options)
        name, copy = contender.name, 1
        while name in entrants:
            copy += 1
            name = f"{contender.name} ({copy})"
        entrants[name] = replace(contender, name=name)
    return list(entrants.values())


def _each(listed: Iterable[object], rules: str, say: Callable[[str], None]) -> Iterator[object]:
    for who in listed:
        words = os.fspath(who).strip() if isinstance(who, str | os.PathLike) else ""
        found = _FOLDER.fullmatch(words)
        if found and os.path.isdir(found[1]) and found[1].lower() not in ALGORITHMS:
            settings = read_settings(found[3].split(",") if found[3] else [])
            for file in _agent_files(Path(found[1]), found[2] or "agent", rules, say):
                code = UserFile.read(file, found[2] or "")
                yield player(code, **(settings | {"name": file.stem}))
        elif isinstance(who, Mapping):
            yield from (player(one, name=name) for name, one in who.items())
        elif type(who) in (list, tuple):
            yield from _each(who, rules, say)  # type: ignore[arg-type]
        elif (
            found and not re.search(r":|\.py", words, re.IGNORECASE) and re.search(r"[/\\]", words)
        ):
            raise InputError(f"there is no folder {words}")
        else:
            yield who


def _agent_files(folder: Path, name: str, rules: str, say: Callable[[str], None]) -> list[Path]:
    """The folder's Python files, less the game's own and those that only serve the others."""
    files = sorted(
        file
        for file in folder.iterdir()
        if file.suffix.lower() == ".py" and file.is_file() and file.name[0] not in "._"
    )
    defines = re.compile(rf"^(?:(?:def|class) +{name}\b|{name} *[:=])".encode(), re.MULTILINE)
    helpers = {helper for file in files for helper in helpers_of(file)}
    agents = [
        file
        for file in files
        if str(file.resolve()) != rules
        and (file not in helpers or defines.search(file.read_bytes()))
    ]
    if not agents:
        raise InputError(f"{folder} holds no agents; each is a .py file that defines {name}()")
    if skipped := [file.name for file in files if file not in agents]:
        say(f"Not entered, being the game or imported by an agent: {', '.join(skipped)}")
    return agents
