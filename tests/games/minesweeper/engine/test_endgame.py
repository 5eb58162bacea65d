import pytest
from games.minesweeper.plain import GAME, analyse, layouts, scattered, win_chances

from plywise.game import Limit, Request


def small_positions():
    positions = (scattered(seed, 3, 4, 2 + seed % 3, 0.25) for seed in range(150))
    return [position for position in positions if len(layouts(position)) <= 40]


@pytest.mark.bounds
def test_winning_chances_equal_those_of_trying_everything():
    guesses = 0
    for position in small_positions():
        chances = win_chances(position)
        solution = GAME.analyst().solve(position, Request())
        if position.cleared:
            continue
        assert solution.win_chance == pytest.approx(max(chances.values()))
        assert solution.value == pytest.approx(2 * solution.win_chance - 1)
        assert chances[tuple(solution.best)] == max(chances.values())
        report = analyse(position, top=12)
        assert chances[tuple(report.best)] == max(chances.values())
        if not report.safe:
            guesses += 1
            for candidate in report.candidates:
                assert candidate["win"] == pytest.approx(chances[tuple(candidate["cell"])])
    assert guesses > 15


@pytest.mark.parametrize(
    ("text", "limit"),
    [(GAME.entry.sample, Limit()), ("...../...../...../..... 5", Limit(nodes=1000))],
)
def test_a_tree_that_is_too_large_is_not_claimed_solved(text, limit):
    solution = GAME.analyst().solve(GAME.notation.read(text), Request(limit))
    assert (solution.value, solution.best) == (None, None)
    assert "not finished" in solution.reason


def test_the_time_limit_ends_a_search_that_would_take_hours():
    position = GAME.notation.read("/".join(["......"] * 4) + " 5")
    assert GAME.analyst().solve(position, Request(Limit(time=0.02))).value is None
