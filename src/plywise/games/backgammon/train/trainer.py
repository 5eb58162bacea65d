"""Teaches the networks from nothing: rounds of self-play, each followed by gradient descent.

The result depends on the seed and the number of games, not on the workers or on being resumed.
"""

import math
import time
from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

import numpy as np

from plywise import paths, text
from plywise.base.game_type import GameType
from plywise.errors import InputError
from plywise.game import Json, Progress
from plywise.games.backgammon.evaluate import weights as weight_files
from plywise.games.backgammon.evaluate.chances import CHANCE_FIELDS
from plywise.games.backgammon.evaluate.network import LAYER_SIZES, Weights
from plywise.games.backgammon.rules.board import BOARD_WORDS
from plywise.games.backgammon.train.learning import Student
from plywise.games.backgammon.train.optimiser import Learner
from plywise.games.backgammon.train.selfplay import Examples, play_games
from plywise.jit import Array

FIRST_ROUND_GAMES = 32
ROUND_GAMES = 256
"""Rounds grow to this, since a young network changes quickly."""
PEAK_RATE = 2e-3
LAST_RATE = 2e-5
DECAY_FROM = 1 / 3
"""The share of the games after which the rate falls in a straight line."""
WARM_UP_STEPS = 100
BATCH = {"contact": 2048, "race": 512, "sieve": 2048}
REUSE = 5
"""How often an example is drawn, on average."""
REMEMBERED_ROUNDS = 40
SAVE_SECONDS = 60

_CURVE = ("games", "boards", "cpu_seconds", "error")
_EXAMPLE = np.dtype([("board", np.int32, BOARD_WORDS), ("target", np.float32, CHANCE_FIELDS)])
_VALUED = ("contact", "race")


