import threading
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sample_games import Nim, Noughts, Thicket, true_value

import plywise
from plywise import games, jit
from plywise.game import Limit, Request

EXACT = ["minimax", "expectiminimax", "alphabeta", "star1", "star2", "mtdf"]


def thickets(count, kinds):
    return [Thicket(7919 * seed + 1, seed % 2, 7, kinds) for seed in range(count)]


@pytest.mark.parametrize("algorithm", EXACT)
@pytest.mark.parametrize("kinds", [2, 3], ids=["without chance", "with chance"])
def test_pruning_never_changes_the_value_or_picks_a_worse_move(algorithm, kinds):
    engine = plywise.Engine(algorithm=algorithm)
    for position in thickets(120, kinds):
        depth, sign = 1 + position.seed % 6, 1 - 2 * position.player
        found, expected = engine.analyse(position, depth=depth), true_value(position, depth)
        assert sign * found.value == pytest.approx(expected, abs=1e-12)
        assert true_value(position.play(found.best), depth - 1) == pytest.approx(
            expected, abs=1e-12
        )


def trees(children):
    weights = st.lists(st.tuples(st.integers(1, 5), children), min_size=1, max_size=3)
    chance = weights.map(lambda pairs: [(w / sum(v for v, _ in pairs), c) for w, c in pairs])
    return st.lists(children, min_size=1, max_size=3) | chance


def value_of(tree, player=0):
    if not isinstance(tree, list):
        return tree
    if isinstance(tree[0], tuple):
        return sum(odds * value_of(child, player) for odds, child in tree)
    return (min if player else max)(value_of(child, 1 - player) for child in tree)


@settings(max_examples=60)
@given(trees(st.recursive(st.integers(-3, 3), lambda inner: trees(inner), max_leaves=25)))
def test_every_search_agrees_on_any_tree_and_only_mtdf_may_visit_more(tree):
    searched = {name: plywise.tree(tree, algorithm=name) for name in EXACT}
    for name, one in searched.items():
        assert one.value == pytest.approx(value_of(tree), abs=1e-9)
        assert name == "mtdf" or one.summary["nodes"] <= searched["minimax"].summary["nodes"]


@pytest.mark.parametrize("algorithm", [*EXACT, "expectimax", "mcts"])
def test_compiled_and_interpreted_runs_agree_node_for_node(algorithm):
    for position in thickets(5, 3):
        limit = {"nodes": 300} if algorithm == "mcts" else {"depth": 4}
        fast, slow = (
            plywise.analyse(position, algorithm=algorithm, seed=1, compiled=mode, **limit)
            for mode in (True, False)
        )
        assert (fast.best, fast.nodes) == (slow.best, slow.nodes)
        assert fast.value == pytest.approx(slow.value)


def test_tic_tac_toe_has_the_published_node_counts():
    assert plywise.analyse(Noughts(), algorithm="minimax", depth=9).nodes == 549_946
    assert plywise.analyse(Noughts(), algorithm="alphabeta", depth=9).nodes == 18_297


def test_each_of_the_top_moves_gets_its_true_value():
    for position in thickets(20, 3):
        found = plywise.analyse(position, algorithm="star2", depth=4, top=4)
        sign = 1 - 2 * position.player
        expected = {m: sign * true_value(position.play(m), 3) for m in position.moves()}
        assert {one.move: one.value for one in found.moves} == pytest.approx(expected)
        assert found.value == pytest.approx(max(expected.values()))


@pytest.mark.parametrize("algorithm", ["star1", "star2"])
def test_star_reports_the_nodes_that_it_saved(algorithm):
    saved = 0
    for position in thickets(20, 3):
        found = plywise.analyse(position, algorithm=algorithm, depth=5)
        full = plywise.analyse(position, algorithm="expectiminimax", depth=5).nodes
        assert found.nodes_saved == full - found.nodes
        saved += plywise.analyse(position, algorithm="alphabeta", depth=5).nodes - found.nodes
    assert saved > 0


@pytest.mark.parametrize("limit", [{"depth": 9}, {"time": 60}])
def test_it_takes_the_quickest_win_and_the_slowest_loss(limit):
    winning = Noughts((1, 0, 2, 0, 1, 0, 2, 0, 0), 0)
    assert plywise.analyse(winning, algorithm="alphabeta", **limit).best == 8
    losing = Noughts((0, 0, 0, 0, 0, 1, 0, 2, 1), 1)
    found = plywise.analyse(losing, algorithm="alphabeta", **limit)
    assert (found.best, found.value) == (2, -1)


@pytest.mark.parametrize("algorithm", ["alphabeta", "mcts"])
def test_a_node_limit_is_kept(algorithm):
    for nodes in (1, 7, 5000):
        found = plywise.analyse(Nim(201), algorithm=algorithm, nodes=nodes)
        assert found.nodes == nodes
        assert found.best in (1, 2, 3)


def test_a_stop_flag_ends_a_search_that_would_never_finish():
    stop = jit.Flag()
    analyst = games.of(Nim()).analyst()
    analyst.analyse(Nim(), Request(Limit(depth=1), "alphabeta"))
    threading.Timer(0.05, stop.set).start()
    found = analyst.analyse(Nim(500), Request(Limit(depth=200), "alphabeta", stop=stop))
    assert found.best in (1, 2, 3)
    assert 0 < found.depth < 200


def test_against_a_random_opponent_tic_tac_toe_has_the_known_expectations():
    as_x = plywise.analyse(Noughts(), algorithm="expectimax", depth=9)
    assert as_x.value == pytest.approx(float(Fraction(191, 192)), abs=1e-12)
    as_o = plywise.analyse(Noughts(), algorithm="expectimax", depth=9, fallible=0)
    assert -as_o.value == pytest.approx(float(Fraction(874, 945)), abs=1e-12)
    assert plywise.analyse(Noughts(), algorithm="expectimax", depth=9, error_rate=0).value == 0


def test_monte_carlo_proves_a_small_game_and_stops():
    found = plywise.analyse(Nim(10), algorithm="mcts", nodes=10**6, seed=0)
    assert (found.best, found.value) == (2, 1.0)
    assert found.nodes < 10**6


def test_monte_carlo_weighs_chance_by_its_probabilities():
    gamble = plywise.tree([{0.1: 9, 0.9: -1}, {0.7: 4, 0.3: -5}], algorithm="mcts", nodes=3000)
    assert gamble.best == 2
    assert gamble.value == pytest.approx(1.3, abs=0.3)


def test_monte_carlo_goes_on_when_its_memory_is_full():
    found = plywise.analyse(Nim(201), algorithm="mcts", nodes=100_000, hash=1, seed=0)
    assert found.nodes == 100_000


def test_greedy_takes_the_largest_capture_and_random_follows_its_seed():
    forked = "4k3/8/2q1r3/3P4/8/8/8/K7 w - - 0 1"
    assert plywise.analyse("chess", forked, algorithm="greedy").best == "d5c6"
    picks = [plywise.analyse(Noughts(), algorithm="random", seed=n % 40).best for n in range(80)]
    assert picks[:40] == picks[40:]
    assert set(picks) == set(range(9))
