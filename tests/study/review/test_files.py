from unittest import mock

import pytest
from helpers import plywise_cli

import plywise
from plywise.game import Limit
from plywise.study.review import review_session

FOOLS_MATE = '[White "A [bold]"]\n[Black "B"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n'
ILLEGAL = '[White "C"]\n[Black "D"]\n\n1. e4 e5 2. Ke3 Nf6 *\n\n'


@pytest.fixture
def pgn(tmp_path):
    (tmp_path / "GAMES.TXT").write_text(FOOLS_MATE + ILLEGAL + FOOLS_MATE)
    return tmp_path / "GAMES.TXT"


def test_problems_are_listed_and_the_other_games_are_reviewed(pgn, tmp_path):
    (tmp_path / "shopping").write_text("eggs")
    ran = plywise_cli("review", pgn, tmp_path / "shopping", "--depth", 3, "--workers", 1, "--json")
    first, *_, last = ran.answer["games"]
    assert first["players"] == last["players"] == ["A [bold]", "B"]
    assert [move["verdict"] for move in first["moves"]][2:] == ["blunder", None]
    assert [problem["game"] for problem in ran.answer["problems"]] == [None, 2]


def test_ctrl_c_leaves_an_earlier_output_whole(pgn, tmp_path):
    (tmp_path / "out.pgn").write_text("earlier")
    with mock.patch("plywise.study.review.files._judge", side_effect=KeyboardInterrupt):
        ran = plywise_cli("review", pgn, "--workers", 1, "-o", tmp_path / "out.pgn")
    assert (ran.status, (tmp_path / "out.pgn").read_text()) == (130, "earlier")
    assert {path.name for path in tmp_path.iterdir()} == {pgn.name, "out.pgn"}


def test_workers_give_the_same_review_in_the_same_order(pgn):
    here, there = (plywise.review_games(pgn, depth=3, workers=n).to_json() for n in (1, 2))
    assert here == there


def test_the_report_shows_names_as_they_are_and_writes_the_annotated_games(pgn, tmp_path):
    out = plywise_cli("review", pgn, "--depth", 3, "--workers", 1, "-o", tmp_path / "out.pgn").out
    assert "A [bold] - B" in out
    assert "blunder" in out
    assert (tmp_path / "out.pgn").read_text().count("Qh4#") >= 2
    assert "choose another file" in plywise_cli("review", pgn, "-o", pgn).refusal


def test_files_with_no_game_are_refused_and_nothing_is_written(tmp_path):
    (tmp_path / "empty").write_text("")
    assert "empty" in plywise_cli("review", tmp_path / "empty", "-o", tmp_path / "out").refusal
    assert [file.name for file in tmp_path.iterdir()] == ["empty"]


def test_a_game_with_no_reviewer_of_its_own_is_judged_by_its_engine():
    session = plywise.new_game("tictactoe")
    for move in ("b2", "b1", "a1"):
        session.apply(move)
    moves = review_session(session.game, session, ["X", "O"], Limit(depth=9))[0].moves
    assert [(move.loss, move.verdict) for move in moves] == [(0, None), (50, "blunder"), (0, None)]
