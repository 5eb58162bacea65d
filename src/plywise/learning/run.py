"""A training run: generations of self-play, each followed by a fit and perhaps a match.

With a number of games as its limit, the result depends on the seed alone, and not on the workers or
on being resumed.
"""

from __future__ import annotations

import math
import re
import statistics
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any, Protocol, TypeVar

import filelock
import numpy as np
from threadpoolctl import threadpool_limits

from plywise import jit, paths
from plywise.errors import InputError
from plywise.game import Json, Progress
from plywise.jit import Array
from plywise.jobs import Pool
from plywise.learning import curve, weights
from plywise.learning.selfplay import Games, Match, SampleStore, SelfPlay, timed
from plywise.learning.weights import Arrays, Weights

R = TypeVar("R")

CHECKPOINT, LOCK = "run.npz", "run.lock"
LOCATIONS = ("folder", "output")
"""Options that say where files go, and change nothing in them."""
PUBLISH_SECONDS = 5
_CHAMPION = "champion."


class Model(Protocol):
    """What a checkpoint holds, such as an `Optimiser` with its weights."""

    def state(self, name: str) -> Mapping[str, Array]: ...

    def restore(self, name: str, arrays: Arrays) -> bool: ...


class Trainer(ABC):
    """What a game supplies. Its `begin` is called first, and `train` does the rest."""

    name: str
    """The game, as the command and the weights file have it."""
    weights_file = "weights.npz"
    games_a_job = 25
    pairs_a_job = 5
    kept_generations: int | None = None
    """Older generations' samples are deleted. None keeps them all."""
    admits_draws = False
    """Whether new weights that tie their match are taken, as in a game that both play perfectly."""
    drawn: Sequence[str] | None = None
    """The figures in the picture of the learning curve. None draws them all."""
    unreported: Sequence[str] = ()
    """The figures that the summary leaves out."""

    @abstractmethod
    def begin(self, run: Run) -> Mapping[str, Model]:
        """Makes untrained models, and names those whose state a checkpoint holds.

        It may set the run's `total_games`, `minutes`, `folder`, `output` and `settings`.
        """

    @abstractmethod
    def generation_games(self, run: Run) -> int:
        """How many games the next generation plays, if the budget allows."""

    @abstractmethod
    def self_play(self, run: Run) -> SelfPlay: ...

    @abstractmethod
    def fit(self, run: Run) -> Mapping[str, float]:
        """Fits the models to `run.samples`, and gives figures for the learning curve."""

    @abstractmethod
    def export(self) -> Arrays:
        """The models as jobs and the weights file get them. Before any fit, the first champion."""

    def match(self, run: Run) -> tuple[Match, int] | None:
        """The match that new weights must win, and its pairs of games.

        None admits them unseen, and no pairs leave the champion as it is.
        """
        return None

    def migrate(self, run: Run) -> None:  # noqa: B027
        """Takes up a run in an older format, if there is one: sets the models and `run.curve`."""

    def summary(self, run: Run) -> Json:
        """What the command reports, beside the last row of the curve and the files."""
        return {}

    def train(
        self,
        options: Mapping[str, Any],
        seed: int,
        executor: Executor,
        workers: int,
        progress: Progress,
    ) -> Json:
        # The products are too small to gain from BLAS's threads, whose time would go uncounted.
        with threadpool_limits(1):
            run = Run(self, options, seed, Pool(executor, workers), progress)
            with _locked(run.folder):
                return run.train()


