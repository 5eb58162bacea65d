import re
import shutil
import subprocess
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import plywise
from plywise import games
from plywise.base.judge import judge_of
from plywise.base.review import Problem
from plywise.base.reviewer import reviewer_of
from plywise.errors import LimitError
from plywise.game import Limit, Request
from plywise.games.backgammon.records import sgf
from plywise.study.review import Upload

GAME = games.find("backgammon")
MATCH = """ 3 point match

 Game 1
 René : 0                           Zoë : 0
  1) 31: 8/5 6/5                    64: 24/18 13/9
  2) 61: 13/7* 8/7                  52: 25/23 13/8
  3) 42: 6/2 6/4                     Doubles => 2
  4)  Drops                          Wins 1 point
"""
PLAYS = ["8/5 6/5", "24/18 13/9", "13/7* 8/7", "bar/23 13/8", "6/4 6/2*", "double", "pass"]


def reviewed(data, **settings):
    data = data.encode() if isinstance(data, str) else data
    return plywise.review_games(Upload("match", data), **{"depth": 1, "workers": 1} | settings)


def played(review):
    return [[move.move for move in game.moves if move.move != "no double"] for game in review.games]


def self_play(seed, **options):
    return play_on(plywise.new_game("backgammon", seed=seed, **options))


def play_on(session, until=lambda position: False):
    analyst = GAME.analyst()
    while not (session.result() or until(session.position)):
        session.apply(analyst.choose(session, Request(Limit(depth=1))))
    return session


def test_errors_are_marked_and_summed_into_a_rating():
    review = reviewed(MATCH, depth=3)
    moves, (left, _) = review.games[0].moves, review.summary
    assert (played(review), review.score, review.problems) == ([PLAYS], [0, 1], [])
    assert [move.verdict for move in moves if move.move in ("8/5 6/5", *PLAYS[4:])] == [
        None,
        *["blunder"] * 3,
    ]
    lost = sum(move.loss for move in moves if move.player == 0)
    assert left["pr"] == pytest.approx(500 * lost / (3 + left["cube_decisions"]), abs=0.5)
    assert moves[0].luck > 0
    assert (moves[1].pips, plywise.position("backgammon", moves[1].xgid).dice()) == (
        [163, 167],
        (6, 4),
    )


@pytest.mark.parametrize(
    "data",
    [
        MATCH.encode("utf-16"),
        MATCH.encode("latin-1"),
        MATCH.replace("\n", "\r\n\r\n").rstrip().encode("utf-8-sig"),
        MATCH.replace(" ", "\u00a0").encode(),
        re.sub(" {3,}", "\t", MATCH).encode(),
        re.sub(r"(\d)(\d):", r"\1-\2:", MATCH)
        .replace("25/", "BAR/")
        .replace("Drops", "drops")
        .encode(),
        f"Club final\n{MATCH}".encode(),
    ],
)
def test_an_untidy_match_gives_the_tidy_result(data):
    review = reviewed(data)
    assert (played(review), review.players, review.score) == ([PLAYS], ["René", "Zoë"], [0, 1])
    assert review.problems == []


def test_a_retry_gets_the_verdict_of_the_review():
    judge, moves = judge_of(GAME), reviewed(MATCH, depth=None).games[0].moves
    for move in moves:
        position = GAME.notation.read(move.position)
        again = judge.assess(position, move.move)
        assert (again.loss, again.verdict) == (move.loss, move.verdict)
        assert judge.assess(position, move.best).verdict is None
    assert {move.kind for move in moves if move.verdict} == {"play", "cube"}


def test_an_illegal_play_that_stood_is_flagged_and_kept():
    review = reviewed(MATCH.replace("6/2 6/4", "6/2 6/3"))
    assert len(played(review)[0]) == len(PLAYS)
    assert [(problem["line"], "illegal" in problem["message"]) for problem in review.problems] == [
        (7, True)
    ]


@pytest.mark.parametrize("options", [{"length": 5}, {"jacoby": True, "beavers": True}])
def test_our_own_records_read_back_as_mat_and_as_sgf(options):
    session = self_play(5, **options)
    review = reviewed(session.record(["Ann", "Ben"]), annotate=True)
    again = reviewed(review.annotated)
    events = [[event.name for event in game.events] for game in session.games]
    assert played(review) == played(again) == events
    assert review.problems == again.problems == []
    assert review.score == again.score


