import pytest
from games.mnk.boards import notation_of, put, random_position, score, sides_of

from plywise import games
from plywise.game import Request
from plywise.search.solve import solve


@pytest.mark.parametrize("method", ["engine", "proof-number"])
@pytest.mark.parametrize(
    ("size", "value"),
    [
        ((3, 3, 3), 0),
        ((4, 3, 3), 1),
        ((4, 4, 3), 1),
        ((6, 5, 4), 1),
        ((4, 4, 4), 0),
        ((5, 4, 4), 0),
        ((5, 5, 4), 0),
    ],
)
def test_the_known_values_of_empty_boards(size, value, method):
    assert solve(notation_of(size).start(), Request(algorithm=method)).value == value


@pytest.mark.bounds
@pytest.mark.parametrize("size", [(3, 3, 3), (3, 4, 3), (2, 6, 3), (4, 4, 4), (5, 5, 4), (1, 9, 2)])
def test_pruning_changes_neither_the_value_nor_the_length_of_a_win(size):
    for seed in range(25):
        position = random_position(size, size[0] * size[1] - 6 - seed % 4, seed)
        if position.empty > 9:
            continue
        marks, mark, other = sides_of(position)
        true, solution = score(size, marks, mark, other), solve(position, Request())
        assert solution.value == (true > 0) - (true < 0)
        assert solution.plies == (1000 - abs(true) if true else None)
        if true != 999:
            after = -score(size, put(marks, solution.best, mark), other, mark)
            assert after == true + (true > 0) - (true < 0)


def test_the_best_move_of_a_proof_is_named():
    game = games.find("tictactoe")
    assert game.analyst().solve(game.notation.read("X../.../..."), Request()).best == "b2"


@pytest.mark.parametrize("name", ["mnk", "gomoku"])
def test_the_benchmark_does_the_same_work_each_time(name):
    first, second = ([one.work for one in games.find(name).benchmark().measure()] for _ in "12")
    assert first == second
    assert min(first) > 1000
