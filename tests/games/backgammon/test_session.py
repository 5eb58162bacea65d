import re

import pytest

import plywise
from plywise.study.review import Upload

SHUT_OUT = "XGID=aBBBBBB-C----------eed----:0:0:1:21:0:0:0:0:10"
LAST_ROLL = "XGID=-A----------o-------------:1:-1:1:21:{}:0:0:{}:10"


def reviewed(session, tags=None):
    record = session.record(["You", "Plywise"], tags)
    review = plywise.review_games(
        Upload("game", record.encode()), depth=1, workers=1, annotate=True
    )
    assert review.problems == []
    return review


def test_a_roll_that_cannot_move_is_logged_after_the_step_before_it():
    session = plywise.new_game("backgammon", SHUT_OUT, cubeless=True)
    session.apply("8/5")
    (entry,) = session.view()["log"]
    assert (entry["after"], entry["player"], entry["kind"]) == (1, 1, "no_move")
    assert re.fullmatch(r"[1-6]{2}: cannot move", entry["label"])


@pytest.mark.parametrize(
    ("score", "length", "label"),
    [
        (0, 0, "White wins 4 points (gammon)"),
        (1, 7, "White wins 4 points (gammon). The score is 5-0 in a match to 7"),
        (0, 3, "White wins 4 points (gammon) and the match, 4-0"),
    ],
)
def test_a_games_result_is_logged_with_the_positions_own_cube_and_match(score, length, label):
    session = plywise.new_game("backgammon", LAST_ROLL.format(score, length))
    session.apply("1/off")
    assert session.view()["log"] == [{"after": 1, "player": 0, "kind": "result", "label": label}]
    assert session.replayed(1).log == session.log


@pytest.mark.parametrize("start", [None, SHUT_OUT], ids=["mat", "sgf"])
def test_the_date_survives_an_export_and_its_review(start):
    session = plywise.new_game("backgammon", start, seed=2)
    session.apply(session.legal()[0])
    session.apply("resign")
    review = reviewed(session, {"Date": "2031.02.03"})
    assert (review.games[0].date, review.games[0].title) == ("2031-02-03", "Money game")
    assert "DT[2031-02-03]" in review.annotated


def test_a_match_that_is_given_up_is_recorded_as_lost():
    session = plywise.new_game("backgammon", seed=2, length=7)
    session.apply(session.legal()[0])
    session.apply("resign 0")
    review = reviewed(session)
    assert (review.score, review.games[0].title) == ([0, 7], "0-0 in a match to 7")
