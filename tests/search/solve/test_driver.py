"""Limits, refusals, and the choice of method."""

import _thread
import json
import threading
from dataclasses import dataclass
from typing import NamedTuple

import pytest
from sample_games import Nim

from plywise import games, jit
from plywise.errors import InputError, RulesError
from plywise.game import CHANCE, Limit, Request
from plywise.games.examples.connect4 import ConnectFour
from plywise.games.examples.pig import Pig
from plywise.search.solve import METHODS, solve

INTERPRETED = Request(compiled=False)


class Shuffle(NamedTuple):
    """Player 0 wins by way of step 1 or step 2; the second way is longer."""

    step: int = 0
    player: int = 0

    repetitions = 3

    def moves(self):
        return {0: [1, 2], 1: [4], 2: [3], 3: [4]}[self.step]

    def play(self, move):
        return Shuffle(move)

    def outcome(self):
        return 1.0 if self.step == 4 else None


@dataclass(frozen=True)
class Heaps:
    sizes: list
    player: int = 0

    def moves(self):
        return [10 * heap + left for heap, size in enumerate(self.sizes) for left in range(size)]

    def play(self, move):
        sizes = list(self.sizes)
        sizes[move // 10] = move % 10
        return Heaps(sizes, 1 - self.player)

    def outcome(self):
        return None if any(self.sizes) else 2.0 * self.player - 1


def test_nim_is_won_by_leaving_a_multiple_of_four():
    solution = solve(Nim(), Request())
    assert (solution.value, solution.plies, solution.best) == (1, 11, 1)
    assert solve(Nim(20, 1), Request()).value == -1
    assert json.loads(json.dumps(solution.to_json()))["method"] == "alphabeta"


def test_a_game_too_long_for_a_forward_search_is_solved_backwards():
    solution = solve(Nim(10_002), Request())
    assert (solution.value, solution.plies, solution.best) == (1, 5001, 2)
    assert solution.method == "retrograde"
    assert solve(Nim(2001), INTERPRETED).plies == 1001


@pytest.mark.parametrize("method", METHODS)
def test_a_game_that_cannot_compile_is_solved_by_the_interpreter(method):
    request = Request(algorithm=method, compiled=False)
    assert solve(Heaps([1, 2, 3]), request).value == -1
    assert solve(Heaps([3, 4, 5]), request).best == 1


def test_a_finished_game_reports_its_result():
    solution = solve(Nim(0, 1), Request())
    assert (solution.value, solution.plies, solution.best) == (-1, 0, None)


@pytest.mark.parametrize("method", ["alphabeta", "proof-number", "retrograde"])
def test_a_position_that_has_stood_twice_is_a_draw_to_enter(method):
    def after(*steps):
        history = [Shuffle(step) for step in steps]
        solution = solve(Shuffle(), Request(algorithm=method, compiled=False, history=history))
        return solution.value, solution.plies

    assert after(1) == (1, 2)
    assert after(1, 1) == (1, 3)
    assert after(1, 1, 3, 3) == (0, None)
    assert after(0, 0) == (0, 0)


@pytest.mark.parametrize("size", ["3x3", "5x3", "3x5"])
def test_the_first_player_wins_fanorona_on_small_boards(size):
    assert solve(games.find(f"fanorona:{size}").notation.start(), Request()).value == 1


@pytest.mark.parametrize("method", ["engine", "alphabeta", "proof-number", "retrograde"])
@pytest.mark.parametrize(
    ("limit", "word"), [(Limit(time=0.02), "time"), (Limit(nodes=5000), "nodes")]
)
def test_a_proof_cut_short_gives_no_value(method, limit, word):
    solution = solve(ConnectFour(), Request(limit, method))
    assert (solution.value, solution.plies, solution.best) == (None, None, None)
    assert word in solution.reason
    assert solution.nodes <= (limit.nodes or solution.nodes) + ConnectFour.max_moves


def test_a_graph_that_outgrows_the_memory_is_given_up():
    solution = solve(Pig(), Request(), memory_mb=2)
    assert solution.value is None
    assert "2 MB" in solution.reason
    assert solution.nodes < 2 * 2**20 / 100


@pytest.mark.parametrize("method", ["alphabeta", "proof-number"])
def test_a_full_table_does_not_change_the_value(method):
    position = ConnectFour.parse("44444413333311")
    roomy, cramped = (solve(position, Request(algorithm=method), memory) for memory in (256, 1))
    assert roomy.value is not None
    assert cramped.value == roomy.value
    assert cramped.nodes != roomy.nodes


def test_a_stop_flag_and_ctrl_c_end_a_proof():
    solve(ConnectFour(), Request(Limit(nodes=1_000_000)))
    stop = jit.Flag()
    threading.Timer(0.05, stop.set).start()
    stopped = solve(ConnectFour(), Request(stop=stop))
    assert (stopped.value, stopped.interrupted) == (None, False)
    threading.Timer(0.3, _thread.interrupt_main).start()
    interrupted = solve(ConnectFour(), Request())
    assert (interrupted.value, interrupted.interrupted) == (None, True)


@pytest.mark.parametrize(
    ("position", "asked", "memory", "words"),
    [
        (Nim(), Request(algorithm="mcts"), None, "choose from alphabeta"),
        (Nim(), Request(Limit(depth=3)), None, "no depth"),
        (Nim(), Request(), 0, "memory must be at least 1"),
        (Pig(), Request(algorithm="retrograde"), None, "use value-iteration"),
    ],
)
def test_a_request_that_makes_no_sense_is_refused(position, asked, memory, words):
    with pytest.raises(InputError, match=words):
        solve(position, asked, memory)


class Stuck(Nim):
    def moves(self):
        return []


class Greedy(Nim):
    def outcome(self):
        return 7.0


class Loaded(Nim):
    def chances(self):
        yield 1, 0.5


@pytest.mark.parametrize(
    ("position", "method", "words"),
    [
        (Stuck(), "alphabeta", "no moves"),
        (Stuck(), "retrograde", "no moves"),
        (Greedy(), "engine", "out of range"),
        (Loaded(3, CHANCE), "engine", "add up to 1"),
        (Nim(3, CHANCE), "engine", "chances"),
        (Nim(3, 2), "retrograde", "player must be"),
    ],
)
def test_broken_rules_are_named(position, method, words):
    with pytest.raises(RulesError, match=words):
        solve(position, Request(algorithm=method, compiled=False))
