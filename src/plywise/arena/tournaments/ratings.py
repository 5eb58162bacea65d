"""Elo ratings for a field of players: the Bradley-Terry model, fitted by maximum likelihood."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plywise.arena.statistics import Z95, Interval

ELO_PER_LOGIT = 400 / math.log(10)
PRIOR_DRAWS = 1.0
"""Each player is credited with about this many drawn games, spread over its opponents.

As in Coulom's BayesElo, that keeps the rating of a player who wins or loses everything finite.
"""
MAX_STEPS = 100
MAX_STEP = 1.0
TOLERANCE = 1e-9


class Sample(NamedTuple):
    """One pair of games, which share an opening and so count as one observation."""

    first: int
    second: int
    games: int
    score: float
    """The first player's, a win counting 1 and a draw a half."""


def fit(players: int, samples: Sequence[Sample]) -> list[tuple[float, Interval]]:
    """Each player's rating and its 95% interval, against the field's mean rating of 0.

    The intervals come from the sandwich estimator, which takes the variance from the results
    themselves. So draws and paired openings narrow them, as they should.
    """
    first, second, games, score = np.array(samples, float).reshape(-1, 4).T
    pairs = first.astype(int), second.astype(int)

    def by_pairing(values: np.ndarray, mirrored: np.ndarray) -> np.ndarray:
        table = np.zeros((players, players))
        np.add.at(table, pairs, values)
        np.add.at(table, pairs[::-1], mirrored)
        return table

    played = by_pairing(games, games)
    met = played > 0
    # An interrupted event may leave players unconnected, whom only the prior can then relate.
    linked = met if _connected(met) else ~np.eye(players, dtype=bool)
    each = PRIOR_DRAWS / np.maximum(1, linked.sum(axis=1))
    prior = linked * (each[:, None] + each[None, :]) / 2
    totals, won = played + prior, by_pairing(score, games - score) + prior / 2

    strength = np.zeros(players)
    for _ in range(MAX_STEPS):  # Newton's method.
        expected = 1 / (1 + np.exp(strength[None, :] - strength[:, None]))
        inverse = _inverse(_laplacian(totals * expected * (1 - expected)))
        step = inverse @ (won - totals * expected).sum(axis=1)
        strength += step / max(1.0, np.abs(step).max() / MAX_STEP)
        if np.abs(step).max() < TOLERANCE:
            break

    chance = expected[pairs]
    spread = inverse[pairs[0], pairs[0]] + inverse[pairs[1], pairs[1]] - 2 * inverse[pairs]
    leverage = games * chance * (1 - chance) * spread
    squares = (score - games * chance) ** 2 / (1 - leverage)  # The HC2 correction, for few games.
    scatter = _laplacian(by_pairing(squares, squares) + prior / 4)
    reach = Z95 * ELO_PER_LOGIT * np.sqrt(np.diag(inverse @ scatter @ inverse))
    ratings = ELO_PER_LOGIT * strength
    # Rounded, so that players with equal results are equal, in whatever order they were listed.
    rounded = np.round([ratings, ratings - reach, ratings + reach], 3) + 0.0
    return [(elo, (low, high)) for elo, low, high in rounded.T.tolist()]


def _laplacian(weights: np.ndarray) -> np.ndarray:
    matrix: np.ndarray = np.diag(weights.sum(axis=1)) - weights
    return matrix


def _inverse(laplacian: np.ndarray) -> np.ndarray:
    """The pseudo-inverse, which holds the mean rating at 0."""
    mean = 1 / len(laplacian)
    inverse: np.ndarray = np.linalg.inv(laplacian + mean) - mean
    return inverse


def _connected(met: np.ndarray) -> bool:
    reached = [0]
    for player in reached:
        reached += set(np.flatnonzero(met[player]).tolist()).difference(reached)
    return len(reached) == len(met)
