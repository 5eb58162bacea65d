from unittest import mock

import pytest

import plywise
from plywise import games
from plywise.base.judge import judge_of
from plywise.game import Limit, Request
from plywise.study.review import Upload


@pytest.mark.parametrize("depth", [1, 2, 5])
def test_the_played_move_is_searched_as_deeply_as_the_best(depth):
    game = games.find("connect4")
    judge, position = judge_of(game), game.notation.read("4453")
    plain = Request(Limit(depth), algorithm="minimax", top=7)
    values = {one.move: one.value for one in game.analyst().analyse(position, plain).moves}
    for move, value in values.items():
        judged = judge.assess(position, str(move), Request(Limit(depth), algorithm="alphabeta"))
        assert (judged.played.value, judged.best.value) == pytest.approx(
            (value, max(values.values()))
        )


def test_a_search_by_nodes_gives_the_played_move_the_depth_that_it_reached():
    game = games.find("fanorona")
    judge, position = judge_of(game), game.notation.read(game.entry.sample)
    with mock.patch.object(judge, "search", wraps=judge.search) as search:
        judge.assess(position, "c3-d2A", Request(Limit(nodes=5000)))
    judge.analyst.reset()
    reached = judge.search(*search.call_args_list[0].args).depth
    assert search.call_args_list[1].args[1].limit.depth == reached - 1


@pytest.mark.parametrize(
    ("game", "first", "second"),
    [
        ("chess", Limit(depth=3), Limit(nodes=800_000)),
        ("chess", Limit(depth=20), Limit(depth=22)),
        ("chess", Limit(time=5), Limit(time=20)),
        ("chess", Limit(time=0.01), Limit(time=2)),
        ("connect4", Limit(nodes=10**8), Limit(nodes=4 * 10**8)),
        ("backgammon", Limit(depth=1), Limit(depth=4)),
    ],
)
def test_a_second_look_is_never_cut_shorter_than_the_first(game, first, second):
    assert judge_of(games.find(game)).deeper(first) == second


def test_a_move_that_leads_to_dice_is_judged_before_the_throw():
    game = games.find("pig")
    request = Request(Limit(2), algorithm="expectiminimax")
    judged = judge_of(game).assess(game.notation.read("0-0 60 0"), "roll", request)
    assert judged.best.move == "hold"
    assert judged.played.value == pytest.approx(5 / 6 * 0.64), "five faces add 4 on average"


def test_a_backgammon_play_gets_one_verdict_in_a_review_and_on_a_retry():
    start, play = "4HPwATDgc/ABMA 61", "13/7 24/23"
    session = plywise.new_game("backgammon", start, seed=1)
    session.apply(play)
    record = Upload("game", session.record(["Ann", "Ben"]).encode())
    reviewed = plywise.review_games(record, workers=1).games[0].moves[0]
    game = games.find("backgammon")
    retried = judge_of(game).assess(game.notation.read(reviewed.position), play)
    assert reviewed.verdict
    assert (retried.loss, retried.verdict) == (reviewed.loss, reviewed.verdict)
