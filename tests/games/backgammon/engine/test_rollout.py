import pytest

import plywise

OPENING = "4HPwATDgc/ABMA 43"
CLOSE_CUBE = "XGID=--BBBBBC---A-A----cbbbbbb-:0:0:1:00:0:0:0:0:10"


def analysed(position=OPENING, **settings):
    return plywise.analyse("backgammon", position, **settings)


def test_a_rollout_of_one_turn_is_the_search_of_depth_2():
    """With the luck taken out, the only turn leaves no noise at all."""
    searched = {one.move: one.value for one in analysed(depth=2, top=3).moves}
    rolled = analysed(rollout=4, truncate=1, plays="; ".join(searched)).moves
    assert {one.move: one.value for one in rolled} == pytest.approx(searched, abs=1e-9)


def test_the_interval_of_a_two_turn_rollout_holds_the_value_at_depth_3():
    searched = analysed(CLOSE_CUBE, depth=3, cubeless=True).value
    (rolled,) = analysed(CLOSE_CUBE, rollout=144, truncate=2, cubeless=True).moves
    low, high = rolled.rollout["interval"]
    assert low < searched < high < low + 0.03


def test_the_chosen_plays_are_rolled_out_however_poor():
    found = analysed(rollout=6, plays="6/2 6/3; 13/9 13/10;")
    assert [(one.move, one.judge) for one in found.moves] == [
        ("13/10 13/9", "rollout"),
        ("6/3 6/2", "rollout"),
    ]


@pytest.mark.parametrize(
    ("level", "judge"), [("depth-4", "depth 4"), ("truncated-rollout", "truncated rollout")]
)
def test_a_level_of_analysis_says_what_it_is(level, judge):
    found = analysed(CLOSE_CUBE, analysis_level=level)
    assert [one.judge for one in found.moves] == [judge, judge]
    assert found.cube["no_double"] == pytest.approx(
        analysed(CLOSE_CUBE, depth=3).cube["no_double"], abs=0.08
    )


@pytest.mark.parametrize(
    ("position", "settings", "words"),
    [
        (OPENING, {"truncate": 3}, "how many games"),
        (OPENING, {"rollout": 6, "plays": "8/5 6/5"}, "not a way to play 43"),
        (CLOSE_CUBE, {"rollout": 6, "plays": "8/5 6/5"}, "not rolled"),
        (OPENING, {"depth": 2, "analysis_level": "depth-4"}, "not both"),
    ],
)
def test_options_that_do_not_fit_are_refused(position, settings, words):
    with pytest.raises(plywise.InputError, match=words):
        analysed(position, **settings)
