import pytest

import plywise
from plywise import games
from plywise.base.coaching import coach_of
from plywise.base.judge import judge_of
from plywise.game import Limit, Request
from plywise.games.backgammon.notation import ids
from plywise.games.backgammon.review.phases import phase_of
from plywise.study.review import Upload

GAME = games.find("backgammon")
COACH = coach_of(GAME)
SESSION = """; [Event "Club night"]
; [EventDate "2030.05.06"]
; [EventTime "19.30"]
; [Beaver "On"]
 0 point match
 Game 1
 Ida : 0                         Joe : 0
  1) 55: 13/3(2)                 21: 6/3
  2) 33: 8/5(2) 6/3(2)           21: 6/4 3/2
  3) 66: 24/18(2) 13/7(2)        21: 8/6 6/5
  4) 21: 18/15                    Doubles => 2
  5)  Drops                       Wins 1 point
 Game 2
 Ida : 0                         Joe : 1
  1) 31: 8/5 6/5                 61: 13/6
  2) 42: 8/4 6/4                 41: 13/8
  3) 66: 24/18(2) 13/7(2)        52: 13/6
  4) 44: 18/14(2) 13/9(2)        41: 13/8
  5)  Doubles => 2                Takes
      Wins 2 points
"""


def records(text):
    return list(COACH.reviewer.read(text, {}))


def reviewed(text):
    return plywise.review_games(Upload("games", text.encode()), depth=2, workers=1)


def test_a_stored_game_reads_back_as_the_same_game_and_is_judged_alike():
    facts = [COACH.facts(record) for record in records(SESSION)]
    exported = "".join(one.text for one in facts)
    assert [COACH.facts(record) for record in records(exported)] == facts
    assert [(one.date, one.event, one.score) for one in facts] == [
        ("2030-05-06 19:30:00", "Club night", -1),
        ("2030-05-06 19:30:00", "Club night", 2),
    ]
    assert facts[0].identity != facts[1].identity
    assert reviewed(exported).summary == reviewed(SESSION).summary


def test_one_match_from_two_formats_has_one_identity(reference_data):
    first, second = (
        [COACH.facts(record).identity for record in records(path.read_text())]
        for path in (reference_data / "backgammon/matches").glob("gnubg-7pt*")
    )
    assert first == second


def test_cube_errors_are_named_and_decisions_add_up_to_the_rating():
    review = reviewed(SESSION)
    decisions = [one for game in review.games for one in COACH.decisions(game)]
    errors = {(one.player, one.error) for one in decisions if one.error}
    assert errors >= {
        (0, "missed double"),
        (1, "wrong double"),
        (0, "wrong pass"),
        (1, "wrong take"),
    }
    for player, summary in enumerate(review.summary):
        own = [one for one in decisions if one.player == player]
        assert sum(one.kind == "cube" for one in own) == summary["cube_decisions"]
        assert 500 * sum(one.loss for one in own) / len(own) == pytest.approx(
            summary["pr"], abs=0.1
        )
    assert (review.summary[0]["wrong_passes"], review.summary[1]["wrong_takes"]) == (1, 1)


def test_each_error_makes_a_puzzle_that_has_an_answer():
    judge, request, kinds = judge_of(GAME), Request(Limit(depth=2)), set()
    for game in reviewed(SESSION).games:
        for decision in (one for one in COACH.decisions(game) if one.action):
            position = GAME.notation.read(game.moves[decision.index].position)
            answers = [str(good.move) for good in judge.good_moves(position, request)]
            assert judge.assess(position, decision.action, request).verdict == decision.verdict
            assert decision.action not in answers
            assert judge.assess(position, answers[0], request).verdict is None
            kinds.add(decision.kind)
    assert kinds == {"checker play", "cube"}


@pytest.mark.parametrize(
    ("mover", "other", "phase"),
    [
        ({24: 2, 13: 5, 8: 3, 6: 5}, {24: 2, 13: 5, 8: 3, 6: 5}, "opening"),
        ({24: 2, 8: 3, 7: 2, 6: 4, 5: 4}, {23: 2, 8: 3, 7: 2, 6: 4, 5: 4}, "middle game"),
        ({20: 2, 13: 3, 8: 4, 6: 6}, {13: 2, 8: 5, 6: 5, 4: 3}, "holding game"),
        ({24: 2, 22: 2, 13: 4, 8: 3, 6: 4}, {8: 4, 7: 3, 6: 4, 5: 4}, "back game"),
        ({25: 1, 2: 3, 1: 3}, {13: 5, 6: 4, 5: 4, 4: 2}, "containment"),
        ({9: 5, 6: 10}, {6: 15}, "race"),
        ({6: 15}, {9: 5, 6: 10}, "bear-off"),
    ],
)
def test_the_phases_are_those_that_players_name(mover, other, phase):
    counts = [[side.get(point, 0) for point in range(1, 26)] for side in (mover, other)]
    assert phase_of(ids.checked_board(*counts)) == phase
    assert phase in COACH.advice


def test_the_date_of_an_sgfs_first_game_holds_for_the_match():
    first, second = (COACH.facts(record).text for record in records(SESSION))
    undated = second.replace("DT[2030-05-06]", "")
    assert [record.date for record in records(first + undated)] == ["2030-05-06 19:30:00"] * 2
    assert [record.date for record in records(undated + undated)] == [None, None]
