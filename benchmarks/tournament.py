"""A round robin of 30 agents, each in its own process, against the same games with no isolation.

python benchmarks/tournament.py [AGENTS] [GAMES] [WORKERS]
"""

import itertools
import os
import random
import runpy
import sys
import tempfile
from pathlib import Path

import psutil

import plywise

AGENT = """
import random

def agent(position, seconds):
    moves = list(position.moves())
    if random.random() < {skill}:
        safe = [move for move in moves if not wins(position.play(move))]
        moves = wins(position) or safe[:2] or moves
    return random.choice(moves)

def wins(position):
    if position.outcome() is not None:
        return []
    return [move for move in position.moves() if position.play(move).outcome()]
"""


def cpu_seconds():
    """Of this process and of its children that have ended. Windows does not count children."""
    return sum(os.times()[:4])


def bare_loop(files, games):
    """CPU seconds for as many games, with the agents called directly and nothing kept."""
    agents = [runpy.run_path(str(file))["agent"] for file in files]
    began = cpu_seconds()
    for pair, _ in itertools.product(itertools.combinations(agents, 2), range(games)):
        position = plywise.position("connect4")
        for _ in range(4):
            position = position.play(random.choice(list(position.moves())))
        while position.outcome() is None:
            position = position.play(pair[position.player](position, None))
    return cpu_seconds() - began


def main(agents=30, games=10, workers=1):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = [folder / f"student{number:02}.py" for number in range(agents + 1)]
        for number, file in enumerate(files[:-1]):
            file.write_text(AGENT.format(skill=number / (agents - 1)))
        memory = []

        def measure(what, done, total):
            if done == total:
                children = psutil.Process().children(recursive=True)
                memory.append(sum(child.memory_info().rss for child in children))

        settings = {"games": games, "workers": workers, "output": folder / "games.txt"}

        def timed(title, **more):
            began = cpu_seconds()
            result = plywise.tournament("connect4", folder, **settings, **more)
            spent = f"{cpu_seconds() - began:.1f} s of CPU, {result.seconds:.1f} s elapsed"
            print(f"{title}, {result.games - result.resumed:,} games: {spent}")
            return result

        result = timed(f"{agents} agents on {workers} workers", progress=measure)
        print(f"{len(result.forfeits)} forfeits; {memory[0] / 2**20:,.0f} MB in child processes")
        print(
            f"A bare loop with no processes or records: {bare_loop(files[:-1], games):.1f} s of CPU"
        )
        files[-1].write_text(AGENT.format(skill=0.5))
        timed("One more agent")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
