"""Limits, levels and hooks, on small games that run in the interpreter."""

import signal
from typing import NamedTuple

import pytest

from plywise import jit
from plywise.errors import RulesError
from plywise.game import Limit, Request
from plywise.search.engine import AlphaBetaEngine
from plywise.search.engine.hooks import UNKNOWN
from plywise.search.engine.table import EXACT, TranspositionEntry, new_table


class Endless(NamedTuple):
    state: int = 0
    player: int = 0

    def moves(self):
        return range(4)

    def play(self, move):
        return Endless(jit.mix(self.state ^ move), 1 - self.player)

    def outcome(self):
        return None

    def evaluate(self):
        return self.state % 101 / 100 - 0.5


def graph(edges, values, **hooks):
    """A game in which a move is the node that it leads to. Nodes with no edges are its ends."""

    class Node(NamedTuple):
        node: int
        player: int

    methods = {
        "moves": lambda self: edges[self.node],
        "play": lambda self, move: type(self)(move, 1 - self.player),
        "outcome": lambda self: None if self.node in edges else values[self.node],
        "evaluate": lambda self: values.get(self.node, 0.0),
    }
    return type("Graph", (Node,), methods | hooks)(0, 0)


def lister(lists):
    def write(position, out):
        moves = lists.get(position.node, [])
        out[: len(moves)] = moves
        return len(moves)

    return write


def search(position, limit, **asked):
    return AlphaBetaEngine().search(
        position, Request(limit, compiled=False, options={"hash": 1}, **asked)
    )


def test_it_reports_each_depth_up_to_the_limit():
    updates = []
    found = search(Endless(), Limit(depth=4), on_update=updates.append)
    assert [update.depth for update in updates] == [1, 2, 3, 4]
    assert len(found.lines[0].moves) == found.depth == 4


@pytest.mark.parametrize("nodes", [1, 3, 500])
def test_it_stops_at_the_node_limit_with_a_legal_move(nodes):
    found = search(Endless(), Limit(nodes=nodes))
    assert found.nodes == nodes
    assert found.lines[0].moves[0] in range(4)


def test_the_time_limit_ends_an_endless_search():
    assert not search(Endless(), Limit(time=0.02)).interrupted


@pytest.mark.parametrize("by_ctrl_c", [False, True])
def test_a_stopped_search_answers_with_its_best_so_far(by_ctrl_c):
    stop, updates = jit.Flag(), []

    def at_depth_three(update):
        updates.append(update)
        if update.depth == 3:
            signal.raise_signal(signal.SIGINT) if by_ctrl_c else stop.set()

    found = search(Endless(), Limit(infinite=True), stop=stop, on_update=at_depth_three)
    assert found.interrupted == by_ctrl_c
    assert found.depth == updates[-1].depth >= 3


def test_a_low_level_errs_repeatably_but_takes_a_win_that_it_sees():
    def choices(position):
        return [search(position, Limit(), level=1, seed=s).lines[0].moves[0] for s in range(12)]

    assert choices(Endless()) == choices(Endless())
    assert len(set(choices(Endless()))) > 1
    assert set(choices(graph({0: [1, 2]}, {1: 0.95, 2: 1.0}))) == {2}


def test_quiescence_sees_the_recapture():
    edges, values = {0: [1, 2], 1: [3], 2: [4], 3: [4]}, {1: 0.5, 2: 0.1, 3: -0.5, 4: 0.0}
    assert search(graph(edges, values), Limit(depth=1)).lines[0].moves == [1]
    noisy = graph(edges, values, gain=lambda position, move: float(move in (1, 3)))
    assert search(noisy, Limit(depth=1)).lines[0].moves == [2]


def test_a_forced_position_is_searched_past_the_depth_limit():
    game = graph({0: [1, 2], 1: [3]}, {2: 0.5, 3: 1.0}, forced=lambda position: position.node == 1)
    assert search(game, Limit(depth=1)).lines[0].plies == 2


def test_a_probe_is_believed_and_its_length_added():
    def probe(position):
        return {1: (1.0, 30), 2: (1.0, 20)}.get(position.node, UNKNOWN)

    game = graph({0: [1, 2], 1: [3], 2: [3]}, {3: 0.0}, probe=probe)
    line = search(game, Limit(depth=5)).lines[0]
    assert (line.moves, line.value, line.plies) == ([2], 1.0, 21)


def test_spare_moves_are_tried_when_all_the_others_lose():
    edges, values = {0: [1], 1: [2, 3]}, {2: 1.0, 3: 0.25}
    narrow = {"search_moves": lister({0: [1], 1: [2]})}
    assert search(graph(edges, values, **narrow), Limit(depth=3)).lines[0].value == 1
    game = graph(edges, values, **narrow, spare_moves=lister({1: [3]}))
    assert search(game, Limit(depth=3)).lines[0].value == 0.25
    assert search(game.play(1), Limit(depth=3)).lines[0].moves == [3]


def test_the_side_behind_repeats_and_the_side_ahead_does_not():
    edges = {0: [1, 2], 1: [0], 2: [3], 3: [4], 4: [5]}
    for lead, move, value in [(0.5, 2, 0.5), (-0.5, 1, 0.0)]:
        values = dict.fromkeys(range(6), lead) | {0: 0.9, 1: 0.9}
        game = graph(edges, values, repetitions=3)
        history = [game, game.play(1)] * 2
        line = search(game, Limit(depth=1), history=history[1:]).lines[0]
        assert (line.moves[0], line.value) == (move, value)
        assert search(game, Limit(depth=6)).lines[0].value == value


def test_a_position_with_no_moves_and_no_outcome_is_the_rules_fault():
    with pytest.raises(RulesError, match="no moves"):
        search(graph({0: [1], 1: []}, {}), Limit(depth=2))


def test_an_entry_torn_by_two_threads_is_not_recalled():
    table, record = new_table(1), TranspositionEntry(EXACT, 0.25, 7, 3, False)
    table.write(12345, record)
    assert table.read(12345) == record
    table.entries[table.bucket(12345)].score = 0.5
    assert table.read(12345).bound == 0
