"""The weights of the evaluation, and their file: JSON with a list of numbers for each feature."""

import json
from pathlib import Path

import numpy as np

from plywise import jit, paths, text
from plywise.errors import InputError

VERSION = 1
SHIPPED = Path(__file__).with_name("weights.json")

FEATURES = (
    "tempo",
    "lead",
    "share",
    "ahead",
    "pursuit",
    "strong points",
    "rim",
    "support",
    "space",
    "guarded points",
    "my safe steps",
    "their safe steps",
    "targets",
    "endangered",
    "threatened",
    "lines of targets",
)
STAGE_ENDS = (6, 9, 14, 22)
"""The most stones on the board in each stage of the game but the opening."""
SHAPE = (2 * (len(STAGE_ENDS) + 1), len(FEATURES))

_LARGEST = 1000
_MAX_BYTES = 2**20


def material_only() -> jit.Array:
    """Where training starts."""
    weights = np.zeros(SHAPE)
    weights[:, FEATURES.index("share")] = 0.3
    return weights


def load(path: Path) -> jit.Array:
    content = text.read_text(path, _MAX_BYTES)
    try:
        stored = json.loads(content)
        version = stored["fanorona weights"]
        if version == VERSION:
            weights = np.array([stored[name] for name in FEATURES], np.float64).T
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        raise InputError(f"{path} holds no weights from `plywise train fanorona`") from None
    if version != VERSION:
        raise InputError(f"{path} is not of version {VERSION}; train again to get one that is")
    if weights.shape != SHAPE or not (np.abs(weights) <= _LARGEST).all():
        raise InputError(f"{path} must have {SHAPE[0]} numbers within ±{_LARGEST} for each feature")
    return weights


def save(path: Path, weights: jit.Array) -> None:
    columns = zip(FEATURES, (weights.T.round(4) + 0.0).tolist(), strict=True)
    lines = [f'"fanorona weights": {VERSION}', *(f'"{name}": {row}' for name, row in columns)]
    paths.write_atomically(path, "{\n  " + ",\n  ".join(lines) + "\n}\n")
