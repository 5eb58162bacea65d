"""Seeded jobs of self-play, and the folder in which their samples are kept."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np

from plywise import jit
from plywise.errors import InputError
from plywise.jit import Array
from plywise.learning import weights
from plywise.learning.weights import Arrays, Weights

R = TypeVar("R")

_CACHED_GENERATIONS = 48
_MOST_CACHED_BYTES = 2**24
"""The samples of each of the latest generations stay in memory, if they are no larger."""


@dataclass(frozen=True)
class Games:
    """One job: some games of the champion against itself, or some pairs against a challenger."""

    weights: Arrays
    """The champion's."""
    seed: int
    numbers: range
    """Of the games within the run, or of the pairs within the match."""
    generation: int

    def seeds(self) -> list[int]:
        """One for each game, which so does not depend on the others in its job."""
        return [jit.hash_of((self.seed, number)) & (2**63 - 1) for number in self.numbers]


SelfPlay = Callable[[Games], Arrays]
"""Gives named arrays with a row for each sample. It must pickle."""
Match = Callable[[Arrays, Games], Sequence[float]]
"""Gives a challenger's score, from 0 to 1, in each pair of games. It must pickle."""


_running: list[Games] = []


def timed(job: Callable[[Games], R], games: Games) -> tuple[range, R, float]:
    """Runs on a worker. The process's CPU time takes in the threads of the job's searches, and is
    shared among the jobs that a Dask worker runs at once."""
    _running.append(games)
    try:
        started, sharing = time.process_time(), len(_running)
        result = job(games)
        seconds = (time.process_time() - started) / max(sharing, len(_running))
    finally:
        _running.pop()
    return games.numbers, result, seconds


class SampleStore:
    """A file for each job, so that a stopped run loses only the jobs in flight."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._cached: dict[tuple[str, int], Array] = {}

    def _path(self, generation: int, numbers: range) -> Path:
        return self.folder / f"{generation:05}-{numbers.start:010}-{numbers.stop:010}.npz"

    def _paths(self, generation: int) -> list[Path]:
        return sorted(self.folder.glob(f"{generation:05}-*.npz"))

    def write(self, generation: int, numbers: range, samples: Arrays, seconds: float) -> None:
        Weights(samples, {"cpu_seconds": seconds}).write(self._path(generation, numbers))

    def resume(self, generation: int, jobs: Iterable[range]) -> list[float]:
        """The CPU seconds of the first jobs, as far as they are whole. Any others are removed."""
        seconds, whole = [], set()
        for numbers in jobs:
            path = self._path(generation, numbers)
            try:
                seconds.append(float(weights.read(path).about["cpu_seconds"]))
            except InputError:
                break
            whole.add(path)
        for path in set(self._paths(generation)) - whole:
            path.unlink()
        return seconds

    def remove(self, generation: int) -> None:
        for path in self._paths(generation):
            path.unlink()

    def read(self, name: str, generations: range) -> Array:
        """The samples of that name, in the order of play. Generations that are gone give none."""
        parts = []
        for generation in generations:
            if (name, generation) in self._cached:
                parts.append(self._cached[name, generation])
            elif found := [weights.read(path).arrays[name] for path in self._paths(generation)]:
                parts.append(np.concatenate(found))
                if parts[-1].nbytes <= _MOST_CACHED_BYTES:
                    self._cached[name, generation] = parts[-1]
        for key in [key for key in self._cached if key[1] < generations.stop - _CACHED_GENERATIONS]:
            del self._cached[key]
        if not parts:
            raise InputError(f"{self.folder} has lost its samples; give another --folder")
        return np.concatenate(parts)
