"""Tunes the chess search's margins by self-play, with the built-in network.

    python benchmarks/chess_margins.py [spsa] [sprt] [--pairs N] [--nodes N] [--test-pairs N]
                                       [--test-nodes N] [--journal FILE]

spsa   simultaneous perturbation stochastic approximation, from the values in engine/tuning.py. Each
       pair of games sets every margin too high for one side and too low for the other, and moves
       them all towards the winner's. The journal lets a run go on after it was stopped
sprt   the journal's result against those values, from other openings, until a gain of 10 Elo is
       told from none or the test's pairs are played

A search is limited by nodes, so a busy machine does not change the result. It stops even within an
iteration, or margins that prune less would gain by running over. Give it at least 5,000.
"""

import random
from contextlib import closing

import numpy as np
from common import Journal, run_parts

from plywise import paths
from plywise.arena.statistics import SPRT_BOUND, PairedMean, elo, log_likelihood_ratio
from plywise.games.chess.engine.tuning import Margins
from plywise.games.chess.evaluate import weights
from plywise.games.chess.train.selfplay import play_game, random_opening, thread_for
from plywise.learning.weights import checksum

PERTURBATION = 0.45
"""Like the rates, in the logarithm of a margin."""
FIRST_RATE, LAST_RATE = 0.007, 0.003
HOPED_GAIN = 10
LEVEL_SCORE, WON_SCORE = 200, 500
"""Games that are already decided cost time and tell nothing."""
GLANCE_NODES = 500


class Sparring:
    def __init__(self, nodes):
        arrays = weights.built_in().to_arrays()
        self.nodes, self.network = nodes, checksum(arrays)
        self.judge, *self.threads = (thread_for(arrays) for _ in range(3))

    def scores(self, journal, opening, *margins):
        """Of the first margins against the second, in a pair of games."""
        question = f"{self.network:x}, {self.nodes} nodes, {opening}: {[*map(tuple, margins)]}"
        return journal.answer(question, self._play, opening, margins)

    def _play(self, opening, margins):
        for thread, values in zip(self.threads, margins, strict=True):
            thread.worker.tuned[0] = values
        start, nodes = self._level_opening(random.Random(opening)), (self.nodes, self.nodes)
        return [
            (1 + way * play_game(self.threads[::way], start, nodes, 1, WON_SCORE)[1]) / 2
            for way in (1, -1)
        ]

    def _level_opening(self, chance):
        self.judge.clear()
        self.judge.worker.table.clear()
        while True:
            self.judge.begin([start := random_opening(chance)])
            if abs(self.judge.best_move(start, GLANCE_NODES)[1]) <= LEVEL_SCORE:
                return start


def scaled(logarithms):
    return Margins(*np.rint(np.exp(logarithms) * Margins()).astype(int).tolist())


def journal_for(arguments):
    return closing(Journal(arguments.journal or paths.data_folder() / "benchmarks/margins.jsonl"))


def tuned(arguments):
    sparring, logarithms = Sparring(arguments.nodes), np.zeros(len(Margins()))
    with journal_for(arguments) as journal:
        for pair, rate in enumerate(np.linspace(FIRST_RATE, LAST_RATE, arguments.pairs)):
            signs = np.random.default_rng(pair).choice([-1, 1], len(logarithms))
            sides = [scaled(logarithms + way * PERTURBATION * signs) for way in (1, -1)]
            logarithms += rate * signs * (sum(sparring.scores(journal, f"pair {pair}", *sides)) - 1)
    return scaled(logarithms)


def spsa(arguments):
    for name, before, after in zip(Margins._fields, Margins(), tuned(arguments), strict=True):
        print(f"{name}: {before} to {after}")


def sprt(arguments):
    sparring, margins, shares = Sparring(arguments.test_nodes), tuned(arguments), PairedMean()
    with journal_for(arguments) as journal:
        for pair in range(arguments.test_pairs):
            for score in sparring.scores(journal, f"test {pair}", margins, Margins()):
                shares.add(score)
            if abs(ratio := log_likelihood_ratio(shares, 0, HOPED_GAIN)) >= SPRT_BOUND:
                break
    gain, (low, high) = elo(shares)
    print(
        f"{shares.count} games: Elo {gain:+.0f} ({low:+.0f} to {high:+.0f}); "
        f"log-likelihood ratio {ratio:+.2f} of ±{SPRT_BOUND:.2f}"
    )


if __name__ == "__main__":
    run_parts(
        __doc__,
        [spsa, sprt],
        **{"pairs": 3500, "nodes": 8000, "test-pairs": 2000, "test-nodes": 16_000, "journal": None},
    )
