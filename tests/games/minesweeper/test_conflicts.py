import random
import re

import pytest
from games.minesweeper.plain import GAME, analyse, around, layouts, scattered, solvable, split

from plywise.errors import PositionError
from plywise.games.minesweeper import grids

pytestmark = pytest.mark.bounds


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("4./.. 3", r"the 4 at \(0,0\) has 3 hidden neighbours"),
        ("1.0..1 2", r"the 1 at \(0,0\) and the 0 at \(0,2\) conflict"),
        ("1...1 1", r"total of 1 mine conflicts with the 1 at \(0,0\) and the 1 at \(0,4\)"),
        ("1./.. 2", r"total of 2 mines conflicts with the 1 at \(0,0\)"),
        ("1./11 2", "total of 2 is more than the 1 hidden cell"),
    ],
)
def test_an_impossible_position_is_refused_naming_what_conflicts(text, complaint):
    with pytest.raises(PositionError, match=complaint):
        GAME.notation.read(text)
    with pytest.raises(PositionError, match=complaint):
        analyse(grids.parse(text))


def test_exactly_the_impossible_positions_are_refused_and_no_number_named_is_innocent():
    refused = 0
    for seed in range(400):
        position, luck = scattered(seed, 4, 4, 4, 0.5), random.Random(seed)
        changed = luck.sample(sorted(split(position)[1]), 1)
        position = position.marked(changed, str(luck.randrange(4)))
        if layouts(position):
            GAME.notation.check(position)
            continue
        with pytest.raises(PositionError) as error:
            GAME.notation.check(position)
        refused += 1
        hidden, numbers = split(position)
        named = [(int(r), int(c)) for r, c in re.findall(r"\((\d),(\d)\)", str(error.value))]
        equations = [(around(cell, hidden), numbers[cell]) for cell in named]
        total = [(hidden, position.mines)] * ("total" in str(error.value))
        assert not solvable(equations + total)
        assert all(solvable(equations[:i] + equations[i + 1 :] + total) for i in range(len(named)))
    assert refused > 100
