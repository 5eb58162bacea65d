"""The options that `setoption` sets."""

from pathlib import Path
from typing import Any

from plywise import text
from plywise.base.entry import Option
from plywise.errors import InputError
from plywise.game import MAX_HASH_MB, MAX_THREADS
from plywise.games.chess import (
    CHESS,
    DEFAULT_HASH_MB,
    DEFAULT_OVERHEAD_MS,
    HIGHEST_RATING,
    MAX_OVERHEAD_MS,
    RATINGS,
)

CLEAR_HASH = "Clear Hash"
_EMPTY = "<empty>"


def _spin(name: str, default: int, least: int, most: int) -> Option:
    return Option(name, int, default, "", (), bounds=(least, most))


def _check(name: str, default: bool) -> Option:
    return Option(name, bool, default, "", ())


def _path(name: str) -> Option:
    return Option(name, Path, None, "", ())


_OPTIONS = (
    _spin("Hash", DEFAULT_HASH_MB, 1, MAX_HASH_MB),
    _spin("Threads", 1, 1, MAX_THREADS),
    _spin("MultiPV", 1, 1, 256),
    _spin("Move Overhead", DEFAULT_OVERHEAD_MS, 0, MAX_OVERHEAD_MS),
    _spin("Level", len(CHESS.levels), 1, len(CHESS.levels)),
    _check("UCI_LimitStrength", False),
    _spin("UCI_Elo", 1500, RATINGS[0], HIGHEST_RATING),
    _check("Ponder", False),
    _check("OwnBook", True),
    _path("BookFile"),
    _check("Vary Openings", True),
    _spin("Seed", 0, 0, 2**31 - 1),
    _path("SyzygyPath"),
    _check("Use NNUE", True),
    _path("EvalFile"),
    _check("UCI_Chess960", False),
    _check("UCI_AnalyseMode", False),
    _check("UCI_ShowWDL", False),
)


def declarations() -> list[str]:
    lines = [f"option name {option.name} type {_declared(option)}" for option in _OPTIONS]
    return [*lines, f"option name {CLEAR_HASH} type button"]


def _declared(option: Option) -> str:
    if option.bounds:
        return f"spin default {option.default} min {option.bounds[0]} max {option.bounds[1]}"
    if option.kind is bool:
        return f"check default {str(option.default).lower()}"
    return f"string default {_EMPTY}"


def defaults() -> dict[str, Any]:
    return {option.name: option.default for option in _OPTIONS}


def checked(name: str, value: str) -> dict[str, Any]:
    """One setting under its proper name. Names are matched whatever their case and spacing."""
    for option in _OPTIONS:
        if option.name.replace(" ", "").lower() == "".join(name.split()).lower():
            unset = option.kind is Path and value in ("", _EMPTY)
            return {option.name: None if unset else option.checked(value)}
    raise InputError(f"there is no option {text.quoted(name)}; `uci` lists them")
