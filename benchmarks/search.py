"""The generic searches on Connect Four, beside the interpreter, OpenSpiel and easyAI.

    python benchmarks/search.py [interpreted] [openspiel] [easyai]

A node is a position that the search visits, whoever searches. Our Connect Four is a pair of
bitboards and the peers' are arrays, so only `interpreted` compares like with like.
"""

import time

from common import compare, module, run_parts

import plywise


def rate(algorithm, **settings):
    """The best of three runs, in nodes or simulations a second."""
    runs = [plywise.analyse("connect4", algorithm=algorithm, seed=0, **settings) for _ in range(3)]
    return max(run.nodes / run.seconds for run in runs)


def seconds(work):
    def once():
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return min(once() for _ in range(3))


def interpreted(arguments):
    slow = rate("alphabeta", depth=9, compiled=False)
    compare("alpha-beta", rate("alphabeta", depth=14), "interpreted", slow, "nodes a second")


def openspiel(arguments):
    if not (spiel := module("pyspiel", "open_spiel")):
        return
    game, count = spiel.load_game("connect_four"), 100_000
    bot = spiel.MCTSBot(game, spiel.RandomRolloutEvaluator(1, 0), 1.4, count, 1000, False, 0, False)
    theirs = count / seconds(lambda: bot.step(game.new_initial_state()))
    compare("MCTS", rate("mcts", nodes=count), "OpenSpiel", theirs, "simulations a second")


def easyai(arguments):
    if not (easy := module("easyAI")):
        return
    from easyAI.games import ConnectFour

    class Counted(ConnectFour):
        visits = 0

        def make_move(self, column):
            Counted.visits += 1
            super().make_move(column)

    taken = seconds(lambda: easy.Negamax(6)(Counted([None, None])))
    theirs = Counted.visits / 3 / taken
    compare("alpha-beta", rate("alphabeta", depth=14), "easyAI", theirs, "nodes a second")


if __name__ == "__main__":
    run_parts(__doc__, [interpreted, openspiel, easyai])
