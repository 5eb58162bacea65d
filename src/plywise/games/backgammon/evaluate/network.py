"""The networks, and the arithmetic that runs them on one board.

A first layer takes four inputs for each place where a side's checkers can be, then the computed
inputs, then a constant 1. What the four add up to is worked out beforehand for every number of
checkers, so a board costs one row of weights for each occupied point.
"""

import math
from collections.abc import Mapping

import numpy as np

from plywise import jit
from plywise.games.backgammon.evaluate.chances import Chances
from plywise.games.backgammon.evaluate.features import CONTACT_INPUTS, RACE_INPUTS
from plywise.games.backgammon.rules.board import BAR, CHECKERS, FAR_HOME, Board, Side

OFF = BAR + 1
PLACES = OFF + 1
"""For one side: the points, the bar and the tray."""
UNITS = 4
BOARD_INPUTS = 2 * PLACES * UNITS
_COUNTS = CHECKERS + 1
_BOARD_ROWS = 2 * PLACES * _COUNTS

OUTCOME_POINTS = np.array([1, 2, 3, -1, -2, -3], np.float32)
"""The outputs, in order."""
OUTCOMES = len(OUTCOME_POINTS)

CONTACT_SIZES = (BOARD_INPUTS + CONTACT_INPUTS, 256, 64, OUTCOMES)
RACE_SIZES = (BOARD_INPUTS + RACE_INPUTS, 64, 32, OUTCOMES)
SIEVE_WIDTH = 64
LAYER_SIZES = {
    "contact": CONTACT_SIZES,
    "race": RACE_SIZES,
    "sieve": (BOARD_INPUTS, SIEVE_WIDTH, 1),
}
_WIDEST = 256
_MOST_ROWS = _WIDEST + 1

Weights = Mapping[str, list[jit.Array]]
"""Each network's matrices, from inputs to outputs. The last row of a matrix is its bias."""


def _encoding() -> jit.Array:
    count = np.arange(_COUNTS)
    on_point = np.stack([count == 1, count >= 2, count >= 3, np.maximum(count - 3, 0) / 2], axis=1)
    ramps = [np.clip(count - start, 0, 5) / 3 for start in (0, 5, 10)]
    in_tray = np.stack([count >= 1, *ramps], axis=1)
    return np.stack([on_point] * OFF + [in_tray]).astype(np.float32)


ENCODING = _encoding()
"""The inputs for each place and number of checkers."""


class Network(jit.Struct):
    first: jit.Array = jit.buffer(np.float32, 2)
    second: jit.Array = jit.buffer(np.float32, 2)
    output: jit.Array = jit.buffer(np.float32, 2)
    """One row for each outcome."""


class Sieve(jit.Struct):
    """A small network that sees only the checkers, and picks out the plays worth evaluating."""

    first: jit.Array = jit.buffer(np.float32, 2)
    output: jit.Array = jit.buffer(np.float32)


