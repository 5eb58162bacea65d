"""What a fit learns from: the run's games, and what its initial weights remember of older ones.

Those older games are gone, and a fit to a few new ones alone would forget them. So each target is
a mean of the new games' and of the initial evaluation's, weighted by their numbers of games. Had
the old games been kept, a least-squares fit to all would come to about the same.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from plywise import jit
from plywise.games.chess.evaluate import Evaluator
from plywise.games.chess.evaluate.weights import ChessWeights
from plywise.games.chess.train.samples import expanded, expectations, static_scores
from plywise.learning.optimiser import batches

BATCH = 2048
CHUNK_GAMES = 20_000
"""So many games are expanded at a time, which bounds the memory of a fit."""


class Replay(NamedTuple):
    games: jit.Array
    plies: jit.Array
    decay: float
    """The λ of the targets."""
    random: np.random.Generator

    def batches(self, epochs: int, initial: ChessWeights) -> Iterator[tuple[jit.Array, float]]:
        """Shuffled samples, each batch with the share of the fit that is already done."""
        count, evaluator = len(self.games), Evaluator.of(initial)
        chunks, remembered = -(-count // CHUNK_GAMES), initial.games / (initial.games + count)
        for epoch in range(epochs):
            for chunk, chosen in enumerate(np.array_split(self.random.permutation(count), chunks)):
                samples = expanded(self.games, self.plies, chosen, self.decay)
                if remembered:
                    recalled = expectations(static_scores(evaluator, samples))
                    samples["target"] += remembered * (recalled - samples["target"])
                for indexes, done in batches(len(samples), BATCH, 1, self.random):
                    yield samples.take(indexes), (epoch + (chunk + done) / chunks) / epochs
