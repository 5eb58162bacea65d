"""How fast games in ordinary Python run, against CPython and against OpenSpiel's C++.

    python benchmarks/ordinary_python.py [minimax] [mcts] [start] [direct] [memory]

The games are those in `games/` under PLYWISE_TEST_DATA. Times are CPU times, on one core.
CPython searches less deeply than we do, so that it takes about as long.
"""

import math
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial

import psutil
from common import PLYWISE, compare, module, reference, run_parts

import plywise

ROUNDS = 3
DEPTHS = {
    "othello": (7, 5),
    "draughts": (7, 5),
    "kalah": (8, 6),
    "uttt": (5, 3),
    "breakthrough": (4, 3),
    "g2048": (3, 2),
}
"""For us, and for CPython."""
OPENSPIEL_NAMES = {"othello": "othello", "kalah": "mancala", "breakthrough": "breakthrough"}
SIMULATIONS = {"othello": 1000, "kalah": 30_000, "breakthrough": 4000}


def starts(names=DEPTHS):
    if folder := reference("games"):
        for name in names:
            yield name, plywise.position(str(folder / f"{name}.py"))


def plain_minimax(position, depth):
    """The value, and the number of nodes."""
    outcome = position.outcome()
    if outcome is not None or depth == 0:
        return outcome or 0, 1
    nodes = 1
    if position.player == plywise.CHANCE:
        mean = 0.0
        for event, probability in position.chances():
            value, count = plain_minimax(position.play(event), depth)
            mean, nodes = mean + probability * value, nodes + count
        return mean, nodes
    sign, best = 1 - 2 * position.player, -math.inf
    for move in position.moves():
        value, count = plain_minimax(position.play(move), depth - 1)
        best, nodes = max(best, sign * value), nodes + count
    return sign * best, nodes


def rate(work):
    """`work` returns how much it has done."""
    began = time.process_time()
    return work() / (time.process_time() - began)


def our_rate(position, **limit):
    algorithm = "mcts" if "nodes" in limit else "minimax"
    with plywise.Engine(algorithm=algorithm, seed=1) as engine:
        assert engine.analyse(position, **dict.fromkeys(limit, 1)).compiled
        return rate(lambda: engine.analyse(position, **limit).nodes)


def cpython_rate(position, depth):
    return rate(lambda: plain_minimax(position, depth)[1])


def in_turns(*measures):
    """The median of each, with the rounds interleaved so that other load falls on all alike."""
    rounds = [[measure() for measure in measures] for _ in range(ROUNDS)]
    return map(statistics.median, zip(*rounds, strict=True))


def summarise(ratios, target):
    if ratios:
        mean = statistics.geometric_mean(ratios)
        print(f"Geometric mean {mean:.3g}, least {min(ratios):.3g} (target: {target})")


def minimax(arguments):
    ratios = []
    for name, position in starts():
        while position.player == plywise.CHANCE:
            position = position.play(position.chances()[0][0])
        deep, shallow = DEPTHS[name]
        ours, theirs = in_turns(
            partial(our_rate, position, depth=deep), partial(cpython_rate, position, shallow)
        )
        compare(f"Minimax, {name}", ours, "CPython", theirs, "nodes/s")
        ratios.append(ours / theirs)
    summarise(ratios, "30, and none under 10")


def openspiel_rate(pyspiel, name):
    game = pyspiel.load_game(OPENSPIEL_NAMES[name])
    evaluator = pyspiel.RandomRolloutEvaluator(1, 1)
    bot = pyspiel.MCTSBot(game, evaluator, 1.4, SIMULATIONS[name], 1000, True, 1, False)
    return rate(lambda: bot.mcts_search(game.new_initial_state()).explore_count)


def mcts(arguments):
    pyspiel, ratios = module("pyspiel", "open_spiel"), []
    for name, position in starts(OPENSPIEL_NAMES):
        ours, theirs = in_turns(
            partial(our_rate, position, nodes=SIMULATIONS[name]),
            partial(openspiel_rate, pyspiel, name) if pyspiel else int,
        )
        compare(f"MCTS, {name}", ours, "OpenSpiel", theirs or None, "simulations/s")
        ratios += [ours / theirs] if theirs else []
    summarise(ratios, 0.5)


def start(arguments):
    """`plywise analyse` with an empty cache, and then again."""
    for name in DEPTHS if (folder := reference("games")) else ():
        command = [*PLYWISE, "analyse", str(folder / f"{name}.py"), "--nodes", "10"]
        seconds = []
        with tempfile.TemporaryDirectory() as home:
            for _ in range(2):
                before = sum(os.times()[2:4])
                environment = os.environ | {"PLYWISE_HOME": home}
                subprocess.run(command, env=environment, check=True, capture_output=True)
                seconds.append(sum(os.times()[2:4]) - before)
        print(f"Start, {name}: first {seconds[0]:.1f} s, warm {seconds[1]:.2f} s", flush=True)


def direct(arguments):
    """A NamedTuple of numbers, which needs no lowering."""
    sys.path.insert(0, os.path.join(os.path.dirname(__file__), "..", "tests"))
    from sample_games import Noughts

    ours = statistics.median(our_rate(Noughts(), depth=9) for _ in range(5))
    compare("Minimax, noughts and crosses as a NamedTuple", ours, "", None, "nodes/s")


def memory(arguments):
    for name, position in starts(["draughts"]):
        plywise.analyse(position, algorithm="alphabeta", depth=2)
        search = threading.Thread(
            target=plywise.analyse,
            args=(position,),
            kwargs={"algorithm": "alphabeta", "time": arguments.seconds},
        )
        search.start()
        sizes = []
        while search.is_alive():
            search.join(arguments.seconds / 10)
            sizes.append(f"{psutil.Process().memory_info().rss / 2**20:.1f}")
        print(f"Memory, {name}, over {arguments.seconds} s: {', '.join(sizes)} MB")


if __name__ == "__main__":
    run_parts(__doc__, [minimax, mcts], [start, direct, memory], seconds=600)
