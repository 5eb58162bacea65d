"""A game that can be sent to another process or machine."""

import linecache
import os
import sys
from collections.abc import Iterable, Mapping
from types import FunctionType

from plywise import games
from plywise.base.game_type import GameType
from plywise.games.custom import loading

_State = tuple[str, str | None, object, dict[str, list[str]]]


class PortableGame:
    """Pickles a game. A user's file goes along, for workers that cannot see it.

    A class from a script or a notebook goes by value, which takes cloudpickle.
    """

    def __init__(self, game: GameType) -> None:
        self.game = game
        self.source = loading.source_of(game) if game.position_class else None

    def __getstate__(self) -> _State:
        kind = self.game.position_class
        if kind is None or (self.source is not None and kind.__module__ != "__main__"):
            return self.game.name, self.source, None, {}
        scope = [*vars(kind).values(), *vars(sys.modules[kind.__module__]).values()]
        return self.game.name, None, self.game.start, sources_of(scope)

    def __setstate__(self, state: _State) -> None:
        name, self.source, start, files = state
        remember_sources(files)
        if self.source is not None:
            self.game = loading.from_source(name, self.source)
        else:
            self.game = games.find(name) if start is None else games.of(start)


def sources_of(values: Iterable[object]) -> dict[str, list[str]]:
    """The text behind those of the values that are functions from a script or a notebook.

    The compiler and tracebacks read it, and another machine could not find it.
    """
    main = getattr(sys.modules["__main__"], "__file__", None)
    files = {one.__code__.co_filename for one in values if isinstance(one, FunctionType)}
    cells = [file for file in files if file == main or not os.path.exists(file)]
    return {file: lines for file in cells if (lines := linecache.getlines(file))}


def remember_sources(files: Mapping[str, list[str]]) -> None:
    for file, lines in files.items():
        linecache.cache[file] = (sum(map(len, lines)), None, lines, file)
