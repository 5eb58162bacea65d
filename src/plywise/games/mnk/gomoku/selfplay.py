"""Gomoku's engine plays itself, and labels each position with a value and its best move."""

import random

import numpy as np

from plywise import jit
from plywise.games.mnk.geometry import geometry_of
from plywise.games.mnk.gomoku import board, engine
from plywise.games.mnk.gomoku.network import PatternNetwork, network_of
from plywise.games.mnk.gomoku.patterns import DOUBLE, FIVE
from plywise.games.mnk.rules import GOMOKU_K, GOMOKU_SIDE, empty_board
from plywise.learning.returns import Searched, lambda_returns
from plywise.learning.selfplay import Games
from plywise.learning.weights import Arrays, Weights
from plywise.search.engine import scores
from plywise.search.engine.table import new_table

GEOMETRY = geometry_of(GOMOKU_SIDE, GOMOKU_SIDE, GOMOKU_K)
MOST_STONES = 100
MOST_DEPTH = 30
OPENING_STONES = (1, 8)
OPENING_SIDES = (4, 5, 7, 9, GOMOKU_SIDE, GOMOKU_SIDE)
"""The first stones are scattered over a square of one of these sizes, anywhere on the board."""
LOPSIDED = 0.6
LOPSIDED_SHARE = 0.25
"""Of the openings with a larger value than that, the share that are played out."""
EXPLORATION = 0.05
EXPLORED_MOVES = 10
"""The chance of a move at random from so many of the likeliest."""
LAMBDA = 0.75
DISCOUNT = 0.995

SAMPLE = np.dtype([("stones", "u1", MOST_STONES), ("count", "u1"), ("best", "u1"), ("value", "f4")])
"""The first `count` stones are the position, in the order of play."""


def play(nodes: int, games: Games) -> Arrays:
    """A search deepens until it has visited `nodes`."""
    network = network_of(Weights(games.weights))
    played = [_game(network, nodes, random.Random(seed)) for seed in games.seeds()]
    return {"positions": np.concatenate(played)}


def _game(network: PatternNetwork, nodes: int, rng: random.Random) -> jit.Array:
    root = engine.new_root(empty_board(GEOMETRY), network, new_table(1), jit.Flag())
    worker, stones = root.worker, _opening(rng)
    place = board.place.prepare(worker.board, 0, 0)
    for ply, cell in enumerate(stones):
        place(worker.board, cell, ply % 2)
    first, searches, best_moves, obvious = len(stones), list[Searched](), [], []
    while len(stones) < MOST_STONES:
        root.side, root.best, root.moves = len(stones) % 2, [], []
        worker.nodes, worker.node_limit, worker.stopped = 0, 3 * nodes, False
        worker.table.age += 1
        for _ in root.deepen(MOST_DEPTH):
            if worker.nodes >= nodes or scores.plies_of(root.best[0].score):
                break
        score, move = root.best[0].score, root.best[0].line[0]
        value = scores.value_of(score, 1.0) * DISCOUNT ** (scores.plies_of(score) or 0)
        best_moves.append(move)
        obvious.append(worker.board.makes(move, 1 - root.side, FIVE))
        over = worker.board.makes(move, root.side, FIVE | DOUBLE)
        obvious[-1] |= over
        if len(stones) == first and abs(value) > LOPSIDED:
            over |= rng.random() > LOPSIDED_SHARE
        if rng.random() < EXPLORATION:
            move = rng.choice(root.moves[:EXPLORED_MOVES])
        searches.append(Searched(value, move != best_moves[-1]))
        if over:
            break
        place(worker.board, move, root.side)
        stones.append(move)

    samples = np.zeros(len(searches), SAMPLE)
    samples["stones"][:, : len(stones)] = stones
    samples["count"], samples["best"] = range(first, first + len(searches)), best_moves
    samples["value"] = lambda_returns(searches, LAMBDA, DISCOUNT)
    return samples.compress(~np.array(obvious))  # The search never asks the network about those.


def _opening(rng: random.Random) -> list[int]:
    side = rng.choice(OPENING_SIDES)
    top, left = (rng.randint(0, GOMOKU_SIDE - side) for _ in range(2))
    cells = [(top + at // side) * GOMOKU_SIDE + left + at % side for at in range(side * side)]
    return rng.sample(cells, rng.randint(*OPENING_STONES))
