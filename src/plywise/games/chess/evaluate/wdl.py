"""The chances of a win, a draw and a loss, from a score and the material left.

The form is that of Stockfish's model: the chance of a win is a logistic curve in the score, and
that of a loss is its mirror image. `train/wdl.py` fits the numbers to our own games.
"""

import numpy as np

from plywise import jit

SHAPE = (2, 2)
"""The score that wins half the time, and the curve's spread, each with full material and none."""


def win_chance(model: jit.Array, score: jit.Array | int, phase: jit.Array | float) -> jit.Array:
    """`phase` runs from 1 with all the pieces on the board to 0 with none."""
    middle, spread = (full * phase + bare * (1 - phase) for full, bare in model)
    return np.asarray(0.5 + 0.5 * np.tanh((score - middle) / (2 * spread)))


def permille(model: jit.Array, score: int, phase: float) -> tuple[int, int, int]:
    win, loss = (round(1000 * float(win_chance(model, lead, phase))) for lead in (score, -score))
    return win, 1000 - win - loss, loss
