"""The searches within one turn, on a game that is not Fanorona."""

from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plywise.errors import InputError
from plywise.game import Limit, Request
from plywise.search.bestfirst import BestFirst
from plywise.search.branch_and_bound import BranchAndBound
from plywise.search.trace import DROPPED, GAINED, VISIT


class Descent(NamedTuple):
    """Down a binary tree laid out as a heap, collecting each node's coins. A 0 bars the way."""

    coins: tuple
    node: int = 1
    player: int = 0

    def begin_turn(self):
        return self

    def steps(self):
        below = (2 * self.node, 2 * self.node + 1)
        return [node for node in below if node < len(self.coins) and self.coins[node]]

    def step(self, step):
        return Descent(self.coins, step)

    def gain(self):
        return sum(self.coins[self.node >> up] for up in range(self.node.bit_length() - 1))

    def bound(self):
        levels_left = (len(self.coins) - 1).bit_length() - self.node.bit_length()
        return self.gain() + max(self.coins) * levels_left

    def move(self):
        return self.node


def all_gains(turn):
    longer = [turn.step(step) for step in turn.steps()]
    return [gain for child in longer for gain in (child.gain(), *all_gains(child))]


def search(algorithm, coins, limit=None, **asked):
    return algorithm.search(
        Descent((0, 0, *coins)), Request(limit or Limit(), compiled=False, **asked)
    )


def test_best_first_never_returns_to_a_chain_that_fell_behind():
    assert search(BestFirst(), (2, 1, 1, 0, 9, 0)).lines[0].value == 3


def test_best_first_extends_all_the_leaders_of_a_tie():
    assert search(BestFirst(), (2, 2, 1, 0, 9, 0)).lines[0].moves == [6]


@given(st.lists(st.integers(0, 4), min_size=1, max_size=29), st.integers(1, 4))
def test_branch_and_bound_finds_the_largest_gains(coins, top):
    expected = sorted(all_gains(Descent((0, 0, 1, *coins))), reverse=True)[:top]
    lines = search(BranchAndBound(), (1, *coins), top=top).lines
    assert [line.value for line in lines] == expected


def test_the_trace_shows_what_branch_and_bound_dropped():
    algorithm = BranchAndBound()
    algorithm.trace.record()
    found = search(algorithm, (3, 1, 3, 0, 1, 1))
    events = algorithm.trace.events[: algorithm.trace.count]
    assert events.move[events.what == VISIT].tolist() == [0, 2, 4, 3]
    settled = [(event.what, event.first, event.second) for event in events if event.what != VISIT]
    assert settled == [(GAINED, 3, 6), (GAINED, 6, 6), (DROPPED, 1, 4)]
    assert found.nodes == 4


@pytest.mark.parametrize("algorithm", [BestFirst, BranchAndBound])
def test_a_node_limit_still_leaves_a_move(algorithm):
    assert search(algorithm(), (1, 2, 3, 4), Limit(nodes=1)).lines[0].moves == [2]


@pytest.mark.parametrize("algorithm", [BestFirst, BranchAndBound])
def test_a_game_without_steps_is_refused(algorithm):
    with pytest.raises(InputError, match=r"no begin_turn\(\) method; try"):
        algorithm().search((), Request(algorithm="bestfirst"))
