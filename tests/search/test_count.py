import _thread
import threading
from collections import Counter
from typing import NamedTuple

import pytest
from search.solve.mazes import random_maze

from plywise import jit
from plywise.errors import LimitError
from plywise.game import CHANCE
from plywise.games.examples.connect4 import ConnectFour
from plywise.games.examples.pig import Pig
from plywise.search import count, hooks
from plywise.search.count import census, perft


class Stairs(NamedTuple):
    """One or two steps at a time, so the games are counted by Fibonacci's numbers."""

    left: int
    player: int = 0

    def moves(self):
        return range(1, min(2, self.left) + 1)

    def play(self, move):
        return Stairs(self.left - move)

    def outcome(self):
        return None if self.left else 1.0


def walk(position, plies=0):
    """Every node of the tree, with the moves that players have made to reach it."""
    yield position, plies
    if position.outcome() is None:
        for move in hooks.choices(position):
            yield from walk(position.play(move), plies + (position.player != CHANCE))


@pytest.mark.portable
def test_perft_of_connect_four_leaves_out_full_columns_and_finished_games():
    counts = [perft(ConnectFour(), depth).leaves for depth in range(9)]
    assert counts == [1, 7, 49, 343, 2401, 16807, 117649, 823536, 5673234]
    assert perft(ConnectFour(), 4, compiled=False).to_json()["leaves"] == 2401


def test_chance_events_branch_but_use_no_depth():
    # After a roll, a 1 leaves the opponent one move, and five faces leave the roller two.
    assert [perft(Pig(), depth).leaves for depth in (1, 2)] == [1, 1 + 5 * 2]


def test_a_game_may_have_perft_ignore_its_outcome():
    class Drawn(Stairs):
        def outcome(self):
            return 0.0

    class Heedless(Drawn):
        perft_ignores_outcome = True

    assert [perft(kind(5), 1, compiled=False).leaves for kind in (Drawn, Heedless)] == [0, 2]


@pytest.mark.parametrize("players", [(0, 1), (0, 1, CHANCE)])
def test_a_census_equals_a_walk_of_the_whole_tree(players):
    for seed in range(25):
        maze = random_maze(seed, 16, cycles=False, players=players)
        nodes = list(walk(maze))
        winners = {1: 0, -1: 1, 0: None}
        ends = [(winners[at.outcome()], n, at.room) for at, n in nodes if at.outcome() is not None]
        counted = census(maze, compiled=seed > 2)
        assert (counted.games, counted.nodes) == (len(ends), len(nodes))
        assert counted.positions == len({at.room for at, _ in nodes})
        for field, listed in ("games", ends), ("distinct", set(ends)):
            found = {(end.winner, end.plies): getattr(end, field) for end in counted.endings}
            assert found == Counter(end[:2] for end in listed)


def test_a_census_does_not_overflow():
    assert census(Stairs(100), compiled=False).games == 573147844013817084101


def test_a_tree_with_no_end_or_too_large_is_refused(monkeypatch):
    with pytest.raises(LimitError, match="recur"):
        census(Pig(goal=10), compiled=False)
    with pytest.raises(LimitError, match="last over"):
        census(Stairs(2500), compiled=False)
    monkeypatch.setattr(count, "CENSUS_MEMORY_MB", 1)
    with pytest.raises(LimitError, match="too large"):
        census(ConnectFour(), compiled=False)


@pytest.mark.parametrize(
    "counting",
    [
        lambda stop: perft(ConnectFour(), 30, stop=stop),
        lambda stop: census(ConnectFour(), compiled=False, stop=stop),
    ],
)
def test_counting_ends_at_a_stop_flag_and_at_ctrl_c(counting):
    perft(ConnectFour(), 1)
    stop = jit.Flag()
    stop.set()
    with pytest.raises(KeyboardInterrupt):
        counting(stop)
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        counting(None)
