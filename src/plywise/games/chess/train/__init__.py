"""`plywise train chess`: rounds of self-play, each followed by a fit to the latest games."""

from collections.abc import Mapping
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

import numpy as np

from plywise import jit, paths
from plywise.base.game_type import GameType
from plywise.errors import InputError
from plywise.game import Json, Progress
from plywise.games.chess.evaluate import weights as stored
from plywise.games.chess.train import fit
from plywise.games.chess.train.prior import prior
from plywise.games.chess.train.selfplay import SAMPLE, Batch, play_batch
from plywise.jobs import Pool

RUN_FORMAT = 1
GAMES_A_BATCH = 100
REMEMBERED_SHARE = 0.7
"""A fit uses this share of the rounds so far: the latest, whose play is the best."""
MOST_REMEMBERED_GAMES = 200_000


class ChessTrainer:
    """Every batch of games and every fit is a file, so a run goes on from where it stopped."""

    def __init__(self, game: GameType) -> None:
        self._game = game

    def train(
        self,
        options: Mapping[str, Any],
        seed: int,
        executor: Executor,
        workers: int,
        progress: Progress,
    ) -> Json:
        games, rounds, nodes = (
            self._game.option(options, name) for name in ("games", "rounds", "nodes")
        )
        folder = paths.data_folder() / "training" / f"chess-{RUN_FORMAT}-{seed}-{games}-{nodes}"
        pool, weights = Pool(executor, workers), prior().round()
        played: list[list[Path]] = []
        for number in range(rounds):
            batches = {
                folder / f"games-{number}-{first}.npy": Batch(
                    weights, f"{seed} {number} {first}", min(GAMES_A_BATCH, games - first), nodes
                )
                for first in range(0, games, GAMES_A_BATCH)
            }
            missing = [path for path in batches if not _is_whole(path)]
            results = pool.stream(play_batch, (batches[path] for path in missing), ordered=True)
            for done, (path, samples) in enumerate(zip(missing, results, strict=True), 1):
                with paths.atomic_file(path) as file:
                    np.save(file, samples)
                share = 1 - (len(missing) - done) / len(batches)
                progress(f"Round {number + 1} of {rounds}", number + share, rounds)
            played.append(list(batches))
            kept = min(round(REMEMBERED_SHARE * len(played)), MOST_REMEMBERED_GAMES // games)
            recent = [path for files in played[-kept:] for path in files]
            weights = _fit(folder / f"weights-{number}.json", weights, recent, seed)
        output = options.get("output") or folder / "weights.json"
        stored.write(output, weights)
        samples, targets = _labelled(played[-1])
        return {
            "games": games * rounds,
            "error_before": fit.mean_error(prior(), samples, targets),
            "error_after": fit.mean_error(weights, samples, targets),
            "weights": str(output),
        }


def _is_whole(path: Path) -> bool:
    try:
        return bool(np.load(path, mmap_mode="r").dtype == SAMPLE)
    except (OSError, ValueError, EOFError):
        return False


def _labelled(files: list[Path]) -> tuple[jit.Array, jit.Array]:
    samples, targets = zip(*(fit.labelled(np.load(path)) for path in files), strict=True)
    return np.concatenate(samples), np.concatenate(targets)


def _fit(path: Path, weights: jit.Array, files: list[Path], seed: int) -> jit.Array:
    try:
        return stored.read(path)
    except InputError:
        weights = fit.fitted(weights, *_labelled(files), seed)
    stored.write(path, weights)
    return weights
