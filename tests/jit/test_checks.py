"""The checks that the back end adds to users' functions, and its list of a position's fields."""

from typing import NamedTuple

import numpy as np
import pytest

from plywise import jit
from plywise.jit.errors import LoopTrap, OverflowTrap, RecursionTrap
from plywise.search import hooks

ADD, MULTIPLY, SHIFT, POWER, RECURSE, LOOP = range(6)


def descend(depth: int) -> int:
    return 0 if depth == 0 else 1 + descend(depth - 1)


@jit.kernel
def risky(case, left, right):
    if case == ADD:
        left += right
    elif case == MULTIPLY:
        left = left * right
    elif case == SHIFT:
        left = left << right
    elif case == POWER:
        left = left**right
    elif case == RECURSE:
        left = descend(left)
    else:
        while left != right:
            left = (left + 2) % 10
    return left


@pytest.mark.parametrize(
    ("case", "safe", "unsafe", "trap"),
    [
        (ADD, (2**62, 2**62 - 1), (2**62, 2**62), OverflowTrap),
        (MULTIPLY, (-(2**31), 2**32), (2**31, 2**32), OverflowTrap),
        (SHIFT, (1, 62), (1, 63), OverflowTrap),
        (SHIFT, (-1, 63), (1, 99), OverflowTrap),
        (POWER, (3, 39), (3, 40), OverflowTrap),
        (RECURSE, (900, 0), (-1, 0), RecursionTrap),
        (LOOP, (0, 8), (0, 7), LoopTrap),
    ],
)
def test_a_users_function_gives_pythons_result_or_is_trapped(case, safe, unsafe, trap):
    with pytest.raises(trap) as caught:
        risky(case, *unsafe)
    assert caught.value.args[0] == __file__
    assert risky(case, *safe) == risky.plain(case, *safe)


class Position(NamedTuple):
    cells: tuple = ((3, 4), (5, 6))
    flag: bool = True
    share: float = -0.3


@jit.kernel
def fields_of(position, out):
    return hooks.list_fields(position, out)


@pytest.mark.parametrize("run", [fields_of, fields_of.plain])
@pytest.mark.parametrize("room", [3, 8])
def test_the_fields_of_a_named_tuple_are_its_numbers_in_order(run, room):
    out = np.full((room, 2), -1)
    count = run(Position(), out)
    assert out[:count].tolist() == [[0, 3], [1, 4], [2, 5], [3, 6], [4, 1], [5, -19660]][:room]
