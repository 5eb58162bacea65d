"""A run, on a toy that learns the mean of random numbers."""

import numpy as np
import pytest

from plywise import jobs
from plywise.errors import InputError
from plywise.learning import weights
from plywise.learning.optimiser import Optimiser
from plywise.learning.run import Trainer


def play(games):
    draws = [np.random.default_rng(seed).normal(3) for seed in games.seeds()]
    return {"draws": np.array(draws) + 0.1 * games.weights["mean"].item()}


class Toy(Trainer):
    name = "toy"
    games_a_job = 4

    def __init__(self, score=None):
        self.mean, self.score = np.zeros((1, 1), np.float32), score
        self.optimiser = Optimiser([self.mean])

    def begin(self, run):
        run.total_games = run.options.get("games", np.inf)
        return {"mean": self.optimiser}

    def generation_games(self, run):
        return 10

    def self_play(self, run):
        return play

    def fit(self, run):
        self.optimiser.step([self.mean - run.samples("draws", 2).mean()], 0.5)
        return {"mean": self.mean.item()}

    def export(self):
        return {"mean": self.mean}

    def match(self, run):
        return self.score and (lambda challenger, games: [self.score] * len(games.numbers), 7)


def train(folder, trainer=None, seed=1, progress=lambda *_: None, **options):
    with jobs.pool(1) as pool:
        return (trainer or Toy()).train(
            {"folder": folder, **options}, seed, pool.executor, 1, progress
        )


@pytest.mark.parametrize("steps", [2, 4, 8, 13])
def test_a_stopped_run_ends_as_an_unbroken_one(tmp_path, steps):
    reports = iter(range(steps, -1, -1))
    with pytest.raises(ZeroDivisionError):
        train(tmp_path / "stopped", games=40, progress=lambda *_: 1 / next(reports))
    resumed, whole = (train(tmp_path / name, games=40) for name in ("stopped", "whole"))
    assert (resumed["mean"], resumed["games"]) == (whole["mean"], 40)


def test_a_run_goes_further_and_its_weights_say_what_made_them(tmp_path):
    train(tmp_path, games=20)
    train(tmp_path, games=30, output=tmp_path / "out.json")
    stored = weights.read(tmp_path / "out.json", "toy")
    commands = "plywise train toy --seed 1 --games 20 && plywise train toy --seed 1 --games 30"
    assert (stored.about["command"], stored.about["seed"]) == (commands, 1)
    assert stored.about["commit"] == weights.commit()
    assert len((tmp_path / "curve.csv").read_text().splitlines()) == 4


def test_minutes_end_a_run(tmp_path):
    assert train(tmp_path, minutes=0.001)["cpu_seconds"] >= 0.06


@pytest.mark.parametrize(("score", "admitted"), [(0.5, False), (0.6, True)])
def test_new_weights_replace_the_old_only_when_they_win(tmp_path, score, admitted):
    train(tmp_path, Toy(score), games=10)
    assert (weights.read(tmp_path / "weights.npz").arrays["mean"].item() != 0) == admitted


def test_a_folder_with_another_run_is_refused(tmp_path):
    train(tmp_path, games=10)
    with pytest.raises(InputError, match="seed 1, not 2"):
        train(tmp_path, seed=2, games=10)


def test_a_folder_that_another_run_is_using_is_refused(tmp_path):
    def train_again(*_):
        with pytest.raises(InputError, match="in use by another training run"):
            train(tmp_path, games=10)

    assert train(tmp_path, games=10, progress=train_again)["games"] == 10


@pytest.mark.parametrize("content", [b"", b"PK\3\4 cut", b"[1]", b'{"format": 2}', b"\xff\0\1"])
def test_a_damaged_weights_file_is_named(tmp_path, content):
    (tmp_path / "bad").write_bytes(content)
    with pytest.raises(InputError, match="bad is damaged"):
        weights.read(tmp_path / "bad")


def test_weights_of_another_game_or_a_newer_format_are_refused(tmp_path):
    weights.Weights({}, {"game": "chess"}).write(tmp_path / "chess.npz")
    with pytest.raises(InputError, match="not for toy"):
        weights.read(tmp_path / "chess.npz", "toy")
    (tmp_path / "new.json").write_text('{"format": 3, "about": {}}')
    with pytest.raises(InputError, match="newer Plywise"):
        weights.read(tmp_path / "new.json")
