"""The weights of the evaluation. Their file has a list of numbers for each feature."""

from pathlib import Path

import numpy as np

from plywise import jit
from plywise.errors import InputError
from plywise.learning import weights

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


def material_only() -> jit.Array:
    """Where training starts."""
    table = np.zeros(SHAPE)
    table[:, FEATURES.index("share")] = 0.3
    return table


def load(path: Path) -> jit.Array:
    stored = weights.read(path, "fanorona")
    if stored.about.get("fanorona weights", 1) != 1:
        raise InputError(f"{path} is of an unknown version; train again")
    return table_of(stored)


def table_of(stored: weights.Weights) -> jit.Array:
    """A row for each stage, and a column for each feature."""
    columns = [stored.array(name, SHAPE[:1], np.float64, _LARGEST) for name in FEATURES]
    return np.stack(columns, axis=1)
