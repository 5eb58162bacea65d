"""Self-play games as they are stored, at four bytes a ply, and the samples that they expand to.

The moves and scores are kept whole, so any later model or target can be fitted to old games. The
target is TD(λ)'s: a mean of the later searches' scores and the result, the nearer counting for
more. That is far less noisy than the result alone.
"""

import math
from collections.abc import Iterator

import numpy as np

from plywise import jit
from plywise.games.chess.rules import Position, position_from
from plywise.learning.optimiser import batches

GAME = np.dtype([("start", "<i8", len(Position._fields)), ("plies", "<i2"), ("result", "i1")])
PLY = np.dtype([("move", "<i2"), ("score", "<i2")])
SAMPLE = np.dtype([("board", "i8", 4), ("target", "f4"), ("score", "i2"), ("result", "i2")])
"""Scores and results (1, 0 or -1) are the mover's. `board` is a position's first four fields."""

LAMBDA = 0.94
SPREAD = 170.0
"""The lead in centipawns that multiplies the odds of winning by e."""
CHUNK_GAMES = 20_000
"""So many games are expanded at a time, which bounds the memory of a fit."""


def expectation(score: float) -> float:
    return 1 / (1 + math.exp(-score / SPREAD))


def position_of(board: jit.Array) -> Position:
    return Position(int(board[0]), int(board[1]), int(board[2]), int(board[3]), 0, 0, 0, 0, 1, 0)


@jit.kernel
def _expand(games: jit.Array, firsts: jit.Array, plies: jit.Array, out: jit.Array) -> None:
    """A position that the evaluation is not meant to judge gets the target -1."""
    done = 0
    for number in range(len(games)):
        game, first = games[number], firsts[number]
        ahead = (1 + (-game.result if game.plies % 2 == 0 else game.result)) / 2
        for ply in range(game.plies - 1, -1, -1):
            target = (1 - LAMBDA) * expectation(plies[first + ply].score) + LAMBDA * ahead
            out[done + ply].target, ahead = target, 1 - target
        position = position_from(game.start)
        for ply in range(game.plies):
            sample, move = out[done + ply], int(plies[first + ply].move)
            sample.board[0], sample.board[1] = position.ours, position.low
            sample.board[2], sample.board[3] = position.middle, position.high
            sample.score = plies[first + ply].score
            sample.result = -game.result if ply % 2 else game.result
            lone_king = min(jit.popcount(position.ours), jit.popcount(position.theirs)) == 1
            if position.checkers() or position.is_noisy(move) or (lone_king and not position.pawns):
                sample.target = -1
            position = position.play(move)
        done += game.plies


def expanded(games: jit.Array, plies: jit.Array, chosen: jit.Array | None = None) -> jit.Array:
    """The quiet positions of the games, or of those with the chosen indexes."""
    firsts = np.cumsum(games["plies"], dtype=np.int64) - games["plies"]
    if chosen is not None:
        games, firsts = games[chosen], firsts[chosen]
    samples = np.empty(games["plies"].sum(), SAMPLE)
    _expand(games, firsts, plies, samples)
    return samples.compress(samples["target"] >= 0)


def epochs(
    games: jit.Array, plies: jit.Array, count: int, size: int, random: np.random.Generator
) -> Iterator[tuple[jit.Array, float]]:
    """Shuffled batches of about `size` samples, each with the share of the fit already done."""
    chunks = -(-len(games) // CHUNK_GAMES)
    for epoch in range(count):
        for chunk, chosen in enumerate(np.array_split(random.permutation(len(games)), chunks)):
            samples = expanded(games, plies, chosen)
            for indexes, done in batches(len(samples), size, 1, random):
                yield samples.take(indexes), (epoch + (chunk + done) / chunks) / count
