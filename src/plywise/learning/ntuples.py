"""A small network that reads each group of cells, with the same weights for all.

A group is a row or a column, or one of the small boards that make up a large one. A network that
sees single cells is slow to learn what only several of them mean together, and must learn it again
in each place. Here the inputs are n-tuples: what stands on three evenly spaced cells of a group,
which in a flattened board are its lines. Each group becomes a short vector, and the vectors are
inputs to the value network.
"""

import math
from collections.abc import Iterator, Mapping
from itertools import groupby

import numpy as np

from plywise import jit
from plywise.jit import Array
from plywise.learning import inference
from plywise.learning.network import END, Sparse

SHORTEST, LONGEST = 3, 10
"""Of a group, in cells."""
MOST_GROUPS = 32
MOST_CELLS = MOST_GROUPS * LONGEST
MOST_PATTERNS = 2**16
"""A group that could hold more would seldom show the same one twice."""
CELL_MASK = 2**15 - 1
"""A cell keeps so much of its value."""
INPUT_BITS, HIDDEN, VECTOR = 12, 32, 8
"""An n-tuple's input is a hash of so many bits."""

_TRIPLES = np.array(
    [(end - 2 * step, end - step, end) for end in range(LONGEST) for step in range(1, end // 2 + 1)]
)
_MOST_TRIPLES = len(_TRIPLES)
_CACHE_MASK = 2**13 - 1
_PRIME = 0x100000001B3


def find_groups(places: Array, variety: Mapping[int, int], axes: int) -> list[list[int]]:
    """Each is its axis and then its places. One axis gives the rows, and two the columns too.

    `places` are a position's, in order. `variety` says how many values each takes, and those that
    it lacks are in no group.
    """
    found = [
        [axis, *line]
        for rows in _grids(places.tolist())
        for axis, lines in enumerate((rows, zip(*rows, strict=True))[:axes])
        for line in lines
        if SHORTEST <= len(line) <= LONGEST
        and 1 < math.prod(variety.get(place, math.inf) for place in line) <= MOST_PATTERNS
    ]
    return found[:MOST_GROUPS]


def _grids(places: list[int]) -> Iterator[list[list[int]]]:
    """A sequence's items have consecutive places. Short sequences of one length make a grid.

    So does a long one whose length is a square, but for a few fields that follow it.
    """
    numbered = groupby(enumerate(places), lambda pair: pair[1] - pair[0])
    for length, alike in groupby(([place for _, place in run] for _, run in numbered), len):
        side = math.isqrt(length)
        if length <= LONGEST:
            yield list(alike)
        elif length - side**2 < side:
            for run in alike:
                yield [run[row * side : (row + 1) * side] for row in range(side)]


def layer_sizes(groups: int) -> tuple[int, ...]:
    return 2**INPUT_BITS if groups else 1, HIDDEN, VECTOR


@jit.inline
def _list_triples(group: Array, cells: Array, out: Array) -> None:
    """`group` is its axis, then the numbers of its cells, filled up with 0."""
    for at in range(_MOST_TRIPLES):
        if not group[1 + _TRIPLES[at, 2]]:
            out[at] = END
            break
        code = int(group[0]) * _MOST_TRIPLES + at + 1
        for member in range(3):
            cell = np.uint64(group[1 + _TRIPLES[at, member]])
            code = jit.add(jit.mul(code, _PRIME), int(cells[cell]))
        out[at] = jit.shr(jit.mix(code), 64 - INPUT_BITS)


@jit.kernel
def _list_all(groups: Array, samples: Array, out: Array) -> None:
    for sample in range(len(samples)):
        for index in range(len(groups)):
            _list_triples(groups[index], samples[sample], out[sample * len(groups) + index])


def inputs(groups: Array, samples: Array) -> Sparse:
    """Of each group of each sample, from the samples' cells."""
    triples = np.full((len(samples) * len(groups), _MOST_TRIPLES), END, np.int32)
    _list_all(groups, samples, triples)
    return Sparse(triples)


@jit.inline
def pattern_of(group: Array, cells: Array) -> int:
    """A hash of a group's axis and of what stands on its cells."""
    pattern = int(group[0]) + 1
    for at in range(1, LONGEST + 1):
        pattern = jit.add(jit.mul(pattern, _PRIME), int(cells[np.uint64(group[at])]))
    return pattern


class GroupReader(jit.Struct):
    """Runs the network on one group at a time, and keeps what it gave for the latest patterns."""

    first: Array = jit.buffer(np.float32, 2)
    second: Array = jit.buffer(np.float32, 2)
    """A row for each output."""
    patterns: Array = jit.array(np.int64, _CACHE_MASK + 1)
    vectors: Array = jit.array(np.float32, _CACHE_MASK + 1, VECTOR)

    def slot(self, pattern: int, group: Array, cells: Array) -> int:
        """Where in `vectors` the group's now is."""
        slot = jit.mix(pattern) & _CACHE_MASK
        if self.patterns[slot] != pattern:
            self.patterns[slot] = pattern
            _read(self, group, cells, slot)
        return slot


@jit.fastmath
def _read(reader: GroupReader, group: Array, cells: Array, slot: int) -> None:
    triples, hidden = jit.scratch(np.int32, _MOST_TRIPLES), jit.scratch(np.float32, HIDDEN)
    _list_triples(group, cells, triples)
    for unit in range(HIDDEN):
        hidden[unit] = reader.first[2**INPUT_BITS, unit]
    for at in range(_MOST_TRIPLES):
        if triples[at] == END:
            break
        for unit in range(HIDDEN):
            hidden[unit] += reader.first[np.uint64(triples[at]), unit]
    inference.relu(hidden, HIDDEN)
    for output in range(VECTOR):
        weights = reader.second[output]
        reader.vectors[slot, output] = inference.dot(hidden, weights, HIDDEN) + weights[HIDDEN]
