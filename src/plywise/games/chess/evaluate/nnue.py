"""An efficiently updated neural network (NNUE), which corrects the classical evaluation.

Its inputs are (piece, whose, square) from each side's perspective, with the board mirrored so that
this side's king is on the right. It also gets a summary of the classical evaluation: each side's
mobility, threats, attack, pawns and lead. Those would take far more games to learn from the
squares. Both perspectives share one hidden layer, with a squared clipped ReLU, and the output's
weights are tapered by the number of men. All of it is exact
arithmetic, so every processor gives the same result.

An accumulator remembers the board that it was last computed for, and is updated by the squares that
differ. The search's next position is seldom more than a few squares from its last, and castling,
promotion, en passant and taking a move back need no code of their own.
"""

from typing import NamedTuple

import numpy as np

from plywise import jit
from plywise.games.chess.evaluate.terms import GROUPS
from plywise.games.chess.rules import Position
from plywise.jit import lowest, simd, without_lowest
from plywise.jit.simd import LANES, Vector
from plywise.learning.inference import aligned

SQUARE_FEATURES = 6 * 2 * 64
FEATURES = SQUARE_FEATURES + 2 * GROUPS
"""The summary follows the squares, the perspective's own side first."""
SUMMARY_BITS, MAX_SUMMARY = 6, 400
"""An input of 1.0 is 2 ** SUMMARY_BITS centipawns, and none is beyond ±MAX_SUMMARY."""
MAX_HIDDEN = 1024
MOST_MEN = 32
ACTIVATION_SCALE, OUTPUT_SCALE = 255, 256
"""The quantised values of 1.0 in the hidden layer's weights and in the output's."""
MAX_HIDDEN_WEIGHT, MAX_OUTPUT_WEIGHT = 990, 127
"""So that 32 men and the bias cannot overflow 16 bits, nor a block's output 32."""
OUTPUT_CENTIPAWNS = 170
"""What an output of 1.0 adds to the evaluation."""

_EMPTY_ROWS = 2 * 64
"""Rows of zeros before the features, for an empty square, so that an update needs no branch."""
_WEIGHT_SHIFT = 4
_INPUT_SHIFT = 16 - (SUMMARY_BITS + 1) - _WEIGHT_SHIFT
"""These fill 16 bits, so that a product's high half is in the hidden layer's units."""
_H8 = jit.bit(63)
_DIVISOR = ACTIVATION_SCALE**2 * OUTPUT_SCALE
_WINGS = 4
"""The ways to put each king on a wing. Each has an accumulator for White and one for Black."""
_OTHER_SIDE = 64 | 56
"""The bits of a feature that say whose the piece is, and its rank."""


class NetworkWeights(NamedTuple):
    """Quantised. The last row of each is its bias."""

    hidden: jit.Array
    """(FEATURES + 1, units)."""
    output: jit.Array
    """(2 × units + 1, columns), the mover's perspective first. `tapering` blends the columns."""

    @property
    def units(self) -> int:
        return int(self.hidden.shape[1])


def tapering(columns: int) -> jit.Array:
    """Each output column's share for each number of men. The last is for a full board."""
    men, knots = np.arange(MOST_MEN + 1), np.linspace(0, MOST_MEN, columns)
    return np.stack([np.interp(men, knots, one) for one in np.eye(columns)], axis=1)


def feature(ours: int, low: int, middle: int, high: int, square: int, mirror: int) -> int:
    """The input for what stands on a square. It is negative if nothing does."""
    piece = low >> square & 1 | (middle >> square & 1) << 1 | (high >> square & 1) << 2
    return (2 * piece + (ours >> square & 1) << 6 | square ^ mirror) - _EMPTY_ROWS


def mirror_for(king: int) -> int:
    return 0 if king & 4 else 7


def _in_blocks(weights: jit.Array) -> jit.Array:
    """With the last axis, the units, cut into vectors."""
    padding = [(0, 0)] * (weights.ndim - 1) + [(0, -weights.shape[-1] % LANES)]
    return np.pad(weights, padding).reshape(*weights.shape[:-1], -1, LANES)


