from pathlib import Path

import numpy as np
import pytest

import plywise
from plywise.games.backgammon.evaluate.evaluator import SHIPPED_WEIGHTS, matrices_of
from plywise.games.backgammon.evaluate.network import LAYER_SIZES
from plywise.learning import weights

VERSION_1 = Path(__file__).parents[3] / "released/format-1/weights/backgammon.npz"


@pytest.fixture(autouse=True)
def short_generations(monkeypatch):
    """The games of an untaught network are very long."""
    monkeypatch.setattr("plywise.games.backgammon.train.trainer.FIRST_GENERATION_GAMES", 4)


def test_training_is_the_same_when_resumed_on_other_workers(tmp_path):
    def stop(what, done, total):
        if done / total > 0.3:
            raise KeyboardInterrupt

    straight = plywise.train("backgammon", games=15, workers=1, folder=tmp_path / "a")
    with pytest.raises(KeyboardInterrupt):
        plywise.train("backgammon", games=15, workers=1, folder=tmp_path / "b", progress=stop)
    output = tmp_path / "learned.npz"
    plywise.train("backgammon", games=15, workers=2, folder=tmp_path / "b", output=output)
    first, second = weights.read(tmp_path / "a/weights.npz"), weights.read(output)
    assert all(np.allclose(one, second.arrays[key], atol=1e-4) for key, one in first.arrays.items())
    assert straight["games"] == 15
    assert (tmp_path / "a/curve.csv").read_text().splitlines()[-1].startswith("15,")
    assert plywise.analyse("backgammon", "4HPwATDgc/ABMA 31", depth=1, weights=output).best


def test_a_run_in_version_1_goes_on_from_its_checkpoint(tmp_path):
    state = {f"{key}.weights": one for key, one in weights.read(VERSION_1).arrays.items()}
    (old := tmp_path / "old").mkdir()
    np.savez(old / "checkpoint.npz", format=1, seed=3, curve=[[4, 900, 1.5, 0.2]], **state)
    with pytest.raises(plywise.InputError, match="seed 3"):
        plywise.train("backgammon", games=6, workers=1, folder=old)
    finished = plywise.train("backgammon", games=4, workers=1, seed=3, folder=old)
    assert (finished["games"], finished["error"]) == (4, 0.2)
    before, after = (
        plywise.analyse("backgammon", "4HPwATDgc/ABMA 31", depth=1, weights=file).value
        for file in (VERSION_1, old / "weights.npz")
    )
    assert after == pytest.approx(before, abs=1e-5)
    assert plywise.train("backgammon", games=6, workers=1, seed=3, folder=old)["boards"] > 900


def test_a_run_goes_on_from_given_weights_and_says_so(tmp_path):
    found = plywise.train(
        "backgammon", games=8, workers=1, folder=tmp_path, weights=SHIPPED_WEIGHTS
    )
    before, after = weights.read(SHIPPED_WEIGHTS), weights.read(tmp_path / "weights.npz")
    for name in LAYER_SIZES:
        change = np.abs(matrices_of(after, name)[0] - matrices_of(before, name)[0]).max()
        assert 0 < change < 0.01
    assert found["error"] < 0.06
    assert after.about["start"]["command"] == before.about["command"]
    with pytest.raises(plywise.InputError, match="another --folder"):
        plywise.train("backgammon", games=16, workers=1, folder=tmp_path, weights=found["weights"])