def _aligned(matrix: jit.Array) -> jit.Array:
    """A copy that starts on a cache line, so that no vector load straddles two."""
    room = np.empty(matrix.size + 16, np.float32)
    copy = room[-room.ctypes.data % 64 // 4 :][: matrix.size].reshape(matrix.shape)
    copy[...] = matrix
    return copy


def _first_layer(matrix: jit.Array) -> jit.Array:
    by_place = matrix[:BOARD_INPUTS].reshape(2, PLACES, UNITS, -1)
    by_count = (ENCODING @ by_place).reshape(_BOARD_ROWS, -1)
    return _aligned(np.concatenate([by_count, matrix[BOARD_INPUTS:]]))


def network_of(matrices: list[jit.Array]) -> Network:
    first, second, output = matrices
    return Network(first=_first_layer(first), second=_aligned(second), output=_aligned(output.T))


def sieve_of(matrices: list[jit.Array]) -> Sieve:
    first, output = matrices
    return Sieve(first=_first_layer(first), output=_aligned(output[:-1, 0]))


def _row(turn: int, place: int, checkers: int) -> int:
    return (turn * PLACES + place) * _COUNTS + checkers


def _list_board_rows(board: Board, rows: jit.Array, scales: jit.Array) -> int:
    count = 0
    for turn in range(2):
        side = board.other if turn else board.mover
        points = side.occupied()
        while points:
            index = jit.lowest(points)
            points &= points - 1
            rows[count], scales[count] = _row(turn, index, side.on(index)), 1.0
            count += 1
        off = side.off()
        rows[count], scales[count] = _row(turn, OFF, off), 1.0
        count += off > 0
    return count


@jit.inline
def _list_nonzero(
    values: jit.Array, width: int, base: int, rows: jit.Array, scales: jit.Array, count: int
) -> int:
    at = np.uint64(count)  # An unsigned index needs no test for counting from the end.
    for number in range(width):
        value = values[number]
        rows[at], scales[at] = base + number, value
        at += np.uint64(value != 0)
    return int(np.int64(at))


@jit.inline
@jit.fastmath
def _layer(
    matrix: jit.Array, width: int, rows: jit.Array, scales: jit.Array, count: int, out: jit.Array
) -> None:
    """The bias plus the listed rows, each scaled. A constant `width` keeps `out` in registers."""
    bias = matrix.shape[0] - 1
    for unit in range(width):
        out[unit] = matrix[bias, unit]
    for at in range(count):
        row, scale = rows[at], scales[at]
        for unit in range(width):
            out[unit] += scale * matrix[row, unit]


@jit.inline
@jit.fastmath
def _rectify(values: jit.Array, width: int) -> None:
    for unit in range(width):
        values[unit] = values[unit] if values[unit] > 0 else np.float32(0)


@jit.inline
@jit.fastmath
def _dot(values: jit.Array, weights: jit.Array, width: int) -> float:
    total = np.float32(0)
    for unit in range(width):
        total += values[unit] * weights[unit]
    return 1.0 * total  # type: ignore[return-value]


def most_lost(side: Side, race: bool) -> int:
    """The most points that a side can still lose."""
    if side.off() > 0:
        return 1
    return 2 if race and not side.occupied() & FAR_HOME else 3


@jit.inline
def network_chances(
    network: Network, sizes: tuple[int, ...], board: Board, inputs: jit.Array
) -> Chances:
    """The chances of the side to roll, given the network's layer sizes and computed inputs."""
    all_inputs, wide, narrow, _ = sizes
    rows = jit.scratch(np.uint32, _MOST_ROWS)
    scales = jit.scratch(np.float32, _MOST_ROWS)
    first, second = jit.scratch(np.float32, _WIDEST), jit.scratch(np.float32, _WIDEST)
    count = _list_board_rows(board, rows, scales)
    count = _list_nonzero(inputs, all_inputs - BOARD_INPUTS, _BOARD_ROWS, rows, scales, count)
    _layer(network.first, wide, rows, scales, count, first)
    _rectify(first, wide)
    count = _list_nonzero(first, wide, 0, rows, scales, 0)
    _layer(network.second, narrow, rows, scales, count, second)
    _rectify(second, narrow)

    race = board.is_race()
    most_to_win, most_to_lose = most_lost(board.other, race), most_lost(board.mover, race)
    odds = jit.scratch(np.float64, OUTCOMES)
    total = 0.0
    for outcome in range(OUTCOMES):
        odds[outcome] = 0.0
        if -most_to_lose <= OUTCOME_POINTS[outcome] <= most_to_win:
            weights = network.output[outcome]
            logit = _dot(second, weights, narrow) + weights[narrow]
            odds[outcome] = math.exp(min(max(logit, -600.0), 600.0))
            total += odds[outcome]
    share = 1.0 / total
    return Chances(
        (odds[0] + odds[1] + odds[2]) * share,
        (odds[1] + odds[2]) * share,
        odds[2] * share,
        (odds[4] + odds[5]) * share,
        odds[5] * share,
    )


def sieve_sums(sieve: Sieve, board: Board, sums: jit.Array) -> None:
    """The sieve's first layer for a board, from which `sieve_score` works for boards like it."""
    rows = jit.scratch(np.uint32, _MOST_ROWS)
    scales = jit.scratch(np.float32, _MOST_ROWS)
    _layer(sieve.first, SIEVE_WIDTH, rows, scales, _list_board_rows(board, rows, scales), sums)


@jit.fastmath
def sieve_score(sieve: Sieve, before: Board, sums: jit.Array, board: Board) -> float:
    """The log odds that the play which led to `board` is best. `sums` are those of `before`."""
    first = sieve.first
    width = SIEVE_WIDTH
    hidden = jit.scratch(np.float32, SIEVE_WIDTH)
    old, new = _row(1, OFF, before.other.off()), _row(1, OFF, board.other.off())
    for unit in range(width):
        hidden[unit] = sums[unit] + first[new, unit] - first[old, unit]
    for turn in range(2):
        was, now = (before.other, board.other) if turn else (before.mover, board.mover)
        points = was.changes(now)
        while points:
            index = jit.lowest(points)
            points &= points - 1
            old, new = _row(turn, index, was.on(index)), _row(turn, index, now.on(index))
            for unit in range(width):
                hidden[unit] += first[new, unit] - first[old, unit]
    score = np.float32(0)
    for unit in range(width):
        score += (hidden[unit] if hidden[unit] > 0 else np.float32(0)) * sieve.output[unit]
    return 1.0 * score  # type: ignore[return-value]
