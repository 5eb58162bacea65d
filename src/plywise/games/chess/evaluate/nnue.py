"""An efficiently updated neural network (NNUE), which corrects the classical evaluation.

Its inputs are (piece, whose, square) from each side's perspective, with the board mirrored so that
this side's king is on the right. It also gets a summary of the classical evaluation: each side's
mobility, threats, attack, pawns and lead. Those would take far more games to learn from the
squares. Both perspectives share one hidden layer, with a squared clipped ReLU. All of it is integer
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
from plywise.jit import byteswap, lowest, without_lowest
from plywise.learning.inference import aligned

SQUARE_FEATURES = 6 * 2 * 64
FEATURES = SQUARE_FEATURES + 2 * GROUPS
"""The summary follows the squares, the perspective's own side first."""
SUMMARY_BITS, MAX_SUMMARY = 6, 400
"""An input of 1.0 is 2 ** SUMMARY_BITS centipawns, and none is beyond ±MAX_SUMMARY."""
BLOCK = 32
"""Hidden units are taken in blocks of a constant size, which the compiler vectorises."""
MAX_HIDDEN = 1024
ACTIVATION_SCALE, OUTPUT_SCALE = 255, 256
"""The quantised values of 1.0 in the hidden layer's weights and in the output's."""
MAX_HIDDEN_WEIGHT, MAX_OUTPUT_WEIGHT = 990, 127
"""So that 32 men and the bias cannot overflow 16 bits, nor a block's output 32."""
OUTPUT_CENTIPAWNS = 170
"""What an output of 1.0 adds to the evaluation."""

_EMPTY_ROWS = 2 * 64
"""Rows of zeros before the features, for an empty square, so that an update needs no branch."""
_DIVISOR = ACTIVATION_SCALE**2 * OUTPUT_SCALE
_ACCUMULATORS = 4
"""One for each colour's perspective and each wing of its king."""


class NetworkWeights(NamedTuple):
    """Quantised. The last row of each is its bias."""

    hidden: jit.Array
    """(FEATURES + 1, units)."""
    output: jit.Array
    """(2 × units + 1, 1), the mover's perspective first."""

    @property
    def units(self) -> int:
        return int(self.hidden.shape[1])


def feature(ours: int, low: int, middle: int, high: int, square: int, mirror: int) -> int:
    """The input for what stands on a square. It is negative if nothing does."""
    piece = low >> square & 1 | (middle >> square & 1) << 1 | (high >> square & 1) << 2
    return (2 * piece + (ours >> square & 1) << 6 | square ^ mirror) - _EMPTY_ROWS


def mirror_for(king: int) -> int:
    return 0 if king & 4 else 7


class Nnue(jit.Struct):
    """With no blocks it is absent, and corrects nothing."""

    blocks: int
    output_bias: int
    rows: jit.Array = jit.buffer(np.int16, 3)
    output: jit.Array = jit.array(np.int16, 2, MAX_HIDDEN // BLOCK, BLOCK)
    accumulators: jit.Array = jit.array(np.int16, _ACCUMULATORS, MAX_HIDDEN // BLOCK, BLOCK)
    boards: jit.Array = jit.array(np.int64, _ACCUMULATORS, 4)
    """What each accumulator was last computed for."""
    summary_rows: jit.Array = jit.array(np.int32, MAX_HIDDEN // BLOCK, 2, GROUPS, BLOCK)
    summary: jit.Array = jit.array(np.int32, 2, GROUPS)
    """The mover's first."""

    def set_weights(self, weights: NetworkWeights | None) -> None:
        """Also refreshes the accumulators: each becomes the bias, for an empty board."""
        self.blocks = 0
        if weights is None:
            return
        units = weights.units
        self.blocks, padding = -(-units // BLOCK), (0, -units % BLOCK)
        hidden = np.pad(weights.hidden, ((_EMPTY_ROWS, 0), padding)).reshape(-1, self.blocks, BLOCK)
        output = np.pad(weights.output[:-1].reshape(2, units), ((0, 0), padding))
        self.rows = aligned(hidden[: _EMPTY_ROWS + SQUARE_FEATURES])
        by_block = hidden[_EMPTY_ROWS + SQUARE_FEATURES : -1].swapaxes(0, 1)
        self.summary_rows[: self.blocks] = by_block.reshape(self.blocks, 2, GROUPS, BLOCK)
        self.output[:, : self.blocks] = output.reshape(2, self.blocks, BLOCK)
        self.output_bias = int(weights.output[-1, 0]) * ACTIVATION_SCALE**2
        self.accumulators[:, : self.blocks] = hidden[-1]
        self.boards.fill(0)

    def set_summary(self, side: int, group: int, centipawns: int) -> None:
        self.summary[side, group] = max(-MAX_SUMMARY, min(centipawns, MAX_SUMMARY))

    def correction(self, position: Position) -> int:
        """In centipawns, for the mover. The position's summary must have been set."""
        low, middle, high = position.low, position.middle, position.high
        ours = 2 * position.player + (position.king >> 2 & 1)
        theirs = 2 * (1 - position.player) + (position.their_king >> 2 & 1)
        self.update(ours, position.ours, low, middle, high)
        self.update(
            theirs, byteswap(position.theirs), byteswap(low), byteswap(middle), byteswap(high)
        )
        total = self.output_bias + self.activated(ours, 0) + self.activated(theirs, 1)
        return (total * OUTPUT_CENTIPAWNS + _DIVISOR // 2) // _DIVISOR

    def update(self, index: int, ours: int, low: int, middle: int, high: int) -> None:
        """Brings an accumulator to a board. Its sums may wrap on the way, but end in range."""
        was, mirror = self.boards[index], mirror_for(index << 2)
        was_ours, was_low, was_middle, was_high = int(was[0]), int(was[1]), int(was[2]), int(was[3])
        was[0], was[1], was[2], was[3] = ours, low, middle, high
        changed = ours ^ was_ours | low ^ was_low | middle ^ was_middle | high ^ was_high
        while changed:
            square = lowest(changed)
            changed = without_lowest(changed)
            new = _EMPTY_ROWS + feature(ours, low, middle, high, square, mirror)
            old = _EMPTY_ROWS + feature(was_ours, was_low, was_middle, was_high, square, mirror)
            for block in range(self.blocks):
                sums = self.accumulators[index, block]
                added, removed = self.rows[new, block], self.rows[old, block]
                for unit in range(BLOCK):
                    sums[unit] = np.int16(sums[unit] + np.int16(added[unit] - removed[unit]))

    @jit.inline
    def activated(self, index: int, perspective: int) -> int:
        """One perspective's part of the output. The casts keep it in 32-bit vector lanes."""
        total = 0
        for block in range(self.blocks):
            sums, weights = self.accumulators[index, block], self.output[perspective, block]
            own, other = self.summary[perspective], self.summary[1 - perspective]
            rows, part = self.summary_rows[block], np.int32(0)
            for unit in range(BLOCK):
                extra = np.int32(0)
                for group in range(GROUPS):
                    extra = np.int32(extra + np.int32(own[group] * rows[0, group, unit]))
                    extra = np.int32(extra + np.int32(other[group] * rows[1, group, unit]))
                whole = np.int32(sums[unit] + (extra >> SUMMARY_BITS))
                value = min(max(whole, np.int32(0)), np.int32(ACTIVATION_SCALE))
                part = np.int32(part + np.int32(np.int32(value * value) * weights[unit]))
            total += int(part)
        return total
