import time
from datetime import UTC, datetime, timedelta
from unittest import mock

import pytest
from helpers import plywise_cli
from study.coach.coached import FOOLS_MATE, pgn, played, store

import plywise
from plywise.base.judge import Judge
from plywise.game import Limit
from plywise.study.coach.public import open_collection

CORNERS = {"a1", "a3", "c1", "c3"}
EDGE_REPLY = played("tictactoe", ["b2", "b1"], players=("Ben", "Ann"))


@pytest.fixture
def shallow(monkeypatch):
    monkeypatch.setattr(Judge, "deeper", lambda judge, limit: Limit(limit.depth + 1))


def wait_of(puzzle):
    return datetime.fromisoformat(puzzle.due) - datetime.now(UTC)


def test_every_answer_that_is_as_good_is_listed(monkeypatch):
    monkeypatch.setattr("plywise.base.judge.GOOD_MOVES_ROUNDS", [(2, 1), (6, 2)])
    store(EDGE_REPLY, depth=9)
    (puzzle,) = plywise_cli("practice", "tictactoe", "--list", "--json").answer["puzzles"]
    assert (puzzle["position"], puzzle["played"]) == (".../.X./...", "b1")
    assert set(puzzle["answers"]) == CORNERS
    assert datetime.fromisoformat(puzzle["due"]) <= datetime.now(UTC)


def test_a_good_answer_that_is_not_listed_is_accepted(monkeypatch):
    monkeypatch.setattr("plywise.base.judge.GOOD_MOVES_ROUNDS", [(1, 1)])
    store(EDGE_REPLY, depth=9)
    session = plywise.practice("tictactoe")
    (puzzle,) = session.puzzles
    assert len(puzzle.answers) < len(CORNERS)
    moves = {str(one["move"]) for one in plywise.moves("tictactoe", puzzle.position)}
    assert {move for move in moves if session.answer(puzzle, move).correct} == CORNERS


def test_an_error_that_a_deeper_search_clears_is_no_puzzle():
    store(EDGE_REPLY, depth=9)
    with open_collection().transaction(write=True) as database:
        assert database.execute("UPDATE review_errors SET action = 'a1'").rowcount == 1
    assert plywise.practice("tictactoe").puzzles == []


def test_a_position_is_one_puzzle_and_only_the_players_errors_count():
    store(EDGE_REPLY, played("tictactoe", ["b2", "a2"], players=("Cy", "Ann")), depth=9)
    store(played("tictactoe", ["a1", "a2"]), depth=9)
    assert len(plywise.practice("tictactoe").puzzles) == 1


def test_the_first_answer_sets_the_next_repeat():
    store(EDGE_REPLY, depth=9)
    session = plywise.practice("tictactoe")
    (puzzle,) = session.puzzles
    with pytest.raises(plywise.MoveError):
        session.answer(puzzle, "b2")
    assert session.puzzles, "what is no move is no answer"
    assert not session.answer(puzzle, "a2").correct
    assert session.answer(puzzle, "a1").correct
    assert session.puzzles == []
    assert wait_of(session.find(puzzle.id)) <= timedelta(minutes=10)
    with mock.patch("time.time", return_value=time.time() + 3600):
        assert session.answer(session.puzzles[0], "c3").correct
    assert wait_of(session.find(puzzle.id)) > timedelta(hours=20)


def test_the_terminal_shows_the_refutation_of_a_wrong_answer(shallow):
    store(pgn(FOOLS_MATE))
    out = plywise_cli("practice", "chess", "--new", 1, stdin="Ke3\ng4\nNc3\n").out
    assert "Illegal move" in out
    assert "Refutation: g4  Qh4#" in out
    assert "Correct: Nc3" in out
    assert "1 to come back later" in out


@pytest.mark.parametrize(
    ("game", "start", "error", "answer"),
    [
        ("backgammon", "4HPwATDgc/ABMA 31", "24/23 6/3", "8/5 6/5"),
        ("gomoku", "h8 a1 i8 a2 j8 a3 k8 a4", "o15", "l8"),
    ],
)
def test_each_games_errors_become_puzzles(shallow, game, start, error, answer):
    session = plywise.new_game(game, start, seed=1)
    session.apply(error)
    store(session.record(["Ann", "Ben"]), depth=2 if game == "backgammon" else 6)
    practice = plywise.practice(game)
    (puzzle,) = practice.puzzles
    wrong = practice.answer(puzzle, error)
    assert (wrong.correct, bool(wrong.fault), answer in wrong.fault) == (False, True, False)
    assert practice.answer(puzzle, answer).correct


@pytest.mark.parametrize(
    ("game", "kind", "error", "answer", "wins"),
    [
        # On the last roll, 27 throws in 36 bear off from the six point.
        (
            ";PL[B]AW[f]AB[x][x][x];B[21xzxz];W[51faaz]",
            "missed double",
            "no double",
            "double",
            "75.0%",
        ),
        (";PL[B]AW[a]AB[x];B[double];W[take];B[21xz]", "wrong take", "take", "pass", "0.0%"),
        # Only doubles take three checkers off.
        (";PL[B]AW[a]AB[x][x][x];B[double];W[drop]", "wrong pass", "pass", "take", "83.3%"),
    ],
)
def test_cube_errors_are_counted_and_become_puzzles(shallow, game, kind, error, answer, wins):
    store(f"(;FF[4]GM[6]PW[Ann]PB[Ben];AE[a:y]{game[1:]})", depth=2)
    assert [one["error"] for one in plywise.insights("backgammon").by_error] == [kind]
    practice = plywise.practice("backgammon")
    (puzzle,) = practice.puzzles
    wrong = practice.answer(puzzle, error)
    assert not wrong.correct
    assert f"You win {wins}" in wrong.fault
    assert practice.answer(puzzle, answer).correct


def test_a_missed_chain_becomes_a_puzzle(shallow):
    start = ".BBB..B../.B..B..B./B.BBWB..B/..BB..BB./WW..W.WWW w"
    shortest = min(plywise.new_game("fanorona", start).legal(), key=len)
    store(played("fanorona", [shortest], start))
    practice = plywise.practice("fanorona")
    (puzzle,) = practice.puzzles
    wrong = practice.answer(puzzle, shortest)
    assert ("Missed" in wrong.comment, "Missed" in wrong.fault) == (True, False)
    assert practice.answer(puzzle, puzzle.answers[0]).correct


def test_a_needless_guess_becomes_a_puzzle():
    store(played("minesweeper", ["1 3"], "1*.*/11../00..", ["Ann"]))
    practice = plywise.practice("minesweeper")
    (puzzle,) = practice.puzzles
    wrong = practice.answer(puzzle, puzzle.played)
    assert "was provably safe" in wrong.comment
    assert "another cell is provably safe" in wrong.fault
    assert practice.answer(puzzle, puzzle.answers[0]).correct
