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
from plywise.jit import lowest, without_lowest
from plywise.learning.inference import aligned

SQUARE_FEATURES = 6 * 2 * 64
FEATURES = SQUARE_FEATURES + 2 * GROUPS
"""The summary follows the squares, the perspective's own side first."""
SUMMARY_BITS, MAX_SUMMARY = 6, 400
"""An input of 1.0 is 2 ** SUMMARY_BITS centipawns, and none is beyond ±MAX_SUMMARY."""
BLOCK = 32
"""Hidden units are taken in blocks of a constant size, which the compiler vectorises."""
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


class Nnue(jit.Struct):
    """With no blocks it is absent, and corrects nothing."""

    blocks: int
    rows: jit.Array = jit.buffer(np.int16, 2)
    output: jit.Array = jit.buffer(np.int16, 3)
    """By the number of men, as is its bias."""
    output_bias: jit.Array = jit.array(np.int64, MOST_MEN + 1)
    accumulators: jit.Array = jit.array(np.int16, 2 * _WINGS, MAX_HIDDEN)
    boards: jit.Array = jit.array(np.int64, _WINGS, 4)
    """What each pair of accumulators was last computed for."""
    summary_rows: jit.Array = jit.array(np.float32, MAX_HIDDEN // BLOCK, 2, GROUPS, BLOCK)
    """The sums of the two sides' rows, and their differences."""
    summary: jit.Array = jit.array(np.int32, 2, GROUPS)
    """The mover's first."""

    def set_weights(self, weights: NetworkWeights | None) -> None:
        """Also refreshes the accumulators: each becomes the bias, for an empty board."""
        self.blocks = 0
        if weights is None:
            return
        units = weights.units
        self.blocks, padding = -(-units // BLOCK), (0, -units % BLOCK)
        hidden = np.pad(weights.hidden, ((_EMPTY_ROWS, 0), padding))
        output = np.rint(tapering(weights.output.shape[1]) @ weights.output.T).astype(np.int16)
        self.rows = aligned(hidden[: _EMPTY_ROWS + SQUARE_FEATURES])
        summary = hidden[_EMPTY_ROWS + SQUARE_FEATURES : -1].reshape(2, GROUPS, -1, BLOCK)
        own, other = np.moveaxis(summary, 2, 1)
        self.summary_rows[: self.blocks] = np.stack([own + other, own - other], axis=1)
        self.output = aligned(
            np.pad(output[:, :-1].reshape(-1, 2, units), ((0, 0), (0, 0), padding))
        )
        self.output_bias[:] = output[:, -1].astype(np.int64) * ACTIVATION_SCALE**2
        self.accumulators[:, : hidden.shape[1]] = hidden[-1]
        self.boards.fill(0)

    def set_summary(self, side: int, group: int, centipawns: int) -> None:
        self.summary[side, group] = max(-MAX_SUMMARY, min(centipawns, MAX_SUMMARY))

    def correction(self, position: Position) -> int:
        """In centipawns, for the mover. The position's summary must have been set."""
        white = position.null_move() if position.player else position
        wings = white.king >> 1 & 2 | white.their_king >> 2 & 1
        self.update(wings, white.ours, white.low, white.middle, white.high)
        ours, men = 2 * wings + position.player, min(jit.popcount(position.occupied), MOST_MEN)
        total = int(self.output_bias[men]) + self.activated(ours, ours ^ 1, men)
        return (total * OUTPUT_CENTIPAWNS + _DIVISOR // 2) // _DIVISOR

    @jit.inline
    def update(self, wings: int, white: int, low: int, middle: int, high: int) -> None:
        """Brings a pair of accumulators to a board. The sums may wrap, but they end in range."""
        was = self.boards[wings]
        was_white, was_low, was_middle, was_high = (
            int(was[0]),
            int(was[1]),
            int(was[2]),
            int(was[3]),
        )
        was[0], was[1], was[2], was[3] = white, low, middle, high
        changed = white ^ was_white | low ^ was_low | middle ^ was_middle | high ^ was_high
        mirror = mirror_for(wings << 1)
        to_black = _OTHER_SIDE ^ mirror ^ mirror_for(wings << 2)
        while changed:
            square = lowest(changed)
            changed = without_lowest(changed)
            new = _EMPTY_ROWS + feature(white, low, middle, high, square, mirror)
            old = _EMPTY_ROWS + feature(was_white, was_low, was_middle, was_high, square, mirror)
            self.replace(2 * wings, old, new)
            self.replace(2 * wings + 1, old ^ to_black, new ^ to_black)

    @jit.inline
    def replace(self, index: int, old: int, new: int) -> None:
        sums = self.accumulators[np.uint64(index)]
        added, removed = self.rows[np.uint64(new)], self.rows[np.uint64(old)]
        for unit in range(self.blocks * BLOCK):
            sums[unit] = np.int16(sums[unit] + np.int16(added[unit] - removed[unit]))

    @jit.fastmath
    def activated(self, ours: int, theirs: int, men: int) -> int:
        """Both perspectives' part of the output, from the accumulators with those indexes.

        The two see the same summary with its sides swapped, so one product with the sides' sums and
        one with their differences serve both. These are whole numbers below 2 ** 24, which a float
        holds exactly. The casts keep the rest in 32-bit vector lanes.
        """
        inputs = jit.scratch(np.float32, 2 * GROUPS)
        for group in range(GROUPS):
            inputs[group] = self.summary[0, group] + self.summary[1, group]
            inputs[GROUPS + group] = self.summary[0, group] - self.summary[1, group]
        total = 0
        for block in range(self.blocks):
            rows, part, their_part = self.summary_rows[block], np.int32(0), np.int32(0)
            for unit in range(BLOCK):
                at = np.uint64(BLOCK * block + unit)
                same = opposite = np.float32(0)
                for group in range(GROUPS):
                    same += inputs[group] * rows[0, group, unit]
                    opposite += inputs[GROUPS + group] * rows[1, group, unit]
                value = _clipped(self.accumulators[ours, at], same + opposite)
                part = np.int32(part + _weighted(value, self.output[men, 0, at]))
                value = _clipped(self.accumulators[theirs, at], same - opposite)
                their_part = np.int32(their_part + _weighted(value, self.output[men, 1, at]))
            total += int(part) + int(their_part)
        return total


@jit.inline
def _clipped(squares: np.int16, twice_summary: np.float32) -> np.int32:
    whole = np.int32(squares + (np.int32(twice_summary) >> SUMMARY_BITS + 1))
    return min(max(whole, np.int32(0)), np.int32(ACTIVATION_SCALE))


@jit.inline
def _weighted(value: np.int32, weight: np.int16) -> np.int32:
    return np.int32(np.int32(np.int16(np.int16(value) * weight)) * value)
