"""A user's evaluation in the generic searches."""

import pytest
from sample_games import Nim

import plywise
from plywise.arena import player
from plywise.game import Limit, Request
from plywise.games.custom.evaluation import evaluating_analyst


def edge(position):
    """Likes the first player's discs in the first column."""
    first = position.theirs if position.player else position.mine
    return (first & 63).bit_count() / 10


def minimax(position, depth, evaluate):
    if (outcome := position.outcome()) is not None or depth == 0:
        return evaluate(position) if outcome is None else outcome
    values = [minimax(position.play(move), depth - 1, evaluate) for move in position.moves()]
    return min(values) if position.player else max(values)


def searched(game, function, algorithm, depth, compiled=True):
    found, start = plywise.games.resolve(game)
    request = Request(Limit(depth), algorithm, compiled=compiled)
    return evaluating_analyst(found, function).analyse(start, request)


@pytest.mark.filterwarnings("error::plywise.RulesWarning")
def test_it_is_compiled_into_the_search_of_a_built_in_game():
    found = searched("connect4", edge, "alphabeta", 3)
    assert (found.best, found.value) == ("1", minimax(plywise.position("connect4"), 3, edge))


@pytest.mark.parametrize("algorithm", ["minimax", "mtdf", "engine", "star1", "expectiminimax"])
def test_every_depth_limited_search_takes_it(algorithm):
    found = searched("connect4", edge, algorithm, 3, compiled=False)
    assert (found.best, found.value) == ("1", pytest.approx(0.2, abs=1e-3))


def test_one_that_does_not_compile_runs_interpreted_after_a_warning():
    def wordy(position):
        return len(str(position).splitlines()[-2].split("X")[0]) / 100

    with pytest.warns(plywise.RulesWarning, match=r"wordy\(\) does not compile"):
        assert searched("connect4", wordy, "alphabeta", 1).best == "7"


def test_one_on_too_large_a_scale_is_warned_of():
    with pytest.warns(plywise.RulesWarning, match="scale it down"):
        searched("connect4", lambda position: 50.0, "alphabeta", 1, compiled=False)


def test_it_decides_a_match_of_a_users_game_from_a_file_or_a_function(tmp_path):
    (tmp_path / "mine.py").write_text(
        "def perfect(position):\n"
        "    value = 0.5 if position[0] % 4 else -0.5\n"
        "    return -value if position.player else value\n"
    )
    wise = f"alphabeta:depth=1,evaluate={tmp_path}/mine.py:perfect"
    blind = player("alphabeta", depth=1, evaluate=lambda position: 1 / (position[0] - position[0]))
    assert plywise.match(Nim(30), wise, "random", games=10, workers=1).wins >= 9
    with pytest.raises(plywise.InputError, match="ZeroDivisionError"):
        plywise.match(Nim(30), wise, blind, games=2, workers=1)


def test_a_tree_is_drawn_with_it():
    drawn = plywise.tree("connect4", depth=3, evaluate=edge)
    assert (drawn.best, drawn.value) == ("1", minimax(plywise.position("connect4"), 3, edge))
    own = plywise.tree(Nim(), depth=1, evaluate=lambda position: position[0] / 100, compiled=False)
    assert own.value == pytest.approx((Nim()[0] - 1) / 100)


def test_one_that_returns_no_number_is_named():
    def forgetful(position):
        pass

    with pytest.raises(plywise.InputError, match=r"forgetful\(\) must return a number, not None"):
        plywise.analyse("connect4", algorithm="alphabeta", evaluate=forgetful)
