"""However much the engine prunes and recalls, its values are those of plain expectiminimax."""

from functools import cache
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plywise import jit
from plywise.game import CHANCE, Limit, Request
from plywise.search.engine import AlphaBetaEngine

ALTERNATING, EXTRA_TURNS, SOLITAIRE, DICE = range(4)
STATES = 6
"""On each level. So few that lines meet again, and after different numbers of moves."""


class Maze(NamedTuple):
    """A random game: everything about a position is drawn from its hash."""

    seed: int
    kind: int
    level: int
    state: int = 0
    player: int = 0

    def draw(self, topic, sides):
        return jit.shr(jit.mix(jit.hash_of(self) ^ topic), 1) % sides

    def moves(self):
        return range(1 + self.draw(1, 4))

    def chances(self):
        share = (1 + self.draw(2, 6)) / 8
        yield 0, share
        yield 1, 0.125
        yield 2, 0.875 - share
        yield 3, 0.0

    def play(self, move):
        player = 1 - self.player
        if self.kind != ALTERNATING:
            player = self.draw(10 + move, 3 if self.kind == DICE else 2)
        if self.kind == SOLITAIRE or player == 2:
            player = 0 if self.kind == SOLITAIRE else CHANCE
        level = self.level - 1 - self.draw(20 + move, 2)
        return Maze(self.seed, self.kind, level, self.draw(30 + move, STATES), player)

    def outcome(self):
        if self.level > 0 and self.draw(3, 8) > 0:
            return None
        return max(-1.0, min(1.0, (self.draw(4, 9) - 4) / 2))

    def evaluate(self):
        return (self.draw(5, 19) - 9) / 10


@cache
def expectiminimax(position, depth):
    if (outcome := position.outcome()) is not None:
        return outcome
    if depth == 0:
        return position.evaluate()
    if position.player == CHANCE:
        return sum(
            p * expectiminimax(position.play(event), depth) for event, p in position.chances()
        )
    values = [expectiminimax(position.play(move), depth - 1) for move in position.moves()]
    return min(values) if position.player else max(values)


@cache
def timed_value(position):
    """(outcome, plies) with best play: the winner hurries and the loser holds out."""
    if (outcome := position.outcome()) is not None:
        return outcome, 0
    results = [timed_value(position.play(move)) for move in position.moves()]
    choose = min if position.player else max
    value, plies = choose(results, key=lambda result: (result[0], -int(result[0]) * result[1]))
    return value, plies + 1


def mazes(*kinds):
    def make(seed, kind, level, player):
        player = {SOLITAIRE: 0, DICE: player}.get(kind, abs(player))
        return Maze(seed, kind, level, 0, player)

    parts = st.integers(0, 2**40), st.sampled_from(kinds), st.integers(3, 14), st.integers(-1, 1)
    return st.builds(make, *parts).filter(lambda maze: maze.outcome() is None)


def search(maze, depth=None, engine=None, **asked):
    request = Request(Limit(depth=depth, nodes=10**7), options={"hash": 1}, **asked)
    return (engine or AlphaBetaEngine()).search(maze, request)


def for_mover(maze, value):
    return pytest.approx(-value if maze.player == 1 else value, abs=1e-9)


@pytest.mark.parametrize("kind", [ALTERNATING, EXTRA_TURNS, SOLITAIRE, DICE])
@settings(max_examples=80)
@given(data=st.data(), depth=st.integers(1, 9), top=st.integers(1, 4))
def test_the_best_moves_have_their_minimax_values(kind, data, depth, top):
    maze = data.draw(mazes(kind))
    lines = search(maze, depth, top=top).lines
    assert lines[0].value == for_mover(maze, expectiminimax(maze, depth))
    if maze.player != CHANCE:
        values = {move: expectiminimax(maze.play(move), depth - 1) for move in maze.moves()}
        ranked = sorted(values.values(), reverse=maze.player == 0)[:top]
        assert [line.value for line in lines] == [for_mover(maze, value) for value in ranked]
        assert all(line.value == for_mover(maze, values[line.moves[0]]) for line in lines)


@settings(max_examples=200)
@given(mazes(ALTERNATING, EXTRA_TURNS, SOLITAIRE))
def test_it_takes_the_quickest_win_and_the_slowest_loss(maze):
    value, plies = timed_value(maze)
    line = search(maze).lines[0]
    assert line.value == for_mover(maze, value)
    assert line.plies == (plies if abs(value) == 1 else None)
    if abs(value) == 1:
        assert timed_value(maze.play(line.moves[0])) == (value, plies - 1)


@settings(max_examples=60)
@given(mazes(EXTRA_TURNS, DICE), st.lists(st.integers(1, 8), min_size=2, max_size=5))
def test_a_table_kept_from_other_searches_changes_no_value(maze, depths):
    engine = AlphaBetaEngine()
    for depth in depths:
        line = search(maze, depth, engine).lines[0]
        assert line.value == for_mover(maze, expectiminimax(maze, depth))
        if maze.play(line.moves[0]).outcome() is None:
            maze = maze.play(line.moves[0])


@settings(max_examples=30)
@given(mazes(EXTRA_TURNS, DICE))
def test_threads_find_the_value_of_the_whole_game(maze):
    assert search(maze, threads=3).lines[0].value == for_mover(maze, expectiminimax(maze, 99))


@settings(max_examples=25)
@given(mazes(ALTERNATING, EXTRA_TURNS, SOLITAIRE, DICE))
def test_the_interpreter_visits_the_same_nodes(maze):
    fast, slow = search(maze, 5, top=2), search(maze, 5, top=2, compiled=False)
    assert (fast.lines, fast.nodes) == (slow.lines, slow.nodes)
