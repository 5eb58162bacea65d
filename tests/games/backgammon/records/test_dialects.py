"""What sites and programs write into a .mat file besides plain rows of plays."""

import pytest

import plywise
from plywise.games.backgammon.notation import ids
from plywise.study.review import Upload

GALAXY = '; [Site "BackgammonGalaxy"]\n'
OPENING = "  1) 53: 8/3 6/3                 61: 13/7 8/7\n"
BLITZ = """\
  1) 55: 13/3(2)                 21: 6/3
  2) 33: 8/5(2) 6/3(2)           21: 6/4 3/2
  3) 66: 24/18(2) 13/7(2)        21: 8/6 6/5
  4) 21: 13/10
      Wins 1 point
"""
AFTER_13_TO_4 = "-2;0;2;1;0;4;0;2;0;0;0;-4;4;0;0;0;-2;-2;-5;0;0;0;0;2"


def match(length, rows, tags="", score=(0, 0)):
    names = f" Ida : {score[0]}                         Joe : {score[1]}"
    return f"{tags}\n{length} point match\n\n Game 1\n{names}\n{rows}\n"


def reviewed(text, **settings):
    return plywise.review_games(Upload("match", text.encode()), depth=1, workers=1, **settings)


def cube_errors(review):
    return [move.move for game in review.games for move in game.moves if move.kind == "cube"]


@pytest.mark.parametrize(
    ("score", "last_row", "final"),
    [
        ((0, 0), "  2)  Losses 7 point              Wins 7 point and the match", [0, 7]),
        ((2, 1), "  2)  Losses 7 point              Wins 7 point and the match", [2, 7]),
        ((2, 1), "  2)  Wins 5 point and the match", [7, 1]),
        ((6, 1), "      Wins 7 point and the match", [7, 1]),
        (
            (6, 6),
            "  2) 42: 8/4 6/4       2)  Losses 1 point      Wins 1 point and the match",
            [6, 7],
        ),
        ((0, 2), "  2) 42: 8/4 6/4  21: 13/10   3)  Losses 7 point      Wins 7 point", [0, 7]),
    ],
)
def test_a_match_that_is_given_up_ends_at_its_length(score, last_row, final):
    review = reviewed(match(7, OPENING + last_row, GALAXY, score))
    assert (review.score, review.problems) == (final, [])
    assert len(review.games[0].moves) == 2 + last_row.count(":")


def test_the_matchs_length_is_not_taken_for_the_last_games_points():
    rows = f"{OPENING}  2)  Doubles => 2       Drops\n      Wins 3 point and the match"
    review = reviewed(match(3, rows, score=(2, 2)))
    assert (review.score, review.games[0].points, review.problems) == ([3, 2], 1, [])


def test_other_points_that_do_not_fit_are_still_reported():
    review = reviewed(match(7, f"{OPENING}      Wins 5 point and the match", GALAXY))
    assert "does not fit" in review.problems[0]["message"]


def test_galaxys_16_point_match_is_money_unless_told():
    text = match(16, BLITZ, GALAXY)
    money, as_match = (
        reviewed(text, annotate=True),
        reviewed(text, galaxy_16="match", annotate=True),
    )
    jacoby = reviewed(match(0, BLITZ, '; [Jacoby "On"]'))
    elsewhere = reviewed(match(16, BLITZ))
    assert (money.length, money.summary) == (0, jacoby.summary)
    assert (as_match.length, as_match.summary) == (16, elsewhere.summary)
    assert money.summary != as_match.summary
    assert "read as a money game" in money.reading
    assert "read as a match" in as_match.reading
    assert "reading" not in elsewhere.to_json()
    assert [reviewed(one.annotated).length for one in (money, as_match)] == [0, 16]


def test_a_galaxy_match_to_16_with_a_second_game_is_a_match():
    text = match(16, BLITZ, GALAXY) + f" Game 2\n Ida : 1     Joe : 0\n{BLITZ}"
    assert [game.length for game in reviewed(text).games] == [16, 16]


@pytest.mark.parametrize("length", [0, 5])
def test_no_double_is_missed_past_the_cubes_limit(length):
    limited = match(length, BLITZ, '; [CubeLimit "1"]')
    assert "no double" in cube_errors(reviewed(match(length, BLITZ)))
    assert cube_errors(reviewed(limited)) == []
    assert "no double" in cube_errors(reviewed(limited + match(length, BLITZ)))


