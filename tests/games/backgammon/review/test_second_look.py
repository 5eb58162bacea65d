"""A move that seems to be an error is looked at again before it is called one."""

import pytest
from helpers import plywise_cli

import plywise
from plywise.study.review import Upload

GAME = """ 0 point match
 Game 1
 Ida : 0                         Joe : 0
  1) 31: 8/5 6/5                 42: 13/9 13/11
  2)  Doubles => 2                Drops
      Wins 1 point
"""


def moves(**settings):
    return plywise.review_games(Upload("game", GAME.encode()), workers=1, **settings).games[0].moves


@pytest.mark.parametrize(
    ("settings", "judge"),
    [
        ({}, "truncated rollout"),
        ({"second_look": "depth-4"}, "depth 4"),
        ({"second_look": "none"}, "depth 3"),
        ({"depth": 3}, "depth 3"),
    ],
)
def test_each_verdict_says_what_judged_it(settings, judge):
    sound, *errors = moves(**settings)
    assert (sound.verdict, sound.judge) == (None, "depth 3")
    assert [(move.best, move.judge) for move in errors] == [
        ("8/4 6/4", judge),
        ("no double", judge),
        ("take", judge),
    ]
    for move in errors:
        assert move.verdict
        assert judge in move.comment
        assert move.candidates[0]["judge"] == move.candidates[move.rank - 1]["judge"] == judge


def test_the_loss_is_the_second_looks_own():
    play = moves(second_look="depth-4")[1]
    deep = plywise.analyse("backgammon", play.position, depth=4, top=play.rank)
    value = next(one.value for one in deep.moves if one.move == play.move)
    assert play.loss == pytest.approx(deep.value - value, abs=1e-4)
    assert play.loss != moves(depth=3)[1].loss


def test_the_terminal_names_the_judge_and_prints_a_single_games_table_once(tmp_path):
    (tmp_path / "game.mat").write_text(GAME)
    shown = plywise_cli("review", tmp_path / "game.mat", "--workers", 1).out
    assert shown.count("(truncated rollout)") == 3
    assert shown.count("checker error rate") == 1
