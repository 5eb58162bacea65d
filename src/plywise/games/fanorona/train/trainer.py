"""`plywise train fanorona`: fits the evaluation by self-play, or builds endgame tables."""

import math
import time
from collections.abc import Mapping
from concurrent.futures import Executor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from plywise import jobs, paths
from plywise.base.game_type import GameType
from plywise.errors import InputError
from plywise.game import Json, Progress
from plywise.games.fanorona import endgames, weights
from plywise.games.fanorona.board.board import Board
from plywise.games.fanorona.train import selfplay
from plywise.games.fanorona.weights import FEATURES, SHAPE
from plywise.learning.network import Network, Sparse
from plywise.learning.optimiser import Optimiser, batches
from plywise.learning.run import Run, Trainer
from plywise.learning.selfplay import SelfPlay
from plywise.learning.weights import Arrays
from plywise.search.tables import codes

BATCH = 256
EPOCHS = 12
RATE = 0.01
REPLAYED_GENERATIONS = 3


class FanoronaTrainer(Trainer):
    """A linear model, with an input for each feature in each stage of the game."""

    weights_file = "weights.json"

    def __init__(self, game: GameType) -> None:
        self.game, self.name = game, game.name
        self.board: Board = game.notation.start().board
        self.network = Network([np.zeros((math.prod(SHAPE) + 1, 1), np.float32)])
        self.table = self.network.matrices[0][:-1].reshape(SHAPE)
        self.table[:] = weights.material_only()
        self.optimiser = Optimiser(self.network.matrices, soap=True, warm_up=50)
        self.new_positions = 0

    def train(
        self,
        options: Mapping[str, Any],
        seed: int,
        executor: Executor,
        workers: int,
        progress: Progress,
    ) -> Json:
        started = time.perf_counter()
        if "stones" not in options:
            summary = super().train(options, seed, executor, workers, progress)
        elif len(options) > 1:
            raise InputError("--stones builds tables; the other options are for fitting")
        else:
            summary = self._build(options["stones"], min(workers, jobs.cores()), progress)
        return summary | {"seconds": round(time.perf_counter() - started, 1)}

    def _build(self, stones: int, threads: int, progress: Progress) -> Json:
        tables = endgames.extended(
            self.board, stones, progress=progress, threads=threads, must_save=True
        )
        return {
            "file": str(endgames.path_for(self.board)),
            "stones": tables.stones,
            "bytes": len(tables.results),
            "longest win": codes.longest(tables.results),
            "for the mover": "won/drawn/lost",
        } | endgames.census(tables)

    def begin(self, run: Run) -> Mapping[str, Optimiser]:
        games = self.generation_games(run)
        if "rounds" in run.options or "minutes" not in run.options:
            run.total_games = games * self.game.option(run.options, "rounds")
        runs = Path(run.options.get("folder") or paths.data_folder() / "training" / "fanorona")
        run.folder = runs / f"{self.board.rows}x{self.board.columns}-seed{run.seed}-games{games}"
        endgames.usual(self.board)  # Here, once, and not by every worker.
        return {"linear": self.optimiser}

    def migrate(self, run: Run) -> None:
        """Version 1 kept each round's weights beside what is now the run's folder."""
        while (path := Path(f"{run.folder}-round{run.generation + 1}.json")).exists():
            self.table[:] = weights.load(path)
            games = (run.generation + 1) * self.generation_games(run)
            run.curve.append({"games": games, "cpu_seconds": 0})

    def generation_games(self, run: Run) -> int:
        return int(self.game.option(run.options, "games"))

    def self_play(self, run: Run) -> SelfPlay:
        return partial(selfplay.play, self.board)

    def fit(self, run: Run) -> Mapping[str, float]:
        """Least squares, through the squashing function of `evaluate.estimate`."""
        self.new_positions += len(run.samples("positions", 1))
        samples, errors = run.samples("positions", REPLAYED_GENERATIONS), []
        for chosen, done in batches(len(samples), BATCH, EPOCHS, run.random()):
            batch = samples[chosen]
            indexes = batch["stage"][:, None] * len(FEATURES) + np.arange(len(FEATURES))
            inputs = Sparse(indexes, batch["features"])
            (sums,) = layers = self.network.forward(inputs)
            lengths = np.sqrt(1 + sums**2)
            error = sums / lengths - batch["label"][:, None]
            (gradient,) = self.network.backward(inputs, layers, error / lengths**3)
            self.optimiser.step([gradient], RATE * (1 - done))
            errors.append(float(np.mean(error**2)))
        return {"error": math.sqrt(np.mean(errors[-len(errors) // EPOCHS :] or [0.0]))}

    def export(self) -> Arrays:
        table = self.table.astype(np.float64)
        table[:, FEATURES.index("tempo")] += self.network.matrices[0][-1]  # The bias.
        return dict(zip(FEATURES, table.T.round(4) + 0.0, strict=True))

    def summary(self, run: Run) -> Json:
        return {"new positions": self.new_positions}