def test_a_limit_survives_our_own_exports():
    session = plywise.new_game("backgammon", seed=1, cubeless=True)
    session.apply(session.legal()[0])
    assert "cubeless" in reviewed(session.record(["Ida", "Joe"])).games[0].final
    annotated = reviewed(match(0, BLITZ, '; [CubeLimit "4"]'), annotate=True).annotated
    assert "limit=4" in reviewed(annotated).games[0].final


@pytest.mark.parametrize(
    "points",
    [
        AFTER_13_TO_4,
        ";".join(str(-int(count)) for count in reversed(AFTER_13_TO_4.split(";"))),
    ],
    ids=["seen by its player", "seen by the opponent"],
)
def test_play_goes_on_from_the_position_after_a_marked_illegal_play(points):
    marked = f"Illegal play (5;0;0;0;0;Ida Wins;Pass 21:;0;0;0;1;0;0;{points};0;0;0;)"
    rows = f"{OPENING}  2) 62: {marked}  21: 13/10\n  3) 21: 6/4 4/3\n      Wins 1 point"
    review = reviewed(match(5, rows))
    moves = review.games[0].moves
    assert [move.move for move in moves] == ["8/3 6/3", "13/7 8/7", "13/4", "13/10", "6/3"]
    assert [problem["line"] for problem in review.problems] == [7]
    assert (moves[2].illegal, moves[2].counted) == (True, False)


def test_a_checker_moved_backwards_stands_in_the_annotated_record_too():
    points = "-2;0;2;0;0;3;0;2;0;1;0;-4;5;0;0;0;-2;-2;-5;0;0;0;0;2"
    rows = f"{OPENING}  2) 31: Illegal play (5;0;0;0;0;I;J;0;0;0;1;0;0;{points};0;0;0;)  21: 13/10"
    review = reviewed(match(5, rows), annotate=True)
    final = plywise.position("backgammon", review.games[0].final)
    assert final.sides().mover.on(9) == 1
    assert reviewed(review.annotated).games[0].final == ids.gnu_id(final)


@pytest.mark.parametrize(
    ("name", "score", "plays", "problems"),
    [
        ("galaxy-wins-match-length.txt", [5, 2], 43, 0),
        ("galaxy-forfeit.txt", [0, 5], 2, 0),
        ("galaxy-row-number-twice.txt", [0, 1], 3, 0),
        ("galaxy-money-as-16.txt", [1, 0], 41, 0),
        ("mat-illegal-play-marker.mat", [1, 0], 6, 2),
    ],
)
def test_files_modelled_on_real_exports(reference_data, name, score, plays, problems):
    review = reviewed((reference_data / "faults" / name).read_text())
    assert (review.score, len(review.problems)) == (score, problems)
    assert sum(move.kind == "play" for move in review.games[0].moves) == plays


@pytest.mark.parametrize(
    "redoubles",
    [
        "Beavers => 4\n  3)  Raccoons => 8                Takes\n  4) 21: 13/10",
        "Doubles => 4\n  3)  Doubles => 8                 Takes\n  4) 21: 13/10",
        "Beavers => 4\n  3)  Raccoons => 8\n  4) 21: 13/10",
    ],
)
def test_a_raccoon_doubles_the_stakes_and_is_judged(redoubles):
    rows = f"  1) 61: 13/6          31: 8/5 6/5\n  2)  Doubles => 2         {redoubles}"
    review = reviewed(match(0, f"{rows}\n{' ' * 35}Wins 8 points"), annotate=True)
    *_, double, beaver, raccoon, play = review.games[0].moves
    assert (review.score, review.problems) == ([0, 8], [])
    assert [one.error for one in (double, beaver, raccoon)] == [
        "wrong double",
        None,
        "wrong raccoon",
    ]
    assert raccoon.loss == pytest.approx(-raccoon.value / 2, abs=1e-3)
    assert plywise.position("backgammon", play.position).cube[:2] == (8, 1)
    assert reviewed(review.annotated).games[0].moves == review.games[0].moves
