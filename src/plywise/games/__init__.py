"""The registry: every game is found here, by its name or from one of its positions."""

import pkgutil
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from plywise import text
from plywise.base.entry import Entry
from plywise.base.game_type import GameType
from plywise.errors import InputError

_ENTRIES = {
    "chess": "plywise.games.chess:CHESS",
    "chess960": "plywise.games.chess:CHESS960",
    "tictactoe": "plywise.games.mnk:TICTACTOE",
    "mnk": "plywise.games.mnk:MNK",
    "gomoku": "plywise.games.mnk:GOMOKU",
    "backgammon": "plywise.games.backgammon:BACKGAMMON",
    "fanorona": "plywise.games.fanorona:FANORONA",
    "minesweeper": "plywise.games.minesweeper:MINESWEEPER",
    "connect4": "plywise.games.examples:CONNECT4",
    "pig": "plywise.games.examples:PIG",
}


def entries() -> list[Entry]:
    """The built-in games."""
    return [pkgutil.resolve_name(path) for path in _ENTRIES.values()]


def find(name: str) -> GameType:
    """A built-in game, or the class that "FILE.py:CLASS" names, which runs that file."""
    if name.strip().lower().partition(":")[0] == "openspiel":
        found: GameType = pkgutil.resolve_name("plywise.games.openspiel.loading:find")(name)
        return found
    if ".py" in name.lower():
        from plywise.games.custom import loading

        return loading.from_file(name)
    return built_in(name)


@lru_cache(maxsize=64)
def built_in(name: str) -> GameType:
    """A built-in game. This never loads a user's code, so it is safe for a name from a request."""
    base, colon, argument = text.one_line(name).lower().partition(":")
    path = _ENTRIES.get(base.replace("-", "").replace(" ", ""))
    if path is None:
        known = ", ".join([*_ENTRIES, "openspiel:NAME"])
        raise InputError(f"no game is called {text.quoted(name)}; choose {known} or FILE.py:CLASS")
    entry: Entry = pkgutil.resolve_name(path)
    if colon and not entry.argument:
        raise InputError(f"{entry.name} takes nothing after a colon")
    game = GameType(entry, argument.replace(" ", ""))
    _ = game.notation
    return game


def resolve(
    game: object, position: object = None, options: Mapping[str, object] | None = None
) -> tuple[GameType, Any]:
    """The game and checked position that a caller means.

    `game` is a name, a class or a position. `position` is a position, its text, or None for the
    usual start. Some `options` choose among the rules of a game.
    """
    if isinstance(game, str):
        found = find(game)
    elif isinstance(game, type):
        from plywise.games.custom import loading

        found = of(loading.start_of(game))
    elif isinstance(game, GameType):
        found = game
    else:
        found, position = of(game), game if position is None else position
    found = found.selected(options or {})
    if position is None or isinstance(position, str):
        return found, found.notation.read(position)
    if type(position).__name__ != type(found.notation.start()).__name__:
        raise InputError(f"a {type(position).__name__} is no position of {found.name}")
    position = found.notation.searched(position)
    found.notation.check(position)
    return found, position


def of(position: object) -> GameType:
    """The game to which a position belongs."""
    if callable(name := getattr(position, "game_name", None)):
        return find(name())
    path = f"{type(position).__module__}:{type(position).__name__}"
    for entry in entries():
        if entry.abilities.get("position") == path:
            return built_in(entry.name)
    from plywise.games.custom import loading

    return loading.from_position(position)
