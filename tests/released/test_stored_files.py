"""What a release stored opens in every later one. The release wrote format-1/: never regenerate it.

A library of that release is opened in tests/study/library.
"""

import shutil
from pathlib import Path

import pytest

import plywise

FORMAT_1 = Path(__file__).with_name("format-1")


@pytest.mark.parametrize(
    ("game", "position", "file", "value"),
    [
        ("chess", "4k3/pppp4/8/8/8/8/PPPP4/R3K3 w - -", "chess.json", 1.52),
        ("backgammon", "4HPwATDgc/ABMA 31", "backgammon.npz", 0.32703),
        (
            "fanorona",
            "B.B.B.B../........./........./W.W.W.W.W/.W.W.W.W. w",
            "fanorona.json",
            0.57809,
        ),
    ],
)
def test_weights_give_the_values_that_they_gave(game, position, file, value):
    found = plywise.analyse(game, position, depth=1, weights=FORMAT_1 / "weights" / file)
    assert found.value == pytest.approx(value, abs=1e-4)


def test_a_match_goes_on_from_its_journal(tmp_path):
    for name in ("games.txt", "games.txt.journal"):
        shutil.copy(FORMAT_1 / name, tmp_path)
    output = tmp_path / "games.txt"
    result = plywise.match(
        "tictactoe", "random", "alphabeta:depth=1", games=10, workers=1, seed=3, output=output
    )
    assert (result.resumed, result.games, result.wins + result.draws >= 1) == (6, 10, True)
    assert output.read_text().startswith((FORMAT_1 / "games.txt").read_text())


@pytest.mark.parametrize(
    ("file", "count", "first", "last"),
    [
        ("chess.pgn", 8, "e2e3", "f6d7"),
        ("backgammon.mat", 4, "8/3 8/2", "bar/24* 8/4"),
        ("fanorona.fan", 6, "e2-e3A", "g4-f4A"),
        ("minesweeper.txt", 5, [3, 3], [6, 6]),
        ("tictactoe.txt", 7, "b2", "c3"),
        ("gomoku.txt", 6, "i2", "d2"),
        ("connect4.txt", 30, "5", "5"),
        ("pig.txt", 93, "roll", "roll"),
    ],
)
def test_a_record_is_reviewed_whole(file, count, first, last):
    review = plywise.review_games(FORMAT_1 / "records" / file, depth=1, workers=1)
    moves = [move.move for move in review.games[0].moves]
    assert {problem["message"] for problem in review.problems} <= {"the game is unfinished"}
    assert len(review.games) == 1
    assert (len(moves), moves[0], moves[-1]) == (count, first, last)
