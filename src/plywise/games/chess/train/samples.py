"""Self-play games as they are stored, at four bytes a ply, and the samples that they expand to.

The moves and scores are kept whole, so any later model or target can be fitted to old games. The
target is TD(λ)'s: a mean of the later searches' scores and the result, the nearer counting for
more. That is far less noisy than the result alone.
"""

import math

import numpy as np

from plywise import jit
from plywise.games.chess.evaluate import Evaluator
from plywise.games.chess.evaluate.endings import is_pawnless_with_lone_king
from plywise.games.chess.evaluate.weights import ChessWeights
from plywise.games.chess.rules import Position, position_from

GAME = np.dtype([("start", "<i8", len(Position._fields)), ("plies", "<i2"), ("result", "i1")])
PLY = np.dtype([("move", "<i2"), ("score", "<i2")])
SAMPLE = np.dtype([("board", "i8", 4), ("target", "f4"), ("score", "i2"), ("result", "i2")])
"""Scores and results (1, 0 or -1) are the mover's. `board` is a position's first four fields."""

LAMBDA = 0.94
REFINING_LAMBDA = 0.8
"""A fitted evaluation has less to learn from the distant result, and gains from less noise."""
SPREAD = 170.0
"""The lead in centipawns that multiplies the odds of winning by e."""


def expectation(score: float) -> float:
    return 1 / (1 + math.exp(-score / SPREAD))


def expectations(scores: jit.Array) -> jit.Array:
    return np.asarray(0.5 + 0.5 * np.tanh(scores / (2 * SPREAD)))


def position_of(board: jit.Array) -> Position:
    return Position(int(board[0]), int(board[1]), int(board[2]), int(board[3]), 0, 0, 0, 0, 1, 0)


@jit.kernel
def _expand(
    games: jit.Array, firsts: jit.Array, plies: jit.Array, decay: float, out: jit.Array
) -> None:
    """A position that the evaluation is not meant to judge gets the target -1."""
    done = 0
    for number in range(len(games)):
        game, first = games[number], firsts[number]
        ahead = (1 + (-game.result if game.plies % 2 == 0 else game.result)) / 2
        for ply in range(game.plies - 1, -1, -1):
            target = (1 - decay) * expectation(plies[first + ply].score) + decay * ahead
            out[done + ply].target, ahead = target, 1 - target
        position = position_from(game.start)
        for ply in range(game.plies):
            sample, move = out[done + ply], int(plies[first + ply].move)
            sample.board[0], sample.board[1] = position.ours, position.low
            sample.board[2], sample.board[3] = position.middle, position.high
            sample.score = plies[first + ply].score
            sample.result = -game.result if ply % 2 else game.result
            if (
                position.checkers()
                or position.is_noisy(move)
                or is_pawnless_with_lone_king(position)
            ):
                sample.target = -1
            position = position.play(move)
        done += game.plies


def expanded(
    games: jit.Array, plies: jit.Array, chosen: jit.Array | None = None, decay: float = LAMBDA
) -> jit.Array:
    """The quiet positions of the games, or of those with the chosen indexes. `decay` is λ."""
    firsts = np.cumsum(games["plies"], dtype=np.int64) - games["plies"]
    if chosen is not None:
        games, firsts = games[chosen], firsts[chosen]
    samples = np.empty(games["plies"].sum(), SAMPLE)
    _expand(games, firsts, plies, decay, samples)
    return samples.compress(samples["target"] >= 0)


@jit.kernel
def _evaluate(evaluator: Evaluator, samples: jit.Array, scores: jit.Array) -> None:
    for index in range(len(samples)):
        scores[index] = evaluator.evaluate(position_of(samples[index].board))


def static_scores(evaluator: Evaluator, samples: jit.Array) -> jit.Array:
    scores = np.empty(len(samples), np.float32)
    _evaluate(evaluator, samples, scores)
    return scores


def mean_error(weights: ChessWeights, samples: jit.Array) -> float:
    """The mean squared error of the evaluation as the search has it, quantised."""
    errors = expectations(static_scores(Evaluator.of(weights), samples)) - samples["target"]
    return float(np.square(errors).sum()) / max(1, len(samples))
