"""The engine plays itself, and labels each position with what came of it."""

import random

import numpy as np

from plywise.game import Limit, Request
from plywise.games.fanorona import FIRST_USE_STONES, endgames, evaluate
from plywise.games.fanorona.board.bitboards import members
from plywise.games.fanorona.board.board import Board
from plywise.games.fanorona.rules import WHITE, Position
from plywise.games.fanorona.weights import FEATURES, table_of
from plywise.learning.selfplay import Games
from plywise.learning.weights import Arrays, Weights
from plywise.search.engine import AlphaBetaEngine

NODES = 1500
MAX_PLIES = 100
OPENING_PLIES = (2, 8)
ENDING_SHARE = 0.4
"""Of the games, those that start from a few scattered stones."""
ENDING_STONES = (2, 7)
"""Of each side there."""
EXPLORATION = 0.04
"""The chance of a random move."""
LAMBDA = 0.7
"""TD(λ): the part of a label that comes from the next position's label, not from its own search."""
DISCOUNT = 0.99
"""For each move until a result, so that progress towards a win is worth something."""

SAMPLE = np.dtype([("stage", "i8"), ("features", "f4", len(FEATURES)), ("label", "f4")])


def play(board: Board, games: Games) -> Arrays:
    board = board.having(endgames.usual(board), table_of(Weights(games.weights)))
    samples = [
        (evaluate.stage(own, other, board), evaluate.features(own, other, board), label)
        for seed in games.seeds()
        for (own, other, _, _), label in _game(board, random.Random(seed))
    ]
    return {"positions": np.array(samples, SAMPLE)}


def _game(board: Board, rng: random.Random) -> list[tuple[Position, float]]:
    engine, position = AlphaBetaEngine(), _start(board, rng)
    history: list[Position] = []
    searches: list[tuple[float, bool]] = []
    while position.outcome() is None and len(history) < MAX_PLIES and position not in history:
        if position.stone_count <= FIRST_USE_STONES:
            break
        request = Request(Limit(nodes=NODES), history=history, options={"hash": 1})
        best = engine.search(position, request).lines[0]
        exploring = rng.random() < EXPLORATION
        searches.append((best.value * DISCOUNT ** (best.plies or 0), exploring))
        history.append(position)
        position = position.play(rng.choice(position.moves()) if exploring else best.moves[0])

    labels: list[float] = []
    for value, explored in reversed(searches):
        if labels and not explored:
            value += LAMBDA * (-DISCOUNT * labels[-1] - value)
        labels.append(value)
    return list(zip(history, reversed(labels), strict=True))


def _start(board: Board, rng: random.Random) -> Position:
    if rng.random() < ENDING_SHARE:
        mine, theirs = (min(board.army, rng.randint(*ENDING_STONES)) for _ in range(2))
        stones = [1 << point for point in rng.sample(members(board.points), mine + theirs)]
        return Position(sum(stones[:mine]), sum(stones[mine:]), WHITE, board)
    position = Position(*board.opening(), WHITE, board)
    for _ in range(rng.randint(*OPENING_PLIES)):
        if position.outcome() is None:
            position = position.play(rng.choice(position.moves()))
    return position
