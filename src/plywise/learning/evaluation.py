"""The value network that any game can learn, as searches use it."""

import math
from itertools import pairwise

import numpy as np

from plywise import jit
from plywise.errors import InputError
from plywise.game import CHANCE, Game
from plywise.jit import Array
from plywise.jit.bits import GOLDEN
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
_CACHE_MASK = 2**15 - 1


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
    cache: Array = jit.array([("key", "i8"), ("value", "f8")], _CACHE_MASK + 1)
    group_patterns: Array = jit.array(np.int64, ntuples.MOST_GROUPS)
    group_sums: Array = jit.array(np.float32, ntuples.MOST_GROUPS, WIDE)
    """What each group held in the last position, and what that adds to the first layer."""

    def value(self, position: Game) -> float:
        count = features.list_inputs(position, self.encoder.fields)
        return _value(self, count, int(position.player))


@jit.kernel
def _value(evaluator: Evaluator, count: int, player: int) -> float:
    """A kernel, so that rules which run in the interpreter still get a compiled network."""
    fields, key = evaluator.encoder.fields, jit.mix(player)
    for at in range(count):
        key = jit.add(key, jit.mix(fields[at, 0] ^ jit.mul(fields[at, 1], GOLDEN)))
    entry = evaluator.cache[key >> 1 & _CACHE_MASK]
    if entry.key != key | 1:
        entry.key, entry.value = key | 1, _forward(evaluator, count, player)
    return float(entry.value)


def _forward(evaluator: Evaluator, count: int, player: int) -> float:
    encoder = evaluator.encoder
    features.encode(encoder, count, player)
    wide, narrow = jit.scratch(np.float32, WIDE), jit.scratch(np.float32, NARROW)
    for index in range(len(encoder.groups)):
        _update_group(evaluator, index)
    inference.layer(evaluator.first, WIDE, encoder.rows, encoder.scales, encoder.active, wide)
    for index in range(len(encoder.groups)):
        for unit in range(WIDE):
            wide[unit] += evaluator.group_sums[index, unit]
    inference.relu(wide, WIDE)
    inference.dense(evaluator.second, WIDE, NARROW, wide, narrow)
    inference.relu(narrow, NARROW)
    weights = evaluator.output[features.mover_of(player)]
    total = inference.dot(narrow, weights, NARROW) + weights[NARROW]
    return math.tanh(total) if evaluator.bounded else total


@jit.inline
@jit.fastmath
def _update_group(evaluator: Evaluator, index: int) -> None:
    """The groups' vectors are the last inputs. A move leaves most of them as they were."""
    encoder, reader = evaluator.encoder, evaluator.reader
    pattern = ntuples.pattern_of(encoder.groups[index], encoder.cells)
    if evaluator.group_patterns[index] != pattern:
        evaluator.group_patterns[index] = pattern
        vector = reader.vectors[reader.slot(pattern, encoder.groups[index], encoder.cells)]
        row = len(evaluator.first) - 1 - (len(encoder.groups) - index) * ntuples.VECTOR
        sums = jit.scratch(np.float32, WIDE)
        for unit in range(WIDE):
            total = np.float32(0)
            for part in range(ntuples.VECTOR):
                total += vector[part] * evaluator.first[np.uint64(row + part), unit]
            sums[unit] = total
        for unit in range(WIDE):
            evaluator.group_sums[index, unit] = sums[unit]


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


class _Workers:
    """Makes an engine's workers. Each thread's evaluator, with its caches, serves every search."""

    def __init__(self, shared: Evaluator) -> None:
        self._shared, self._evaluators = shared, list[Evaluator]()
        self._halt: jit.Flag | None = None
        self._in_use = 0

    def __call__(self, *, halt: jit.Flag, **fields: object) -> Worker:
        """The workers of one search are those with the same `halt`."""
        if halt is not self._halt:
            self._halt, self._in_use = halt, 0
        self._in_use += 1
        if self._in_use > len(self._evaluators):
            self._evaluators.append(_sharing_weights(self._shared))
        return LearnedWorker(evaluator=self._evaluators[self._in_use - 1], halt=halt, **fields)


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
        return Engine(_Workers(self._evaluator))

    def knows(self, position: Game, compiled: bool) -> bool:
        """False for a position unlike any in training, as on a board of another size."""
        encoder, room = self._evaluator.encoder, np.empty(hooks.max_moves(position), np.int64)
        if not (_encode_leaf if compiled else _encode_leaf.plain)(encoder, position, room):
            return True
        return not encoder.foreign and encoder.missed <= 1 + MOST_UNKNOWN * encoder.active


def _sharing_weights(shared: Evaluator) -> Evaluator:
    return Evaluator(
        encoder=Encoder(**_arrays(shared.encoder, "places", "tokens", "groups")),
        reader=GroupReader(**_arrays(shared.reader, "first", "second")),
        unit=shared.unit,
        bounded=shared.bounded,
        **_arrays(shared, "first", "second", "output"),
    )


def _arrays(owner: jit.Struct, *names: str) -> dict[str, Array]:
    return {name: np.asarray(getattr(owner, name)) for name in names}
