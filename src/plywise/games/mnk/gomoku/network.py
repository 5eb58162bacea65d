"""The network that values a position and ranks its moves, from the line patterns of empty cells.

Each pattern has a learned vector, as in Rapfi (Jin and others, 2025). A cell's activations are the
clipped sum of its four patterns' vectors, so they can tell where lines cross. Their sum over the
board feeds a hidden layer, which gives the value, and also the weights by which a cell's
activations become its move's logit. A move changes at most 33 cells, so the sum is updated.

Half of a vector is the pattern as one side sees it and half as the other does. Nothing depends on
the board's size or orientation. Sums are in integers or in a fixed order, so all machines agree.
"""

from functools import lru_cache
from pathlib import Path

import numpy as np

from plywise import jit
from plywise.games.mnk.gomoku.board import Board
from plywise.games.mnk.gomoku.patterns import INNER_CODES, INNER_SLOTS, patterns
from plywise.jit import Array
from plywise.learning import inference, weights
from plywise.learning.weights import Weights

SHIPPED = Path(__file__).with_name("weights.npz")

CHANNELS, HIDDEN = 64, 32
HALF = CHANNELS // 2
UNIT = 128
"""The integer that stands for 1 in a vector or a move's weights."""
CEILING = 4
LARGEST = 16
"""The most that an activation can be, and a number in a vector. Sixteen bits hold their sums."""
POOLING = 1 / 16
"""What the board's sum is scaled by."""

_LARGEST_POLICY_WEIGHT = 32_000.0


class PatternNetwork(jit.Struct):
    """Channels are Black's and then White's, so each side to move has its own layers."""

    vectors: Array = jit.buffer(np.int16, 2)
    """By inner code."""
    hidden: Array = jit.array(np.float32, 2, CHANNELS + 1, HIDDEN)
    value: Array = jit.array(np.float32, HIDDEN + 1)
    policy: Array = jit.array(np.float32, 2, HIDDEN + 1, CHANNELS)

    def pool(self, board: Board, out: Array) -> None:
        """Sums the activations of the whole board."""
        sums = jit.scratch(np.int16, CHANNELS)
        for channel in range(CHANNELS):
            out[channel] = 0
        for cell in range(board.geometry.cells):
            if board.vacant[cell]:
                _sum_vectors(self.vectors, board, cell, sums)
                for channel in range(CHANNELS):
                    out[channel] += _clipped(sums[channel])

    def update(self, board: Board, cell: int, side: int, before: Array, out: Array) -> None:
        """`pool`, from the sum before the stone that has just been placed."""
        vectors = self.vectors
        sums, change = jit.scratch(np.int16, CHANNELS), jit.scratch(np.int16, CHANNELS)
        _sum_vectors(vectors, board, cell, sums)
        for channel in range(CHANNELS):
            change[channel] = -_clipped(sums[channel])
        for direction in range(4):
            for slot in range(INNER_SLOTS):
                viewer = board.viewers[cell, direction, slot]
                if board.vacant[viewer]:
                    _sum_vectors(vectors, board, viewer, sums)
                    new = _inner(board, viewer, direction)
                    old = (new ^ 1 + side << 2 * slot) & INNER_CODES - 1
                    for channel in range(CHANNELS):
                        was = sums[channel] - vectors[new, channel] + vectors[old, channel]
                        change[channel] += _clipped(sums[channel]) - _clipped(np.int16(was))
        for channel in range(CHANNELS):
            out[channel] = before[channel] + change[channel]

    def evaluate(self, side: int, pooled: Array, hidden: Array) -> float:
        """The inverse tanh of the mover's expected result. It fills `hidden`, for `rank`."""
        inputs, sums = jit.scratch(np.float32, CHANNELS), jit.scratch(np.float32, HIDDEN)
        for channel in range(CHANNELS):
            inputs[channel] = pooled[channel]
        inference.dense(self.hidden[side], CHANNELS, HIDDEN, inputs, sums)
        total = self.value[HIDDEN]
        for unit in range(HIDDEN):
            hidden[unit] = max(sums[unit], np.float32(0))
            total += hidden[unit] * self.value[unit]
        return float(np.float64(total))

    def rank(self, board: Board, side: int, hidden: Array, cells: Array, out: Array) -> None:
        """Writes each cell's logit into `out`."""
        exact, rounded = jit.scratch(np.float32, CHANNELS), jit.scratch(np.int16, CHANNELS)
        inference.dense(self.policy[side], HIDDEN, CHANNELS, hidden, exact)
        most = np.float32(_LARGEST_POLICY_WEIGHT)
        for channel in range(CHANNELS):
            rounded[channel] = np.int16(max(-most, min(most, exact[channel])))
        sums = jit.scratch(np.int16, CHANNELS)
        for index in range(len(cells)):
            _sum_vectors(self.vectors, board, cells[index], sums)
            total = np.int32(0)
            for channel in range(CHANNELS):
                product = np.int32(_clipped(sums[channel])) * np.int32(rounded[channel])
                total = np.int32(total + product)
            out[index] = total * (1 / UNIT**2)


def _inner(board: Board, cell: int, direction: int) -> int:
    return int(board.codes[cell, direction] & INNER_CODES - 1)


@jit.inline
def _sum_vectors(vectors: Array, board: Board, cell: int, out: Array) -> None:
    across, down = _inner(board, cell, 0), _inner(board, cell, 1)
    falling, rising = _inner(board, cell, 2), _inner(board, cell, 3)
    for channel in range(CHANNELS):
        straight = vectors[across, channel] + vectors[down, channel]
        out[channel] = straight + vectors[falling, channel] + vectors[rising, channel]


def _clipped(total: np.int16) -> np.int16:
    return min(max(total, np.int16(0)), np.int16(CEILING * UNIT))


def layers_of(stored: Weights) -> tuple[Array, Array, Array]:
    """The mover's half of each pattern's vector, and the two layers for Black to move."""
    return (
        stored.array("patterns", (len(patterns().swapped), HALF), np.int16, LARGEST * UNIT),
        stored.array("hidden", (CHANNELS + 1, HIDDEN), np.float32).copy(),
        stored.array("output", (HIDDEN + 1, 1 + CHANNELS), np.float32),
    )


def network_of(stored: Weights) -> PatternNetwork:
    of_code, (halves, hidden, output) = patterns().of_code, layers_of(stored)
    hidden[:-1] *= POOLING / UNIT
    vectors = inference.aligned(halves[of_code.T].reshape(INNER_CODES, CHANNELS))
    network = PatternNetwork(vectors=vectors, value=output[:, 0])
    for side in (0, 1):
        order = np.roll(np.arange(CHANNELS), side * HALF)
        network.hidden[side] = hidden[[*order, CHANNELS]]
        network.policy[side] = UNIT * output[:, 1 + order]
    return network


def load(path: Path) -> PatternNetwork:
    """The same object for as long as the file stays the same."""
    return _load(path, path.is_file() and path.stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _load(path: Path, version: int) -> PatternNetwork:
    return network_of(weights.read(path, "gomoku"))
