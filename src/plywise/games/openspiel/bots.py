"""Seats OpenSpiel's own bots: `openspiel:mcts` and `openspiel:random`."""

from __future__ import annotations

from collections.abc import Mapping

import pyspiel

from plywise import text
from plywise.base.entry import Option, checked_options
from plywise.base.game_type import GameType
from plywise.base.session import Session
from plywise.errors import InputError
from plywise.game import Request
from plywise.games.openspiel.rules import Position, load

SIMULATIONS_A_DEPTH = 1000
"""As for our own `mcts`."""
MAX_SIMULATIONS = 2**31 - 1
MEMORY_MB = 1000

_OPTIONS = {
    "mcts": (
        Option("simulations", int, None, "", (), bounds=(2, MAX_SIMULATIONS)),
        Option("rollouts", int, None, "", (), bounds=(1, 10**6)),
        Option("uct_c", float, None, "", (), bounds=(0, 10**9)),
    ),
    "random": (),
}


class OpenSpielBots:
    scheme = "openspiel"

    def __init__(self, game: GameType) -> None:
        self._game = load(game.argument)

    def open(self, path: str, settings: Mapping[str, str]) -> OpenSpielBot:
        kind = path.lower().replace("uniform_", "")
        if kind not in _OPTIONS:
            raise InputError(
                f"OpenSpiel's bots here are {' and '.join(_OPTIONS)}, not {text.quoted(path)}; "
                "any other is an agent, as FILE.py:NAME"
            )
        given = {key.replace("-", "_"): value for key, value in settings.items()}
        return OpenSpielBot(
            self._game, kind, checked_options(f"openspiel:{kind}", _OPTIONS[kind], given)
        )


class OpenSpielBot:
    """A bot is made for each move, with that move's seed and limit. These keep nothing between."""

    def __init__(self, game: pyspiel.Game, kind: str, options: Mapping[str, float]) -> None:
        self._game, self._kind, self._options = game, kind, options

    def choose(self, session: Session, request: Request) -> str:
        position: Position = session.position
        seed = (request.seed or 0) % 2**31
        if self._kind == "random":
            bot = pyspiel.make_uniform_random_bot(position.player, seed)
        else:
            bot = self._mcts(request, seed, position.max_score)
        return position.move_names[bot.step(position.state)]

    def _mcts(self, request: Request, seed: int, max_score: float) -> pyspiel.Bot:
        limit, options = request.limit, self._options
        most = options.get("simulations") or limit.nodes or (limit.depth or 0) * SIMULATIONS_A_DEPTH
        seconds = None if most and limit.unset else limit.seconds()
        return pyspiel.MCTSBot(
            self._game,
            pyspiel.RandomRolloutEvaluator(options.get("rollouts", 1), seed),
            uct_c=options.get("uct_c", 2 * max_score),
            max_simulations=max(2, min(most or MAX_SIMULATIONS, MAX_SIMULATIONS)),
            max_memory_mb=MEMORY_MB,
            solve=True,
            seed=seed,
            verbose=False,
            max_wall_clock_time=seconds or -1.0,
        )

    def reset(self) -> None: ...

    def close(self) -> None: ...