@dataclass
class Run:
    """All that training needs to go on from the end of a round."""

    seed: int
    students: dict[str, Student]
    memory: dict[str, Array]
    """Recent examples for each network, oldest first."""
    curve: list[list[float]] = field(default_factory=list)
    """A row of `_CURVE` for each round."""

    @classmethod
    def new(cls, seed: int) -> Self:
        random = np.random.default_rng(seed)
        students = {name: Student.new(sizes, random) for name, sizes in LAYER_SIZES.items()}
        return cls(seed, students, {name: np.empty(0, _EXAMPLE) for name in _VALUED})

    @property
    def totals(self) -> dict[str, float]:
        return dict(zip(_CURVE, self.curve[-1] if self.curve else [0] * len(_CURVE), strict=True))

    @property
    def games(self) -> int:
        return int(self.totals["games"])

    @property
    def weights(self) -> Weights:
        return {name: student.matrices for name, student in self.students.items()}

    def learn(self, examples: Examples, rate: float) -> None:
        random = np.random.default_rng([self.seed, len(self.curve)])
        rounds = min(REMEMBERED_ROUNDS, 2 + len(self.curve) // 16)
        for name in _VALUED:
            chosen = examples.is_race == (name == "race")
            fresh = np.empty(np.count_nonzero(chosen), _EXAMPLE)
            fresh["board"], fresh["target"] = examples.boards[chosen], examples.targets[chosen]
            memory = np.concatenate([self.memory[name], fresh])[-rounds * len(fresh) :]
            self.memory[name], student = memory, self.students[name]
            for _ in range(math.ceil(REUSE * len(fresh) / BATCH[name])):
                batch = memory[random.integers(len(memory), size=BATCH[name])]
                boards = np.ascontiguousarray(batch["board"])
                student.learn_chances(boards, batch["target"], _warmed(rate, student))
        self._teach_sieve(examples, rate)

    def _teach_sieve(self, examples: Examples, rate: float) -> None:
        sieve, starts = self.students["sieve"], examples.lesson_starts
        firsts = np.flatnonzero(starts)
        if len(firsts):
            for rolls in np.array_split(
                firsts, min(len(firsts), len(starts) // BATCH["sieve"] + 1)
            ):
                end = firsts[firsts > rolls[-1]][:1]
                rows = slice(rolls[0], end[0] if len(end) else None)
                boards, equities = examples.lesson_boards[rows], examples.lesson_equities[rows]
                sieve.learn_ranking(boards, equities, starts[rows], 3 * _warmed(rate, sieve))

    def save(self, folder: Path) -> None:
        arrays = {"seed": np.array(self.seed), "curve": np.array(self.curve)}
        arrays |= {f"{name}.memory": memory for name, memory in self.memory.items()}
        for name, student in self.students.items():
            arrays[f"{name}.steps"] = np.array(student.steps)
            for depth, learner in enumerate(student.learners):
                arrays |= {f"{name}.{depth}.{key}": value for key, value in vars(learner).items()}
        weight_files.write_arrays(folder / "checkpoint.npz", arrays)
        weight_files.save(folder / "weights.npz", self.weights)
        rows = ["{:.0f},{:.0f},{:.1f},{:.5f}".format(*row) for row in self.curve]
        paths.write_atomically(folder / "curve.csv", "\n".join([",".join(_CURVE), *rows, ""]))

    @classmethod
    def resumed(cls, folder: Path, seed: int) -> Self:
        """The run in a folder, or a new one if there is none."""
        run, path = cls.new(seed), folder / "checkpoint.npz"
        if not path.exists():
            return run
        arrays = weight_files.read_arrays(text.read_bytes(path), str(path))
        try:
            if int(arrays["seed"]) != seed:
                raise InputError(f"{folder} holds a run with seed {arrays['seed']}, not {seed}")
            run.curve = arrays["curve"].tolist()
            run.memory = {name: arrays[f"{name}.memory"] for name in _VALUED}
            for name, student in run.students.items():
                student.steps = int(arrays[f"{name}.steps"])
                for depth, learner in enumerate(student.learners):
                    for part in fields(Learner):
                        getattr(learner, part.name)[...] = arrays[f"{name}.{depth}.{part.name}"]
        except KeyError as error:
            raise InputError(f"{path} is not a checkpoint; give another --folder") from error
        return run


def _warmed(rate: float, student: Student) -> float:
    return rate * min(1.0, (student.steps + 1) / WARM_UP_STEPS)


def _rate(done: float) -> float:
    return LAST_RATE + (PEAK_RATE - LAST_RATE) * min(1.0, (1 - done) / (1 - DECAY_FROM))


def _timed_games(weights: Weights, seed: int, games: range) -> tuple[Examples, float]:
    started = time.thread_time()
    return play_games(weights, seed, games), time.thread_time() - started


def _play_round(run: Run, games: range, executor: Executor, workers: int) -> tuple[Examples, float]:
    share = math.ceil(len(games) / workers)
    jobs = [
        executor.submit(_timed_games, run.weights, run.seed, games[first : first + share])
        for first in range(0, len(games), share)
    ]
    parts, seconds = zip(*(job.result() for job in jobs), strict=True)
    *arrays, errors = zip(*parts, strict=True)
    return Examples._make([*map(np.concatenate, arrays), sum(errors)]), sum(seconds)


class BackgammonTrainer:
    def __init__(self, game: GameType) -> None:
        self.game = game

    def train(
        self,
        options: Mapping[str, Any],
        seed: int,
        executor: Executor,
        workers: int,
        progress: Progress,
    ) -> Json:
        total: int = self.game.option(options, "games")
        folder = options.get("folder") or paths.data_folder() / "training" / f"backgammon-{seed}"
        run = Run.resumed(folder, seed)
        saved = time.monotonic()
        while run.games < total:
            size = min(ROUND_GAMES, FIRST_ROUND_GAMES + len(run.curve))
            games = range(run.games, min(total, run.games + size))
            examples, seconds = _play_round(run, games, executor, workers)
            started = time.thread_time()
            run.learn(examples, _rate(games.start / total))
            seconds += run.totals["cpu_seconds"] + time.thread_time() - started
            boards = len(examples.boards)
            error = math.sqrt(examples.error / boards)
            run.curve.append([games.stop, run.totals["boards"] + boards, seconds, error])
            progress(f"Self-play, one-roll error {error:.4f}", games.stop, total)
            if games.stop == total or time.monotonic() - saved > SAVE_SECONDS:
                run.save(folder)
                saved = time.monotonic()
        return {
            "games": run.games,
            "cpu_seconds": round(run.totals["cpu_seconds"], 1),
            "error": round(run.totals["error"], 5),
            "weights": str(folder / "weights.npz"),
            "curve": str(folder / "curve.csv"),
        }
