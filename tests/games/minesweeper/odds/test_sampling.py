from collections import Counter

import pytest
from games.minesweeper.plain import layouts

from plywise.games.minesweeper import grids
from plywise.games.minesweeper.solver import cells_where, solver_for


@pytest.mark.bounds
@pytest.mark.parametrize("text", [".1.1...1.1... 4", "1..../.2..2/..... 4", ".../... 2"])
def test_every_layout_that_fits_is_drawn_equally_often(text):
    position = grids.parse(text)
    fitting, solver, each = layouts(position), solver_for(position), 60
    drawn = Counter(
        frozenset(cells_where(solver.draw(position, {}, seed)))
        for seed in range(each * len(fitting))
    )
    assert drawn.keys() == set(fitting)
    chi_squared = sum((times - each) ** 2 / each for times in drawn.values())
    assert chi_squared < len(fitting) + 4 * (2 * len(fitting)) ** 0.5


def test_nothing_is_drawn_against_a_certain_cell():
    position = grids.parse("1.. 1")
    assert solver_for(position).draw(position, {(0, 1): False}, 0) is None
