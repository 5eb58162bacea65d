import pytest
from games.minesweeper.plain import GAME

from plywise.errors import InputError
from plywise.game import Limit, Request
from plywise.games.minesweeper import benchmark
from plywise.games.minesweeper.conflicts import odds_of
from plywise.games.minesweeper.solver import solver_for

OPTIONS = {"size": "9x9x16", "first_click": "safe"}


@pytest.mark.bounds
@pytest.mark.parametrize("depth", [None, 1])
def test_a_trial_ends_as_a_game_does_in_which_the_engine_is_handed_only_positions(depth):
    outcomes = []
    for seed in range(60):
        session = GAME.session(None, seed, OPTIONS)
        session.apply("0 0")
        while not session.result():
            position = session.position
            safe = odds_of(position).safe
            for row, column in safe or [solver_for(position).guess(position, depth is None)[0]]:
                if session.position[row, column] == ".":
                    session.apply(f"{row} {column}")
        outcomes.append(session.result().score > 0)
    assert GAME.autoplay().play(Request(Limit(depth)), range(60), OPTIONS) == outcomes
    assert 10 < sum(outcomes) < 50


def test_a_result_does_not_depend_on_the_games_before_it():
    forwards = GAME.autoplay().play(Request(), range(300), {})
    assert GAME.autoplay().play(Request(), range(299, -1, -1), {}) == forwards[::-1]


def test_the_win_rate_is_the_known_one_on_a_board_small_enough_to_work_out():
    """In a row of four with two mines, the first cell being safe, two layouts in three are won."""
    wins = GAME.autoplay().play(Request(), range(3000), {"size": "4x1x2", "first_click": "safe"})
    assert sum(wins) / 3000 == pytest.approx(2 / 3, abs=0.03)


@pytest.mark.bounds
@pytest.mark.parametrize("size", ["1x1x0", "1x30x6", "2x2x3", "12x12x100", "100x50x900"])
def test_extreme_boards_are_played_to_the_end(size):
    assert len(GAME.autoplay().play(Request(), range(5), OPTIONS | {"size": size})) == 5


def test_the_setting_is_named_and_checked():
    assert GAME.autoplay().setting({"size": "Beginner"}) == {
        "size": "9x9x10",
        "first_click": "opening",
    }
    with pytest.raises(InputError, match="no room"):
        GAME.autoplay().play(Request(), range(1), {"size": "3x3x5"})


def test_the_benchmark_does_the_same_work_each_time(monkeypatch):
    for name in ("GAMES", "BOARDS", "POSITION_GAMES"):
        monkeypatch.setattr(benchmark, name, 1)
    first, second = ([(m.name, m.work, m.extra) for m in GAME.benchmark().measure()] for _ in "12")
    assert first == second
    assert [name for name, work, _ in first if work] == ["engine", "probabilities", "no-guess"]
