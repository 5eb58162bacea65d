"""Turns any game's position into a network's inputs.

A position is a list of (place, value): its own fields, or with a `features` method each feature as
a place. A survey of random games decides how each place is read:

- With few values, each value is a feature, but the commonest, which the bias stands for.
- With many, it may be a bitboard or a count. Its bits are features, and so is its bucket.
- With more than a few, it is also an input as a number, so that "more" can be learned at once.
- In a group that `ntuples` reads, it is no input of its own.

A feature is named by a 64-bit token. The vocabulary gives each a row of the first layer, and grows
as better play meets new ones.
"""

import math

import numpy as np

from plywise import jit
from plywise.game import Game
from plywise.jit import Array
from plywise.learning import ntuples
from plywise.learning.weights import Arrays
from plywise.search import hooks

MOST_FIELDS = 2048
MOST_ACTIVE = 1024
MOST_FEATURES = 8192
MOVERS = 3
"""Player 0, player 1 and chance. The first rows of the first layer say which is to move."""
FEW_VALUES, MANY_VALUES, BUCKETS = 4, 48, 16
LARGEST_NUMBER = 4.0
"""In standard deviations. A number further from its mean is clipped."""

PLACE = np.dtype(
    [
        ("key", "i8"),  # Its hash, and never 0, which marks a free slot.
        ("reading", "i8"),
        ("usual", "i8"),  # The value that is left out, or where the first bucket starts.
        ("step", "i8"),  # The width of a bucket.
        ("cell", "i8"),  # Its number among the groups' cells, from 1; 0 if it is in none.
        ("centre", "f8"),
        ("unit", "f8"),  # What scales it as a number; 0 if it is none.
    ]
)
EVERY_VALUE, UNUSUAL_VALUES, CONSTANT, BITS_AND_BUCKET = range(4)
_TOKEN = np.dtype([("key", "i8"), ("row", "i8")])
_NUMBER, _BUCKET, _BIT = (kind << 58 for kind in (1, 2, 3))


def list_inputs(position: Game, out: Array) -> int:
    if hooks.has(position, "features"):
        count = 0
        for feature in position.features():  # type: ignore[attr-defined]
            if count < len(out):
                out[count, 0], out[count, 1] = jit.hash_of(feature), 1
                count += 1
        return count
    return hooks.list_fields(position, out)


def _find(table: Array, key: int) -> int:
    """The slot that has the key, or else a free one: open addressing, with linear probing."""
    mask = len(table) - 1
    slot = key >> 8 & mask
    while table[slot].key != key and table[slot].key != 0:
        slot = slot + 1 & mask
    return slot


@jit.kernel
def _fill(table: Array, entries: Array) -> None:
    for index in range(len(entries)):
        table[_find(table, entries[index].key)] = entries[index]


def _hash_table(entries: Array) -> Array:
    table = np.zeros(4 << len(entries).bit_length(), entries.dtype)
    _fill(table, entries)
    return table


class Encoder(jit.Struct):
    """One thread uses it at a time."""

    places: Array = jit.buffer(PLACE)
    tokens: Array = jit.buffer(_TOKEN)
    groups: Array = jit.buffer(np.int64, 2)
    fields: Array = jit.array(np.int64, MOST_FIELDS, 2)
    cells: Array = jit.array(np.int16, 1 + ntuples.MOST_CELLS)
    active: int
    rows: Array = jit.array(np.uint32, MOST_ACTIVE)
    scales: Array = jit.array(np.float32, MOST_ACTIVE)
    missed: int
    unknown: Array = jit.array(np.int64, MOST_ACTIVE)
    """The tokens of the last position that are not in the vocabulary."""
    foreign: bool
    """One of those is of a field that never changed in the survey, such as a board's size."""

    def add(self, name: int, scale: float) -> None:
        token = jit.mix(name) | 1
        entry = self.tokens[_find(self.tokens, token)]
        if entry.key == 0:
            self.unknown[self.missed] = token
            self.missed += int(self.missed < MOST_ACTIVE - 1)
        else:
            self.rows[self.active], self.scales[self.active] = entry.row, scale
            self.active += int(self.active < MOST_ACTIVE - 1)


def encoder_of(arrays: Arrays) -> Encoder:
    places = np.zeros(len(arrays["places"]), PLACE)
    for column, name in enumerate(("key", "reading", "usual", "step", "cell")):
        places[name] = arrays["places"][:, column]
    places["centre"], places["unit"] = arrays["numbers"].T
    (rows,) = np.nonzero(arrays["tokens"])
    tokens = np.zeros(len(rows), _TOKEN)
    tokens["key"], tokens["row"] = arrays["tokens"][rows], rows + MOVERS
    return Encoder(places=_hash_table(places), tokens=_hash_table(tokens), groups=arrays["groups"])


def mover_of(player: int) -> int:
    return player if player >= 0 else MOVERS - 1


