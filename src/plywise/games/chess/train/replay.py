"""What a fit learns from: the run's games, in shuffled batches."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from plywise import jit
from plywise.games.chess.train.samples import expanded
from plywise.learning.optimiser import batches

LEAST_BATCH, MOST_STEPS = 2048, 8000
"""A batch grows once an epoch would take more steps, which is faster and less noisy."""
CHUNK_GAMES = 20_000
"""So many games are expanded at a time, which bounds the memory of a fit."""


class Replay(NamedTuple):
    games: jit.Array
    plies: jit.Array
    decay: float
    """The λ of the targets."""
    random: np.random.Generator

    @property
    def batch_size(self) -> int:
        return max(LEAST_BATCH, len(self.plies) // MOST_STEPS)

    def batches(self, epochs: int) -> Iterator[tuple[jit.Array, float]]:
        """Shuffled samples, each batch with the share of the fit that is already done."""
        count = len(self.games)
        chunks = -(-count // CHUNK_GAMES)
        for epoch in range(epochs):
            for chunk, chosen in enumerate(np.array_split(self.random.permutation(count), chunks)):
                samples = expanded(self.games, self.plies, chosen, self.decay)
                for indexes, done in batches(len(samples), self.batch_size, 1, self.random):
                    yield samples.take(indexes), (epoch + (chunk + done) / chunks) / epochs
