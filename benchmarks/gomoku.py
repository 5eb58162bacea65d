"""Gomoku's engine against plain alpha-beta with the same time, and its depth and speed.

    python benchmarks/gomoku.py [--games N] [--time SECONDS]

The match resumes if it is interrupted.
"""

import argparse

from common import plywise

from plywise import games

OPENING_PLIES = 4


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--time", type=float, default=0.05, help="seconds a move")
    asked = parser.parse_args()

    for algorithm in ("engine", "alphabeta"):
        sample = games.find("gomoku").entry.sample
        found = plywise("analyse", "gomoku", sample, "--algorithm", algorithm, "--time", 1)
        rate = found["nodes"] / found["seconds"]
        print(f"{algorithm}: depth {found['depth']} in a second, {rate:,.0f} nodes a second")

    limits = "--games", asked.games, "--time", asked.time, "--opening-plies", OPENING_PLIES
    match = plywise("match", "gomoku", "engine", "alphabeta", *limits, "--workers", 1)
    wins, draws, losses = (match[key] for key in ("wins", "draws", "losses"))
    share = (wins + draws / 2) / (wins + draws + losses)
    print(f"engine against alphabeta: +{wins} ={draws} -{losses}, {share:.1%}")


if __name__ == "__main__":
    main()
