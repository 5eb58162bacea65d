"""The engine plays itself, and labels each position with what came of it."""

import random

import numpy as np

from plywise import jit
from plywise.games.fanorona import FIRST_USE_STONES, endgames
from plywise.games.fanorona.board.bitboards import members
from plywise.games.fanorona.board.board import Board
from plywise.games.fanorona.rules import WHITE, Position
from plywise.games.fanorona.weights import parameters_of
from plywise.learning.returns import Searched, lambda_returns
from plywise.learning.selfplay import Games
from plywise.learning.weights import Arrays, Weights
from plywise.search.engine import pvs, scores
from plywise.search.engine.scores import INFINITY
from plywise.search.engine.table import new_table
from plywise.search.engine.worker import Worker, new_worker

NODES = 500
MAX_SEARCH_DEPTH = 12
"""A search deepens until it has visited so many nodes, or is this deep."""
MAX_PLIES = 100
OPENING_PLIES = (1, 7)
ENDING_SHARE = 0.4
"""Of the games, those that start from a few scattered stones."""
ENDING_STONES = (3, 8)
ENDING_LEADS = (-2, -1, -1, 0, 0, 0, 1, 1, 2)
"""Of one side there, and how many more the other has. Close games teach most."""
EXPLORATION = 0.04
"""The chance of a random move."""
LAMBDA = 0.7
"""TD(λ): the part of a label that comes from the next position's label, not from its own search."""
DISCOUNT = 0.99
"""For each move until a result, so that progress towards a win is worth something."""

SAMPLE = np.dtype([("own", "i8"), ("other", "i8"), ("label", "f4")])


def play(board: Board, games: Games) -> Arrays:
    board = board.having(endgames.usual(board), parameters_of(Weights(games.weights)))
    samples = [
        (position.own, position.other, label)
        for seed in games.seeds()
        for position, label in _game(board, random.Random(seed))
    ]
    return {"stones": np.array(samples, SAMPLE)}


def _game(board: Board, rng: random.Random) -> list[tuple[Position, float]]:
    parent = _start(board, rng)
    if parent.outcome() is not None:
        return []
    worker, move = new_worker(parent, new_table(1), jit.Flag(), (), Worker), _any(parent, rng)
    search_move = pvs.search_move.prepare(worker, parent, 0, 0, 0.0, 0.0)
    searches: dict[Position, Searched] = {}
    while len(searches) < MAX_PLIES:
        position = parent.play(move)
        ended = position.outcome() is not None or position in searches
        if ended or position.stone_count <= FIRST_USE_STONES:
            break
        worker.nodes = 0
        for depth in range(1, MAX_SEARCH_DEPTH):  # From the parent, so that a depth is one call.
            score = -search_move(worker, parent, move, depth, -INFINITY, INFINITY)
            if worker.nodes >= NODES:
                break
        value = scores.value_of(score, 1.0) * DISCOUNT ** (scores.plies_of(score) or 0)
        exploring = rng.random() < EXPLORATION
        searches[position] = Searched(value, exploring)
        parent, move = position, _any(position, rng) if exploring else int(worker.pv[0, 1])
    labels = lambda_returns(list(searches.values()), LAMBDA, DISCOUNT)
    return list(zip(searches, labels, strict=True))


def _any(position: Position, rng: random.Random) -> int:
    return rng.choice(position.moves())


def _start(board: Board, rng: random.Random) -> Position:
    if rng.random() < ENDING_SHARE:
        usual = rng.randint(*ENDING_STONES)
        mine, theirs = (min(board.army, usual + lead) for lead in (0, rng.choice(ENDING_LEADS)))
        stones = [1 << point for point in rng.sample(members(board.points), mine + theirs)]
        return Position(sum(stones[:mine]), sum(stones[mine:]), WHITE, board)
    position = Position(*board.opening(), WHITE, board)
    for _ in range(rng.randint(*OPENING_PLIES)):
        if position.outcome() is None:
            position = position.play(_any(position, rng))
    return position
