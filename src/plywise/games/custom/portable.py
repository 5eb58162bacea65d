"""A game that can be sent to another process or machine."""

import pickle

from plywise import games
from plywise.base.game_type import GameType
from plywise.games.custom import loading
from plywise.jobs import pickling

_State = tuple[str, str | None, bytes | None]


class PortableGame:
    """Pickles a game. A user's file goes along, for workers that cannot see it.

    A class from a script or a notebook goes by value, with its source.
    """

    def __init__(self, game: GameType) -> None:
        self.game = game
        self.source = loading.source_of(game) if game.position_class else None

    def __getstate__(self) -> _State:
        kind = self.game.position_class
        if kind is None or (self.source is not None and kind.__module__ != "__main__"):
            return self.game.name, self.source, None
        return self.game.name, None, pickling.dumps(self.game.start)

    def __setstate__(self, state: _State) -> None:
        name, self.source, start = state
        if self.source is not None:
            self.game = loading.from_source(name, self.source)
        else:
            self.game = games.find(name) if start is None else games.of(pickle.loads(start))