class Run:
    def __init__(
        self, trainer: Trainer, options: Mapping[str, Any], seed: int, pool: Pool, report: Progress
    ) -> None:
        self.trainer, self.options, self.seed, self.pool = trainer, options, seed, pool
        self._report = report
        slug = re.sub(r"\W+", "-", trainer.name)
        self.folder = Path(
            options.get("folder") or paths.data_folder() / "training" / f"{slug}-{seed}"
        )
        self.output: Path | None = options.get("output")
        """Where the champion is written, as well as in the folder."""
        self.total_games: float = math.inf
        self.minutes: float = options.get("minutes", math.inf)
        """The run ends at whichever limit comes first. Both count its earlier sittings."""
        self.settings: Json = {}
        """What must stay the same for the run to be resumed, beside the game and the seed."""
        self.curve: list[dict[str, float]] = []
        """A row for each finished generation."""
        self.games, self.cpu_seconds = 0, 0.0
        self.champion: Arrays = {}
        """The best weights so far, with which self-play is done."""
        self._commands: list[str] = []
        self._commits: list[str] = []
        self._models = trainer.begin(self)
        self.store = SampleStore(self.folder / "samples")

    @property
    def generation(self) -> int:
        """Counts from 0."""
        return len(self.curve)

    @property
    def done(self) -> float:
        """The share of the budget that is spent."""
        return min(1.0, self.share(self.games, self.cpu_seconds))

    def share(self, games: float, cpu_seconds: float) -> float:
        return max(games / self.total_games, cpu_seconds / 60 / self.minutes)

    def ramp(self, first: int, last: int) -> int:
        """A setting that goes in a straight line from the start of the run to its end."""
        return round(first + (last - first) * self.done)

    def learning_rate(self, peak: float, last: float) -> float:
        """`peak` for the first third of the run, and then a straight line down to `last`."""
        return last + (peak - last) * min(1.0, 1.5 * (1 - self.done))

    def random(self) -> np.random.Generator:
        """The same for the same seed and generation."""
        return np.random.default_rng([self.seed, self.generation])

    def samples(self, name: str, generations: int | None = None) -> Array:
        """In `fit`, the samples of the latest generations, or of all."""
        end = self.generation + 1
        return self.store.read(name, range(max(0, end - (generations or end)), end))

    def report(self, doing: str) -> None:
        self._report(f"Generation {self.generation + 1}: {doing}", self.done, 1)

    def train(self) -> Json:
        self._resume()
        published = -math.inf
        while self.done < 1:
            self._play()
            self.report("fitting")
            started = time.thread_time()
            figures = dict(self.trainer.fit(self))
            self.cpu_seconds += time.thread_time() - started
            figures |= self._challenge()
            self.curve.append({"games": self.games, "cpu_seconds": self.cpu_seconds} | figures)
            self._save()
            if self.trainer.kept_generations:
                self.store.remove(self.generation - 1 - self.trainer.kept_generations)
            if time.monotonic() - published > PUBLISH_SECONDS:
                self._publish()
                published = time.monotonic()
        self._publish()
        last = {
            key: round(value, 5)
            for key, value in self.curve[-1].items()
            if key not in self.trainer.unreported
        }
        return (
            last
            | {"cpu_seconds": round(self.cpu_seconds, 1), "generations": self.generation}
            | {"weights": str(self.output or self.folder / self.trainer.weights_file)}
            | {"curve": str(self.folder / "curve.csv")}
            | {"picture": str(self.folder / "curve.svg")}
            | self.trainer.summary(self)
        )

    def _play(self) -> None:
        size = min(self.trainer.generation_games(self), self.total_games - self.games)
        jobs = _split(range(self.games, self.games + int(size)), self.trainer.games_a_job)
        stored = self.store.resume(self.generation, jobs)
        self.games += sum(map(len, jobs[: len(stored)]))
        self.cpu_seconds += sum(stored)

        def affordable() -> Iterator[Games]:
            for numbers in jobs[len(stored) :]:
                if self.done < 1:
                    yield Games(self.champion, self.seed, numbers, self.generation)

        self.report("self-play")
        job = partial(timed, self.trainer.self_play(self))
        for numbers, samples, seconds in self.pool.stream(job, affordable(), ordered=True):
            self.store.write(self.generation, numbers, samples, seconds)
            self.games += len(numbers)
            self.cpu_seconds += seconds
            self.report("self-play")

    def _challenge(self) -> dict[str, float]:
        challenger, match = self._exported(), self.trainer.match(self)
        if match is None:
            self.champion = challenger
            return {}
        if not (scores := self.play_match(*match, challenger, self.champion)):
            return {}
        score = statistics.fmean(scores)
        elo = max((row.get("elo", 0) for row in self.curve), default=0)  # The champion's.
        # With one drawn pair more, so that a clean sweep has a finite rating.
        share = (sum(scores) + 0.5) / (len(scores) + 1)
        admitted = score > 0.5 or (score == 0.5 and self.trainer.admits_draws)
        if admitted:
            self.champion = challenger
        elo += 400 * math.log10(share / (1 - share))
        return {"score": score, "admitted": int(admitted), "elo": elo}

    def play_match(
        self,
        match: Callable[[Arrays, Games], Sequence[R]],
        pairs: int,
        first: Arrays,
        second: Arrays,
    ) -> list[R]:
        """The result of each pair of games between two sets of weights, on the run's time."""
        seed = jit.hash_of((self.seed, self.generation)) & (2**63 - 1)
        parts = _split(range(pairs), self.trainer.pairs_a_job)
        jobs = (Games(second, seed, numbers, self.generation) for numbers in parts)
        scores: list[R] = []
        job = partial(timed, partial(match, first))
        for _, found, seconds in self.pool.stream(job, jobs, ordered=True):
            scores += found
            self.cpu_seconds += seconds
            self.report(f"match, {len(scores)} of {pairs} pairs")
        return scores

    def _exported(self) -> Arrays:
        return {name: np.array(values) for name, values in self.trainer.export().items()}

    def _identity(self) -> Json:
        return {"game": self.trainer.name, "seed": self.seed} | self.settings

    def _save(self) -> None:
        flags = [
            f"--{name.replace('_', '-')} {value.name if isinstance(value, Path) else value}"
            for name, value in {"seed": self.seed, **self.options}.items()
            if name not in LOCATIONS
        ]
        command = " ".join(["plywise train", self.trainer.name, *flags])
        self._commands = list(dict.fromkeys([*self._commands, command]))
        self._commits = list(dict.fromkeys([*self._commits, weights.commit()]))
        arrays = {_CHAMPION + name: values for name, values in self.champion.items()}
        for name, model in self._models.items():
            arrays |= model.state(name)
        history = {"curve": self.curve, "commands": self._commands, "commits": self._commits}
        Weights(arrays, self._identity() | history).write(self.folder / CHECKPOINT)

    def _publish(self) -> None:
        """Writes what follows from the checkpoint: the champion and the learning curve."""
        origin = {"command": " && ".join(self._commands), "commit": ", ".join(self._commits)}
        totals = {"games": self.games, "cpu_seconds": round(self.curve[-1]["cpu_seconds"], 1)}
        curve.write(self.folder, self.curve, self.trainer.drawn)
        champion = Weights(self.champion, self._identity() | origin | totals)
        for path in filter(None, (self.folder / self.trainer.weights_file, self.output)):
            champion.write(path)

    def _resume(self) -> None:
        """A model whose shape has changed starts afresh, with the run's samples and champion."""
        path = self.folder / CHECKPOINT
        if path.exists():
            stored = weights.read(path)
            for key, value in self._identity().items():
                if (held := stored.about.get(key)) != value:
                    raise InputError(
                        f"{self.folder} holds a run with {key} {held}, not {value}; "
                        "give another --folder"
                    )
            self.curve = stored.about["curve"]
            self._commands, self._commits = stored.about["commands"], stored.about["commits"]
            for name, model in self._models.items():
                model.restore(name, stored.arrays)
            self.champion = {
                key.removeprefix(_CHAMPION): values
                for key, values in stored.arrays.items()
                if key.startswith(_CHAMPION)
            }
        else:
            self.trainer.migrate(self)
            self.champion = self._exported()
            self._save()
        if self.curve:
            last = self.curve[-1]
            self.games, self.cpu_seconds = int(last["games"]), last["cpu_seconds"]


def _locked(folder: Path) -> AbstractContextManager[object]:
    """Two runs in one folder would delete each other's samples. A killed one leaves no lock."""
    try:
        return filelock.FileLock(folder / LOCK).acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(
            f"{folder} is in use by another training run; wait for it, or give another --folder"
        ) from None


def _split(numbers: range, size: int) -> list[range]:
    return [numbers[first : first + size] for first in range(0, len(numbers), size)]
