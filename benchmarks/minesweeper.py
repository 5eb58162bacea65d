"""Minesweeper's probabilities beside ms-toollib's, and the time to lay a no-guess board.

Both programs are timed from a board in Python to probabilities in Python lists. Win rates come from
`plywise match minesweeper engine`.
"""

import json
import statistics
import time

import common

from plywise import games
from plywise.game import Limit, Request
from plywise.games.minesweeper.play import modes
from plywise.games.minesweeper.rules import Position

GAME = games.find("minesweeper")
EXPERT_POSITIONS = 145
"""The reference file starts with these; the peer does not finish one of the later ones."""
PEER_HIDDEN = 10
REPEATS = 5
BOARDS = 500


def milliseconds(function, *arguments, repeats=REPEATS):
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        function(*arguments)
        times.append(1000 * (time.perf_counter() - began))
    return statistics.median(times)


def own_positions():
    """Expert positions from seeded games, for when there is no reference file."""
    analyst, positions = GAME.analyst(), []
    for seed in range(EXPERT_POSITIONS):
        session = GAME.session(None, seed, {"mode": "no-guess"})
        for _ in range(1 + seed):
            session.apply(analyst.choose(session, Request()))
        positions.append(session.position)
    return positions


def largest_error(report, expected):
    rows = zip(report.probabilities, expected, strict=True)
    pairs = (pair for row in rows for pair in zip(*row, strict=True))
    return max(abs(ours - theirs) for ours, theirs in pairs if ours is not None)


def probabilities():
    analyst, request = GAME.analyst(), Request(Limit(depth=1))
    if path := common.reference("minesweeper/positions.jsonl"):
        cases = [json.loads(line) for line in path.read_text().splitlines()]
        positions = [Position(tuple(case["board"]), case["mines"]) for case in cases]
        reports = [analyst.analyse(position, request) for position in positions]
        error = max(map(largest_error, reports, (case["p"] for case in cases)))
        exact = sum(report.exact for report in reports)
        slowest = 1000 * max(report.seconds for report in reports)
        print(f"{exact} of {len(cases)} exact, largest error {error:.1e}, slowest {slowest:.1f} ms")
    else:
        positions = own_positions()
    peer, ours, theirs = common.module("ms_toollib", "ms-toollib"), [], []
    for position in positions[:EXPERT_POSITIONS]:
        ours.append(milliseconds(analyst.analyse, position, request))
        board = [[int(s) if s.isdigit() else PEER_HIDDEN for s in row] for row in position.grid]
        if peer:
            theirs.append(milliseconds(peer.cal_probability_onboard, board, position.mines))
    our_rate, their_rate = (times and 1000 / statistics.median(times) for times in (ours, theirs))
    common.compare("Median expert position", our_rate, "ms-toollib", their_rate or None, "a second")


def no_guess_boards():
    terms = modes.Terms.of(GAME, {"mode": "no-guess"})
    times = [milliseconds(modes.deal, terms, (3, 3), seed, repeats=1) for seed in range(BOARDS)]
    print(
        f"No-guess expert board: median {statistics.median(times):.2f} ms, most {max(times):.1f} ms"
    )


if __name__ == "__main__":
    GAME.analyst().warm()
    probabilities()
    no_guess_boards()
