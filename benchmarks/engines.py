"""The generic engine at Fanorona and Gomoku, against the textbook searches with the same time.

    python benchmarks/engines.py [speed] [fanorona] [gomoku] [--games N] [--workers N]

speed     depth and nodes a second after a second, and Fanorona's perft
fanorona  against branch-and-bound and against alpha-beta on material, at 0.1 s a move
gomoku    against alpha-beta, at 0.05 s a move

The matches resume if they are interrupted.
"""

from common import match, run_parts

import plywise
from plywise import games


def speed(arguments):
    counted = plywise.count("fanorona", depth=7)
    print(f"fanorona perft 7: {counted.leaves / counted.seconds:,.0f} leaves a second")
    for game, position in (("fanorona", None), ("gomoku", games.find("gomoku").entry.sample)):
        for algorithm in ("engine", "alphabeta"):
            found = plywise.analyse(game, position, algorithm=algorithm, time=1)
            rate = found.nodes / found.seconds
            print(f"{game} {algorithm}: depth {found.depth}, {rate:,.0f} nodes a second")


def fanorona(arguments):
    for rival in ("branch-and-bound", "alphabeta"):
        match(
            "fanorona",
            "engine",
            rival,
            time=0.1,
            opening_plies=3,
            max_plies=300,
            games=arguments.games,
            workers=arguments.workers,
        )


def gomoku(arguments):
    match(
        "gomoku", "engine", "alphabeta", time=0.05, games=arguments.games, workers=arguments.workers
    )


if __name__ == "__main__":
    run_parts(__doc__, [speed], [fanorona, gomoku], games=200, workers=1)
