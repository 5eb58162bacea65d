from pathlib import Path

import numpy as np
import pytest

import plywise
from plywise.games.fanorona import endgames, evaluate, weights
from plywise.games.fanorona.board.board import board_of
from plywise.games.fanorona.rules import WHITE, Position
from plywise.games.fanorona.train import selfplay
from plywise.games.fanorona.train.model import Model
from plywise.learning.selfplay import Games
from plywise.learning.weights import Weights


def test_training_fits_weights_that_load_and_resumes(tmp_path):
    settings = {"games": 25, "rounds": 1, "workers": 1, "folder": tmp_path}
    first, again = (plywise.train("fanorona", **settings) for _ in range(2))
    assert (first["new positions"] > 100, again["new positions"]) == (True, 0)
    path = Path(first["weights"])
    assert path.is_relative_to(tmp_path)
    assert (weights.load(path).linear != weights.material_only()).any()
    assert plywise.analyse("fanorona", depth=2, weights=path).best


def test_larger_tables_label_their_positions_exactly(tmp_path, monkeypatch):
    plain = board_of(3, 5)
    monkeypatch.setattr(endgames, "path_for", lambda board: tmp_path / "3x5.tables")
    board = plain.having(endgames.extended(plain, 6))
    untrained = Model(plain, np.random.default_rng(0)).export()
    samples = selfplay.play(plain, 20, Games(untrained, 0, range(200), 0))["stones"]
    results = []
    for own, other, label in samples.tolist():
        position = Position(own, other, WHITE, board)
        if position.stone_count <= 6:
            outcome, plies = position.probe()
            assert label == pytest.approx(outcome * selfplay.DISCOUNT**plies, abs=1e-6)
            results.append(outcome)
    assert set(results) == {-1, 0, 1}
    assert len(results) < len(samples)


def test_the_engine_sees_what_training_fits_from_pairs_of_stones():
    board, random = board_of(5, 9), np.random.default_rng(0)
    samples = np.array([(0b101, 0b101 << 42, 0.6), (0b101, 0b101 << 44, -0.4)], selfplay.SAMPLE)
    model = Model(board, random)
    for step in range(300):
        model.step(samples.repeat(8), 0.003 * (1 - step / 300), random)
    fitted = board.having(board.endgames, weights.parameters_of(Weights(model.export())))
    values = [evaluate.estimate(own, other, fitted) for own, other, _ in samples.tolist()]
    assert values == pytest.approx([0.6, -0.4], abs=0.05)
    assert fitted.weights.hidden[weights.FIRST_PAIR : -1].any()
