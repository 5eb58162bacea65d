"""The agents and engines named with `plywise serve --player`. A request picks one only by name."""

from collections.abc import Sequence
from threading import Lock

from plywise import text
from plywise.arena.players import ForfeitError, Opponent, name_of
from plywise.base.game_type import GameType
from plywise.errors import InputError
from plywise.game import Request
from plywise.study.library import LiveGame
from plywise.study.library.live_game import FORFEIT

MAX_SEATED = 4
"""Each is a process. Past this many the longest idle is closed, and started again if need be."""


class Programs:
    def __init__(self, specs: Sequence[str]) -> None:
        self.specs = {name_of(spec): spec for spec in specs}
        if len(self.specs) < len(specs):
            raise InputError("two players have the same name; tell them apart with ,name=NAME")
        self._lock = Lock()
        self._seated: dict[tuple[int, int], Opponent] = {}
        """By saved game and side."""

    def start(self, game: GameType, name: str) -> Opponent:
        """Raises InputError if there is no such player, or if it cannot play this game."""
        if name not in self.specs:
            raise InputError(
                f"no player called {text.quoted(name)} is being served; name it when the server "
                "starts: plywise serve --player FILE.py:NAME"
            )
        return Opponent(game, self.specs[name])

    def choose(self, game_id: int, live: LiveGame, name: str, request: Request) -> str:
        """The program's action, which is a forfeit if it fails."""
        seat = game_id, live.session.turn
        with self._lock:
            seated = self._seated.pop(seat, None)
        opponent = seated or self.start(live.game, name)
        try:
            action = opponent.choose(live.session, request)
        except ForfeitError as error:
            opponent.close()
            return f"{FORFEIT}{text.one_line(str(error))}\n{error.traceback or ''}"
        except BaseException:
            opponent.close()
            raise
        with self._lock:
            self._seated[seat] = opponent
            if len(self._seated) > MAX_SEATED:
                self._seated.pop(next(iter(self._seated))).close()
        return action

    def close(self) -> None:
        with self._lock:
            while self._seated:
                self._seated.popitem()[1].close()
