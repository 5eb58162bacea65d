import json
import statistics

import numpy as np
import pytest

import plywise
from plywise import games
from plywise.game import Limit, Request
from plywise.games.backgammon.evaluate import bearoff, cube, weights
from plywise.games.backgammon.evaluate.chances import Chances
from plywise.games.backgammon.evaluate.evaluator import chances_of
from plywise.games.backgammon.notation import ids
from plywise.games.backgammon.position import position_of, successors
from plywise.games.backgammon.rules.board import side_of
from plywise.games.backgammon.rules.stakes import Cube, Terms
from plywise.games.backgammon.train.learning import activations, encoded

START = "4HPwATDgc/ABMA"


def ending(mover, other, **fields):
    """A position from each side's checkers by point number."""
    counts = [[side.get(point, 0) for point in range(1, 26)] for side in (mover, other)]
    return position_of(ids.checked_board(*counts), **fields)


@pytest.mark.portable
@pytest.mark.parametrize(
    ("roll", "play"),
    [(31, "8/5 6/5"), (42, "8/4 6/4"), (61, "13/7 8/7"), (53, "8/3 6/3"), (65, "24/13")],
)
def test_the_network_taught_itself_the_known_openings(roll, play):
    assert plywise.analyse("backgammon", f"{START} {roll}", depth=3).best == play


@pytest.mark.portable
def test_the_compiled_network_computes_what_matrix_products_do():
    position = plywise.position("backgammon", f"{START} 44")
    plays, boards = successors(position.board, position.roll)
    matrices = weights.load()["contact"]
    odds = np.exp(activations(matrices, encoded(boards, len(matrices[0]) - 1)[0])[-1])
    ours = [
        chances_of(position.evaluator, position.play(play).board).equity()
        for play in plays.tolist()
    ]
    assert ours == pytest.approx(odds @ [1, 2, 3, -1, -2, -3] / odds.sum(axis=1), abs=1e-4)


@pytest.mark.parametrize(("depth", "most"), [(1, 0.004), (3, 0.002)])
def test_little_is_lost_on_the_reference_plays(reference_data, depth, most):
    lost = []
    with plywise.Engine("backgammon", cubeless=True, depth=depth, top=1) as engine:
        for line in (reference_data / "backgammon/plays.jsonl").read_text().splitlines()[::depth]:
            row = json.loads(line)
            found = engine.analyse("{} {}{}".format(row["id"], *row["dice"]))
            lost.append(row["plays"][found.moves[0].position[:14]])
    assert statistics.fmean(lost) <= most


def test_the_tuned_search_agrees_with_plain_expectiminimax():
    plain = plywise.analyse("backgammon", f"{START} 31", depth=2, algorithm="expectiminimax")
    tuned = plywise.analyse("backgammon", f"{START} 31", depth=2, cubeless=True)
    assert tuned.best == plain.best
    assert tuned.value == pytest.approx(plain.value, abs=0.002)


def test_threads_change_no_answer():
    one, two = (plywise.analyse("backgammon", f"{START} 43", depth=3, threads=n) for n in (1, 2))
    assert [(m.move, m.value) for m in one.moves] == [(m.move, m.value) for m in two.moves]


@pytest.mark.parametrize(
    ("points", "rolls"), [({6: 1}, 27), ({2: 2}, 26), ({5: 1, 2: 1}, 19), ({3: 2}, 17), ({6: 2}, 4)]
)
def test_the_bear_off_database_counts_the_rolls_that_finish(points, rolls):
    side = side_of([points.get(point, 0) for point in range(1, 26)])
    assert bearoff.database().finish[bearoff.row_of(side), 1] == pytest.approx(rolls / 36)


