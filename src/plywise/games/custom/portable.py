"""A game that can be sent to another process or machine."""

import linecache
import sys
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
        # The compiler reads the source, which for a notebook's cell is in linecache alone.
        scope = [*vars(kind).values(), *vars(sys.modules[kind.__module__]).values()]
        files = {one.__code__.co_filename for one in scope if isinstance(one, FunctionType)}
        return self.game.name, None, self.game.start, {f: linecache.getlines(f) for f in files}

    def __setstate__(self, state: _State) -> None:
        name, self.source, start, files = state
        for file, lines in files.items():
            linecache.cache[file] = (sum(map(len, lines)), None, lines, file)
        if self.source is not None:
            self.game = loading.from_source(name, self.source)
        else:
            self.game = games.find(name) if start is None else games.of(start)
