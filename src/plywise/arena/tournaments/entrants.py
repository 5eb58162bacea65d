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
            files = _agent_files(Path(found[1]), found[2] or "agent", rules, say)
            for file, name in files.items():
                code = UserFile.read(file, found[2] or "")
                yield player(code, **(settings | {"name": name}))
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


def _agent_files(
    folder: Path, name: str, rules: str, say: Callable[[str], None]
) -> dict[Path, str]:
    """Each agent's file and name. A student hands in one file, or a folder with helpers in it."""
    defines = re.compile(rf"^(?:(?:def|class) +{name}\b|{name} *[:=])".encode(), re.MULTILINE)
    files = _listed(folder, ".py")
    helpers = {helper for file in files for helper in helpers_of(file)}
    agents = {
        file: file.stem
        for file in files
        if str(file.resolve()) != rules
        and (file not in helpers or defines.search(file.read_bytes()))
    }
    if skipped := [file.name for file in files if file not in agents]:
        say(f"Not entered, being the game or imported by an agent: {', '.join(skipped)}")
    unused = _listed(folder, ".ipynb", ".zip")
    for inner in filter(Path.is_dir, _listed(folder)):
        files = _listed(inner, ".py")
        own = [file for file in files if file.stem == name]
        own = own or [file for file in files if defines.search(file.read_bytes())]
        agents |= {file: inner.name + f"/{file.stem}" * (len(own) > 1) for file in own}
        unused += [] if own else [inner]
    if unused:
        names = ", ".join(one.name for one in unused)
        say(f"Not entered, having no .py file that defines {name}(): {names}")
    if not agents:
        raise InputError(f"{folder} holds no agents; each is a .py file that defines {name}()")
    return agents


def _listed(folder: Path, *suffixes: str) -> list[Path]:
    """The files with one of the suffixes, or else all entries. Hidden ones are left out."""
    entries = sorted(one for one in folder.iterdir() if one.name[0] not in "._")
    return [
        one for one in entries if not suffixes or (one.suffix.lower() in suffixes and one.is_file())
    ]
