"""The value network that any game can learn, as searches use it."""

import math
from itertools import pairwise

import numpy as np

from plywise import jit
from plywise.errors import InputError
from plywise.game import CHANCE, Game
from plywise.jit import Array
from plywise.learning import features, inference, ntuples
from plywise.learning.features import MOVERS, Encoder
from plywise.learning.ntuples import GroupReader
from plywise.learning.weights import Arrays, Weights
from plywise.search import hooks
from plywise.search.engine import Engine
from plywise.search.engine.worker import Worker

WIDE, NARROW = 128, 32
"""The hidden layers. There is an output for each mover, so a feature may be from either's view."""
MOST_UNKNOWN = 0.25
"""With a larger share of its features unknown, a position is not of the game that was learned."""
FULL_DEPTH_MOVES, FUTILITY_MARGIN = 3, 0.12
"""For late-move reductions and futility pruning, as in `plywise.search.engine.hooks`."""


class Evaluator(jit.Struct):
    """Values are as player 0 sees them, in units of `unit`. One thread uses it at a time."""

    encoder: Encoder
    reader: GroupReader
    first: Array = jit.buffer(np.float32, 2)
    second: Array = jit.buffer(np.float32, 2)
    output: Array = jit.buffer(np.float32, 2)
    unit: float
    bounded: bool
    """Games are only won, drawn or lost, so the output goes through tanh."""

    def value(self, position: Game) -> float:
        count = features.list_inputs(position, self.encoder.fields)
        return _value(self, count, int(position.player))


@jit.kernel
def _value(evaluator: Evaluator, count: int, player: int) -> float:
    """A kernel, so that rules which run in the interpreter still get a compiled network."""
    encoder = evaluator.encoder
    features.encode(encoder, count, player)
    _add_groups(evaluator)
    wide, narrow = jit.scratch(np.float32, WIDE), jit.scratch(np.float32, NARROW)
    inference.layer(evaluator.first, WIDE, encoder.rows, encoder.scales, encoder.active, wide)
    inference.relu(wide, WIDE)
    inference.dense(evaluator.second, WIDE, NARROW, wide, narrow)
    inference.relu(narrow, NARROW)
    weights = evaluator.output[features.mover_of(player)]
    total = inference.dot(narrow, weights, NARROW) + weights[NARROW]
    return math.tanh(total) if evaluator.bounded else total


@jit.inline
def _add_groups(evaluator: Evaluator) -> None:
    """Their vectors are the last inputs."""
    encoder, reader, active = evaluator.encoder, evaluator.reader, evaluator.encoder.active
    row = len(evaluator.first) - 1 - len(encoder.groups) * ntuples.VECTOR
    for index in range(len(encoder.groups)):
        slot = reader.slot(encoder.groups[index], encoder.cells)
        for unit in range(ntuples.VECTOR):
            encoder.rows[active], encoder.scales[active] = row, reader.vectors[slot, unit]
            active, row = active + 1, row + 1
    encoder.active = active


@jit.kernel
def _encode_leaf(encoder: Encoder, root: Game, room: Array) -> bool:
    """Encodes the position after a move, as training's samples are. False if there is none."""
    if root.player == CHANCE or not hooks.list_moves(root, room):
        return False
    leaf = root.play(int(room[0]))
    if leaf.outcome() is not None:
        return False
    features.encode(encoder, features.list_inputs(leaf, encoder.fields), int(leaf.player))
    return True


def layer_sizes(vocabulary: Arrays) -> dict[str, tuple[int, ...]]:
    """Of the value network, and of the one that reads groups of cells for it."""
    groups = len(vocabulary["groups"])
    inputs = MOVERS + len(vocabulary["tokens"]) + ntuples.VECTOR * groups
    return {"value": (inputs, WIDE, NARROW, MOVERS), "group": ntuples.layer_sizes(groups)}


def evaluator_of(arrays: Arrays) -> Evaluator:
    unit, bounded = arrays["scale"].tolist()
    return Evaluator(
        encoder=features.encoder_of(arrays),
        reader=GroupReader(
            first=inference.aligned(arrays["group.0"]),
            second=inference.aligned(arrays["group.1"].T),
        ),
        first=inference.aligned(arrays["value.0"]),
        second=inference.aligned(arrays["value.1"]),
        output=inference.aligned(arrays["value.2"].T),
        unit=unit,
        bounded=bool(bounded),
    )


class LearnedWorker(Worker):
    evaluator: Evaluator

    def evaluate(self, position: Game) -> float:
        return self.evaluator.unit * self.evaluator.value(position)

    def adapt(self, position: Game) -> None:
        """A network is sure enough to prune by, where nothing is left to chance."""
        if not hooks.has(position, "chances"):
            self.full_depth_moves = self.full_depth_moves or FULL_DEPTH_MOVES
            self.futility_margin = FUTILITY_MARGIN * self.evaluator.unit


class LearnedEvaluation:
    def __init__(self, arrays: Arrays) -> None:
        self._evaluator = evaluator_of(arrays)

    @classmethod
    def checked(cls, stored: Weights) -> "LearnedEvaluation":
        """From a file, which compiled code can then index without checks."""
        places, tokens, groups = (
            np.shape(stored.arrays.get(name, 0))[:1] for name in ("places", "tokens", "groups")
        )
        group_shape = min((*groups, ntuples.MOST_GROUPS)), 1 + ntuples.LONGEST
        arrays = {
            "places": stored.array("places", (*places, 5), np.int64, math.inf),
            "groups": stored.array("groups", group_shape, np.int64),
            "numbers": stored.array("numbers", (*places, 2), np.float64, 1e30),
            "tokens": stored.array("tokens", tokens or (0,), np.int64, math.inf),
            "scale": stored.array("scale", (2,), np.float64, 1e30),
        }
        for cells in (arrays["places"][:, -1], arrays["groups"]):
            if not ((cells >= 0) & (cells <= ntuples.MOST_CELLS)).all():
                raise InputError(f"{stored.source} is damaged: it names a cell that it lacks")
        for network, sizes in layer_sizes(arrays).items():
            for depth, (inputs, outputs) in enumerate(pairwise(sizes)):
                name = f"{network}.{depth}"
                arrays[name] = stored.array(name, (inputs + 1, outputs), np.float32)
        return cls(arrays)

    def engine(self) -> Engine:
        return Engine(self._worker)

    def _worker(self, **fields: object) -> Worker:
        """Each has room of its own for a position's features, and shares the weights."""
        shared = self._evaluator
        evaluator = Evaluator(
            encoder=Encoder(**_arrays(shared.encoder, "places", "tokens", "groups")),
            reader=GroupReader(**_arrays(shared.reader, "first", "second")),
            unit=shared.unit,
            bounded=shared.bounded,
            **_arrays(shared, "first", "second", "output"),
        )
        return LearnedWorker(evaluator=evaluator, **fields)

    def knows(self, position: Game, compiled: bool) -> bool:
        """False for a position unlike any in training, as on a board of another size."""
        encoder, room = self._evaluator.encoder, np.empty(hooks.max_moves(position), np.int64)
        if not (_encode_leaf if compiled else _encode_leaf.plain)(encoder, position, room):
            return True
        return not encoder.foreign and encoder.missed <= 1 + MOST_UNKNOWN * encoder.active


def _arrays(owner: jit.Struct, *names: str) -> dict[str, Array]:
    return {name: np.asarray(getattr(owner, name)) for name in names}
