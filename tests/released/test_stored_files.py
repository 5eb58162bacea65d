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
