"""`plywise train fanorona`: fits the evaluation by self-play, or builds endgame tables."""

from __future__ import annotations

import time
from collections.abc import Mapping
from concurrent.futures import Executor
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from plywise import jit, jobs, paths
from plywise.errors import InputError
from plywise.game import Json, Progress
from plywise.games.fanorona import endgames, selfplay, weights
from plywise.games.fanorona.board import Board
from plywise.search.tables import codes

if TYPE_CHECKING:
    from plywise.base.game_type import GameType

GAMES_A_JOB = 25
FIT_STEPS = 8
INERTIA = 20.0
"""Pulls each weight towards its last value, which decides where samples are few."""


class FanoronaTrainer:
    def __init__(self, game: GameType) -> None:
        self.game = game
        self.board: Board = game.notation.start().board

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
            summary = self._fit(options, seed, jobs.Pool(executor, workers), progress)
        elif len(options) > 1:
            raise InputError("--stones builds tables; games, rounds and folder are for fitting")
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

    def _fit(
        self, options: Mapping[str, Any], seed: int, pool: jobs.Pool, progress: Progress
    ) -> Json:
        """Each round's weights are kept, under a name that tells the run, and never made twice."""
        games, rounds = (self.game.option(options, name) for name in ("games", "rounds"))
        folder = Path(options.get("folder") or paths.data_folder() / "training" / "fanorona")
        run = f"{self.board.rows}x{self.board.columns}-seed{seed}-games{games}"
        endgames.usual(self.board)  # Here, once, and not by every worker.
        fitted, positions = weights.material_only(), 0
        for number in range(1, rounds + 1):
            checkpoint = folder / f"{run}-round{number}.json"
            if not checkpoint.exists():
                seeds = [jit.hash_of((seed, number, game)) for game in range(games)]
                batches = (
                    selfplay.Batch(self.board, fitted, seeds[first : first + GAMES_A_JOB])
                    for first in range(0, games, GAMES_A_JOB)
                )
                played = []
                for samples in pool.stream(selfplay.play, batches, ordered=True):
                    played.append(samples)
                    done = (number - 1) * games + min(games, len(played) * GAMES_A_JOB)
                    progress(f"Self-play, round {number}", done, rounds * games)
                positions += sum(map(len, played))
                weights.save(checkpoint, fit(fitted, np.concatenate(played)))
            fitted = weights.load(checkpoint)
        return {"weights": str(checkpoint), "games": rounds * games, "new positions": positions}


def fit(start: jit.Array, samples: jit.Array) -> jit.Array:
    """The weights whose estimates have the least squared error, by Gauss-Newton steps."""
    fitted = start.copy()
    for stage, row in enumerate(fitted):
        own = samples[samples["stage"] == stage]
        features = own["features"].astype(np.float64)
        for _ in range(FIT_STEPS):
            sums = features @ row
            lengths = np.sqrt(1 + sums**2)
            slopes = features / lengths[:, None] ** 3
            curvature = slopes.T @ slopes + INERTIA * np.eye(len(row))
            pull = slopes.T @ (own["label"] - sums / lengths) + INERTIA * (start[stage] - row)
            row += np.linalg.solve(curvature, pull)
    return fitted