@pytest.mark.parametrize(
    ("points", "rolls", "action"),
    [
        ({3: 2}, 17, "No double, take"),
        ({5: 1, 2: 1}, 19, "Double, take"),
        (
            {
                2: 1,
                1: 1,
            },
            36,
            "Double, pass",
        ),
    ],
)
def test_a_last_roll_cube_decision_is_exact(points, rolls, action):
    cube = plywise.analyse(ending(points, {1: 1}), depth=3).cube
    equity = 2 * rolls / 36 - 1
    assert (cube["no_double"], cube["take"]) == pytest.approx((equity, 2 * equity), abs=1e-6)
    assert cube["action"] == action


def test_the_trailer_doubles_at_once_after_the_crawford_game():
    position = position_of(terms=Terms(5, (1, 4)))
    assert plywise.analyse(position, depth=2).best == "double"
    assert not position._replace(terms=Terms(5, (1, 4), crawford=True)).may_double()


def test_after_the_crawford_game_a_slight_gammon_chance_is_not_too_good_to_cash():
    ladder, equities = cube.ladder_of(Cube(), Terms(7, (3, 6))), np.zeros(cube.STATES)
    cube.janowski(ladder, 0, Chances(0.8, 0.1, 0.0, 0.02, 0.0), 0.68, equities)
    assert equities[0] == pytest.approx(1)


def test_a_rollout_is_seeded_and_its_interval_holds_the_known_value():
    race = ending({6: 3, 5: 2, 4: 1}, {6: 2, 5: 3, 3: 1}, terms=Terms(limit=1))
    first, again = (plywise.analyse(race, rollout=360, seed=4).moves[0] for _ in range(2))
    low, high = first.rollout["interval"]
    assert first.value == again.value
    assert low - 0.002 <= race.evaluate() <= high + 0.002
    assert high - low < 0.01


def test_a_certain_loss_is_resigned_and_only_a_fair_offer_is_accepted():
    game = games.find("backgammon")
    lost = game.notation.format(ending({6: 5, 12: 10}, {1: 2}, roll=ids.roll_of(2, 1)))
    analyst, request = game.analyst(), Request(Limit(depth=2))
    session = plywise.new_game("backgammon", lost)
    assert analyst.choose(session, request) == "resign gammon"
    for offer, answer in (("resign single", "reject"), ("resign gammon", "accept")):
        session.apply(offer)
        assert analyst.choose(session, request) == answer
        session.apply(answer)
    assert session.result().score == -2


def test_a_higher_level_wins():
    players = "engine:level=4", "engine:level=1"
    assert plywise.match("backgammon", *players, games=60, workers=1, cubeless=True).interval[0] > 0


def test_training_is_the_same_when_resumed_on_other_workers(tmp_path, monkeypatch):
    def stop(what, done, total):
        if done > 6:
            raise KeyboardInterrupt

    # Four short rounds, since the games of an untaught network are very long.
    monkeypatch.setattr("plywise.games.backgammon.train.trainer.FIRST_ROUND_GAMES", 4)
    monkeypatch.setattr("plywise.games.backgammon.train.trainer.SAVE_SECONDS", 0)
    straight = plywise.train("backgammon", games=20, workers=1, folder=tmp_path / "a")
    with pytest.raises(KeyboardInterrupt):
        plywise.train("backgammon", games=20, workers=1, folder=tmp_path / "b", progress=stop)
    assert (tmp_path / "b/checkpoint.npz").exists()
    plywise.train("backgammon", games=20, workers=2, folder=tmp_path / "b")
    first, second = (weights.load(tmp_path / name / "weights.npz") for name in "ab")
    assert all(
        np.allclose(*pair, atol=1e-4)
        for pair in zip(first["contact"], second["contact"], strict=True)
    )
    assert (
        (tmp_path / "a/curve.csv").read_text().splitlines()[-1].startswith(f"{straight['games']},")
    )


def test_damaged_weights_are_refused(tmp_path):
    (tmp_path / "weights.npz").write_bytes(b"PK\3\4 nothing")
    with pytest.raises(plywise.InputError, match="damaged"):
        plywise.analyse("backgammon", depth=1, weights=tmp_path / "weights.npz")
