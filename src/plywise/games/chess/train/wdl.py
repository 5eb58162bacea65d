"""Fits the win-draw-loss model to the results of self-play, by maximum likelihood."""

import numpy as np

from plywise import jit
from plywise.games.chess.evaluate.tapered import FULL_PHASE, phase_of
from plywise.games.chess.evaluate.wdl import win_chance
from plywise.games.chess.train.samples import position_of
from plywise.learning.optimiser import Optimiser

MAX_SCORE = 600
"""Larger scores say little about the curve, and adjudication distorts their results."""
SCORE_STEP = 10
STEPS, RATE = 400, 4.0
LEAST, MOST = 1, 2000


@jit.kernel
def _tally(samples: jit.Array, counts: jit.Array) -> None:
    for index in range(len(samples)):
        sample = samples[index]
        if abs(sample.score) <= MAX_SCORE:
            row = (sample.score + MAX_SCORE + SCORE_STEP // 2) // SCORE_STEP
            counts[1 - sample.result, row, phase_of(position_of(sample.board))] += 1


def fitted(samples: jit.Array) -> jit.Array:
    scores = np.arange(-MAX_SCORE, MAX_SCORE + 1, SCORE_STEP)[:, None]
    phases = np.linspace(0, 1, FULL_PHASE + 1)
    counts = np.zeros((3, len(scores), len(phases)))
    _tally(samples, counts)

    def cost(model: jit.Array) -> float:
        win, loss = win_chance(model, scores, phases), win_chance(model, -scores, phases)
        return float(-(counts * np.log(np.maximum([win, 1 - win - loss, loss], 1e-9))).sum())

    model = np.full((2, 2), 100.0)
    nudges, optimiser = 0.1 * np.eye(model.size).reshape(-1, 2, 2), Optimiser([model])
    for step in range(STEPS):
        slopes = [cost(model + nudge) - cost(model - nudge) for nudge in nudges]
        optimiser.step([np.reshape(slopes, model.shape)], RATE * (1 - step / STEPS))
        model.clip(LEAST, MOST, out=model)
    return model.round(1)
