import numpy as np
import pytest

import plywise
from plywise.games.backgammon.evaluate import bearoff, cube
from plywise.games.backgammon.evaluate.chances import Chances
from plywise.games.backgammon.evaluate.evaluator import SHIPPED_WEIGHTS, chances_of, matrices_of
from plywise.games.backgammon.position import successors
from plywise.games.backgammon.rules.board import side_of
from plywise.games.backgammon.rules.stakes import Cube, Terms
from plywise.games.backgammon.train.losses import encoded
from plywise.learning import weights
from plywise.learning.network import Network

START = "4HPwATDgc/ABMA"


@pytest.mark.portable
def test_the_compiled_network_computes_what_matrix_products_do():
    position = plywise.position("backgammon", f"{START} 44")
    plays, boards = successors(position.board, position.roll)
    matrices = matrices_of(weights.read(SHIPPED_WEIGHTS), "contact")
    odds = np.exp(Network(matrices).forward(encoded(boards, len(matrices[0]) - 1)[0])[-1])
    ours = [
        chances_of(position.evaluator, position.play(play).board).equity()
        for play in plays.tolist()
    ]
    assert ours == pytest.approx(odds @ [1, 2, 3, -1, -2, -3] / odds.sum(axis=1), abs=1e-4)


@pytest.mark.parametrize(
    ("points", "rolls"), [({6: 1}, 27), ({2: 2}, 26), ({5: 1, 2: 1}, 19), ({3: 2}, 17), ({6: 2}, 4)]
)
def test_the_bear_off_database_counts_the_rolls_that_finish(points, rolls):
    side = side_of([points.get(point, 0) for point in range(1, 26)])
    assert bearoff.database().finish[bearoff.row_of(side), 1] == pytest.approx(rolls / 36)


def test_after_the_crawford_game_a_slight_gammon_chance_is_not_too_good_to_cash():
    ladder, equities = cube.ladder_of(Cube(), Terms(7, (3, 6))), np.zeros(cube.STATES)
    cube.janowski(ladder, 0, Chances(0.8, 0.1, 0.0, 0.02, 0.0), 0.68, equities)
    assert equities[0] == pytest.approx(1)


def test_damaged_weights_are_refused(tmp_path):
    (tmp_path / "weights.npz").write_bytes(b"PK\3\4 nothing")
    with pytest.raises(plywise.InputError, match="damaged"):
        plywise.analyse("backgammon", depth=1, weights=tmp_path / "weights.npz")


def test_the_shipped_weights_say_what_made_them():
    about = weights.read(SHIPPED_WEIGHTS).about
    assert about["command"].startswith("plywise train backgammon")
    assert {"seed", "commit"} <= about.keys()
