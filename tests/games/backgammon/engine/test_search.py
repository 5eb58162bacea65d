import json
import statistics

import pytest

import plywise
from plywise import games
from plywise.game import Limit, Request
from plywise.games.backgammon.notation import ids
from plywise.games.backgammon.position import position_of
from plywise.games.backgammon.rules.stakes import Terms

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


def test_the_search_finds_the_safe_plays_that_the_pruning_network_likes_little():
    """With 3-1, 5-1 and 6-1 it prefers a loose hit. GNU Backgammon's rollout gives 0.964."""
    position = "XGID=-aBCCBC-AA--a-a--bbccb----:0:0:1:00:0:0:1:0:10"
    cube = plywise.analyse("backgammon", position, depth=3).cube
    assert cube["no_double"] == pytest.approx(0.964, abs=0.025)
