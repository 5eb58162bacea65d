"""The weights of the evaluation. Their file has a list for each feature, and then the network."""

from pathlib import Path

import numpy as np

from plywise import jit
from plywise.errors import InputError
from plywise.learning import weights

SHIPPED = Path(__file__).with_name("weights.npz")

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

PLANES, PLANE_BITS, HIDDEN = 6, 49, 128
"""The network's inputs are bitboards, laid end to end, and then pairs of opposed stones."""
FIRST_PAIR = PLANES * PLANE_BITS
INPUTS = FIRST_PAIR + PLANE_BITS**2
MOST_PAIRED = STAGE_ENDS[2]
"""With more stones than this on the board, pairs are left out."""
UNIT = 512
"""The integer that stands for 1 in the network."""
LARGEST_WEIGHT = 2

_LARGEST = 1000


class Parameters(jit.Struct):
    linear: jit.Array = jit.array(np.float64, *SHAPE)
    """A row for each stage, and a column for each feature."""
    points: int
    """Those of the board that the network knows. On any other it is not used."""
    hidden: jit.Array = jit.array(np.int16, INPUTS + 1, HIDDEN)
    output: jit.Array = jit.array(np.int16, SHAPE[0], HIDDEN + 1)
    """For each stage. Both layers end in their biases."""


def material_only() -> jit.Array:
    """Where training starts."""
    table = np.zeros(SHAPE)
    table[:, FEATURES.index("share")] = 0.3
    return table


def load(path: Path) -> Parameters:
    stored = weights.read(path, "fanorona")
    if stored.about.get("fanorona weights", 1) != 1:
        raise InputError(f"{path} is of an unknown version; train again")
    return parameters_of(stored)


def parameters_of(stored: weights.Weights) -> Parameters:
    """A file with no network, as the first release wrote, gives the linear part alone."""
    columns = [stored.array(name, SHAPE[:1], np.float64, _LARGEST) for name in FEATURES]
    parameters = Parameters(linear=np.stack(columns, axis=1))
    if stored.arrays.keys() & {"points", "hidden", "output"}:
        parameters.points = int(stored.array("points", (1,), np.int64, 2**PLANE_BITS)[0])
        for name in ("hidden", "output"):
            room = getattr(parameters, name)
            room[:] = stored.array(name, room.shape, room.dtype, LARGEST_WEIGHT * UNIT)
    return parameters
