import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plywise import games
from plywise.errors import PositionError
from plywise.game import Request
from plywise.games.examples.connect4 import ConnectFour
from plywise.search.solve import solve

NOTATION = games.find("connect4").notation


def random_game(seed):
    dice, line = random.Random(seed), [ConnectFour()]
    while line[-1].outcome() is None:
        moves = list(line[-1].moves())
        lasting = [move for move in moves if line[-1].play(move).outcome() is None]
        line.append(line[-1].play(dice.choice(lasting if lasting and seed % 2 else moves)))
    return line


def winner_on_the_grid(position):
    for row in range(6):
        for column in range(7):
            for up, right in (0, 1), (1, 0), (1, 1), (-1, 1):
                if 0 <= row + 3 * up < 6 and column + 3 * right < 7:
                    marks = {position.mark(row + n * up, column + n * right) for n in range(4)}
                    if marks in ({"X"}, {"O"}):
                        return marks.pop()
    return None


def score(position):
    """For the mover: 100 less the moves in a win, the opposite for a loss, 0 for a draw."""
    if position.outcome() is not None:
        return -100 * abs(position.outcome())
    best = max(-score(position.play(move)) for move in position.moves())
    return best - (best > 0) + (best < 0)


@pytest.mark.bounds
def test_wins_are_those_on_the_grid():
    for seed in range(40):
        for position in random_game(seed)[-4:]:
            assert winner_on_the_grid(position) == {1: "X", -1: "O"}.get(position.outcome())


@pytest.mark.bounds
def test_positions_are_read_as_they_are_written():
    for seed in range(20):
        for position in random_game(seed)[::3]:
            assert NOTATION.read(NOTATION.format(position)) == position
    assert NOTATION.read(" 4 4\t5 3\r\n") == NOTATION.read("4453")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("448", "move 3 is '8'"),
        ("4444444", "full"),
        ("12121212", "after the end"),
        ("40", "1 to 7"),
    ],
)
def test_a_bad_position_is_refused_with_its_reason(text, words):
    with pytest.raises(PositionError, match=words):
        NOTATION.read(text)


@pytest.mark.bounds
@given(st.text("1234567", max_size=45) | st.text(max_size=6))
def test_any_text_is_read_or_refused_cleanly(text):
    try:
        position = NOTATION.read(text)
    except PositionError:
        return
    assert NOTATION.read(NOTATION.format(position)) == position


def test_a_mirrored_position_has_the_same_symmetric_key():
    left, right, other = map(NOTATION.read, ("1123", "7765", "1132"))
    assert left.symmetric_key() == right.symmetric_key() != other.symmetric_key()


def test_proofs_of_endings_equal_a_full_search():
    endings = [line[34] for line in map(random_game, range(1, 120, 2)) if len(line) > 35]
    assert len(endings) > 30
    for position in endings:
        true, solution = score(position), solve(position, Request())
        assert solution.value == (true > 0) - (true < 0)
        assert solution.plies == (100 - abs(true) if true else None)


@pytest.mark.parametrize(
    ("name", "count"), [("L3_R1", 300), ("L2_R1", 300), ("L2_R2", 40), ("L1_R1", 40)]
)
def test_proofs_agree_with_the_published_scores(reference_data, name, count):
    for line in (reference_data / "connect4" / f"Test_{name}").read_text().splitlines()[:count]:
        columns, published = line.split()[0], int(line.split()[1])
        solution = solve(NOTATION.read(columns), Request())
        assert solution.value == (published > 0) - (published < 0)
        if solution.plies:  # A score is 22 less the discs that the winner has played by the end.
            assert 22 - (len(columns) + solution.plies + 1) // 2 == abs(published)
