"""Fixed work for `plywise bench`."""

import time
from collections.abc import Iterator

from plywise.base.abilities import Measurement
from plywise.base.game_type import GameType
from plywise.game import Limit, Request
from plywise.games.minesweeper.play import modes
from plywise.games.minesweeper.rules import Position

GAMES = 1000
BOARDS = 300
POSITION_GAMES = 4


class MinesweeperBenchmark:
    """All on the expert board. The count of `wins` shows when the engine has changed."""

    def __init__(self, game: GameType) -> None:
        self._game = game

    def measure(self) -> Iterator[Measurement]:
        game, analyst = self._game, self._game.analyst()
        analyst.warm()

        began = time.perf_counter()
        wins = sum(game.autoplay().play(Request(), range(GAMES), {}))
        yield Measurement("engine", GAMES, "games", time.perf_counter() - began, {"wins": wins})

        positions, request = list(self._positions()), Request(Limit(depth=1))
        began = time.perf_counter()
        for position in positions:
            analyst.analyse(position, request)
        yield Measurement("probabilities", len(positions), "positions", time.perf_counter() - began)

        terms = modes.Terms.of(game, {"mode": modes.NO_GUESS})
        began = time.perf_counter()
        for seed in range(BOARDS):
            modes.deal(terms, terms.best_first_click(), seed)
        yield Measurement("no-guess", BOARDS, "boards", time.perf_counter() - began)

    def _positions(self) -> Iterator[Position]:
        analyst = self._game.analyst()
        for seed in range(POSITION_GAMES):
            session = self._game.session(None, seed, {"mode": modes.NO_GUESS})
            while not session.result():
                session.apply(analyst.choose(session, Request()))
                yield session.position