def test_the_crawford_game_comes_once_and_has_no_cube():
    sessions = [self_play(seed, length=3) for seed in range(6)]
    crawfords = [[game for game in one.games if game.start.terms.crawford] for one in sessions]
    assert max(map(len, crawfords)) == 1
    assert "double" not in {e.name for found in crawfords for game in found for e in game.events}


@pytest.mark.bounds
@given(
    st.booleans(),
    st.lists(st.tuples(st.floats(0, 1), st.sampled_from("0169:/*() \n[];ayz")), max_size=4),
)
def test_a_damaged_file_gives_sound_positions_or_problems(as_sgf, changes):
    reviewer = reviewer_of(GAME)
    text = sgf.game_text(next(reviewer.read(MATCH, {}))) if as_sgf else MATCH
    for share, symbol in changes:
        place = int(share * len(text))
        text = text[:place] + symbol + text[place + 1 :]
    with suppress(LimitError):  # The damage may lengthen the match past its limit.
        for item in reviewer.read(text, {}):
            if not isinstance(item, Problem):
                for event in item.events:
                    GAME.notation.check(event.position)


@pytest.mark.parametrize(
    ("name", "count", "score", "faulty"),
    [
        ("galaxy-5pt.txt", 3, [0, 5], False),
        ("galaxy-9pt-2026.txt", 5, [10, 3], False),
        ("galaxy-losses-cube8.txt", 2, [5, 0], False),
        ("studio-7pt.txt", 3, [8, 2], False),
        ("studio-3pt-hidden-play.txt", 2, None, True),
        ("xg-live-11pt.txt", 6, [12, 4], False),
        ("xg-mobile-money-bom.txt", 23, [34, 18], False),
        ("xg-money-resign-gammon.txt", 1, [2, 0], False),
        ("gnubg-7pt.mat", 4, [9, 2], False),
        ("gnubg-7pt-analysed.sgf", 4, [9, 2], False),
        ("gnubg-1pt-roll-then-resign.mat", 1, [1, 0], False),
        ("opengammon-style-money.mat", 3, [7, 1], False),
        ("choue-7pt-unfinished.txt", 2, [0, 6], True),
        ("gammonview-illegal-play-game1.mat", 1, [0, 2], True),
    ],
)
def test_real_exports_are_read(reference_data, name, count, score, faulty):
    review = reviewed((reference_data / "backgammon/matches" / name).read_bytes())
    assert (len(review.games), bool(review.problems)) == (count, faulty), review.problems
    assert score in (None, review.score)


def dropped_on_the_left():
    session = plywise.new_game("backgammon", seed=2, length=5)
    play_on(session, until=lambda position: position.actor() == 1 and position.may_double())
    session.apply("double")
    session.apply("pass")
    return play_on(session)


@pytest.mark.parametrize("command", ["import mat", "load match"])
@pytest.mark.parametrize("session", [lambda: self_play(2, length=5), dropped_on_the_left])
def test_an_exported_match_opens_in_gnu_backgammon(tmp_path, command, session):
    gnubg = shutil.which("gnubg") or shutil.which("gnubg", path="/usr/games")
    if not gnubg:
        pytest.skip("GNU Backgammon is not installed")
    record = session().record(["Ann", "Ben"])
    ours = reviewed(record, annotate=True)
    as_mat = "mat" in command.split()
    (tmp_path / "ours").write_text(record if as_mat else ours.annotated)
    script = f"{command} ours\nexport match mat theirs.mat\n"
    words = [gnubg, "-t", "-q", "-r", "-s", tmp_path]
    subprocess.run(words, input=script, text=True, cwd=tmp_path, capture_output=True, timeout=120)
    theirs = reviewed((tmp_path / "theirs.mat").read_bytes())
    assert (theirs.score, theirs.problems) == (ours.score, [])
    # Where a .mat has a roll and then a resignation, GNU Backgammon plays the roll if it is forced.
    unplayed = [bool(re.search(r"\d\d:\s+Wins", game)) for game in record.split(" Game ")[1:]]
    for moves, back, roll in zip(played(ours), played(theirs), unplayed, strict=True):
        assert back == moves or (as_mat and roll and back[:-1] == moves)
