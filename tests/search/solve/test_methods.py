"""Each method against brute force, on random games with extra turns, cycles and chance."""

import pytest
from search.solve.mazes import END, DiceMaze, best_of_all_strategies, maze_of, minimax, random_maze

from plywise.game import CHANCE, Request
from plywise.search.hooks import sign
from plywise.search.solve import METHODS, solve

SCORES = (-1, -0.75, -0.25, 0, 0.125, 0.5, 0.625, 1)
SETTINGS = [{}, {"outcomes": SCORES}, {"outcomes": SCORES, "players": (0,)}]


def assert_true(maze, solution, timed):
    values = sign(maze) * minimax(maze.plan)
    assert solution.value == values[-1, 0]
    after = values[:, maze.play(solution.best).room]
    assert after[-1] == solution.value
    if timed and abs(solution.value) == 1:
        assert solution.plies == (values[:, 0] == solution.value).argmax()
        assert solution.plies == 1 + (after == solution.value).argmax()
    else:
        assert solution.plies is None


@pytest.mark.parametrize("method", ["engine", *METHODS])
@pytest.mark.parametrize("setting", SETTINGS)
def test_without_cycles_every_method_finds_the_value_and_the_best_move(method, setting):
    for seed in range(100):
        maze = random_maze(seed, 60, cycles=False, **setting)
        assert_true(maze, solve(maze, Request(algorithm=method)), method != "value-iteration")


@pytest.mark.parametrize("method", ["engine", "retrograde", "value-iteration"])
@pytest.mark.parametrize("setting", SETTINGS)
def test_with_cycles_play_without_end_is_a_draw(method, setting):
    for seed in range(100):
        maze = random_maze(seed, 30, cycles=True, **setting)
        assert_true(maze, solve(maze, Request(algorithm=method)), method != "value-iteration")


@pytest.mark.parametrize("method", ["alphabeta", "proof-number"])
def test_with_cycles_a_forward_search_is_right_or_says_nothing(method):
    wins = unproved = 0
    for seed in range(150):
        maze = random_maze(seed, 30, cycles=True)
        solution = solve(maze, Request(algorithm=method))
        if solution.value is None:
            unproved += 1
            assert "retrograde" in solution.reason
            assert method == "proof-number" or minimax(maze.plan)[-1, 0] == 0
        else:
            wins += solution.value != 0
            assert_true(maze, solution, timed=True)
    assert wins > 40
    assert unproved > 10


@pytest.mark.parametrize("cycles", [False, True])
def test_value_iteration_equals_the_best_of_all_strategies(cycles):
    for seed in range(120):
        maze = random_maze(seed, 9, cycles, SCORES, (0, 1, CHANCE))
        solution = solve(maze, Request())
        value = best_of_all_strategies(maze.plan)
        assert solution.value == pytest.approx(sign(maze) * value, abs=1e-8)
        assert solution.error < 1e-9
        if maze.player == CHANCE:
            assert solution.best is None
        else:
            assert best_of_all_strategies(maze.plan, solution.best) == pytest.approx(
                value, abs=1e-8
            )


def test_a_move_that_only_marks_time_is_not_the_best():
    exits = [[0, 1], [3, 2], [2, 2], [3, 3]]
    maze = maze_of([0, CHANCE, END, END], [0, 0, 1, -1], exits, DiceMaze)
    solution = solve(maze, Request())
    assert (solution.value, solution.best) == (0.5, 1)


def test_a_chance_of_winning_is_given_only_where_there_are_no_draws():
    exits = [[1, 1], [3, 2], [2, 2], [3, 3]]
    decisive = maze_of([0, CHANCE, END, END], [0, 0, 1, -1], exits, DiceMaze)
    drawish = maze_of([0, CHANCE, END, END], [0, 0, 1, 0], exits, DiceMaze)
    endless = maze_of([0, CHANCE, END, 1], [0, 0, 1, 0], exits, DiceMaze)
    assert solve(decisive, Request()).win_probability == 0.75
    for maze in drawish, endless:
        solution = solve(maze, Request())
        assert solution.value == 0.75
        assert "win_probability" not in solution.to_json()


@pytest.mark.parametrize("method", ["engine", *METHODS])
def test_the_interpreter_gives_the_same_answer(method):
    for seed in range(15):
        maze = random_maze(seed, 40, cycles=False, outcomes=SCORES)
        answers = [solve(maze, Request(algorithm=method, compiled=mode)) for mode in (True, False)]
        compiled, interpreted = (answer.to_json() | {"seconds": 0} for answer in answers)
        assert compiled == interpreted
