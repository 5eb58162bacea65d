"""Connect Four learns from its `features` hook, as a user's game would."""

import pytest

import plywise


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("plywise.paths.data_folder", lambda: folder / "data")
        yield plywise.train("connect4", games=15_000, workers=1, folder=folder)


def test_the_learned_evaluation_beats_the_written_one_at_equal_nodes(trained):
    learned = f"engine:weights={trained['weights']}"
    settings = {"games": 60, "nodes": 300, "opening_plies": 4, "workers": 1}
    assert plywise.match("connect4", learned, "engine:trained=no", **settings).score > 0.55


def test_the_analysis_names_the_method(trained):
    learned = plywise.analyse("connect4", depth=3, weights=trained["weights"])
    plain = plywise.analyse("connect4", depth=3, trained=False)
    assert (learned.to_json()["method"], plain.method) == ("learned", "alpha-beta")