@jit.kernel
def encode(encoder: Encoder, count: int, player: int) -> None:
    """Lists the rows and scales of the first `count` of `encoder.fields`."""
    encoder.rows[0], encoder.scales[0] = mover_of(player), 1.0
    encoder.active, encoder.missed, encoder.foreign = 1, 0, False
    for index in range(count):
        key, value = jit.mix(encoder.fields[index, 0]) | 1, encoder.fields[index, 1]
        place = encoder.places[_find(encoder.places, key)]
        if place.cell:
            encoder.cells[place.cell] = value & ntuples.CELL_MASK
            continue
        if place.unit != 0:
            number = (value - place.centre) * place.unit
            encoder.add(key ^ _NUMBER, max(-LARGEST_NUMBER, min(LARGEST_NUMBER, number)))
        if place.reading == BITS_AND_BUCKET:
            bucket = math.floor((1.0 * value - place.usual) / place.step)
            encoder.add(key ^ _BUCKET ^ max(0, min(4 * BUCKETS, bucket + 1)), 1.0)
            while value:
                encoder.add(key ^ _BIT ^ jit.lowest(value), 1.0)
                value = jit.without_lowest(value)
        elif place.reading == EVERY_VALUE or value != place.usual:
            missed = encoder.missed
            encoder.add(key ^ value, 1.0)
            encoder.foreign |= place.reading == CONSTANT and encoder.missed > missed


class Vocabulary:
    """How a game's places are read, and which token has which row."""

    def __init__(self, surveyed: list[Array], axes: int = 0) -> None:
        """`surveyed` has the rows (place, value) of each of some positions.

        Cells are read in groups along so many `axes`, if they form any.
        """
        fields = np.concatenate(surveyed)
        fields = fields[np.argsort(fields[:, 0], kind="stable")]
        names, starts = np.unique(fields[:, 0], return_index=True)
        self.places = np.zeros((len(names), 5), np.int64)
        self.numbers = np.zeros((len(names), 2))
        variety = {}
        for index, values in enumerate(np.split(fields[:, 1], starts[1:])[: len(names)]):
            reading = _reading(values, everywhere=len(values) == len(surveyed))
            self.places[index] = jit.mix(int(names[index])) | 1, *reading, 0
            if len(values) == len(surveyed):
                variety[int(names[index])] = len(np.unique(values))
            if len(np.unique(values)) > FEW_VALUES:
                self.numbers[index] = values.mean(), 1 / values.std()
        self.groups = self._numbered(ntuples.find_groups(surveyed[0][:, 0], variety, axes), names)

        self.tokens = np.zeros(0, np.int64)
        encoder, found = encoder_of(self.arrays()), []
        for position in surveyed:
            encoder.fields[: len(position)] = position
            encode(encoder, len(position), 0)
            found.append(encoder.unknown[: encoder.missed].copy())
        self.width = min(MOST_ACTIVE, max(map(len, found)) * 5 // 4 + 8)
        """The most features that a sample keeps."""
        distinct = len(np.unique(np.concatenate(found)))
        self.tokens = np.zeros(min(MOST_FEATURES, distinct * 3 // 2 + 64), np.int64)
        self.extend(np.concatenate(found))

    def _numbered(self, found: list[list[int]], names: Array) -> Array:
        """Numbers the groups' places as cells, and gives the groups by those numbers."""
        groups = np.zeros((len(found), 1 + ntuples.LONGEST), np.int64)
        cells = np.unique([place for _, *places in found for place in places])
        self.places[np.searchsorted(names, cells), -1] = 1 + np.arange(len(cells))
        for group, (axis, *places) in zip(groups, found, strict=True):
            group[: 1 + len(places)] = axis, *(1 + np.searchsorted(cells, places))
        return groups

    def extend(self, unknown: Array) -> Array:
        """Gives rows to new tokens, the commonest first, while there are any. Returns the rows."""
        tokens, counts = np.unique(unknown[~np.isin(unknown, self.tokens)], return_counts=True)
        free = np.flatnonzero(self.tokens == 0)[: len(tokens)]
        self.tokens[free] = tokens[np.argsort(-counts, kind="stable")][: len(free)]
        return free + MOVERS

    def arrays(self) -> dict[str, Array]:
        return {name: getattr(self, name) for name in ("places", "numbers", "tokens", "groups")}


def _reading(values: Array, everywhere: bool) -> tuple[int, int, int]:
    """A place's `reading`, `usual` and `step`, from its values in the survey."""
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) > MANY_VALUES:
        least, most = int(distinct[0]), int(distinct[-1])
        return BITS_AND_BUCKET, least, (most - least) // BUCKETS + 1
    if not everywhere:
        return EVERY_VALUE, 0, 0
    return CONSTANT if len(distinct) == 1 else UNUSUAL_VALUES, distinct[counts.argmax()], 0
