"""`plywise train chess`: generations of self-play, each followed by a fit to the latest games."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from plywise import paths
from plywise.base.game_type import GameType
from plywise.game import Json
from plywise.games.chess.evaluate import weights
from plywise.games.chess.train import samples, selfplay, texel
from plywise.games.chess.train.prior import prior
from plywise.learning.optimiser import Optimiser
from plywise.learning.run import Run, Trainer
from plywise.learning.selfplay import SelfPlay
from plywise.learning.weights import Arrays

REPLAYED_SHARE = 0.7
"""A fit uses this share of the generations so far: the latest, whose play is the best."""


class ChessTrainer(Trainer):
    name, weights_file, games_a_job = "chess", "weights.json", 100

    def __init__(self, game: GameType) -> None:
        self._game = game

    def begin(self, run: Run) -> Mapping[str, Optimiser]:
        games, nodes = self.generation_games(run), self._game.option(run.options, "nodes")
        if "rounds" in run.options or "minutes" not in run.options:
            run.total_games = games * self._game.option(run.options, "rounds")
        if not run.options.get("folder"):
            run.folder = paths.data_folder() / "training" / f"chess-1-{run.seed}-{games}-{nodes}"
        run.settings = {"nodes": nodes}
        self._model = texel.ClassicalModel()
        return {"classical": self._model.optimiser}

    def migrate(self, run: Run) -> None:
        """Version 1 kept each round's weights, and its games as whole positions."""
        while (path := run.folder / f"weights-{run.generation}.json").exists():
            self._model.weights[:] = weights.read(path)
            files = run.folder.glob(f"games-{run.generation}-*.npy")
            rows = np.concatenate([np.load(file) for file in sorted(files)])
            firsts = np.flatnonzero(rows["ply"] == 0)
            games = np.zeros(len(firsts), samples.GAME)
            games["start"], games["result"] = rows["position"][firsts], rows["result"][firsts]
            games["plies"] = np.diff(firsts, append=len(rows))
            size, plies = self.generation_games(run), rows[["move", "score"]].astype(samples.PLY)
            numbers = range(run.generation * size, (run.generation + 1) * size)
            run.store.write(run.generation, numbers, {"games": games, "plies": plies}, 0)
            run.curve.append({"games": numbers.stop, "cpu_seconds": 0})

    def generation_games(self, run: Run) -> int:
        return int(self._game.option(run.options, "games"))

    def self_play(self, run: Run) -> SelfPlay:
        return partial(selfplay.play, run.settings["nodes"])

    def fit(self, run: Run) -> Mapping[str, float]:
        replayed = round(REPLAYED_SHARE * (run.generation + 1))
        games, plies = (run.samples(name, replayed) for name in ("games", "plies"))
        self._model.fit(games, plies, run.random())
        return {}

    def export(self) -> Arrays:
        return weights.to_arrays(self._model.weights)

    def summary(self, run: Run) -> Json:
        """The mean squared errors on the last generation's games."""
        last = range(run.generation - 1, run.generation)
        latest = samples.expanded(run.store.read("games", last), run.store.read("plies", last))
        return {
            "error_before": texel.mean_error(prior(), latest),
            "error_after": texel.mean_error(self._model.weights, latest),
        }
