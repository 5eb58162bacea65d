"""The evaluation's weights, a table of (middlegame, endgame) rows, as a weights file names them."""

from functools import cache
from pathlib import Path

import numpy as np

from plywise import jit
from plywise.games.chess.evaluate.terms import LAYOUT, WEIGHT_SCALE
from plywise.learning import weights as files

MAX_WEIGHT = 3000 * WEIGHT_SCALE


@cache
def built_in() -> jit.Array:
    return read(Path(__file__).with_name("weights.json"))


def read(path: Path) -> jit.Array:
    return from_file(files.read(path, "chess"))


def from_file(file: files.Weights) -> jit.Array:
    shapes = {name: (span.stop - span.start, 2) for name, span in LAYOUT.items()}
    return np.concatenate([file.array(*term, np.int64, MAX_WEIGHT) for term in shapes.items()])


def to_arrays(weights: jit.Array) -> files.Arrays:
    whole = np.rint(weights.clip(-MAX_WEIGHT, MAX_WEIGHT)).astype(np.int32)
    return {name: whole[span] for name, span in LAYOUT.items()}