class Nnue(jit.Struct):
    """The hidden units are taken in blocks of one vector. With no blocks it corrects nothing."""

    blocks: int
    rows: jit.Array = jit.buffer(np.int16, 3)
    summary_rows: jit.Array = jit.buffer(np.int16, 3)
    """By block: the sums of the two sides' rows, and then their differences."""
    output: jit.Array = jit.buffer(np.int16, 3)
    """By the number of men, as is its bias. Each block is the mover's, and then the other's."""
    accumulators: jit.Array = jit.buffer(np.int16, 3)
    output_bias: jit.Array = jit.array(np.int64, MOST_MEN + 1)
    boards: jit.Array = jit.array(np.int64, _WINGS, 4)
    """What each pair of accumulators was last computed for."""
    summary: jit.Array = jit.array(np.int32, 2, GROUPS)
    """The mover's first."""

    def set_weights(self, weights: NetworkWeights | None) -> None:
        """Also refreshes the accumulators: each becomes the bias, for an empty board."""
        self.blocks = 0
        if weights is None:
            return
        hidden = _in_blocks(weights.hidden)
        self.blocks = hidden.shape[1]
        self.rows = aligned(np.pad(hidden[:SQUARE_FEATURES], ((_EMPTY_ROWS, 0), (0, 0), (0, 0))))
        own, other = np.split(hidden[SQUARE_FEATURES:-1] << _WEIGHT_SHIFT, 2)
        self.summary_rows = aligned(np.concatenate([own + other, own - other]).swapaxes(0, 1))
        output = np.rint(tapering(weights.output.shape[1]) @ weights.output.T).astype(np.int16)
        both_sides = _in_blocks(output[:, :-1].reshape(len(output), 2, -1))
        self.output = aligned(both_sides.swapaxes(1, 2).reshape(len(output), -1, LANES))
        self.output_bias[:] = output[:, -1].astype(np.int64) * ACTIVATION_SCALE**2
        self.accumulators = aligned(np.stack([hidden[-1]] * 2 * _WINGS))
        self.boards.fill(0)

    def set_summary(self, side: int, group: int, centipawns: int) -> None:
        self.summary[side, group] = max(-MAX_SUMMARY, min(centipawns, MAX_SUMMARY))

    def correction(self, position: Position) -> int:
        """In centipawns, for the mover. The position's summary must have been set."""
        ours, men = self.update(position), min(jit.popcount(position.occupied), MOST_MEN)
        total = int(self.output_bias[men]) + self.activated(ours, men)
        return (total * OUTPUT_CENTIPAWNS + _DIVISOR // 2) // _DIVISOR

    def update(self, position: Position) -> int:
        """Brings a pair of accumulators to a position, and gives the index of the mover's."""
        white = position.null_move() if position.player else position
        wings = white.king >> 1 & 2 | white.their_king >> 2 & 1
        was = self.boards[wings]
        old = _Men(int(was[0]), int(was[1]), int(was[2]), int(was[3]))
        new = _Men(white.ours, white.low, white.middle, white.high)
        was[0], was[1], was[2], was[3] = new
        changed = new.white ^ old.white | new.low ^ old.low
        changed |= new.middle ^ old.middle | new.high ^ old.high
        added, removed = changed & white.occupied, changed & (old.low | old.middle | old.high)
        mirror = mirror_for(wings << 1)
        to_black = _OTHER_SIDE ^ mirror ^ mirror_for(wings << 2)
        while added | removed:
            plus, minus = new.first_row(added, mirror), old.first_row(removed, mirror)
            added, removed = without_lowest(added), without_lowest(removed)
            self.replace(2 * wings, minus, plus)
            self.replace(2 * wings + 1, minus ^ to_black, plus ^ to_black)
        return 2 * wings + position.player

    @jit.inline
    def replace(self, index: int, minus: int, plus: int) -> None:
        """The sums may wrap, but they end in range."""
        sums = self.accumulators[np.uint64(index)]
        added, removed = self.rows[np.uint64(plus)], self.rows[np.uint64(minus)]
        for block in range(self.blocks):
            change = simd.subtract(simd.load(added[block]), simd.load(removed[block]))
            simd.store(sums[block], simd.add(simd.load(sums[block]), change))

    @jit.inline
    def activated(self, ours: int, men: int) -> int:
        """Both perspectives' part of the output, given the index of the mover's accumulator.

        The two see the same summary with its sides swapped, so one product with the sides' sums and
        one with their differences serve both.
        """
        our_sums, their_sums = self.accumulators[ours & 7], self.accumulators[ours & 7 ^ 1]
        output, total = self.output[np.uint64(men)], 0
        for block in range(self.blocks):
            rows = self.summary_rows[block]
            same = opposite = simd.broadcast(GROUPS // 2)  # What rounding each product down loses.
            for group in range(GROUPS):
                own, other = int(self.summary[0, group]), int(self.summary[1, group])
                same = _plus_product(same, own + other, rows[group])
                opposite = _plus_product(opposite, own - other, rows[GROUPS + group])
            summary = simd.add_saturating(same, opposite)
            total += _output(our_sums[block], summary, output[2 * block])
            summary = simd.subtract_saturating(same, opposite)
            total += _output(their_sums[block], summary, output[2 * block + 1])
        return total


class _Men(NamedTuple):
    """The men of a board, as White sees them."""

    white: int
    low: int
    middle: int
    high: int

    def first_row(self, squares: int, mirror: int) -> int:
        """Of the man on the first of some squares. With no squares it is a row of zeros."""
        white, low, middle, high = self
        row = _EMPTY_ROWS + feature(white, low, middle, high, lowest(squares | _H8), mirror)
        return row & -int(squares != 0)


@jit.inline
def _plus_product(sums: Vector, centipawns: int, row: jit.Array) -> Vector:
    inputs = simd.broadcast(centipawns << _INPUT_SHIFT)
    return simd.add_saturating(sums, simd.multiply_high(inputs, simd.load(row)))


@jit.inline
def _output(squares: jit.Array, summary: Vector, weights: jit.Array) -> int:
    """A block's squared clipped ReLU, weighted."""
    value = simd.maximum(simd.add_saturating(simd.load(squares), summary), simd.broadcast(0))
    value = simd.minimum(value, simd.broadcast(ACTIVATION_SCALE))
    return simd.dot(simd.multiply(value, simd.load(weights)), value)
