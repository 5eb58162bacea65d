import json
import math
from fractions import Fraction

import numpy as np
import pytest
from games.minesweeper.plain import analyse, cells, layouts, scattered, split, tangled

from plywise.games.minesweeper.rules import Position

pytestmark = pytest.mark.bounds


@pytest.mark.portable
def test_probabilities_and_certain_cells_equal_brute_force():
    for seed in range(400):
        rows, columns = 1 + seed % 4, 4 + seed % 2
        position = scattered(seed, rows, columns, seed % (rows + 3), 0.35)
        fitting, report = layouts(position), analyse(position, depth=1)
        hidden, numbers = split(position)
        chances = {c: Fraction(sum(c in mines for mines in fitting), len(fitting)) for c in hidden}
        assert report.exact
        assert all(report.probabilities[row][column] is None for row, column in numbers)
        for (row, column), chance in chances.items():
            assert report.probabilities[row][column] == pytest.approx(chance, abs=1e-12)
        assert cells(report.safe) == {cell for cell in hidden if chances[cell] == 0}
        assert cells(report.mines) == {cell for cell in hidden if chances[cell] == 1}


def test_the_reference_positions_are_right_to_nine_places(reference_data):
    lines = (reference_data / "minesweeper/positions.jsonl").read_text().splitlines()
    assert len(lines) == 200
    for case in map(json.loads, lines):
        report = analyse(f"{'/'.join(case['board'])} {case['mines']}", depth=1)
        assert report.exact
        ours, theirs = (np.array(table, float) for table in (report.probabilities, case["p"]))
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-9)


def test_a_board_with_more_layouts_than_a_float_holds_is_exact():
    position = Position(("1" + "." * 99, *["." * 100] * 99), 3000)
    report = analyse(position, depth=1)
    assert report.exact
    assert report.probabilities[0][1] == pytest.approx(1 / 3, abs=1e-12)
    assert report.probabilities[50][50] == pytest.approx(2999 / 9996, abs=1e-12)


def test_many_components_share_the_total_exactly():
    """Each ".1.1." holds one mine or two, in one way, so the count has a closed form."""
    strips, mines = 40, 60
    ways = [math.comb(strips, k) * math.comb(strips, mines - strips - k) for k in range(21)]
    doubled = Fraction(sum(k * way for k, way in enumerate(ways)), strips * sum(ways))
    report = analyse(Position((".1.1.." * strips,), mines), depth=1)
    assert report.probabilities[0][0] == pytest.approx(doubled, abs=1e-12)


@pytest.mark.parametrize(("side", "mines"), [(40, 480), (100, 2500)])
def test_past_the_work_limit_only_true_certainties_are_claimed(side, mines):
    position, mined = tangled(side, mines)
    report = analyse(position)
    assert not report.exact
    assert report.safe
    assert not cells(report.safe) & mined
    assert cells(report.mines) <= mined
    chances = np.array(report.probabilities, float)
    assert np.nansum(chances) == pytest.approx(mines, rel=0.02)
    assert (chances == 0).sum() == len(report.safe)
    truth = np.zeros_like(chances)
    truth[tuple(zip(*mined, strict=True))] = 1
    density = mines / np.isfinite(chances).sum()
    assert np.nanmean((chances - truth) ** 2) < 0.85 * density * (1 - density)
