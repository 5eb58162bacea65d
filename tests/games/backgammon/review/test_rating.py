"""The performance rating, by the definition in eXtreme Gammon's help."""

import pytest

import plywise
from plywise.games.backgammon.engine.ranking import Choice, Ranking
from plywise.games.backgammon.evaluate.chances import NOTHING
from plywise.games.backgammon.position import DOUBLE, NO_DOUBLE
from plywise.games.backgammon.review.summary import is_cube_decision, is_play_decision
from plywise.study.review import Upload


@pytest.mark.parametrize(
    ("no_double", "double", "counts"),
    [
        (0.6, 0.45, True),
        (0.6, 0.9, True),
        (1.1, 1.0, True),
        (0.3, 0.05, False),
        (1.25, 1.0, False),
        (1.0, 1.0, False),
        (-0.95, -1.0, False),
    ],
)
def test_not_doubling_counts_unless_it_is_obvious_optional_or_hopeless(no_double, double, counts):
    choices = [Choice(NO_DOUBLE, no_double, NOTHING, 3), Choice(DOUBLE, double, NOTHING, 3)]
    assert is_cube_decision(Ranking(choices, 3)) == counts


@pytest.mark.parametrize(
    ("plays", "counts"),
    [
        ([(0.5, 3)], False),
        ([(0.5, 3), (0.4995, 3)], False),
        ([(0.5, 3), (0.498, 3)], True),
        ([(0.5, 3), (0.5, 3), (0.49, 2)], False),
    ],
)
def test_a_play_counts_if_equally_deep_searches_tell_the_choices_apart(plays, counts):
    choices = [Choice(1, equity, NOTHING, depth) for equity, depth in plays]
    assert is_play_decision(Ranking(choices, 3)) == counts


def test_errors_weigh_half_as_much_again_in_a_one_point_match():
    def rating(length, score):
        rows = (
            f" Ida : {score}     Joe : {score}\n  1) 42: 8/2      31: 8/5 6/5\n      Wins 1 point"
        )
        text = f"{length} point match\n Game 1\n{rows}"
        review = plywise.review_games(Upload("match", text.encode()), depth=1, workers=1)
        assert review.summary == review.games[0].summary
        return review.summary[0]["pr"]

    assert rating(1, 0) == pytest.approx(1.5 * rating(3, 2), abs=0.02)
    assert rating(1, 0) > 10
