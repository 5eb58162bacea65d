"""This engine against that of another checkout, such as the last release's.

    python benchmarks/learning_release.py GAME CHECKOUT [--games N] [--seconds S] [--weights FILE]

Each opening is four random moves, and is played from both sides. Each engine runs in a process of
its own and is limited by CPU time, so a busy machine changes little. A game of 200 moves is drawn.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

OPENING_MOVES = 4
MOST_MOVES = 200


def serve(name, seconds, options):
    """Answers each line of the moves so far with a move. It uses only what every release has."""
    time.perf_counter = time.process_time
    from plywise import games
    from plywise.game import Limit, Request

    game = games.find(name)
    analyst, request = game.analyst(), Request(Limit(time=seconds), options=options)
    for line in sys.stdin:
        session, actions = game.session(), line.split()
        for action in actions:
            session.apply(action)
        if len(actions) < OPENING_MOVES + 2:
            analyst.reset()
        print(analyst.choose(session, request), flush=True)


def start(checkout, *arguments):
    command = [sys.executable, __file__, "--serve", json.dumps(arguments)]
    environment = os.environ | {"PYTHONPATH": str(Path(checkout, "src"))}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen(command, env=environment, text=True, **pipes)


def played(game, engines, seed):
    """The first engine's score."""
    session, dice = game.session(), random.Random(seed)
    while not session.result() and len(session.steps) < MOST_MOVES:
        if len(session.steps) < OPENING_MOVES:
            session.apply(dice.choice(session.opening_actions()))
        else:
            engine = engines[session.turn]
            print(*(step.action for step in session.steps), file=engine.stdin, flush=True)
            session.apply(engine.stdout.readline().strip())
    result = session.result()
    return (1 + result.score) / 2 if result else 0.5


def main():
    from plywise import games

    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("game")
    parser.add_argument("checkout")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=0.1)
    parser.add_argument("--weights")
    asked = parser.parse_args()
    game, options = games.find(asked.game), {"weights": asked.weights} if asked.weights else {}
    scores, pairs = [], []
    with (
        start(Path(__file__).parents[1], asked.game, asked.seconds, options) as ours,
        start(asked.checkout, asked.game, asked.seconds, {}) as theirs,
    ):
        for seed in range(asked.games // 2):
            scores += played(game, (ours, theirs), seed), 1 - played(game, (theirs, ours), seed)
            pairs.append(statistics.fmean(scores[-2:]))
            margin = 1.96 * statistics.stdev(pairs) / len(pairs) ** 0.5 if seed else 1
            counts = "+{} ={} -{}".format(*map(scores.count, (1, 0.5, 0)))
            print(
                f"{game.name}: {counts}, {statistics.fmean(pairs):.1%} ± {margin:.1%}", flush=True
            )


if __name__ == "__main__":
    if sys.argv[1:2] == ["--serve"]:
        serve(*json.loads(sys.argv[2]))
    else:
        main()
