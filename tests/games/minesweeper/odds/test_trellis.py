import pytest

from plywise.games.minesweeper.odds.trellis import share


@pytest.mark.parametrize(("mined", "clear"), [(1e-300, 1e250), (1e250, 1e-300), (1.0, 1e-17)])
def test_a_chance_is_never_rounded_to_certainty(mined, clear):
    assert 0.0 < share(mined, clear) < 1.0


def test_a_chance_is_certain_when_one_side_has_no_layout():
    assert (share(0.0, 1e-300), share(1e-300, 0.0)) == (0.0, 1.0)
