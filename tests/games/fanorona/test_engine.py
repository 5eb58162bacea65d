import pytest

import plywise
from plywise import games
from plywise.game import Limit, Request
from plywise.games.fanorona import endgames

GAME = games.find("fanorona")


def test_the_tables_have_the_published_counts():
    counts = endgames.census(endgames.usual(GAME.notation.start().board))
    assert counts["1 against 1"] == "158/334/26"
    assert counts["2 against 1"] == "10378/400/6"
    assert counts["1 against 2"] == "717/3237/6830"


@pytest.mark.parametrize("size", ["3x3", "5x3", "3x5"])
def test_the_first_player_wins_the_small_boards(size):
    game = plywise.new_game(f"fanorona:{size}")
    solution = plywise.solve(game.position)
    assert solution.value == 1
    game.apply(solution.best)
    assert plywise.solve(game.position).value == -1


def test_a_win_from_the_tables_takes_as_long_as_promised():
    game = plywise.new_game("fanorona", "B......../........./........./........./W......WW w")
    plies, analyst = plywise.solve(game.position).plies, GAME.analyst()
    while not game.result():
        game.apply(analyst.choose(game, Request(Limit(depth=2))))
    assert (game.result().score, len(game.steps)) == (1, plies)


def test_a_won_ending_beyond_the_tables_is_pressed_home():
    game = plywise.new_game("fanorona", "B.......B/........./........./........./W.W.W.W.W w")
    analyst = GAME.analyst()
    while not game.result() and len(game.steps) < 120:
        game.apply(analyst.choose(game, Request(Limit(nodes=100_000))))
    assert game.result().score == 1


@pytest.mark.parametrize("rival", ["branch-and-bound", "engine:level=1"])
def test_the_engine_beats_weaker_players(rival):
    result = plywise.match(
        "fanorona", "engine", rival, nodes=20_000, games=20, opening_plies=2, workers=1
    )
    assert result.score >= 0.85
