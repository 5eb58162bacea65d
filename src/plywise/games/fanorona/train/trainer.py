"""`plywise train fanorona`: fits the evaluation by self-play, or builds endgame tables."""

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
from plywise.games.fanorona.train.model import Model
from plywise.learning.optimiser import Optimiser, batches
from plywise.learning.run import Run, Trainer
from plywise.learning.selfplay import SelfPlay
from plywise.learning.weights import Arrays
from plywise.search.tables import codes

NODES = (40, 250)
"""For a move of self-play, at the start of a run and at its end."""
BATCH = 2048
REPLAYED_GENERATIONS = 40
DRAWS = 4
"""How often a sample is fitted, on average, each time under a random symmetry."""
RATE, LAST_RATE = 2e-3, 5e-5


class FanoronaTrainer(Trainer):
    weights_file = "weights.json"
    games_a_job = 500
    kept_generations = REPLAYED_GENERATIONS

    def __init__(self, game: GameType) -> None:
        self.game, self.name = game, game.name
        self.board: Board = game.notation.start().board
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
        self.model = Model(self.board, run.random())
        return {"linear": self.model.linear_optimiser, "network": self.model.optimiser}

    def migrate(self, run: Run) -> None:
        """Version 1 kept each round's weights beside what is now the run's folder."""
        while (path := Path(f"{run.folder}-round{run.generation + 1}.json")).exists():
            self.model.table[:] = weights.load(path).linear
            games = (run.generation + 1) * self.generation_games(run)
            run.curve.append({"games": games, "cpu_seconds": 0})

    def generation_games(self, run: Run) -> int:
        return int(self.game.option(run.options, "games"))

    def self_play(self, run: Run) -> SelfPlay:
        return partial(selfplay.play, self.board, run.ramp(*NODES))

    def fit(self, run: Run) -> Mapping[str, float]:
        fresh, random = len(run.samples("stones", 1)), run.random()
        self.new_positions += fresh
        samples = run.samples("stones", min(REPLAYED_GENERATIONS, 2 + run.generation // 4))
        rate = run.learning_rate(RATE, LAST_RATE)
        size = min(BATCH, max(64, fresh // 32))
        errors = [
            self.model.step(samples[chosen], rate, random)
            for chosen, _ in batches(
                len(samples), size, DRAWS * fresh / (len(samples) or 1), random
            )
        ]
        alone, corrected = np.sqrt(np.mean(errors or [(0, 0)], axis=0)).tolist()
        return {"error": corrected, "linear_error": alone}

    def export(self) -> Arrays:
        return self.model.export()

    def summary(self, run: Run) -> Json:
        return {"new positions": self.new_positions}
