"""`engine` in a game that has no `evaluate`: a search for a proof, then MCTS."""

from typing import NamedTuple

import pytest
from sample_games import Nim, Noughts

from plywise.game import CHANCE, Limit, Request
from plywise.search.engine import Engine
from plywise.search.engine.montecarlo import MonteCarloEngine


class Race(NamedTuple):
    """Each adds 0 to 3 to their score. Move 4 adds the most, but lets the other win at once."""

    lead: int = 0
    plies: int = 0
    exposed: int = 0
    player: int = 0

    def moves(self):
        return range(6 if self.exposed else 5)

    def play(self, move):
        sign = 1 - 2 * self.player
        if move == 5:
            return Race(sign, 30, 0, 1 - self.player)
        return Race(self.lead + sign * move, self.plies + 1, int(move == 4), 1 - self.player)

    def outcome(self):
        return (self.lead > 0) - (self.lead < 0) if self.plies >= 30 else None


class Fuse(NamedTuple):
    """One player, who always loses in the end. Move 1 puts that off."""

    left: int = 40
    player: int = 0

    def moves(self):
        return range(3)

    def chances(self):
        return [(0, 0.5), (1, 0.5)]

    def play(self, move):
        if self.player == CHANCE:
            return Fuse(self.left - move, 0)
        return Fuse(self.left - (1 if move == 1 else 6), CHANCE)

    def outcome(self):
        return -1 if self.left <= 0 else None


def search(engine, position, nodes=600, **asked):
    request = Request(Limit(nodes=nodes), compiled=False, seed=1, options={"hash": 2}, **asked)
    return engine.search(position, request)


def test_a_short_win_is_proved_with_its_length():
    found = search(Engine(), Nim(6))
    best = found.lines[0]
    assert (found.method, best.moves[0], best.value, best.plies) == ("alpha-beta", 2, 1, 3)


def test_a_long_game_gets_visits_and_win_rates_and_no_move_that_loses():
    found = search(Engine(), Race(lead=-2, player=1), top=5)
    assert (found.method, found.nodes) == ("mcts", 600)
    assert found.lines[0].moves[0] in (2, 3)
    assert (found.lines[-1].moves[0], found.lines[-1].proved, found.lines[-1].value) == (
        4,
        True,
        -1,
    )
    assert found.lines[0].visits > found.lines[-2].visits
    assert found.lines[0].win_rate == pytest.approx((1 + found.lines[0].value) / 2, abs=0.01)


def test_mcts_proves_a_win_by_itself():
    best = search(MonteCarloEngine(), Noughts().play(0).play(1), nodes=5000).lines[0]
    assert (best.proved, best.value, best.moves[0] in (3, 4, 6)) == (True, 1, True)


def test_the_tree_is_kept_along_the_game_and_only_there():
    engine, start = MonteCarloEngine(), Race()
    first, second = search(engine, start).lines[0].moves[:2]
    history = [start, start.play(first)]
    kept = search(engine, history[1].play(second), 10, top=6, history=history)
    assert kept.nodes == 10 < sum(line.visits for line in kept.lines)
    assert sum(line.visits for line in search(engine, Race(lead=9), 10, top=6).lines) < 10


def test_where_every_playout_loses_the_longest_is_preferred():
    assert search(MonteCarloEngine(), Fuse(), 1500).lines[0].moves[0] == 1


def test_a_level_limits_the_simulations():
    assert [search(Engine(), Race(), level=level).nodes for level in (1, 2, 5)] == [10, 50, 600]


@pytest.mark.parametrize(("position", "guided"), [(Noughts(), True), (Race(), False)])
def test_moves_averages_guide_only_where_moves_seldom_recur(position, guided):
    engine = MonteCarloEngine()
    search(engine, position)
    assert engine.tree.is_guided() == guided
